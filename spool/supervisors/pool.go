// Package supervisors looks after the supervisors' processes for a dispatcher: it
// starts them, finds them again after a restart, carries orders and reports, and finds
// out how one ended. It decides nothing about jobs.
package supervisors

import (
	"os"
	"sync"

	"sloop/compat/job"
	"sloop/spool/layout"
	"sloop/spool/live"
	"sloop/spool/store"
	"sloop/spool/wire"
)

// Dispatcher is whom a Pool works for. Its methods are called from many goroutines,
// and never while one of the Pool's own methods waits for them, but for HearAll.
type Dispatcher interface {
	// Prepare completes an order, and returns once the journal is on disk up to
	// position. After an error the order must not be sent.
	Prepare(*wire.Order, store.Position) error
	Hear(job.SupervisorID, *wire.Report) error
	// Adopt reports whether the supervisor runs what the journal says.
	Adopt(job.SupervisorID, *wire.Status) bool
	// Dismiss returns the job of a supervisor that is gone, or 0.
	Dismiss(job.SupervisorID) (job.ID, error)
	// Exited returns nil once all that the supervisor left behind is on disk.
	Exited(live.Exit) error
}

// Pool is the supervisors of one spool. It is safe for concurrent use.
type Pool struct {
	spool      layout.Spool
	socketMode os.FileMode
	dispatcher Dispatcher
	// closed is closed once the dispatcher has left.
	closed <-chan struct{}

	mu        sync.Mutex
	processes map[job.SupervisorID]*process
}

// process is the dispatcher's end of one supervisor.
type process struct {
	id job.SupervisorID

	// These need the pool's lock.
	unsent []envelope
	// launched is closed once the latest Launch has been sent, or has failed.
	launched <-chan struct{}

	// posted is signalled when unsent has grown.
	posted chan struct{}
	// hearing is held by whoever reads from link, which is nil while there is none.
	hearing sync.Mutex
	link    *wire.Conn
}

// envelope is an order that may be sent once the journal is on disk up to position.
type envelope struct {
	order    wire.Order
	position store.Position
	// done is closed afterwards, or when the supervisor is gone.
	done chan struct{}
}

// NewPool returns a pool with no processes, which stops looking for any when closed is.
func NewPool(spool layout.Spool, socketMode os.FileMode, dispatcher Dispatcher, closed <-chan struct{}) *Pool {
	return &Pool{spool: spool, socketMode: socketMode, dispatcher: dispatcher, closed: closed, processes: map[job.SupervisorID]*process{}}
}

// add needs the lock.
func (p *Pool) add(id job.SupervisorID) *process {
	s := &process{id: id, posted: make(chan struct{}, 1)}
	p.processes[id] = s
	return s
}

// Expect keeps the orders for supervisors of an earlier dispatcher. The function that
// it returns starts to look for them.
func (p *Pool) Expect(ids []job.SupervisorID) (attend func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	expected := make([]*process, len(ids))
	for i, id := range ids {
		expected[i] = p.add(id)
	}
	return func() {
		for _, s := range expected {
			go p.attend(s, false)
		}
	}
}

// Post has an order sent after those before it, and does not wait. The channel is
// closed once the order has gone out, or never will.
func (p *Pool) Post(order live.Order, position store.Position) <-chan struct{} {
	p.mu.Lock()
	defer p.mu.Unlock()
	done, s := make(chan struct{}), p.processes[order.To]
	switch {
	case order.Spawn:
		s = p.add(order.To)
		go p.attend(s, true)
	case s == nil:
		close(done)
		return done
	}
	s.unsent = append(s.unsent, envelope{order.Order, position, done})
	if order.Launch != nil {
		s.launched = done
	}
	select {
	case s.posted <- struct{}{}:
	default:
	}
	return done
}

// Launched returns a channel that is closed once the supervisor's latest Launch has
// been sent or has failed, or nil if it was sent none.
func (p *Pool) Launched(id job.SupervisorID) <-chan struct{} {
	p.mu.Lock()
	defer p.mu.Unlock()
	if s := p.processes[id]; s != nil {
		return s.launched
	}
	return nil
}

// HearAll passes on the reports that have arrived from a supervisor.
func (p *Pool) HearAll(id job.SupervisorID) {
	p.mu.Lock()
	s := p.processes[id]
	p.mu.Unlock()
	if s != nil {
		p.hearAll(s)
	}
}

func (p *Pool) takeUnsent(s *process) []envelope {
	p.mu.Lock()
	defer p.mu.Unlock()
	unsent := s.unsent
	s.unsent = nil
	return unsent
}

// drop forgets a process that is gone.
func (p *Pool) drop(s *process) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.processes, s.id)
	for _, e := range s.unsent {
		close(e.done)
	}
}

// adopt asks a supervisor for its status, and closes link unless the dispatcher takes it on.
func (p *Pool) adopt(s *process, link *wire.Conn) bool {
	if status, err := askStatus(link); err == nil && status != nil && p.dispatcher.Adopt(s.id, status) {
		return true
	}
	link.Close()
	return false
}

// converse sends orders and hears reports until the link breaks.
func (p *Pool) converse(s *process, link *wire.Conn) {
	broken, silent := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(silent)
		defer link.Close()
		p.sendOrders(s, link, broken)
	}()
	s.hearing.Lock()
	s.link = link
	s.hearing.Unlock()
	for p.hearAll(s) {
		link.AwaitInput()
	}
	close(broken)
	<-silent
}

// hearAll passes on the reports that have arrived, and says whether more may come.
func (p *Pool) hearAll(s *process) bool {
	s.hearing.Lock()
	defer s.hearing.Unlock()
	for s.link != nil && s.link.HasInput() {
		var report wire.Report
		if wire.Receive(s.link, &report) != nil || p.dispatcher.Hear(s.id, &report) != nil {
			_ = s.link.CloseRead() // only to end an AwaitInput
			s.link = nil
		}
	}
	return s.link != nil
}

func (p *Pool) sendOrders(s *process, link *wire.Conn, broken <-chan struct{}) {
	for open := true; open; {
		select {
		case <-s.posted:
		case <-broken:
			open = false
		}
		for _, e := range p.takeUnsent(s) {
			if p.dispatcher.Prepare(&e.order, e.position) != nil || wire.Send(link, &e.order) != nil {
				link.Close() // the supervisor's status sorts out what is lost
			}
			close(e.done)
		}
	}
}
