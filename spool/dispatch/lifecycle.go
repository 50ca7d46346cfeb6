package dispatch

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

// edit puts a changed copy of each of a job's components, but for those withdrawn.
func (d *Dispatcher) edit(member *job.Job, edits ...func(*job.Job)) {
	for _, part := range d.components(member) {
		if part.Withdrawn {
			continue
		}
		j := part.Clone()
		for _, edit := range edits {
			if edit != nil {
				edit(j)
			}
		}
		d.put(j)
	}
}

// cancel ends a job that is not over, on behalf of a user.
func (d *Dispatcher) cancel(j *job.Job, by job.UID) {
	d.terminate(j, job.Cancelled, func(j *job.Job) { j.CancelledBy = by })
}

// endPending ends a job that holds nothing, with the changes made to j.
func (d *Dispatcher) endPending(j *job.Job, state job.State, reason job.Reason, exit job.Exit) {
	d.relabel(j, false)
	d.terminate(j, state, func(j *job.Job) { j.Reason, j.ReasonDetail, j.Exit = reason, "", exit })
}

// terminate decides the state in which a job ends, and has its processes killed.
func (d *Dispatcher) terminate(j *job.Job, state job.State, edit func(*job.Job)) {
	occupies := j.Occupies()
	if occupies && !j.Completing {
		d.tell(j, wire.Order{End: &wire.EndOrder{Why: state}})
	}
	d.edit(j, func(j *job.Job) {
		if j.State == job.Pending && j.Reason == job.ReasonPriority {
			j.Reason = ""
		}
		d.stopClock(j)
		j.State, j.Completing, j.AttemptEnd, j.SpecialExit = state, occupies, "", false
	}, edit)
	if !occupies {
		d.mailEnd(d.components(j)[0], "")
	}
}

func (d *Dispatcher) stopClock(j *job.Job) {
	if j.State == job.Suspended {
		j.Suspended += d.now.Sub(j.SuspendTime)
	}
	if !j.Completing {
		j.EndTime = d.now
	}
}

func requeueable(j *job.Job) bool { return j.Kind == job.Batch && j.Requeue != job.No }

// requeue sends a job that has started, or is over, back to the queue. History
// keeps an attempt that is cut short in the state why.
func (d *Dispatcher) requeue(j *job.Job, why job.State, edit func(*job.Job)) {
	if !j.Occupies() {
		d.edit(j, d.nextAttempt, edit)
		return
	}
	if !j.Completing {
		d.tell(j, wire.Order{End: &wire.EndOrder{Why: why}})
	}
	d.edit(j, func(j *job.Job) {
		d.stopClock(j)
		ended := why
		if j.Completing { // history keeps how it had ended already
			ended = cmp.Or(j.AttemptEnd, j.State)
		}
		j.State, j.Completing, j.AttemptEnd = job.Pending, true, ended
		j.Reason, j.ReasonDetail = "", ""
	}, edit)
}

// nextAttempt hands a job's attempt to history, and makes the record that of the next.
func (d *Dispatcher) nextAttempt(j *job.Job) {
	past := j.Clone()
	past.State, past.AttemptEnd, past.Completing = cmp.Or(j.AttemptEnd, j.State), "", false
	d.pastAttempts = append(d.pastAttempts, past)

	if j.Restarts++; j.Restarts > freeRestarts && j.Allocation != nil && j.EndTime.Sub(j.StartTime) < quickAttempt {
		delay := min(job.Second<<min(j.Restarts-freeRestarts-1, 10), longestDelay)
		j.Begin = d.now.Add(d.cluster.Real(delay))
	}
	if j.State != job.Pending {
		j.Reason, j.ReasonDetail = "", ""
	}
	if j.FormerSize = nil; j.State.Ended() && j.Allocation != nil {
		j.FormerSize = new(job.Total(j.Allocation.Shares))
	}
	d.clearAttempt(j)
	j.State, j.Completing, j.AttemptEnd = job.Pending, false, ""
	j.SubmitTime, j.EligibleTime, j.EndTime = d.now, 0, 0
	j.Exit, j.DerivedExit, j.CancelledBy, j.Cause = 0, 0, 0, ""
}

// clearAttempt removes from a record what it got by starting.
func (d *Dispatcher) clearAttempt(j *job.Job) {
	if j.Allocation != nil && j.Allocation.Attracted {
		j.Reservation = ""
	}
	j.Allocation, j.Supervisor, j.Steps, j.Mailed, j.Stopped = nil, "", nil, 0, false
	j.StartTime, j.SuspendTime, j.Suspended, j.PreemptTime, j.PreemptedBy = 0, 0, 0, 0, 0
	j.Adaptations = slices.DeleteFunc(slices.Clone(j.Adaptations), func(a job.Adaptation) bool { return a.Rule == job.RuleBorrowed })
	d.change.Steps = slices.DeleteFunc(d.change.Steps, func(step wire.StepReport) bool { return step.Job == j.ID })
}

// failNode ends a running job as the loss of its node would.
func (d *Dispatcher) failNode(j *job.Job, cause string) {
	if requeueable(j) {
		d.requeue(j, job.NodeFail, func(j *job.Job) { j.Cause = cause })
		return
	}
	d.terminate(j, job.NodeFail, func(j *job.Job) { j.Reason, j.Cause = job.ReasonNodeDown, cause })
}

func (d *Dispatcher) suspend(j *job.Job) {
	if j.State != job.Running {
		return
	}
	d.tell(j, wire.Order{Suspend: true})
	d.edit(j, func(j *job.Job) { j.State, j.SuspendTime = job.Suspended, d.now })
}

func (d *Dispatcher) resume(j *job.Job) {
	if j.State != job.Suspended {
		return
	}
	d.tell(j, wire.Order{Resume: true})
	d.edit(j, func(j *job.Job) {
		j.Suspended += d.now.Sub(j.SuspendTime)
		j.State, j.SuspendTime, j.PreemptedBy, j.PreemptTime = job.Running, d.now, 0, 0
	})
}

// ending takes note that a supervisor has begun to end its job.
func (d *Dispatcher) ending(leader *job.Job, state job.State) {
	if !leader.Completing && !d.endInGrace(leader) {
		d.edit(leader, func(j *job.Job) {
			d.stopClock(j)
			j.State, j.Completing = state, true
			if state == job.Timeout {
				j.Reason = job.ReasonTimeLimit
			}
		})
	}
}

// finish records that the last process of an attempt is gone.
func (d *Dispatcher) finish(leader *job.Job, result *wire.Result) {
	d.endInGrace(leader)
	var attempt *job.Job
	d.edit(leader, func(j *job.Job) {
		d.recordResult(j, result)
		d.meta.Usage.Charge(d.cluster, j, j.EndTime)
		attempt = cmp.Or(attempt, j.Clone())
		if j.State == job.Pending {
			d.metaChanged = true // recovery charges only what the journal still holds
			d.nextAttempt(j)
		}
	})
	for _, part := range d.components(leader) {
		if part.Withdrawn && part.Completing {
			j := part.Clone()
			d.recordResult(j, result)
			d.meta.Usage.Charge(d.cluster, j, j.EndTime)
			d.put(j)
		}
	}
	d.mailEnd(attempt, result.StderrTail)
}

func (d *Dispatcher) recordResult(j *job.Job, result *wire.Result) {
	if !j.Completing {
		d.stopClock(j)
		j.State, j.EndTime = result.State, max(result.EndTime, j.StartTime)
	}
	if j.State == result.State {
		j.Reason = cmp.Or(result.Reason, j.Reason)
	}
	if j.Stopped = false; j.Reason == job.ReasonRaisedSignal {
		j.ReasonDetail = fmt.Sprintf("%s:%d(%s)", j.Reason, result.Exit.Signal(), message.Strsignal(result.Exit.Signal()))
	}
	j.Completing, j.Cause = false, cmp.Or(j.Cause, result.Cause)
	if j.Exit = result.Exit; result.Batch != nil && j.Leads() {
		d.addStep(j, result.Batch)
	}
	for _, step := range j.Steps {
		if !step.State.Ended() {
			lost := *step
			lost.State, lost.EndTime = job.Cancelled, max(result.EndTime, step.StartTime)
			d.addStep(j, &lost)
		}
	}
}

// finishWithdrawn frees what a withdrawn component holds, once its steps have ended.
func (d *Dispatcher) finishWithdrawn(old *job.Job) {
	if old.Withdrawn && old.Completing && !slices.ContainsFunc(old.Steps, func(s *job.Step) bool { return !s.State.Ended() }) {
		part := old.Clone()
		part.Completing = false
		d.meta.Usage.Charge(d.cluster, part, part.EndTime)
		d.put(part)
	}
}
