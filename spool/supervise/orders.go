package supervise

import (
	"slices"

	"sloop/compat/job"
	"sloop/compat/steplog"
	"sloop/spool/wire"
)

func (a *attempt) onOrder(order *wire.Order) {
	switch {
	case a.phase == cleaning:
	case order.End != nil:
		a.onEnd(order.End)
	case order.Signal != nil:
		a.onSignal(order.Signal)
	case order.Update != nil:
		a.onUpdate(order.Update)
	case order.Suspend || order.Resume:
		a.setSuspended(order.Suspend)
	case order.Notify != "":
		a.notify(order.Notify)
	case order.Inject == wire.FaultTimeout:
		a.injectTimeout()
	case order.Inject == wire.FaultOOM:
		a.injectOutOfMemory()
	}
}

// onUpdate takes a new name, or new time limits for the job and its steps.
func (a *attempt) onUpdate(j *job.Job) {
	c := a.component(j.ID)
	if c == nil {
		return
	}
	if j.ResizeTime != 0 {
		c.left = j.Allocation
	}
	// The steps are laid out on what the attempt began with, whatever has become of the record.
	j.Allocation = c.job.Allocation
	c.job = j
	a.setDeadline()
	for _, step := range a.steps.running() {
		at := slices.IndexFunc(j.Steps, func(record *job.Step) bool {
			return record.ID == step.record.ID && record.HetPart == step.record.HetPart
		})
		if step.component == c && at >= 0 {
			step.setTimeLimit(j.Steps[at].TimeLimit)
		}
		if step.component == c {
			step.leaveLostNodes()
		}
		if step.component == c && j.Withdrawn {
			step.abort(j.State, steplog.CauseOf(j.State))
		}
	}
}

func (c *component) has(node string) bool { return c.left == nil || c.left.Has(node) }

// presentJobs are the components with only the nodes that they still have.
func (a *attempt) presentJobs() []*job.Job {
	jobs := a.jobs()
	for i, c := range a.components {
		if c.left != nil {
			jobs[i] = c.job.Clone()
			jobs[i].Allocation = c.left
		}
	}
	return jobs
}

func (a *attempt) onSignal(order *wire.SignalOrder) {
	switch {
	case order.Step != nil && *order.Step != job.BatchStep:
		for _, step := range a.steps.running() {
			if step.record.ID == *order.Step && (order.Job == 0 || order.Job == step.component.job.ID) {
				step.onSignal(order)
			}
		}
	case a.batch != nil && (order.Reach != wire.ToSteps || order.Step != nil):
		// The srun commands among the script's children pass a signal on.
		a.batch.signal(order.Signal, order.Reach == wire.ToAll)
	case order.Reach != wire.ToBatch:
		for _, step := range a.steps.running() {
			step.onSignal(order)
		}
	}
}
