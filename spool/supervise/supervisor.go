// Package supervise is the process that runs one job at a time: its script and
// steps, its limits and signals, and the record of how it ended.
//
// One goroutine, the loop, owns all state. Other goroutines only wait, for a
// socket, a timer or a child, and post what they learn to the loop. The ledger
// and the watchdog, which defend the loop against a job's owner, have locks of their own.
//
// An attempt's way is attempt.go, prepare.go, batch.go or hold.go, ending.go and
// cleaning.go. The dispatcher's orders come through link.go, and commands through door.go.
package supervise

import (
	"fmt"
	"log"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"syscall"
	"time"

	"sloop/compat/job"
	"sloop/runner"
	"sloop/runner/choose"
	"sloop/spool/layout"
	"sloop/spool/site"
	"sloop/spool/supervise/standin"
	"sloop/spool/wire"
)

// supervisor is what lasts from one attempt to the next.
type supervisor struct {
	spool layout.Spool
	id    job.SupervisorID
	dir   layout.Supervisor
	posts chan func()
	stop  chan os.Signal
	// spoolNow is spool, or where that has been moved to. Only the link follows it there.
	spoolNow layout.Spool

	link     link
	door     door
	status   wire.Status
	ledger   ledger
	watchdog watchdog
	// retiring has the loop return as soon as no attempt runs.
	retiring bool

	// These are set by the first Launch.
	setting   *wire.Setting
	runner    runner.Runner
	events    <-chan runner.Event
	standIns  standin.Dir
	rehearsal site.Rehearsal
	gpus      hostGPUs
	script    scriptFile

	// attempt is nil between two.
	attempt *attempt
}

// Run is the life of a supervisor that was started as package wire describes.
func Run(spool layout.Spool, id job.SupervisorID) error {
	// All the work is the loop's. More threads would only be woken to find none.
	runtime.GOMAXPROCS(1)
	log.SetPrefix(wire.SupervisorName + " " + string(id) + ": ")
	syscall.CloseOnExec(wire.LockFD)
	s := &supervisor{spool: spool, spoolNow: spool, id: id, dir: spool.Supervisor(id), posts: make(chan func(), 64)}
	conn, err := wire.ConnOf(os.NewFile(wire.LinkFD, "link"))
	if err != nil {
		return fmt.Errorf("cannot use the link to the dispatcher: %w", err)
	}
	if err := s.openDoor(); err != nil {
		return fmt.Errorf("cannot use the socket: %w", err)
	}
	s.useLink(conn)
	s.stop = make(chan os.Signal, 1)
	signal.Notify(s.stop, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	s.loop()
	return s.leave()
}

func (s *supervisor) loop() {
	for s.attempt != nil || !s.retiring && s.link.conn != nil {
		select {
		case do := <-s.posts:
			do()
		case event := <-s.events:
			if s.attempt != nil {
				s.attempt.onEvent(event)
			}
		case received := <-s.stop:
			s.retiring = true
			if s.attempt != nil {
				s.attempt.fail(job.NodeFail, "its supervisor was told to stop ("+received.String()+")")
			}
		}
	}
}

// post has the loop call do. It is not for the loop's own use.
func (s *supervisor) post(do func()) { s.posts <- do }

func (s *supervisor) onOrder(order *wire.Order) {
	switch {
	case order.Launch != nil && s.attempt == nil:
		s.launch(order.Launch)
	case order.Retire:
		s.retiring, s.link.retired = true, s.attempt == nil
	case order.Leaving:
		s.link.leaving = true
	case s.attempt != nil:
		s.attempt.onOrder(order)
	}
}

func (s *supervisor) launch(launch *wire.Launch) {
	if launch.Setting != nil {
		s.setting, s.gpus = launch.Setting, hostGPUs{}
	}
	first := launch.Components[0]
	s.status = wire.Status{Attempt: wire.Attempt{Job: first.ID, Restarts: first.Restarts}, Components: launch.Components}
	s.ledger.setOwner(first.UID)
	s.attempt = newAttempt(s, launch)
	s.attempt.begin()
	s.admitEarlyVisitors()
}

// equip readies what every attempt needs, once.
func (s *supervisor) equip() (err error) {
	if s.standIns == "" {
		s.standIns, err = standin.Install(s.spool)
		if err != nil {
			return err
		}
	}
	if s.runner != nil {
		return nil
	}
	s.rehearsal, err = site.ReadRehearsal(s.spool)
	if err != nil {
		return err
	}
	options := runnerOptions(s.spool, s.id)
	if !s.setting.Shared {
		options.Spare = s.servesSpool
	}
	s.runner, err = choose.Open(runner.Kind(s.setting.Runner.Backend), options)
	if err == nil {
		s.events = s.runner.Events()
	}
	return err
}

// servesSpool recognises a dispatcher that this supervisor started, and the
// supervisors that such a one leaves behind.
func (s *supervisor) servesSpool(argv []string) bool {
	return len(argv) > 1 && (argv[1] == string(s.spool) || argv[1] == string(s.spoolNow)) &&
		slices.Contains([]string{wire.DispatcherName, wire.SupervisorName}, argv[0])
}

// conclude reports the end of the attempt.
func (s *supervisor) conclude(result *wire.Result) {
	result.Reusable = !s.retiring && !s.setting.Shared && s.runner != nil && s.runner.Reusable()
	s.attempt, s.status.Result = nil, result
	s.report(&wire.Report{Result: result})
}

func now() job.Time { return job.TimeOf(time.Now()) }

// logFailure notes in the spool's log an error that changes nothing else.
func logFailure(what string, err error) {
	if err != nil {
		log.Printf("cannot %s: %v", what, err)
	}
}

// timer calls a function on the loop, unless it is stopped or set again first.
type timer struct{ pending *time.Timer }

func (s *supervisor) after(t *timer, delay time.Duration, do func()) {
	t.stop()
	var pending *time.Timer
	pending = time.AfterFunc(delay, func() {
		s.post(func() {
			if t.pending == pending {
				t.pending = nil
				do()
			}
		})
	})
	t.pending = pending
}

func (t *timer) stop() {
	if t.pending != nil {
		t.pending.Stop()
		t.pending = nil
	}
}
