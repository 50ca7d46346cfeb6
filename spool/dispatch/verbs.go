package dispatch

import (
	"math"
	"slices"
	"syscall"

	"sloop/compat/job"
	"sloop/spool/cluster"
	"sloop/spool/sched"
	"sloop/spool/wire"
)

// The rules of each verb, for one record that the caller may use it on.

const errTransitional job.Code = "Job can not be altered now, try again later"

const requeuedHeld = "job requeued in held state"

// kill cancels or signals a job or a step.
func (d *Dispatcher) kill(c *caller, action *wire.Action, ref job.Ref, j *job.Job) error {
	// A step is cancelled only where no signal was named.
	cancels := action.Verb == wire.Cancel && (ref.Step == nil || action.Signal == 0)
	order := wire.Order{Signal: &wire.SignalOrder{
		Signal: action.Signal, Reach: action.Reach, Job: j.ID, Step: ref.Step, Cancel: cancels, By: c.uid,
	}}
	switch {
	case j.State.Ended() || ref.Step != nil && j.State == job.Pending:
		return job.ErrAlreadyDone
	case ref.Step != nil:
		if cancels && liveStep(j, *ref.Step) == nil {
			return job.ErrInvalidJobID
		}
		d.tell(j, order)
	case j.HetID != 0 && (j.ID != j.HetID || ref.HetOffset != nil):
		return job.ErrHetComponent
	case cancels || j.State == job.Pending && action.Signal == syscall.SIGKILL:
		d.cancelNamed(c, ref, j)
	case j.State == job.Pending:
		return errTransitional
	default:
		d.tell(j, order)
		if stopped := action.Signal == syscall.SIGSTOP; stopped != j.Stopped && (stopped || action.Signal == syscall.SIGCONT) {
			d.edit(j, func(j *job.Job) { j.Stopped = stopped })
		}
	}
	return nil
}

func liveStep(j *job.Job, id job.StepID) *job.Step {
	if i := slices.IndexFunc(j.Steps, func(s *job.Step) bool { return s.ID == id && !s.State.Ended() }); i >= 0 {
		return j.Steps[i]
	}
	return nil
}

// cancelNamed cancels j. As in Slurm, some of an array's waiting tasks just
// drop out of it, and leave no record.
func (d *Dispatcher) cancelNamed(c *caller, ref job.Ref, j *job.Job) {
	if rest := spared(j, ref); len(rest) > 0 {
		d.dropTasks(j, rest)
	} else {
		d.cancel(j, c.uid)
	}
}

// hold is the user's own where its owner asks for it. Only an administrator can
// turn an administrator's hold into that.
func (d *Dispatcher) hold(c *caller, j *job.Job, forUser bool) error {
	hold, reason := job.HeldByUser, job.ReasonHeldByUser
	switch {
	case j.State.Ended():
		return job.ErrJobFinished
	case j.Hold == job.HeldByAdmin && !c.admin:
		return nil
	case c.admin && d.shared && !forUser:
		hold, reason = job.HeldByAdmin, job.ReasonHeldByAdmin
	}
	d.edit(j, func(j *job.Job) {
		if j.Hold, j.Priority = hold, 0; j.State != job.Pending {
			j.Reason = reason
		}
	})
	return nil
}

// lift releases a held job.
func (d *Dispatcher) lift(c *caller, j *job.Job) error {
	switch {
	case j.State.Ended():
		return job.ErrJobFinished
	case j.Hold == job.HeldByAdmin && !c.admin:
		return job.ErrAccessDenied
	case j.Hold == job.NotHeld && !c.admin:
		return nil
	}
	d.edit(j, func(j *job.Job) {
		j.Hold, j.SpecialExit, j.FixedPriority = job.NotHeld, false, 0
		if j.State != job.Pending {
			j.Reason, j.Priority = "", d.priority(j)
		}
	})
	return nil
}

// runAgain requeues a job on request.
func (d *Dispatcher) runAgain(action *wire.Action, j *job.Job) error {
	switch {
	case action.Incomplete && (j.State == job.Completed || j.State == job.Pending):
		return nil
	case j.HetID != 0 && j.HetID != j.ID:
		return job.ErrInvalidJobID
	case j.Kind != job.Batch:
		return job.ErrBatchOnly
	case j.State == job.Pending:
		return job.ErrJobPending
	case !requeueable(j) || j.Asked.CPUs == 0:
		return job.ErrDisabled
	}
	d.requeue(j, job.Requeued, func(j *job.Job) {
		if action.Verb == wire.RequeueHold {
			j.Hold, j.SpecialExit = max(j.Hold, job.HeldByUser), action.SpecialExit
			j.Reason, j.ReasonDetail = job.ReasonHeldByUser, requeuedHeld
		}
	})
	return nil
}

// pause suspends or resumes a job.
func (d *Dispatcher) pause(j *job.Job, suspend bool) error {
	switch {
	case j.State == job.Pending:
		return job.ErrJobPending
	case j.State.Ended():
		return job.ErrAlreadyDone
	case suspend:
		// Without a preemptor, the scheduler does not resume it.
		d.suspend(j)
		d.edit(j, func(j *job.Job) { j.PreemptedBy = 0 })
	case j.State != job.Suspended:
		return job.ErrNotSuspended
	default:
		d.resume(j)
		d.edit(j, func(j *job.Job) { j.Priority = d.priority(j) })
	}
	return nil
}

// top lowers a job's nice value until it is ahead of its owner's other jobs of
// the same partition, account and QOS.
func (d *Dispatcher) top(j *job.Job) error {
	switch {
	case j.State != job.Pending:
		return job.ErrNotPending
	case j.Hold != job.NotHeld:
		return job.ErrJobHeld
	}
	var best uint32
	for _, peer := range d.jobs {
		if peer.ID != j.ID && peer.State == job.Pending && peer.UID == j.UID &&
			peer.Account == j.Account && peer.QOS == j.QOS && slices.Equal(peer.Partitions, j.Partitions) {
			best = max(best, d.priority(peer))
		}
	}
	d.edit(j, func(j *job.Job) {
		if d.priority(j) > best {
			return
		}
		// A priority is never shown below 1, so the first step may fall short.
		j.FixedPriority, j.Nice = 0, 0
		for range 2 {
			if gap := int64(best) + 1 - int64(d.priority(j)); gap > 0 {
				j.Nice = int32(max(int64(j.Nice)-gap, math.MinInt32+3))
			}
		}
	})
	return nil
}

func (d *Dispatcher) notify(j *job.Job, message string) error {
	switch {
	case j.State == job.Pending:
		return job.ErrDisabled
	case j.State != job.Running:
		return job.ErrAlreadyDone
	}
	d.tell(j, wire.Order{Notify: message})
	return nil
}

// inject makes a fault happen by the path that the real one takes.
func (d *Dispatcher) inject(j *job.Job, fault wire.Fault) error {
	if j.State != job.Running {
		return job.ErrNotRunning
	}
	switch fault {
	case wire.FaultTimeout, wire.FaultOOM:
		d.tell(j, wire.Order{Inject: fault})
	case wire.FaultPreempt:
		d.preempt(j, sched.Preemption{Job: j.ID, Mode: d.rehearsedPreemption(j)})
	case wire.FaultNodeFail:
		d.failNode(j, "a node failure was injected")
	default:
		return job.ErrNotSupported
	}
	return nil
}

// rehearsedPreemption is a requeue, unless the job's QOS or partition says to
// cancel. A suspension would have no other job's end to wait for.
func (d *Dispatcher) rehearsedPreemption(j *job.Job) cluster.PreemptMode {
	qos, partition := d.cluster.FindQOS(j.QOS), d.cluster.Partition(j.Partitions[0])
	if qos != nil && qos.PreemptMode == cluster.PreemptCancel || partition != nil && partition.PreemptMode == cluster.PreemptCancel {
		return cluster.PreemptCancel
	}
	return cluster.PreemptRequeue
}
