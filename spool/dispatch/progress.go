package dispatch

import (
	"slices"
	"time"

	"sloop/compat/job"
	"sloop/spool/cluster"
	"sloop/spool/sched"
	"sloop/spool/wire"
)

// anyFamily files the watchers that every event wakes.
const anyFamily job.ID = 0

// watch answers once the queue has come to rest, or else with its counts once
// they are news and the caller's pause is over.
func (d *Dispatcher) watch(c *caller, watch *wire.Watching) (*wire.Progress, error) {
	changed := make(chan struct{}, 1)
	err := d.locked(func() error {
		d.watchers[anyFamily] = append(d.watchers[anyFamily], changed)
		return nil
	})
	if err != nil {
		return nil, err
	}
	defer d.stopWatching(anyFamily, changed, false)
	pause, hungUp := time.After(watch.Pause.Duration()), c.hangUp()
	for {
		var progress wire.Progress
		err := d.locked(func() error {
			progress = wire.Progress{Running: len(d.running), Pending: d.unfinished - len(d.running), AtRest: watch.Rest && d.atRest()}
			progress.Deadlocked = pause == nil && d.deadlocked()
			return nil
		})
		if err != nil || progress.AtRest || pause == nil && progress != watch.Seen {
			return &progress, err
		}
		select {
		case <-pause:
			pause = nil
		case <-changed:
		case <-d.left:
		case <-hungUp:
			return nil, errHungUp
		}
	}
}

func (d *Dispatcher) wakeWatchers(family job.ID) {
	for _, watcher := range d.watchers[family] {
		select {
		case watcher <- struct{}{}:
		default:
		}
	}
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
		return slices.ContainsFunc(d.cluster.Reservations, func(r cluster.Reservation) bool { return r.End > d.now })
	}
	return false
}
