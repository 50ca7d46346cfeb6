package dispatch

import (
	"errors"
	"fmt"
	"log"
	"net"
	"os"
	"runtime/debug"
	"time"

	"github.com/fsnotify/fsnotify"

	"sloop/compat/job"
	"sloop/spool/layout"
	"sloop/spool/sched"
	"sloop/spool/store"
	"sloop/spool/wire"
)

const (
	// partingWait bounds how long a dispatcher that has left waits for its last
	// answers and orders to be read.
	partingWait = time.Second
	// refusingLife is how long a dispatcher that cannot open its spool tells callers why.
	refusingLife = 200 * time.Millisecond
)

// Options is what a dispatcher is started with.
type Options struct {
	Spool layout.Spool
	// Lock holds the spool's lock, and Listener its socket. Run closes both.
	Lock     *os.File
	Listener *net.UnixListener
	// Commands are the names that the binary answers to.
	Commands []string
	// Service, if not nil, makes this the dispatcher of many users.
	Service *Service
}

// Service is what the dispatcher of many users needs besides.
type Service struct {
	Settings wire.Settings
	// Reload asks for the configuration to be read again, and Quit for an exit.
	Reload, Quit <-chan os.Signal
}

func now() job.Time { return job.TimeOf(time.Now()) }

// Run is the life of a dispatcher. Jobs that are running when it returns run on.
func Run(options Options) error {
	defer options.Lock.Close()
	d, err := open(options)
	if err != nil {
		_ = options.Listener.SetDeadline(time.Now().Add(refusingLife)) // without it we would only stay longer
		refuseAll(options.Listener, err)
		return errors.Join(err, options.Listener.Close())
	}
	var connections connections
	go accept(options.Listener, connections.track(d.serve))
	go d.keepTime()
	go d.watchSpool()
	if options.Service != nil {
		go d.obey(options.Service)
	}
	<-d.left
	options.Listener.Close()
	options.Lock.Close()
	close(d.unlocked)
	connections.wait(partingWait)
	d.errands.Wait()
	return nil
}

func refuseAll(listener *net.UnixListener, reason error) {
	for {
		socket, err := listener.AcceptUnix()
		if err != nil {
			return
		}
		refuse(wire.NewConn(socket), reason)
		socket.Close()
	}
}

func open(options Options) (*Dispatcher, error) {
	d := &Dispatcher{
		spool: options.Spool, shared: options.Service != nil, started: now(), now: now(),
		left: make(chan struct{}), unlocked: make(chan struct{}),
		records: newRecords(), queue: sched.NewQueue(), pinned: map[int]int{},
		watchers: map[job.ID][]chan struct{}{}, claims: map[job.ID]int{}, callers: map[job.UID]int{},
	}
	d.receiptOf, d.reviews, d.lastCall = map[token]job.ID{}, map[job.ID]job.Time{}, d.now
	d.supervisorsByID = map[job.SupervisorID]*supervisor{}
	var state *store.State
	var err error
	if d.store, state, err = store.Open(d.spool.Data()); err != nil {
		return nil, fmt.Errorf("cannot open the spool: %w", err)
	}
	if d.alarm, err = newAlarm(); err != nil {
		return nil, err
	}
	if err := errors.Join(os.MkdirAll(d.spool.Supervisors(), 0o711), d.spool.LinkCommands(options.Commands)); err != nil {
		return nil, err
	}
	d.meta, d.host = state.Meta, d.inspectHost()
	if d.shared {
		err = d.configureService(options.Service.Settings)
	} else {
		err = d.configureAsBefore()
	}
	if err != nil {
		return nil, err
	}
	return d, d.recover(state)
}

func (d *Dispatcher) socketMode() os.FileMode {
	if d.shared {
		return 0o666
	}
	return 0o600
}

// watchSpool leaves when the spool is deleted. The supervisors see to their own
// jobs. It needs no lock.
func (d *Dispatcher) watchSpool() {
	watcher, err := fsnotify.NewWatcher()
	if err == nil {
		err = watcher.Add(string(d.spool))
	}
	gone := func() bool {
		_, lockErr := os.Stat(d.spool.Lock())
		_, dataErr := os.Stat(d.spool.Data())
		return os.IsNotExist(lockErr) || os.IsNotExist(dataErr)
	}
	if err != nil && !gone() {
		log.Printf("the deletion of the spool will go unnoticed: %v", err)
		return
	}
	for !gone() {
		select {
		case event := <-watcher.Events:
			if event.Name == d.spool.Lock() && event.Has(fsnotify.Remove) {
				gone = func() bool { return true } // a successor may have made a new one
			}
		case <-watcher.Errors:
		}
	}
	_ = d.locked(func() error { // it may have left already
		for _, j := range d.running {
			d.tell(j, wire.Order{End: &wire.EndOrder{Why: job.Cancelled, Kill: true}})
		}
		d.leave()
		return nil
	})
	d.part()
}

func (d *Dispatcher) obey(service *Service) {
	for {
		select {
		case <-service.Reload:
			if err := d.configure(nil); err != nil {
				log.Printf("the configuration was not changed: %v", err)
			} else {
				log.Print("the configuration was read again")
			}
		case <-service.Quit:
			d.leaveIf(func() bool { return true })
			return
		}
	}
}

// stop answers `sloop stop`, once a new dispatcher could start.
func (d *Dispatcher) stop(c *caller, _ *wire.None) (*wire.Stopped, error) {
	if !c.admin {
		return nil, job.ErrInvalidUser
	}
	var stopped wire.Stopped
	d.leaveIf(func() bool {
		stopped = wire.Stopped{Running: len(d.running), Pending: d.unfinished - len(d.running)}
		return true
	})
	<-d.unlocked
	return &stopped, nil
}

// leaveIf ends the dispatcher's work if due says so, and reports whether it has
// ended. It takes the lock, under which due runs.
func (d *Dispatcher) leaveIf(due func() bool) (left bool) {
	err := d.locked(func() error {
		if left = due(); !left {
			return nil
		}
		err := d.write()
		if err == nil && d.staleSecrets {
			err = d.rewrite()
		}
		if err := errors.Join(err, d.store.Sync(d.store.Position())); err != nil {
			log.Printf("leaving with changes that could not be stored: %v", err)
		}
		d.leave()
		return nil
	})
	if left {
		d.part()
	}
	return left || err != nil
}

// leave stops all events, and posts the last orders.
func (d *Dispatcher) leave() {
	d.leaving = true
	for _, s := range d.supervisorsByID {
		if !s.retired {
			d.outbox = append(d.outbox, letter{to: s, order: wire.Order{Leaving: true}, sent: make(chan struct{})})
		}
	}
	d.parting = d.outbox
	for _, l := range d.parting {
		l.to.deliver(l)
	}
}

// part waits for the last orders to go out. It follows leave, without the lock.
func (d *Dispatcher) part() {
	d.partOnce.Do(func() {
		limit := time.NewTimer(partingWait)
		defer close(d.left)
		for _, l := range d.parting {
			if l.sent == nil {
				continue
			}
			select {
			case <-l.sent:
			case <-limit.C:
				return
			}
		}
	})
}

// trimMemory returns to the host what a burst of work has left behind, once all is quiet.
func (d *Dispatcher) trimMemory() {
	var quiet bool
	if d.locked(func() error {
		quiet = len(d.callers) == 0 && len(d.idle) == 0 && d.now.Sub(d.lastCall) > idleLife/2
		return nil
	}) == nil && quiet {
		debug.FreeOSMemory()
	}
}
