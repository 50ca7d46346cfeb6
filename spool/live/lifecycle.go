package live

import (
	"cmp"
	"fmt"
	"slices"

	"sloop/compat/job"
	"sloop/compat/message"
	"sloop/spool/wire"
)

// The transitions of a job after its start. Each takes any component of a
// heterogeneous job and moves them all. An edit, which may be nil, changes each
// new record before it is put.

// An attempt shorter than quickAttempt, after freeRestarts of any length, delays
// the next one, for twice as long each time.
const (
	quickAttempt = 5 * job.Second
	freeRestarts = 5
	longestDelay = 2 * job.Minute
)

// setState is the only function that changes a job's state, in a record that has yet
// to be put. completing says that the job's processes are not yet gone. A change
// that would run a job twice, or leave processes unaccounted for, is a panic.
func setState(j *job.Job, state job.State, completing bool) {
	legal := !completing || j.Occupies()
	switch state {
	case job.Running:
		legal = !completing && (waits(j) || j.State == job.Suspended)
	case job.Suspended:
		legal = !completing && j.State == job.Running
	}
	if !legal {
		panic(fmt.Sprintf("job %d cannot go from %s to %s", j.ID, j.ShownState(), state))
	}
	j.State, j.Completing = state, completing
}

// edit puts a changed copy of each of a job's components, but for those withdrawn.
func (q *Queue) edit(member *job.Job, edits ...func(*job.Job)) {
	for _, part := range q.components(member) {
		if part.Withdrawn {
			continue
		}
		j := part.Clone()
		for _, edit := range edits {
			if edit != nil {
				edit(j)
			}
		}
		q.put(j)
	}
}

// cancel ends a job that is not over, on behalf of a user.
func (q *Queue) cancel(j *job.Job, by job.UID) {
	q.terminate(j, job.Cancelled, func(j *job.Job) { j.CancelledBy = by })
}

// endPending ends a job that holds nothing.
func (q *Queue) endPending(j *job.Job, state job.State, reason job.Reason, exit job.Exit) {
	q.terminate(j, state, func(j *job.Job) { j.Reason, j.ReasonDetail, j.Exit = reason, "", exit })
}

// terminate decides the state in which a job ends, and has its processes killed.
func (q *Queue) terminate(j *job.Job, state job.State, edit func(*job.Job)) {
	occupies := j.Occupies()
	if occupies && !j.Completing {
		q.tell(j, wire.Order{End: &wire.EndOrder{Why: state}})
	}
	q.edit(j, func(j *job.Job) {
		if j.State == job.Pending && j.Reason == job.ReasonPriority {
			j.Reason = ""
		}
		q.stopClock(j)
		setState(j, state, occupies)
		j.AttemptEnd, j.SpecialExit = "", false
	}, edit)
	if !occupies {
		q.mailEnd(q.components(j)[0], "")
	}
}

func (q *Queue) stopClock(j *job.Job) {
	if j.State == job.Suspended {
		// As in a resumption, so that the time before the suspension stays what it was.
		j.Suspended, j.SuspendTime = j.Suspended+q.now.Sub(j.SuspendTime), q.now
	}
	if !j.Completing {
		j.EndTime = q.now
	}
}

func requeueable(j *job.Job) bool { return j.Kind == job.Batch && j.Requeue != job.No }

// requeue sends a job that has started, or is over, back to the queue. History
// keeps an attempt that is cut short in the state why.
func (q *Queue) requeue(j *job.Job, why job.State, edit func(*job.Job)) {
	if !j.Occupies() {
		q.edit(j, q.nextAttempt, edit)
		return
	}
	if !j.Completing {
		q.tell(j, wire.Order{End: &wire.EndOrder{Why: why}})
	}
	q.edit(j, func(j *job.Job) {
		q.stopClock(j)
		ended := why
		if j.Completing { // history keeps how it had ended already
			ended = cmp.Or(j.AttemptEnd, j.State)
		}
		setState(j, job.Pending, true)
		j.AttemptEnd, j.Reason, j.ReasonDetail = ended, "", ""
	}, edit)
}

// nextAttempt hands a job's attempt to history, and makes the record that of the next.
func (q *Queue) nextAttempt(j *job.Job) {
	past := j.Clone()
	setState(past, cmp.Or(j.AttemptEnd, j.State), false)
	past.AttemptEnd = ""
	q.pastAttempts = append(q.pastAttempts, past)

	j.Restarts++
	delay := q.cluster.Delays.Requeue
	if j.Restarts > freeRestarts && j.EndTime.Sub(j.StartTime) < quickAttempt {
		delay = max(delay, min(job.Second<<min(j.Restarts-freeRestarts-1, 10), longestDelay))
	}
	if delay > 0 && j.Allocation != nil {
		j.Begin = q.now.Add(j.Real(delay))
	}
	q.awaitSchedule(j)
	if j.State != job.Pending {
		j.Reason, j.ReasonDetail = "", ""
	}
	j.FormerSize = nil
	if j.State.Ended() && j.Allocation != nil {
		j.FormerSize = new(j.Allocation.Size())
	}
	q.clearAttempt(j)
	setState(j, job.Pending, false)
	j.AttemptEnd, j.SubmitTime, j.EligibleTime, j.EndTime = "", q.now, 0, 0
	j.Exit, j.DerivedExit, j.CancelledBy, j.Cause, j.Findings = 0, 0, 0, "", nil
}

// clearAttempt removes from a record what it got by starting.
func (q *Queue) clearAttempt(j *job.Job) {
	if j.Allocation != nil && j.Allocation.Attracted {
		j.Reservation = ""
	}
	j.Allocation, j.Supervisor, j.Steps, j.Mailed, j.Stopped = nil, "", nil, 0, false
	j.FailedNode, j.ResizeTime = "", 0
	j.StartTime, j.SuspendTime, j.Suspended, j.PreemptTime, j.PreemptedBy = 0, 0, 0, 0, 0
	j.Adaptations = slices.DeleteFunc(slices.Clone(j.Adaptations), func(a job.Adaptation) bool { return a.Rule == job.RuleBorrowed })
	q.change.Steps = slices.DeleteFunc(q.change.Steps, func(step wire.StepReport) bool { return step.Job == j.ID })
}

// failNode ends a running job as the loss of its node would.
func (q *Queue) failNode(j *job.Job, node, cause string) {
	if requeueable(j) {
		q.requeue(j, job.NodeFail, func(j *job.Job) { j.FailedNode, j.Cause = node, cause })
		return
	}
	q.terminate(j, job.NodeFail, func(j *job.Job) { j.Reason, j.FailedNode, j.Cause = job.ReasonNodeDown, node, cause })
}

func (q *Queue) suspend(j *job.Job) {
	if j.State != job.Running {
		return
	}
	q.tell(j, wire.Order{Suspend: true})
	q.edit(j, func(j *job.Job) {
		setState(j, job.Suspended, false)
		j.SuspendTime = q.now
	})
}

func (q *Queue) resume(j *job.Job) {
	if j.State != job.Suspended {
		return
	}
	q.tell(j, wire.Order{Resume: true})
	q.edit(j, func(j *job.Job) {
		j.Suspended += q.now.Sub(j.SuspendTime)
		setState(j, job.Running, false)
		j.SuspendTime, j.PreemptedBy, j.PreemptTime = q.now, 0, 0
	})
}

// ending takes note that a supervisor has begun to end its job.
func (q *Queue) ending(leader *job.Job, state job.State) {
	if !leader.Completing && !q.endInGrace(leader) {
		q.edit(leader, func(j *job.Job) {
			q.stopClock(j)
			setState(j, state, true)
			if state == job.Timeout {
				j.Reason = job.ReasonTimeLimit
			}
		})
	}
}

// finish records that the last process of an attempt is gone.
func (q *Queue) finish(leader *job.Job, result *wire.Result) {
	q.endInGrace(leader)
	var attempt *job.Job
	q.edit(leader, func(j *job.Job) {
		q.recordResult(j, result)
		q.meta.Usage.Charge(q.cluster, j, j.EndTime)
		attempt = cmp.Or(attempt, j.Clone())
		repeats := j.Cron != "" && j.State != job.Pending && j.State != job.Cancelled
		if repeats {
			j.AttemptEnd = job.Requeued
		}
		if repeats || j.State == job.Pending {
			q.metaChanged = true // recovery charges only what the journal still holds
			q.nextAttempt(j)
		}
	})
	for _, part := range q.components(leader) {
		if part.Withdrawn && part.Completing {
			j := part.Clone()
			q.recordResult(j, result)
			q.meta.Usage.Charge(q.cluster, j, j.EndTime)
			q.put(j)
		}
	}
	q.mailEnd(attempt, result.StderrTail)
}

func (q *Queue) recordResult(j *job.Job, result *wire.Result) {
	if !j.Completing {
		q.stopClock(j)
		setState(j, result.State, true)
		j.EndTime = max(result.EndTime, j.StartTime)
	}
	if j.State == result.State {
		j.Reason = cmp.Or(result.Reason, j.Reason)
	}
	j.Stopped = false
	if j.Reason == job.ReasonRaisedSignal {
		j.ReasonDetail = fmt.Sprintf("%s:%d(%s)", j.Reason, result.Exit.Signal(), message.Strsignal(result.Exit.Signal()))
	}
	setState(j, j.State, false)
	j.Cause = cmp.Or(j.Cause, result.Cause)
	if j.Leads() {
		j.Findings = result.Findings
	}
	j.Exit = result.Exit
	if result.Batch != nil && j.Leads() {
		q.addStep(j, result.Batch)
	}
	for _, step := range j.Steps {
		if !step.State.Ended() {
			lost := *step
			lost.State, lost.EndTime = job.Cancelled, max(result.EndTime, step.StartTime)
			q.addStep(j, &lost)
		}
	}
}

// finishWithdrawn frees what a withdrawn component holds, once its steps have ended.
func (q *Queue) finishWithdrawn(old *job.Job) {
	if old.Withdrawn && old.Completing && !slices.ContainsFunc(old.Steps, func(s *job.Step) bool { return !s.State.Ended() }) {
		part := old.Clone()
		setState(part, part.State, false)
		q.meta.Usage.Charge(q.cluster, part, part.EndTime)
		q.put(part)
	}
}

// lostResult stands in for the result that a supervisor never gave.
func lostResult(cause string, now job.Time) *wire.Result {
	return &wire.Result{State: job.NodeFail, Reason: job.ReasonNodeDown, Exit: job.ExitCode(1), Cause: cause, EndTime: now}
}
