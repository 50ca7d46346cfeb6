package dispatch

import (
	"cmp"
	"slices"

	"sloop/compat/job"
	"sloop/spool/wire"
)

// hear acts on a supervisor's report.
func (d *Dispatcher) hear(s *supervisor, report *wire.Report) {
	leader := d.jobs[s.job]
	switch {
	case leader == nil:
	case report.Step != nil:
		d.hearStep(s, report.Step)
	case report.Adapted != nil:
		d.hearAdapted(leader, report.Adapted)
	case report.Ending != "":
		d.ending(leader, report.Ending)
	case report.Result != nil && report.Result.Attempt == attemptOf(leader):
		d.finish(leader, report.Result)
		d.release(s, report.Result.Reusable)
	}
}

func attemptOf(j *job.Job) wire.Attempt { return wire.Attempt{Job: j.ID, Restarts: j.Restarts} }

func (d *Dispatcher) hearStep(s *supervisor, report *wire.StepReport) {
	if old := d.jobs[report.Job]; old != nil && old.Supervisor == s.id && report.Step != nil {
		j := old.Clone()
		d.addStep(j, report.Step)
		if d.note(j); j.DerivedExit != old.DerivedExit {
			d.markUnwritten(j.ID)
		}
		d.finishWithdrawn(j)
	}
}

func (d *Dispatcher) hearAdapted(leader *job.Job, adapted *wire.Adapted) {
	j := leader.Clone()
	if !slices.Contains(j.Adaptations, adapted.Adaptation) {
		j.Adaptations = append(slices.Clip(j.Adaptations), adapted.Adaptation)
	}
	j.Stdout, j.Stderr = cmp.Or(adapted.Stdout, j.Stdout), cmp.Or(adapted.Stderr, j.Stderr)
	d.put(j)
}

// catchUp acts on all that a supervisor did unheard, in the attempt that it was
// given, and repeats the orders that may have been lost.
func (d *Dispatcher) catchUp(s *supervisor, status *wire.Status) {
	for i := range status.Steps {
		d.hear(s, &wire.Report{Step: &status.Steps[i]})
	}
	for i := range status.Adapted {
		d.hear(s, &wire.Report{Adapted: &status.Adapted[i]})
	}
	d.hear(s, &wire.Report{Ending: status.Ending})
	d.hear(s, &wire.Report{Result: status.Result})
	j := d.jobs[s.job]
	switch {
	case j == nil:
	case j.Completing && status.Ending == "":
		d.tell(j, wire.Order{End: &wire.EndOrder{Why: cmp.Or(j.AttemptEnd, j.State)}})
	case j.State == job.Suspended:
		d.tell(j, wire.Order{Suspend: true})
	case j.State == job.Running:
		d.tell(j, wire.Order{Update: j})
		if j.SuspendTime != 0 {
			d.tell(j, wire.Order{Resume: true})
		}
	}
}
