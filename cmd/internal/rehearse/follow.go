package rehearse

import (
	"cmp"
	"errors"
	"os"
	"syscall"
	"time"

	"sloop/compat/job"
	"sloop/compat/unit"
	"sloop/runner/tree"
	"sloop/spool/wire"
)

const (
	// progressPause is the least time between two lines of progress.
	progressPause = 3 * job.Second
	// commandGrace is how long an interrupted command has before it is killed.
	commandGrace = 10 * time.Second
	// timeoutGrace is how long the command has after a timeout, and then its jobs.
	timeoutGrace = 5 * time.Second
)

// news is the answer to one wire.Watch.
type news struct {
	progress *wire.Progress
	err      error
}

func (r *rehearsal) ask(seen wire.Progress, rest bool) <-chan news {
	answer := make(chan news, 1)
	// Once the command has gone, a question that is still open must not bring the dispatcher back.
	client := *r.client
	client.Passive = !rest
	go func() {
		progress, err := wire.Watch.Do(&client, &wire.Watching{Seen: seen, Pause: progressPause, Rest: rest})
		answer <- news{progress, err}
	}()
	return answer
}

// show is for after the command, as nothing tells whether that is in the middle of a line.
func (r *rehearsal) show(progress wire.Progress) {
	if !r.quiet && progress.Running+progress.Pending > 0 {
		if !r.showedProgress && !r.submits {
			r.call.Sayf("")
		}
		r.showedProgress = true
		r.call.Infof("%s: %d running, %d pending",
			unit.AppendShortSpan(nil, job.SpanOf(time.Since(r.began))), progress.Running, progress.Pending)
	}
}

// onSignal takes note of a signal, and reports whether it ends the run.
func (r *rehearsal) onSignal(signal os.Signal) bool {
	switch number := signal.(syscall.Signal); {
	case number == syscall.SIGUSR1 || number == syscall.SIGUSR2:
		return false
	case r.interruption != nil:
		r.abandoned = true
	default:
		r.interruption = &interruption{"interrupted by SIG" + unit.SignalName(number), job.KilledBy(number).ShellStatus()}
	}
	return true
}

func (r *rehearsal) onTimeout() {
	r.interruption = cmp.Or(r.interruption, &interruption{"timed out after " + r.timeout.String(), statusTimeout})
	// A process of the queue's that was stopped would answer nothing.
	go func() {
		for ; ; time.Sleep(200 * time.Millisecond) {
			tree.Continue(servesQueue)
		}
	}()
}

func (r *rehearsal) timedOut() bool {
	return r.interruption != nil && r.interruption.status == statusTimeout
}

// followCommand waits for the command to exit.
func (r *rehearsal) followCommand() {
	var seen wire.Progress
	var answer <-chan news
	var kill <-chan time.Time
	askAgain := time.After(progressPause.Duration())
	for {
		select {
		case status := <-r.tree.Exited:
			r.exit = job.ExitOf(status).ShellStatus()
			return
		case signal := <-r.signals:
			r.tree.Pass(signal)
			if r.onSignal(signal) && kill == nil {
				kill = time.After(commandGrace)
			}
			if r.abandoned {
				r.tree.Signal(syscall.SIGKILL)
			}
		case <-r.deadline:
			r.onTimeout()
			r.tree.Signal(syscall.SIGTERM)
			r.tree.Signal(syscall.SIGCONT)
			r.halt()
			kill = time.After(timeoutGrace)
		case <-kill:
			r.tree.Signal(syscall.SIGKILL)
		case <-askAgain:
			answer = r.ask(seen, false)
		case got := <-answer:
			if got.err != nil { // no command has needed the dispatcher yet
				askAgain = time.After(progressPause.Duration())
				continue
			}
			seen = *got.progress
			if seen.Deadlocked {
				_, _ = r.cancelAll() // what is left is cancelled, and any error reported, once the command has gone
			}
			answer = r.ask(seen, false)
		}
	}
}

// followJobs waits until no job can make progress, and ends those that are left.
func (r *rehearsal) followJobs() (*verdict, error) {
	var jobs []*job.Job
	var err error
	if r.used() {
		if r.interruption == nil {
			err = r.awaitRest(nil)
		}
		if err == nil {
			err = r.endLeftovers()
		}
		if err == nil {
			jobs, err = wire.History.All(r.client, &wire.HistoryFilter{Steps: true})
		}
	}
	if !r.spool.Gathers() {
		err = errors.New("the run's queue, " + string(r.spool) + ", was deleted, so what became of its jobs is unknown")
	}
	own := r.commandFindings()
	if r.triggerFailure != "" {
		own = own.With(job.Finding{Kind: job.FailedCommand, Text: r.triggerFailure, Fix: "run that line yourself, in /, to see its error"})
	}
	return judge(jobs, r.leftovers, r.interruption != nil, own), err
}

// halt keeps jobs that submit themselves from outrunning their cancellation.
func (r *rehearsal) halt() {
	if r.used() {
		_, _ = wire.Halt.Do(r.client, &wire.None{}) // the cancellation that follows reports any trouble
	}
}

// endLeftovers cancels jobs until none is left, as a job that is ending may submit another.
func (r *rehearsal) endLeftovers() error {
	var patience <-chan time.Time
	for !r.abandoned {
		if r.interruption != nil {
			r.halt()
		}
		if r.timedOut() && patience == nil {
			patience = time.After(timeoutGrace)
		}
		if cancelled, err := r.cancelAll(); err != nil || !cancelled {
			return err
		}
		if err := r.awaitRest(patience); err != nil {
			return err
		}
	}
	return nil
}

// awaitRest returns when the queue is at rest, or the run is interrupted.
func (r *rehearsal) awaitRest(patience <-chan time.Time) error {
	answer := r.ask(wire.Progress{}, true)
	for {
		select {
		case got := <-answer:
			if got.err != nil {
				return got.err
			}
			r.triggerFailure = got.progress.TriggerFailure
			if got.progress.AtRest {
				return nil
			}
			r.show(*got.progress)
			answer = r.ask(*got.progress, true)
		case signal := <-r.signals:
			if r.onSignal(signal) {
				return nil
			}
		case <-r.deadline:
			r.onTimeout()
			return nil
		case <-patience:
			r.abandoned = true
			return nil
		}
	}
}

// cancelAll cancels the jobs that are not over, adds them to leftovers, and reports whether there were any.
func (r *rehearsal) cancelAll() (bool, error) {
	action := &wire.Action{Verb: wire.Cancel}
	err := wire.Jobs.Each(r.client, &wire.JobFilter{Unfinished: true}, func(j *job.Job) error {
		if !j.State.Ended() {
			r.leftovers[j.ID] = j
		}
		action.Targets = append(action.Targets, job.Ref{ID: j.ID, Exact: true})
		return nil
	})
	if err != nil || action.Targets == nil {
		return false, err
	}
	_, err = wire.Act.Do(r.client, action)
	return true, err
}
