// Package dispatch is the process around a spool's live queue. It turns calls,
// supervisors' reports and the alarm into events, and carries out their effects. The
// rules are all in package live.
//
// An event runs under one lock, and ends with the queue at rest and its changes
// written. What it promises or orders then waits for the disk outside the lock, so
// events that come together share a sync.
package dispatch

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"log"
	"maps"
	"math/rand/v2"
	"net"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"sloop/compat/job"
	"sloop/runner/host"
	"sloop/spool/commit"
	"sloop/spool/layout"
	"sloop/spool/live"
	"sloop/spool/store"
	"sloop/spool/supervisors"
	"sloop/spool/wire"

	"github.com/fsnotify/fsnotify"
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

// dispatcher is the one process that may change a spool's queue. Its methods take
// the lock themselves, unless they say that they need it.
type dispatcher struct {
	spool       layout.Spool
	shared      bool
	host        machine
	users       directory
	store       *store.Store
	supervisors *supervisors.Pool
	mailer      mailer
	triggerRuns sync.WaitGroup
	// powers are the most that a job can be given. makeDo is set once the user has
	// said, by `sloop resume`, that jobs may start with less than they were submitted with.
	powers *wire.Powers
	makeDo atomic.Bool
	// left is closed once the dispatcher has stopped changing the spool, and unlocked
	// once a successor could start.
	left, unlocked chan struct{}
	// broken is set by a panic under the lock.
	broken atomic.Bool

	mu     sync.Mutex
	queue  *live.Queue
	writer commit.Writer
	// watchers are woken when a job of their family changes state.
	watchers map[job.ID][]chan struct{}
	// callers counts each user's connections, and lastCall is when one last hung up.
	callers  map[job.UID]int
	lastCall job.Time
	alarm    *alarm
	alarmAt  job.Time
	leanHeap bool
	leaving  bool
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
	d.mailer.deliveries.Wait()
	d.triggerRuns.Wait()
	return nil
}

func open(options Options) (*dispatcher, error) {
	d := &dispatcher{
		spool: options.Spool, shared: options.Service != nil, left: make(chan struct{}), unlocked: make(chan struct{}),
		watchers: map[job.ID][]chan struct{}{}, callers: map[job.UID]int{}, lastCall: now(), powers: wire.OwnPowers(),
	}
	var state *store.State
	var err error
	d.store, state, err = store.Open(d.spool.Data())
	if err == nil && state.Meta.Restored {
		err = d.reinstate(state)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot open the spool: %w", err)
	}
	d.alarm, err = newAlarm()
	if err != nil {
		return nil, err
	}
	if err := errors.Join(os.MkdirAll(d.spool.Supervisors(), 0o711), d.spool.LinkCommands(options.Commands)); err != nil {
		return nil, err
	}
	facts := host.Detect()
	config := live.Config{Shared: d.shared, CPUOffset: crc32.ChecksumIEEE([]byte(facts.Name + string(d.spool)))}
	binary.NativeEndian.PutUint64(config.Seed[:], rand.Uint64())
	d.host = d.inspectHost(facts, config)
	d.queue = live.New(config, state.Meta, now())
	d.writer = commit.Writer{Queue: d.queue, Store: d.store, Clock: now, Log: log.Printf}
	d.supervisors = supervisors.NewPool(d.spool, d.socketMode(), d, d.left)
	if d.shared {
		err = d.configureService(options.Service.Settings, state.Meta.Boot == "")
	} else {
		err = d.configureAsBefore()
	}
	if err != nil {
		return nil, err
	}
	return d, d.restore(state)
}

// reinstate tells a restored journal of the attempts that have begun since it was saved.
func (d *dispatcher) reinstate(state *store.State) error {
	statuses, err := supervisors.Ask(d.spool)
	if err != nil || len(state.Reinstate(statuses)) == 0 {
		return err
	}
	return d.store.Rewrite(state)
}

func (d *dispatcher) socketMode() os.FileMode {
	if d.shared {
		return 0o666
	}
	return 0o600
}

// restore makes the queue again from the journal, and finds out what became of the
// attempts that were running. Nothing else runs yet.
func (d *dispatcher) restore(state *store.State) error {
	for _, j := range state.Jobs {
		if !j.Over() {
			d.queue.SetGroups(j.UID, d.users.lookUp(j.UID, j.GID).groupNames)
		}
	}
	known, err := d.supervisors.List()
	if err != nil {
		return err
	}
	jobOf := d.queue.Restore(live.Stored{State: state, PayloadBytes: d.store.PayloadBytes, Payloads: d.store.Payloads(), Supervisors: known})
	d.loadHistory(d.store.History(), d.queue.Unloaded())
	var alive []job.SupervisorID
	var exits []live.Exit
	for _, id := range slices.Sorted(maps.Keys(jobOf)) {
		if d.supervisors.Lives(id) {
			alive = append(alive, id)
		} else {
			exit := live.Exit{Supervisor: id, Rebooted: d.queue.Rebooted(d.host.boot), Restored: d.queue.Restored()}
			exits = append(exits, d.supervisors.Examine(exit, jobOf[id]))
		}
	}
	attend := d.supervisors.Expect(alive)
	unstored := d.stored(func() error { d.queue.Recover(exits, d.host.boot); return nil })
	if unstored == nil {
		for _, exit := range exits {
			d.supervisors.Remove(exit.Supervisor)
		}
	}
	attend()
	return nil
}

// leaveIfDisplaced leaves as if killed, once the spool has been moved or its journal
// replaced. Nothing more may be written, and the next dispatcher reads what is there.
func (d *dispatcher) leaveIfDisplaced() (left bool) {
	return d.leaveBy(func() (commit.Result, bool) { return commit.Result{}, d.store.Displaced() })
}

// watchSpool leaves when the spool is deleted, moved, or written over by a backup.
func (d *dispatcher) watchSpool() {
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
			switch {
			case event.Name == d.spool.Lock() && event.Has(fsnotify.Remove):
				gone = func() bool { return true } // a successor may have made a new one
			case event.Name == d.spool.Socket() && event.Has(fsnotify.Create):
				// No command can reach us through the backup's socket.
				d.leaveBy(func() (commit.Result, bool) { return commit.Result{}, true })
				return
			}
		case <-watcher.Errors:
		}
	}
	if d.leaveIfDisplaced() {
		return
	}
	d.leaveBy(func() (commit.Result, bool) {
		d.queue.KillAll()
		d.queue.Leave()
		return commit.Result{Effects: d.queue.TakeEffects()}, true
	})
}

func (d *dispatcher) obey(service *Service) {
	for {
		select {
		case <-service.Reload:
			if err := d.configure(nil, false); err != nil {
				log.Printf("the configuration was not changed: %v", err)
			} else {
				log.Print("the configuration was read again")
			}
		case <-service.Quit:
			d.leaveIf(always, false)
			return
		}
	}
}

// stop answers `sloop stop`, once a new dispatcher could start.
func (d *dispatcher) stop(c *caller, _ *wire.None) (*wire.Stopped, error) {
	if !c.Admin {
		return nil, job.ErrInvalidUser
	}
	var stopped wire.Stopped
	var unwritten error
	left := d.leaveIf(func() bool {
		stopped.Running, stopped.Pending = d.queue.Counts()
		unwritten = d.writer.Flush()
		return unwritten == nil
	}, true)
	if !left {
		return nil, fmt.Errorf("the dispatcher stays, because it holds changes that cannot be written yet: %w", unwritten)
	}
	<-d.unlocked
	return &stopped, nil
}

func always() bool { return true }

// leaveIf ends the dispatcher's work if due, which runs under the lock, says so. It
// reports whether the work has ended. forGood says that no successor is expected soon.
func (d *dispatcher) leaveIf(due func() bool, forGood bool) (left bool) {
	return d.leaveBy(func() (result commit.Result, leave bool) {
		if !due() {
			return result, false
		}
		result = d.writer.Leave(forGood)
		if result.WriteErr != nil {
			log.Printf("leaving with changes that could not be stored: %v", result.WriteErr)
		}
		return result, true
	})
}

// leaveBy runs what may be the last event, and then waits for its orders to go out.
func (d *dispatcher) leaveBy(last func() (_ commit.Result, leave bool)) (left bool) {
	var sent []<-chan struct{}
	err := d.locked(func() error {
		var result commit.Result
		result, left = last()
		d.leaving, sent = left, d.carryOut(result)
		return nil
	})
	if !left {
		return err != nil
	}
	awaitSent(sent)
	close(d.left)
	return true
}
