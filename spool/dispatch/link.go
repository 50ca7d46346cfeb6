package dispatch

import (
	"errors"
	"log"
	"os"
	"syscall"
	"time"

	"sloop/compat/job"
	"sloop/spool/layout"
	"sloop/spool/wire"
)

// The functions of this file run without the lock, mostly in a supervisor's own goroutines.

// attend looks after a supervisor from its start, or its adoption, to its end.
func (d *Dispatcher) attend(s *supervisor, start bool) {
	var cause string
	if start {
		link, process, err := d.spawn(s.id)
		if err != nil {
			cause = "its supervisor could not be started: " + err.Error()
			log.Print(cause)
		} else {
			go process.Wait() //nolint:errcheck // only to reap it: its lock tells when it is gone
			d.converse(s, link)
		}
	}
	for pause := time.Millisecond; cause == ""; pause = min(2*pause, time.Second) {
		link, err := wire.Dial(d.spool.Supervisor(s.id).Socket())
		if errors.Is(err, syscall.ECONNREFUSED) || errors.Is(err, syscall.ENOENT) {
			break
		}
		if err == nil && d.adopt(s, link) {
			d.converse(s, link)
			continue
		}
		select {
		case <-d.left:
			return
		case <-time.After(pause):
		}
	}
	awaitUnlock(d.spool.Supervisor(s.id))
	d.bury(s, cause)
}

func (d *Dispatcher) spawn(id job.SupervisorID) (*wire.Conn, *os.Process, error) {
	home := d.spool.Supervisor(id)
	if err := os.Mkdir(string(home), 0o711); err != nil {
		return nil, nil, err
	}
	lock, err := wire.TryLock(home.Lock())
	if err != nil {
		return nil, nil, err
	}
	defer lock.Close()
	listener, err := wire.ListenFile(home.Socket(), d.socketMode())
	if err != nil {
		return nil, nil, err
	}
	defer listener.Close()
	link, theirs, err := wire.Pair()
	if err != nil {
		return nil, nil, err
	}
	defer theirs.Close()
	process, err := wire.Spawn(d.spool, wire.Self(), []string{wire.SupervisorName, string(d.spool), string(id)}, theirs, listener, lock)
	if err == nil {
		if err = os.WriteFile(home.Launched(), nil, 0o600); err != nil {
			go process.Wait() //nolint:errcheck // it leaves when its link closes
		}
	}
	if err != nil {
		return nil, nil, errors.Join(err, link.Close())
	}
	return link, process, nil
}

// adopt makes link the link of a supervisor that runs what the journal says. One
// that does not may yet read a Launch from the last dispatcher, so it is left to
// say its farewell, which is final.
func (d *Dispatcher) adopt(s *supervisor, link *wire.Conn) (adopted bool) {
	var report wire.Report
	if wire.Send(link, &wire.Visit{Adopt: true}) == nil && wire.Receive(link, &report) == nil && report.Status != nil {
		_ = d.event(func() error { // fails only where the dispatcher has left
			switch j := d.jobs[s.job]; {
			case j == nil:
				d.retire(s)
			case attemptOf(j) == report.Status.Attempt:
				d.catchUp(s, report.Status)
			default:
				return nil
			}
			adopted = true
			return nil
		})
	}
	if !adopted {
		link.Close()
	}
	return adopted
}

// converse sends orders and hears reports until the link breaks.
func (d *Dispatcher) converse(s *supervisor, link *wire.Conn) {
	broken, silent := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(silent)
		defer link.Close()
		d.sendOrders(s, link, broken)
	}()
	s.listenTo(link)
	for d.hearAll(s) {
		link.AwaitInput()
	}
	close(broken)
	<-silent
}

func (s *supervisor) listenTo(link *wire.Conn) {
	s.hearing.Lock()
	defer s.hearing.Unlock()
	s.link = link
}

// hearAll acts on the reports that have arrived, and says whether more may come.
func (d *Dispatcher) hearAll(s *supervisor) bool {
	s.hearing.Lock()
	defer s.hearing.Unlock()
	for s.link != nil && s.link.HasInput() {
		if d.hearNext(s) != nil {
			_ = s.link.CloseRead() // only to end an AwaitInput
			s.link = nil
		}
	}
	return s.link != nil
}

func (d *Dispatcher) hearNext(s *supervisor) error {
	var report wire.Report
	if err := wire.Receive(s.link, &report); err != nil {
		return err
	}
	position, err, _ := d.enact(func() error { d.hear(s, &report); return nil }) // a failed write is tried again
	if report.Step != nil {
		// The job's next step, or a command in this one, need not wait for the disk.
		go d.sync(position) //nolint:errcheck // likewise
	} else {
		_ = d.sync(position) // likewise
	}
	return err
}

// hearOwnJob keeps a command inside a job from overtaking its supervisor's reports:
// a task that asks about its own step must find it.
func (d *Dispatcher) hearOwnJob(c *caller) {
	if c.header.Inside == 0 {
		return
	}
	var s *supervisor
	_ = d.locked(func() error { // the call itself finds out that the dispatcher has left
		if j := d.jobs[c.header.Inside]; j != nil && c.owns(j) {
			s = d.supervisorsByID[j.Supervisor]
		}
		return nil
	})
	if s != nil {
		d.hearAll(s)
	}
}

func (d *Dispatcher) sendOrders(s *supervisor, link *wire.Conn, broken <-chan struct{}) {
	for open := true; open; {
		select {
		case <-s.mail:
		case <-broken:
			open = false
		}
		for _, l := range s.collect() {
			if err := d.send(link, &l); err != nil {
				link.Close() // the supervisor's Status, or its farewell, sorts out what is lost
			}
			if l.sent != nil {
				close(l.sent)
			}
		}
	}
}

func (d *Dispatcher) send(link *wire.Conn, l *letter) error {
	if launch := l.order.Launch; launch != nil {
		if err := d.furnish(launch); err != nil {
			return err
		}
	}
	if err := d.sync(l.position); err != nil && (l.order.Launch != nil || l.order.Retire) {
		return err
	}
	return wire.Send(link, &l.order)
}

// furnish adds to a launch what takes a read or a look-up.
func (d *Dispatcher) furnish(launch *wire.Launch) error {
	j := launch.Components[0]
	owner := d.users.lookUp(j.UID, j.GID)
	launch.Groups, launch.Home = owner.gids, owner.home
	if j.Kind != job.Batch {
		return nil
	}
	err := d.locked(func() (err error) {
		launch.Payload, err = d.payload(j.PayloadID)
		return err
	})
	if err != nil {
		log.Printf("job %d: %v", j.ID, err)
		_ = d.event(func() error { // fails only where the dispatcher has left
			d.terminate(d.jobs[j.ID], job.Failed, func(j *job.Job) { j.Reason, j.Cause = job.ReasonLaunchFailure, err.Error() })
			return nil
		})
		return err
	}
	if launch.Payload.LoginEnvironment {
		launch.Shell = loginShell(j.UID)
	}
	return nil
}

// awaitUnlock returns when the supervisor is gone.
func awaitUnlock(home layout.Supervisor) {
	lock, err := os.Open(home.Lock())
	if err != nil {
		return
	}
	defer lock.Close()
	for errors.Is(syscall.Flock(int(lock.Fd()), syscall.LOCK_SH), syscall.EINTR) {
	}
}
