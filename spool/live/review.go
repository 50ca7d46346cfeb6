package live

import (
	"cmp"
	"container/heap"
	"slices"
	"strings"

	"sloop/compat/job"
)

// A review looks at one job after a change: for a pending one, at all that keeps it
// from the scheduler.

// atOnce is a time that has been reached, however the clock is set.
const atOnce job.Time = 1

// claimWait is how long a pending salloc or srun job outlives its command.
const claimWait = 10 * job.Second

// These reasons are sloop's own. They have no blanks, which would break tools.
const (
	reasonReboot  job.Reason = "HeldAfterReboot"
	reasonRestore job.Reason = "HeldAfterRestore"
	reasonLimits  job.Reason = "HeldForLimits"
)

// timers is the work that is waiting, for the end of the event or for a time.
type timers struct {
	// marked are the jobs to review before the event ends.
	marked   []job.ID
	partners []partner
	// endUndone is set when a job that was over has been requeued.
	endUndone bool
	// reviews says when to look at a job again. due may hold outdated entries too.
	reviews map[job.ID]job.Time
	due     reviewTimes
	// ended is roughly in the order of time.
	ended      []endedJob
	purgeRetry job.Time
}

func (q *Queue) markForReview(id job.ID) {
	if n := len(q.marked); n == 0 || q.marked[n-1] != id {
		q.marked = append(q.marked, id)
	}
}

func (q *Queue) reviewMarked() {
	for len(q.marked) > 0 {
		j := q.jobs[q.marked[0]]
		q.marked = q.marked[1:]
		switch {
		case j == nil:
		case j.State == job.Pending && !j.Completing:
			q.review(j)
		case j.State == job.Running:
			q.reviewAt(j.ID, soonest(q.mailNearLimit(j), q.endWithReservation(q.jobs[j.ID])))
		default:
			q.reviewAt(j.ID, 0)
		}
	}
}

// review puts a pending job in the scheduler's queue or takes it out, or ends it.
func (q *Queue) review(old *job.Job) {
	j := old.Clone()
	reservedUntil := q.outliveReservation(j)
	eligible, again := q.assess(j)
	q.replace(j, reviewed)
	if q.endIfHopeless(old, j) {
		return
	}
	q.indexDependent(j)
	q.reviewAt(j.ID, soonest(soonest(again, reservedUntil), q.nextPartBegin(j)))
	if !j.Leads() {
		// The leader stands for all of the components in the queue.
		q.markForReview(j.HetID)
		return
	}
	eligible = eligible && q.partsEligible(j)
	if eligible {
		q.schedulable.Put(j)
	} else {
		q.schedulable.Remove(j.ID)
	}
	if !eligible && j.Reason != job.ReasonArrayTaskLimit && (old.Reason == job.ReasonArrayTaskLimit || !isOwnReason(old.Reason)) {
		q.reviewThrottle(j)
	}
	q.replan = q.replan || eligible || !isOwnReason(old.Reason)
}

// endIfHopeless ends a job that can no longer start in time, or at all, or that its
// salloc or srun has left. It reports whether it did.
func (q *Queue) endIfHopeless(old, j *job.Job) bool {
	switch {
	case j.Deadline != 0 && q.now >= q.latestStart(j):
		q.endPending(j, job.Deadline, job.ReasonDeadline, job.ExitCode(1))
		return true
	case j.Kind != job.Batch && q.claims[j.Family()] == 0 && q.now >= q.claimDeadline(j):
		q.cancel(j, j.UID)
		return true
	case j.Reason != job.ReasonNeverSatisfied:
		return false
	case old.Reason != j.Reason:
		q.mailInvalidDependency(j)
	}
	if j.KillOnInvalidDep == job.Yes {
		q.endPending(j, job.Cancelled, j.Reason, 0)
	}
	return j.KillOnInvalidDep == job.Yes
}

// nextPartBegin is the next begin time among a leader's components, or 0. A component
// whose time had come has no review of its own when the clock is set back.
func (q *Queue) nextPartBegin(leader *job.Job) (next job.Time) {
	if leader.HetID != leader.ID {
		return 0
	}
	for _, part := range q.components(leader) {
		if part.Begin > q.now {
			next = soonest(next, part.Begin)
		}
	}
	return next
}

func (q *Queue) partsEligible(leader *job.Job) bool {
	return leader.HetID == 0 || !slices.ContainsFunc(q.components(leader)[1:], func(part *job.Job) bool {
		return part.State != job.Pending || part.Completing || part.Hold != job.NotHeld || part.Dependency != nil || part.Begin > q.now
	})
}

// assess brings the dependency, reason and priority of a pending job up to date.
// It reports whether only the scheduler keeps it waiting, and when to look again.
func (q *Queue) assess(j *job.Job) (eligible bool, again job.Time) {
	var never bool
	j.Dependency, never, again = q.unmet(j)
	if j.Deadline != 0 {
		again = soonest(again, q.latestStart(j))
	}
	if j.Kind != job.Batch && q.claims[j.Family()] == 0 {
		again = soonest(again, q.claimDeadline(j))
	}
	if j.Begin > q.now {
		again = soonest(again, j.Begin)
	}
	if noticed := q.noticedAt(j); noticed > q.now {
		again = soonest(again, noticed)
	}
	if j.Hold == job.NotHeld && j.Dependency == nil {
		if j.EligibleTime == 0 || j.EligibleTime > q.now || j.Begin > q.now {
			j.EligibleTime = max(j.Begin, q.now)
		}
	} else if j.Begin > q.now {
		j.EligibleTime = j.Begin
	}
	j.Priority = q.priority(j)

	reason := q.ownReason(j, never)
	eligible = reason == ""
	if eligible {
		reason = j.Reason
		if reason == "" || isOwnReason(reason) {
			reason = job.ReasonPriority
		}
	}
	if reason != j.Reason {
		setReason(j, reason, "")
	}
	return eligible, again
}

// noticedAt is when the cluster's start delay is over for a job, or 0 if it has none.
// Slurm starts the job of an salloc or an srun as it is submitted.
func (q *Queue) noticedAt(j *job.Job) job.Time {
	if delay := q.cluster.Delays.Start; delay > 0 && j.Kind == job.Batch {
		return j.SubmitTime.Add(j.Real(delay))
	}
	return 0
}

func setReason(j *job.Job, reason job.Reason, detail string) {
	if j.Reason != job.ReasonNone && j.Reason != job.ReasonPriority && j.Reason != job.ReasonResources {
		j.LastReason = cmp.Or(j.Reason, j.LastReason)
	}
	j.Reason, j.ReasonDetail = reason, detail
}

// ownReason is what keeps a job from the scheduler, if anything does.
func (q *Queue) ownReason(j *job.Job, never bool) job.Reason {
	switch {
	case j.Hold == job.HeldByUser:
		return job.ReasonHeldByUser
	case j.Hold == job.HeldByAdmin:
		return job.ReasonHeldByAdmin
	case j.Hold == job.HeldByReservation:
		return job.ReasonReservationDeleted
	case j.Hold == job.HeldByReboot:
		return reasonReboot
	case j.Hold == job.HeldByRestore:
		return reasonRestore
	case j.Hold == job.HeldByLimits:
		return reasonLimits
	case never:
		return job.ReasonNeverSatisfied
	case j.Dependency != nil:
		return job.ReasonDependency
	case j.Begin > q.now:
		return job.ReasonBeginTime
	case q.noticedAt(j) > q.now:
		return job.ReasonNone
	case q.throttles(j):
		return job.ReasonArrayTaskLimit
	}
	return ""
}

// isOwnReason tells the reasons of ownReason from those of the scheduler.
func isOwnReason(reason job.Reason) bool {
	switch reason {
	case job.ReasonHeldByUser, job.ReasonHeldByAdmin, reasonReboot, reasonRestore, reasonLimits, job.ReasonReservationDeleted,
		job.ReasonNeverSatisfied, job.ReasonDependency, job.ReasonBeginTime, job.ReasonNone, job.ReasonArrayTaskLimit:
		return true
	}
	return false
}

// latestStart is the last moment at which a job can start and meet its deadline.
func (q *Queue) latestStart(j *job.Job) job.Time {
	if limit := cmp.Or(j.TimeMin, j.TimeLimit); limit.Finite() {
		return j.Deadline.Add(-j.Real(limit.Span()))
	}
	return j.Deadline
}

func (q *Queue) claimDeadline(j *job.Job) job.Time {
	return max(j.SubmitTime, q.started).Add(claimWait)
}

// reservationEnd is when the last of the reservations that j is bound to ends, going by
// their occurrences at t. It is 0 for a job that is bound to none.
func (q *Queue) reservationEnd(j *job.Job, t job.Time) job.Time {
	if j.Reservation == "" {
		return 0
	}
	var end job.Time
	for name := range strings.SplitSeq(j.ReservationUnder(j.Allocation), ",") {
		switch r := q.cluster.Reservation(name); {
		case r == nil:
		case r.Has("FLEX"):
			return 0
		default:
			end = max(end, r.At(t).End)
		}
	}
	return end
}

// endWithReservation ends a running job whose reservation is over, or returns when it will be.
func (q *Queue) endWithReservation(j *job.Job) job.Time {
	if end := q.reservationEnd(j, j.StartTime); end == 0 || end > q.now {
		return end
	}
	q.terminate(j, job.Timeout, func(j *job.Job) { j.Reason, j.Cause = job.ReasonTimeLimit, "its reservation ended" })
	return 0
}

// outliveReservation takes a pending job out of a reservation that is over, and holds
// it unless the reservation says not to. For any other job it returns when that will be.
func (q *Queue) outliveReservation(j *job.Job) job.Time {
	if end := q.reservationEnd(j, q.now); end == 0 || end > q.now {
		return end
	}
	if r := q.cluster.Reservation(j.Reservation); r == nil || !r.Has("NO_HOLD_JOBS_AFTER_END") {
		j.Hold = job.HeldByReservation
		setReason(j, job.ReasonReservationDeleted, "Reservation "+j.Reservation+" was deleted")
	}
	j.Reservation = ""
	return 0
}

type reviewTime struct {
	time job.Time
	id   job.ID
}

// reviewTimes is a heap, soonest first.
type reviewTimes []reviewTime

func (a reviewTimes) Len() int { return len(a) }

func (a reviewTimes) Less(i, j int) bool { return a[i].time < a[j].time }

func (a reviewTimes) Swap(i, j int) { a[i], a[j] = a[j], a[i] }

func (a *reviewTimes) Push(x any) { *a = append(*a, x.(reviewTime)) }

func (a *reviewTimes) Pop() any {
	last := (*a)[len(*a)-1]
	*a = (*a)[:len(*a)-1]
	return last
}

// reviewAt replaces a job's reviewTime. At 0 it has none.
func (q *Queue) reviewAt(id job.ID, at job.Time) {
	switch {
	case at == 0:
		delete(q.reviews, id)
	case q.reviews[id] != at:
		q.reviews[id] = at
		heap.Push(&q.due, reviewTime{at, id})
	}
}

// nextReview drops the outdated reviewTimes that stand before the next true one.
func (q *Queue) nextReview() job.Time {
	for len(q.due) > 0 {
		if next := q.due[0]; q.reviews[next.id] == next.time {
			return next.time
		}
		heap.Pop(&q.due)
	}
	return 0
}

func (q *Queue) reached(t job.Time) bool { return t != 0 && t <= q.now }

func (q *Queue) runTimers() {
	q.reviewDependentsOfEnded()
	for q.reached(q.nextReview()) {
		delete(q.reviews, q.due[0].id)
		q.markForReview(q.due[0].id)
	}
	if q.reached(q.planWake) {
		q.planWake, q.replan = 0, true
	}
	if q.reached(q.launchRetry) || q.launchRetry.Sub(q.now) > longestLaunchPause { // or the clock was set back
		q.launchRetry = 0
	}
	q.retireIdle(q.now.Add(-idleLife))
}

// NextWork is when there must be an event even if nothing happens, or 0.
func (q *Queue) NextWork() job.Time {
	if q.writeErr != nil {
		// Nothing that is overdue can be done before that.
		return q.failedAt.Add(retryWrite)
	}
	next := soonest(soonest(q.nextReview(), q.planWake), soonest(q.nextPurge(), q.launchRetry))
	next = soonest(next, q.nextTrigger())
	if len(q.idle) > 0 {
		next = soonest(next, q.idle[0].idleSince.Add(idleLife))
	}
	if q.staleEnvironments {
		next = soonest(next, max(q.nextRewrite, q.now))
	}
	return next
}

// soonest is the earlier of two times, where 0 is never.
func soonest(a, b job.Time) job.Time {
	if a == 0 || b != 0 && b < a {
		return b
	}
	return a
}
