package dispatch

import (
	"sloop/compat/job"
	"sloop/spool/wire"
)

// act applies a verb to each job that an action names.
func (d *Dispatcher) act(c *caller, action *wire.Action) (*wire.Outcomes, error) {
	run := d.durably
	if action.Verb == wire.Cancel || action.Verb == wire.Signal {
		run = d.event
	}
	var outcomes wire.Outcomes
	return &outcomes, run(func() error {
		if !d.firstTime(c) {
			return nil
		}
		for i, ref := range action.Targets {
			jobs := d.find(ref)
			if len(jobs) == 0 {
				outcomes.Failures = append(outcomes.Failures, wire.Failure{Target: i, Refusal: job.Refusal{Code: job.ErrInvalidJobID}})
			} else if c.owns(jobs[0]) {
				jobs = d.isolate(ref)
			}
			for _, j := range jobs {
				if err := d.apply(c, action, ref, d.jobs[j.ID]); err != nil {
					outcomes.Failures = append(outcomes.Failures, wire.Failure{Target: i, Job: j.Label(), Refusal: *wire.RefusalOf(err)})
				}
			}
		}
		return nil
	})
}

func (d *Dispatcher) apply(c *caller, action *wire.Action, ref job.Ref, j *job.Job) error {
	switch {
	case !c.owns(j):
		return job.ErrAccessDenied
	case action.Verb == wire.Requeue && requeueable(j) && j.State != job.Pending:
		d.requeue(j, job.Requeued, nil)
	case j.State.Ended():
		return job.ErrAlreadyDone
	case action.Verb == wire.Signal, action.Verb == wire.Cancel && ref.Step != nil:
		d.tell(j, wire.Order{Signal: &wire.SignalOrder{
			Signal: action.Signal, Reach: action.Reach, Job: j.ID, Step: ref.Step, Cancel: action.Verb == wire.Cancel, By: c.uid,
		}})
	case action.Verb == wire.Cancel:
		d.cancel(j, c.uid)
	case action.Verb == wire.Hold, action.Verb == wire.UserHold:
		d.edit(j, func(j *job.Job) { j.Hold = job.HeldByUser })
	case action.Verb == wire.Release:
		d.edit(j, func(j *job.Job) { j.Hold, j.SpecialExit = job.NotHeld, false })
	default:
		return job.ErrNotSupported
	}
	return nil
}
