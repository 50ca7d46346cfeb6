package supervise

import (
	"slices"
	"syscall"
	"time"

	"sloop/compat/job"
	"sloop/compat/steplog"
	"sloop/spool/wire"
)

// injectedWarning is the most time that a job gets between its warning and an
// injected time limit.
const injectedWarning = 5 * time.Second

// runClock measures run time. It stands still while the job is suspended and,
// being monotonic, while the machine sleeps.
type runClock struct {
	before time.Duration
	// since is zero while the clock stands still.
	since time.Time
	// injected, if not 0, is the reading at which the limit strikes on demand.
	injected time.Duration
	warned   bool
}

func (c *runClock) start() { c.since = time.Now() }

func (c *runClock) pause() { c.before, c.since = c.read(), time.Time{} }

func (c *runClock) read() time.Duration {
	if c.since.IsZero() {
		return c.before
	}
	return c.before + time.Since(c.since)
}

func (a *attempt) real(span job.Span) time.Duration { return a.job().Real(span).Duration() }

// timeLeft is how far the clock is from the least of the job's time limits, if it has any.
func (a *attempt) timeLeft() (left time.Duration, limited bool) {
	limit := a.clock.injected
	for _, c := range a.components {
		if own := a.real(c.job.TimeLimit.Span()); c.job.TimeLimit.Finite() && (limit == 0 || own < limit) {
			limit = max(own, 1)
		}
	}
	return limit - a.clock.read(), limit != 0
}

// setDeadline sets the timer for the next of the warning and the time limit.
func (a *attempt) setDeadline() {
	a.deadline.stop()
	if a.phase > running || a.cutShort {
		return
	}
	left, limited := a.timeLeft()
	if !limited || a.suspended {
		a.notDue()
		return
	}
	a.dueIn(left)
	if warning := a.job().Warning; warning != nil && !a.clock.warned {
		a.after(&a.deadline, max(left-a.real(warning.Before), min(left, a.earliestWarning())), a.warn)
		return
	}
	a.after(&a.deadline, left, func() { a.fail(job.Timeout, "") })
}

// earliestWarning is how long from now a warning that is already due must wait,
// so that it does not come before the job can have set its trap. Slurm looks
// for due warnings only twice a minute.
func (a *attempt) earliestWarning() time.Duration {
	const settling = time.Second
	if a.clock.injected != 0 {
		return 0
	}
	return min(settling, a.real(30*job.Second)) - a.clock.read()
}

func (a *attempt) warn() {
	warning := a.job().Warning
	reach := wire.ToSteps
	if warning.BatchOnly {
		reach = wire.ToBatch
	}
	a.clock.warned = true
	if warning.Signal == syscall.SIGKILL && reach == wire.ToSteps {
		for _, step := range a.steps.running() {
			step.logEnd(steplog.Signalled(syscall.SIGKILL))
		}
	}
	// Slurm first wakes what is stopped.
	for _, signal := range slices.Compact([]syscall.Signal{syscall.SIGCONT, warning.Signal}) {
		a.onSignal(&wire.SignalOrder{Signal: signal, Reach: reach, By: a.job().UID})
	}
	a.setDeadline()
}

// injectTimeout makes the time limit strike, after the warning if one was asked for.
func (a *attempt) injectTimeout() {
	a.setSuspended(false)
	a.clock.injected = max(a.clock.read(), 1)
	if warning := a.job().Warning; warning != nil && !a.clock.warned {
		a.clock.injected += min(a.real(warning.Before), injectedWarning)
	}
	a.setDeadline()
}
