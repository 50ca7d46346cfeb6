package srun

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"sloop/cmd/internal/relay"
	"sloop/compat/job"
	"sloop/spool/wire"
)

const (
	// reportDelay lets the tasks that fail together be named together.
	reportDelay = 50 * time.Millisecond
	// interruptGrace lets tasks act on the last Ctrl-C before they are killed.
	interruptGrace = 100 * time.Millisecond
	// abortGrace is how long after KillWait srun gives up on an aborted step.
	abortGrace = 2 * time.Second
)

// event is something that the supervisor told of one part of the step.
type event struct {
	part *part
	wire.StepEvent
	// lost says that the supervisor is gone.
	lost bool
}

// listen passes on the events of a part. A task's output is relayed before its
// exit is, and here, so that a reader that has stalled does not keep srun from
// acting on signals.
func (s *step) listen(p *part) {
	for {
		e := event{part: p}
		files, err := wire.ReceiveFiles(p.conn, &e.StepEvent)
		for _, exit := range e.Exited {
			t := p.tasks[exit.Rank]
			s.out.Drain(t.rank)
			if exit.Errno != 0 {
				s.log(t, execFailure(t.path, p.dir, exit.Errno))
			}
			s.out.Exited(t.rank, exit.Exit)
		}
		if e.Aborted != "" {
			// Unlike an event, an action is taken before this goes on to the daemon's line.
			said := make(chan struct{})
			s.actions <- func() { s.aborted(e.Aborted); close(said) }
			<-said
		}
		if e.Log != "" {
			s.log(p.tasks[e.LogRank], e.Log)
		}
		for _, file := range files {
			if link, err := wire.ConnOf(file); err == nil {
				go relay.Attach(link, &s.out, &s.in)
			}
		}
		e.lost = err != nil
		s.events <- e
		if e.lost || e.Ended != nil {
			return
		}
	}
}

// log writes a line of the node's daemon among a task's errors.
func (s *step) log(t *task, line string) {
	if s.terminal != nil {
		line += "\r"
	}
	s.out.Say(t.rank, t.outlets[relay.Stderr].sink, line)
}

// watch acts on events, signals and timers until the step is over.
func (s *step) watch() error {
	defer s.reportExits()
	signal.Notify(s.signals, syscall.SIGCONT)
	for running := len(s.parts); running > 0; {
		select {
		case e := <-s.events:
			if e.lost {
				return errors.New("lost the connection to the job's supervisor")
			}
			s.handle(e)
			if e.Ended != nil {
				running--
			}
		case caught := <-s.signals:
			s.handleSignal(caught)
		case action := <-s.actions:
			action()
		case notice, open := <-s.notices:
			if !open {
				s.notices = nil
			} else if notice.Message != "" {
				s.infof("%s", notice.Message)
			}
		case <-s.reportDue:
			s.reportExits()
		case <-s.abortDue:
			return errTimedOut
		}
	}
	return nil
}

const errTimedOut job.Code = "Timed out waiting for job step to complete"

// later has action run by watch. It may be called from any goroutine.
func (s *step) later(delay time.Duration, action func()) {
	time.AfterFunc(delay, func() { s.actions <- action })
}

func (s *step) handle(e event) {
	if e.NodeLost {
		s.nodeFailed = true
		s.call.Errorf("%s", s.job.NodeFailure())
	}
	for _, exit := range e.Exited {
		s.handleExit(e.part.tasks[exit.Rank], exit)
	}
	if e.Message != "" {
		s.infof("%s", e.Message)
	}
}

func (s *step) aborted(why job.State) {
	if !s.ending && why == job.NodeFail {
		s.nodeFailed = true
		s.call.Errorf("%s", s.job.NodeFailure())
	}
	if !s.ending {
		s.infof("Job step aborted: Waiting up to %d seconds for job step to finish.", int(s.patience().Seconds()))
	}
	s.ending = true
	s.expectEnd()
}

func (s *step) patience() time.Duration { return s.job.Setting.KillWait.Duration() + abortGrace }

// expectEnd bounds the wait for a step that is being ended, whose output no one may be reading.
func (s *step) expectEnd() {
	if s.abortDue == nil {
		s.abortDue = time.After(s.patience())
	}
}

func (s *step) handleExit(t *task, exit wire.TaskExit) {
	if s.unlaunched {
		return
	}
	t.exit, s.worst = &exit, worse(s.worst, exitOf(exit))
	s.mpi.ended(t.rank)
	if t.rank == 0 && s.terminal != nil {
		s.terminal.restore()
	}
	s.exited++
	if s.exited == 1 && s.options.MaxWait > 0 {
		s.later(s.options.MaxWait.Duration(), s.stopWaiting)
	}
	failed := exitOf(exit) != 0
	if !failed && s.options.Verbose == 0 {
		return
	}
	if !s.expected(exit.Exit) {
		s.unreported = append(s.unreported, t)
	}
	if s.reportDue == nil {
		s.reportDue = time.After(reportDelay)
	}
	if failed && t.part.KillOnBadExit == job.Yes {
		s.terminate(&wire.StepOrder{TaskFailure: true})
	}
}

// stopWaiting ends the tasks that have outlasted --wait.
func (s *step) stopWaiting() {
	s.reportExits()
	s.infof("First task exited %ds ago", s.options.MaxWait.Seconds())
	s.reportStates()
	s.terminate(&wire.StepOrder{Signal: syscall.SIGKILL})
}

// terminate ends the step on srun's own decision, unless it is ending already.
func (s *step) terminate(order *wire.StepOrder) {
	if s.terminating || s.ending {
		return
	}
	s.terminating = true
	s.reportExits()
	for _, p := range s.parts {
		s.infof("Terminating %s", s.nameOf(p))
	}
	s.order(order)
}

// order sends an order to every part. One that has ended needs none.
func (s *step) order(order *wire.StepOrder) {
	for _, p := range s.parts {
		_ = wire.Send(p.conn, order)
	}
}

func (s *step) kill() { s.order(&wire.StepOrder{Signal: syscall.SIGKILL}) }

// outputFailed ends a step whose reader has left, as in `srun yes | head`.
// Any other failure loses output, and is said.
func (s *step) outputFailed(err error) {
	if errors.Is(err, syscall.EPIPE) {
		s.kill()
	} else {
		fmt.Fprintln(os.Stderr, "srun: error:", err) // the call belongs to another goroutine
	}
}
