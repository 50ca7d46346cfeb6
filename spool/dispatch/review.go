package dispatch

import (
	"cmp"
	"slices"

	"sloop/compat/job"
)

// claimWait is how long a pending salloc or srun job outlives its command.
const claimWait = 10 * job.Second

func (d *Dispatcher) markForReview(id job.ID) {
	if n := len(d.marked); n == 0 || d.marked[n-1] != id {
		d.marked = append(d.marked, id)
	}
}

func (d *Dispatcher) reviewMarked() {
	for len(d.marked) > 0 {
		j := d.jobs[d.marked[0]]
		d.marked = d.marked[1:]
		switch {
		case j == nil:
		case j.State == job.Pending && !j.Completing:
			d.review(j)
		case j.State == job.Running:
			d.reviewAt(j.ID, soonest(d.mailNearLimit(j), d.endWithReservation(d.jobs[j.ID])))
		default:
			d.reviewAt(j.ID, 0)
		}
	}
}

// review puts a pending job in the scheduler's queue or takes it out, or ends it.
func (d *Dispatcher) review(old *job.Job) {
	j := old.Clone()
	reservedUntil := d.outliveReservation(j)
	eligible, again := d.assess(j)
	switch {
	case j.Deadline != 0 && d.now >= d.latestStart(j):
		d.endPending(j, job.Deadline, job.ReasonDeadline, job.ExitCode(1))
		return
	case j.Kind != job.Batch && d.claims[j.Family()] == 0 && d.now >= d.claimDeadline(j):
		d.cancel(j, j.UID)
		return
	case j.Reason == job.ReasonNeverSatisfied && old.Reason != j.Reason:
		d.mailInvalidDependency(j)
	}
	if j.Reason == job.ReasonNeverSatisfied && j.KillOnInvalidDep == job.Yes {
		d.endPending(j, job.Cancelled, j.Reason, 0)
		return
	}
	d.indexDependent(j)
	if (old.Dependency == nil) != (j.Dependency == nil) || old.EligibleTime != j.EligibleTime {
		d.markUnwritten(j.ID)
	}
	d.reviewAt(j.ID, soonest(again, reservedUntil))

	if !j.Leads() {
		// The leader stands for all of the components in the queue.
		d.relabel(j, false)
		if old.Reason != j.Reason || old.Hold != d.jobs[j.HetID].Hold || d.jobs[j.HetID].Reason != job.ReasonPriority {
			d.markForReview(j.HetID)
		}
		return
	}
	eligible = eligible && d.partsEligible(j)
	if d.relabel(j, eligible); !eligible {
		d.queue.Remove(j.ID)
	}
	d.replan = d.replan || eligible || !waitsForItself(old.Reason)
}

func (d *Dispatcher) partsEligible(leader *job.Job) bool {
	return leader.HetID == 0 || !slices.ContainsFunc(d.components(leader)[1:], func(part *job.Job) bool {
		return part.State != job.Pending || part.Completing || part.Hold != job.NotHeld || part.Dependency != nil || part.Begin > d.now
	})
}

// assess brings the dependency, reason and priority of a pending job up to date.
// It reports whether only the scheduler keeps it waiting, and when to look again.
func (d *Dispatcher) assess(j *job.Job) (eligible bool, again job.Time) {
	var never bool
	j.Dependency, never, again = d.unmet(j)
	if j.Deadline != 0 {
		again = soonest(again, d.latestStart(j))
	}
	if j.Kind != job.Batch && d.claims[j.Family()] == 0 {
		again = soonest(again, d.claimDeadline(j))
	}
	if j.Begin > d.now {
		again = soonest(again, j.Begin)
	}
	if j.Hold == job.NotHeld && j.Dependency == nil {
		if j.EligibleTime == 0 || j.EligibleTime > d.now || j.Begin > d.now {
			j.EligibleTime = max(j.Begin, d.now)
		}
	} else if j.Begin > d.now {
		j.EligibleTime = j.Begin
	}
	j.Priority = d.priority(j)

	reason := d.obstacle(j, never)
	eligible = reason == ""
	if eligible {
		if reason = j.Reason; reason == "" || waitsForItself(reason) {
			reason = job.ReasonPriority
		}
	}
	if reason != j.Reason {
		setReason(j, reason, "")
	}
	return eligible, again
}

func setReason(j *job.Job, reason job.Reason, detail string) {
	if waitsForItself(j.Reason) || j.Reason != job.ReasonPriority && j.Reason != job.ReasonResources {
		j.LastReason = cmp.Or(j.Reason, j.LastReason)
	}
	j.Reason, j.ReasonDetail = reason, detail
}

// obstacle is what keeps a job from the scheduler, if anything does.
func (d *Dispatcher) obstacle(j *job.Job, never bool) job.Reason {
	switch {
	case j.Hold == job.HeldByUser:
		return job.ReasonHeldByUser
	case j.Hold == job.HeldByAdmin:
		return job.ReasonHeldByAdmin
	case j.Hold == job.HeldByReservation:
		return job.ReasonReservationDeleted
	case j.Hold == job.HeldByReboot:
		return reasonReboot
	case never:
		return job.ReasonNeverSatisfied
	case j.Dependency != nil:
		return job.ReasonDependency
	case j.Begin > d.now:
		return job.ReasonBeginTime
	case d.throttles(j):
		return job.ReasonArrayTaskLimit
	}
	return ""
}

// waitsForItself tells the reasons of obstacle from those of the scheduler.
func waitsForItself(reason job.Reason) bool {
	switch reason {
	case job.ReasonHeldByUser, job.ReasonHeldByAdmin, reasonReboot, job.ReasonReservationDeleted, job.ReasonNeverSatisfied,
		job.ReasonDependency, job.ReasonBeginTime, job.ReasonArrayTaskLimit:
		return true
	}
	return false
}

// latestStart is the last moment at which a job can start and meet its deadline.
func (d *Dispatcher) latestStart(j *job.Job) job.Time {
	if limit := cmp.Or(j.TimeMin, j.TimeLimit); limit.Finite() {
		return j.Deadline.Add(-d.cluster.Real(limit.Span()))
	}
	return j.Deadline
}

func (d *Dispatcher) claimDeadline(j *job.Job) job.Time {
	return max(j.SubmitTime, d.started).Add(claimWait)
}

// soonest is the earlier of two times, where 0 is never.
func soonest(a, b job.Time) job.Time {
	if a == 0 || b != 0 && b < a {
		return b
	}
	return a
}
