package dispatch

import (
	"context"
	"slices"

	"sloop/compat/job"
	"sloop/spool/cluster"
	"sloop/spool/sched"
	"sloop/spool/wire"
)

// watch answers once the queue has come to rest, or else with its counts once
// they are news and the caller's pause is over.
func (d *Dispatcher) watch(c *caller, watch *wire.Watching) (*wire.Progress, error) {
	pause, cancel := context.WithTimeout(context.Background(), watch.Pause.Duration())
	defer cancel()
	var progress wire.Progress
	return &progress, d.watchUntil(c, anyFamily, pause.Done(), func() (bool, error) {
		paused := pause.Err() != nil
		progress = wire.Progress{
			Running: len(d.running), Pending: d.unfinished - len(d.running),
			AtRest: watch.Rest && d.atRest(), Deadlocked: paused && d.deadlocked(),
		}
		return progress.AtRest || paused && progress != watch.Seen, nil
	})
}

// atRest reports whether only a command could make anything more happen.
func (d *Dispatcher) atRest() bool {
	if d.unfinished == 0 {
		return true
	}
	if d.writeErr != nil || slices.ContainsFunc(d.running, func(j *job.Job) bool { return j.State != job.Suspended }) {
		return false
	}
	for _, j := range d.jobs {
		if j.State == job.Pending && j.Hold == job.NotHeld && d.waitsForTime(j) {
			return false
		}
	}
	return true
}

func (d *Dispatcher) deadlocked() bool {
	awaited := false
	for family := range d.watchers {
		awaited = awaited || family != anyFamily && d.unfinishedTarget(job.Condition{Job: family})
	}
	if !awaited || len(d.running) > 0 {
		return false
	}
	for _, j := range d.jobs {
		if j.State == job.Pending && j.Hold != job.NotHeld {
			return false
		}
	}
	return d.atRest()
}

// waitsForTime reports whether time alone may let a job start, while nothing runs.
func (d *Dispatcher) waitsForTime(j *job.Job) bool {
	switch j.Reason {
	case job.ReasonBeginTime:
		return true
	case job.ReasonDependency:
		_, _, again := d.unmet(j)
		return again != 0
	case sched.ReasonReservation, sched.ReasonNodeNotAvailable, job.ReasonResources, sched.ReasonLicenses:
		return slices.ContainsFunc(d.cluster.Reservations, func(r cluster.Reservation) bool { return r.At(d.now).End > d.now })
	}
	return false
}
