package dispatch

import (
	"slices"

	"sloop/compat/job"
	"sloop/spool/wire"
)

func batchStep(j *job.Job) *job.Step {
	share := j.Allocation.Shares[0]
	share.Tasks = 1
	return &job.Step{ID: job.BatchStep, Name: "batch", State: job.Running, StartTime: j.StartTime, Shares: []job.Share{share}}
}

// addStep changes a record that has yet to be put.
func (d *Dispatcher) addStep(j *job.Job, step *job.Step) {
	j.Steps = job.PutStep(slices.Clone(j.Steps), step)
	if step.ID.Numbered() && step.State.Ended() {
		j.DerivedExit = max(j.DerivedExit, step.Exit)
	}
	d.change.Steps = append(d.change.Steps, wire.StepReport{Job: j.ID, Step: step})
}
