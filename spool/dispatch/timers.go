package dispatch

import (
	"log"

	"sloop/compat/job"
)

// idleExit is how long a personal dispatcher stays with nothing to do.
const idleExit = job.Minute

// timers is the work that is waiting, for the end of the event or for a time.
type timers struct {
	// marked are the jobs to review before the event ends.
	marked   []job.ID
	partners []partner

	// reviews says when to look at a job again. due may hold outdated entries too.
	reviews map[job.ID]job.Time
	due     appointments
	// planWake is when the scheduler's answer may change by itself.
	planWake job.Time
	// ended is roughly in the order of time.
	ended      []endedJob
	purgeRetry job.Time
	// lastCall is when a command last hung up, or a job last ran.
	lastCall job.Time

	alarm   *alarm
	alarmAt job.Time
}

func (d *Dispatcher) reached(t job.Time) bool { return t != 0 && t <= d.now }

func (d *Dispatcher) runTimers() {
	for d.reached(d.nextReview()) {
		delete(d.reviews, d.due[0].id)
		d.markForReview(d.due[0].id)
	}
	if d.reached(d.planWake) {
		d.planWake, d.replan = 0, true
	}
	if d.reached(d.nextPurge()) {
		d.purge()
	}
	d.retireIdle(d.now.Add(-idleLife))
}

// nextWork is when something must be done without an event, or 0.
func (d *Dispatcher) nextWork() job.Time {
	next := soonest(soonest(d.nextReview(), d.planWake), d.nextPurge())
	if len(d.idle) > 0 {
		next = soonest(next, d.idle[0].idleSince.Add(idleLife))
	}
	if d.staleSecrets {
		next = soonest(next, max(d.nextRewrite, d.now))
	}
	if d.writeErr != nil {
		// Nothing that is overdue can be done before that.
		return d.failedAt.Add(retryWrite)
	}
	return next
}

// exitTime is when the dispatcher may leave, or 0 while it is needed.
func (d *Dispatcher) exitTime() job.Time {
	if d.shared || len(d.running) > 0 || len(d.callers) > 0 || d.nextWork() != 0 {
		return 0
	}
	return d.lastCall.Add(idleExit)
}

// setAlarm makes sure that the alarm rings in time. It may ring early, which
// costs less than moving it at every event.
func (d *Dispatcher) setAlarm() {
	at := soonest(d.nextWork(), d.exitTime())
	if at == 0 || d.alarmAt > d.now && d.alarmAt <= at {
		return
	}
	d.alarmAt = at
	if err := d.alarm.set(at.Time()); err != nil {
		log.Printf("cannot set the alarm: %v", err)
	}
}

// keepTime turns each ring of the alarm into an event. It needs no lock.
func (d *Dispatcher) keepTime() {
	for d.alarm.wait() == nil {
		err := d.event(func() error {
			d.alarmAt = 0
			return nil
		})
		if err != nil || d.leaveIf(func() bool { return d.reached(d.exitTime()) }) {
			return
		}
	}
}
