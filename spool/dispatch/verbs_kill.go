package dispatch

import (
	"slices"
	"syscall"

	"sloop/compat/job"
	"sloop/spool/wire"
)

const errTransitional job.Code = "Job can not be altered now, try again later"

// kill cancels or signals a job or a step.
func (d *Dispatcher) kill(c *caller, action *wire.Action, ref job.Ref, j *job.Job) error {
	// A step is cancelled only where no signal was named.
	cancels := action.Verb == wire.Cancel && (ref.Step == nil || action.Signal == 0)
	order := wire.SignalOrder{Signal: action.Signal, Reach: action.Reach, Job: j.ID, Step: ref.Step, Cancel: cancels, By: c.uid}
	switch {
	case j.State.Ended() || ref.Step != nil && j.State == job.Pending:
		return job.ErrAlreadyDone
	case ref.Step != nil:
		if cancels && liveStep(j, *ref.Step) == nil {
			return job.ErrInvalidJobID
		}
		d.tell(j, wire.Order{Signal: &order})
	case action.Reach == wire.ToBatch && j.Kind != job.Batch:
		return job.ErrNoScript
	case j.HetID != 0 && j.ID != j.HetID:
		return d.killComponent(j, order)
	case cancels || j.State == job.Pending && action.Signal == syscall.SIGKILL:
		d.cancelNamed(c, ref, j)
	case j.State != job.Running:
		return errTransitional
	default:
		d.tell(j, wire.Order{Signal: &order})
		if stopped := action.Signal == syscall.SIGSTOP; stopped != j.Stopped && (stopped || action.Signal == syscall.SIGCONT) {
			d.edit(j, func(j *job.Job) { j.Stopped = stopped })
		}
	}
	return nil
}

// killComponent cancels or signals a part of a heterogeneous job other than its
// leader. The part has no script, so its steps are all that it runs.
func (d *Dispatcher) killComponent(part *job.Job, order wire.SignalOrder) error {
	switch {
	case part.State != job.Running:
		return job.ErrHetComponent
	case order.Cancel:
		d.withdrawComponent(part, order.By)
	case order.Reach != wire.ToBatch:
		for _, step := range part.Steps {
			toStep := order
			toStep.Step = &step.ID
			d.tell(part, wire.Order{Signal: &toStep})
		}
	}
	return nil
}

// withdrawComponent ends one part of a running job while the others go on. They
// cannot be requeued without it.
func (d *Dispatcher) withdrawComponent(old *job.Job, by job.UID) {
	part := old.Clone()
	d.stopClock(part)
	part.State, part.Completing, part.Withdrawn, part.CancelledBy = job.Cancelled, true, true, by
	d.put(part)
	d.tell(part, wire.Order{Update: part})
	d.edit(part, func(other *job.Job) { other.Requeue = job.No })
	d.finishWithdrawn(part)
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
