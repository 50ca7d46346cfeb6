package dispatch

import (
	"errors"
	"fmt"
	"net"
	"os"
	"time"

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

func open(options Options) (*Dispatcher, error) {
	d := &Dispatcher{
		spool: options.Spool, shared: options.Service != nil, started: now(), now: now(),
		left: make(chan struct{}), unlocked: make(chan struct{}),
		records: newRecords(), queue: sched.NewQueue(), pinned: map[int]int{},
		receipts:    receipts{receiptOf: map[token]job.ID{}},
		timers:      timers{reviews: map[job.ID]job.Time{}, lastCall: now()},
		supervisors: supervisors{supervisorsByID: map[job.SupervisorID]*supervisor{}},
		watchers:    map[job.ID][]chan struct{}{}, claims: map[job.ID]int{}, callers: map[job.UID]int{},
	}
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
	return d, d.rebuild(state)
}

func (d *Dispatcher) socketMode() os.FileMode {
	if d.shared {
		return 0o666
	}
	return 0o600
}
