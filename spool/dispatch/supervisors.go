package dispatch

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"

	"sloop/compat/job"
	"sloop/spool/wire"
)

// idleLife is how long a supervisor that can be reused waits for another job.
const idleLife = 5 * job.Second

// supervisors is the dispatcher's side of all of them.
type supervisors struct {
	supervisorsByID map[job.SupervisorID]*supervisor
	// idle has the most recently used last.
	idle []*supervisor
	// outbox holds the orders of the current event, until that is written.
	outbox []letter
}

// supervisor is the dispatcher's side of one.
type supervisor struct {
	id job.SupervisorID

	// These need the dispatcher's lock.
	// job leads the attempt that is running, or is 0.
	job job.ID
	// launched is closed once the attempt's Launch has been sent, or has failed.
	launched  chan struct{}
	setting   *wire.Setting
	idleSince job.Time
	// attended is set once a goroutine has taken charge of the process.
	attended bool
	retired  bool

	// hearing is held by whoever reads from link, which is nil while there is none.
	hearing sync.Mutex
	link    *wire.Conn

	mu      sync.Mutex
	letters []letter
	mail    chan struct{}
}

func (d *Dispatcher) addSupervisor(id job.SupervisorID) *supervisor {
	s := &supervisor{id: id, mail: make(chan struct{}, 1)}
	d.supervisorsByID[id] = s
	return s
}

// idleSupervisor returns one that is free. Its process may be yet to start.
func (d *Dispatcher) idleSupervisor() *supervisor {
	if n := len(d.idle); n > 0 {
		s := d.idle[n-1]
		d.idle = d.idle[:n-1]
		return s
	}
	return d.addSupervisor(job.SupervisorID(strconv.FormatUint(rand.Uint64()>>16, 36)))
}

// release takes back a supervisor whose attempt is over.
func (d *Dispatcher) release(s *supervisor, reusable bool) {
	if s.job = 0; !reusable || s.setting != d.setting {
		d.retire(s)
		return
	}
	s.idleSince = d.now
	d.idle = append(d.idle, s)
}

func (d *Dispatcher) retire(s *supervisor) {
	s.retired = true
	d.outbox = append(d.outbox, letter{to: s, order: wire.Order{Retire: true}})
}

// retireIdle lets go of the supervisors that have been idle since before a time.
func (d *Dispatcher) retireIdle(before job.Time) {
	for len(d.idle) > 0 && d.idle[0].idleSince <= before {
		d.retire(d.idle[0])
		d.idle = d.idle[1:]
	}
}

func (d *Dispatcher) removeSupervisor(s *supervisor) {
	delete(d.supervisorsByID, s.id)
	d.idle = slices.DeleteFunc(d.idle, func(other *supervisor) bool { return other == s })
}
