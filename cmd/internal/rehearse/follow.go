package rehearse

import (
	"cmp"
	"os"
	"syscall"
	"time"

	"sloop/compat/job"
	"sloop/compat/unit"
	"sloop/spool/wire"
)

const (
	// progressPause is the least time between two lines of progress.
	progressPause = 3 * job.Second
	// commandGrace is how long an interrupted command has before it is killed.
	commandGrace = 10 * time.Second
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

func (r *rehearsal) show(progress wire.Progress) {
	if !r.quiet && progress.Running+progress.Pending > 0 {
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
			kill = time.After(commandGrace)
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
			r.show(seen)
			if seen.Deadlocked {
				_, _ = r.cancelAll() // what is left is cancelled, and any error reported, once the command has gone
			}
			answer = r.ask(seen, false)
		}
	}
}

// followJobs waits until no job can make progress, and ends those that are left.
func (r *rehearsal) followJobs() (*verdict, error) {
	if !r.used() {
		return &verdict{}, nil
	}
	if r.interruption == nil {
		if err := r.awaitRest(); err != nil {
			return nil, err
		}
	}
	if err := r.endLeftovers(); err != nil {
		return nil, err
	}
	jobs, err := wire.History.All(r.client, &wire.HistoryFilter{Steps: true})
	return judge(jobs, r.leftovers, r.interruption != nil), err
}

// endLeftovers cancels jobs until none is left, as a job that is ending may submit another.
func (r *rehearsal) endLeftovers() error {
	for !r.abandoned {
		if cancelled, err := r.cancelAll(); err != nil || !cancelled {
			return err
		}
		if err := r.awaitRest(); err != nil {
			return err
		}
	}
	return nil
}

// awaitRest returns when the queue is at rest, or the run is interrupted.
func (r *rehearsal) awaitRest() error {
	answer := r.ask(wire.Progress{}, true)
	for {
		select {
		case got := <-answer:
			if got.err != nil || got.progress.AtRest {
				return got.err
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
