package supervise

import (
	"cmp"
	"errors"
	"net"
	"os"
	"slices"
	"sync"
	"time"

	"sloop/compat/job"
	"sloop/spool/wire"
)

const (
	// greetingTime is how long a visitor may take to say what it wants, and
	// greetingBytes how much it may say.
	greetingTime  = 10 * time.Second
	greetingBytes = 1 << 20
	// launchTime is how long a visitor waits for a Launch that it overtook.
	launchTime = 3 * time.Second
	// maxCallers bounds, for each user, the visitors who have said nothing yet,
	// and maxEarly those who wait for a Launch.
	maxCallers = 256
	maxEarly   = 64
	// partingTime is how long the last messages get to reach their visitors.
	partingTime = 2 * time.Second
)

// door is where commands and new dispatchers call.
type door struct {
	listener *net.UnixListener
	// early are the visitors who ask for a job that has not come yet.
	early []*visitor
	// writers counts the visitors who have messages on their way.
	writers sync.WaitGroup

	mu      sync.Mutex
	callers map[job.UID]int
}

func (s *supervisor) openDoor() error {
	listener, err := wire.ListenerOf(os.NewFile(wire.ListenerFD, "listener"))
	if err != nil {
		return err
	}
	s.door.listener, s.door.callers = listener, map[job.UID]int{}
	go s.accept()
	return nil
}

// close does not wait long for a visitor who has stopped reading.
func (d *door) close() {
	d.listener.Close()
	written := make(chan struct{})
	go func() {
		d.writers.Wait()
		close(written)
	}()
	select {
	case <-written:
	case <-time.After(partingTime):
	}
}

func (s *supervisor) accept() {
	for {
		socket, err := s.door.listener.AcceptUnix()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			time.Sleep(10 * time.Millisecond) // out of descriptors, until a visitor goes
			continue
		}
		go s.greet(wire.NewConn(socket))
	}
}

// greet learns who a visitor is and what it wants.
func (s *supervisor) greet(conn *wire.Conn) {
	peer, err := conn.Peer()
	if err != nil {
		conn.Close()
		return
	}
	defer s.door.count(peer.UID, -1)
	if s.door.count(peer.UID, 1) > callerAllowance(peer.UID) {
		conn.Close()
		return
	}
	v := &visitor{conn: conn, peer: peer, door: &s.door, tab: s.ledger.open(conn, peer.UID)}
	conn.Limit = greetingBytes
	err = errors.Join(conn.SetReadDeadline(time.Now().Add(greetingTime)), wire.Receive(conn, &v.visit))
	if errors.Join(err, conn.SetReadDeadline(time.Time{})) != nil {
		v.close()
		return
	}
	s.post(func() { s.onVisit(v, true) })
}

// callerAllowance lets the spool's own user call from any number of tasks at once.
func callerAllowance(uid job.UID) int {
	if trusted(uid) {
		return maxWaitingSteps
	}
	return maxCallers
}

// trusted reports whether uid is root or the spool's owner.
func trusted(uid job.UID) bool { return uid == 0 || int(uid) == os.Geteuid() }

func (d *door) count(uid job.UID, change int) int {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.callers[uid] += change
	return d.callers[uid]
}

func (s *supervisor) onVisit(v *visitor, mayWait bool) {
	id := subject(&v.visit)
	var component *component
	if s.attempt != nil {
		component = s.attempt.component(id)
	}
	switch {
	case v.visit.Adopt && trusted(v.peer.UID):
		s.adopt(v.conn)
	case v.visit.Revive:
		if !s.shared() && trusted(v.peer.UID) && !s.spoolDeleted() {
			s.startDispatcher()
		}
		answer(v, &wire.None{})
	case id == 0:
		v.close()
	case component == nil && mayWait && id != s.status.Attempt.Job && len(s.door.early) < maxEarly:
		s.awaitLaunch(v)
	case component == nil:
		v.refuse(job.ErrAlreadyDone)
	case !trusted(v.peer.UID) && v.peer.UID != component.job.UID:
		v.refuse(job.ErrAccessDenied)
	default:
		s.attempt.onVisit(v, component)
	}
}

// subject is the job that a visit is about, or 0.
func subject(visit *wire.Visit) job.ID {
	switch {
	case visit.Step != nil:
		return visit.Step.Job
	case visit.Stop != nil:
		return visit.Stop.Job
	case visit.Attach != nil:
		return visit.Attach.Job
	}
	return cmp.Or(visit.Describe, visit.Hold, visit.Measure, visit.Modules)
}

// awaitLaunch keeps a visitor who heard of its job before this supervisor did.
func (s *supervisor) awaitLaunch(v *visitor) {
	s.door.early = append(s.door.early, v)
	s.after(&v.patience, launchTime, func() {
		s.door.early = slices.DeleteFunc(s.door.early, func(other *visitor) bool { return other == v })
		s.onVisit(v, false)
	})
}

func (s *supervisor) admitEarlyVisitors() {
	early := s.door.early
	s.door.early = nil
	for _, v := range early {
		v.patience.stop()
		s.onVisit(v, false)
	}
}
