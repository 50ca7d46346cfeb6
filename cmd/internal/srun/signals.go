package srun

import (
	"os"
	"os/signal"
	"syscall"
	"time"

	"sloop/cmd/internal/allocate"
	"sloop/spool/wire"
)

func (s *step) handleSignal(caught os.Signal) {
	switch caught {
	case syscall.SIGWINCH:
		s.terminal.follow()
	case syscall.SIGCONT:
		s.infof("got SIGCONT")
	case syscall.SIGINT:
		s.interrupt()
	case syscall.SIGQUIT:
		s.infof("Quit")
		fallthrough
	case syscall.SIGTERM, syscall.SIGHUP:
		s.infof("forcing job termination")
		s.signalled = true
		s.kill()
		s.expectEnd()
	default:
		s.order(&wire.StepOrder{Signal: caught.(syscall.Signal)})
	}
}

// interrupt treats Ctrl-C: one reports on the tasks, and two in a second end them.
func (s *step) interrupt() {
	again := s.options.QuitOnInterrupt || time.Since(s.interrupted) < time.Second
	s.interrupted = time.Now()
	if !again && !s.options.DisableStatus {
		s.infof("interrupt (one more within 1 sec to abort)")
		s.reportStates()
		return
	}
	s.infof("sending Ctrl-C to %s", s.nameOf(s.parts[0]))
	s.order(&wire.StepOrder{Signal: syscall.SIGINT})
	if again {
		s.cancelled = true
		s.infof("forcing job termination")
		s.later(interruptGrace, s.kill)
		s.expectEnd()
	}
}

// catchSignals has s.signals take those that srun acts on.
func (s *step) catchSignals() {
	allocate.CatchSignals(s.signals)
	for _, ignored := range s.options.IgnoredSignals {
		signal.Ignore(ignored)
	}
}
