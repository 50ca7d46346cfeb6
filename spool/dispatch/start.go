package dispatch

import (
	"cmp"
	"slices"

	"sloop/compat/job"
	"sloop/spool/sched"
)

// carryOut commits the scheduler's plan.
func (d *Dispatcher) carryOut(plan sched.Plan) {
	d.planWake = plan.Wake
	for _, wait := range plan.Wait {
		d.explain(wait)
	}
	for _, preemption := range plan.Preempt {
		d.preempt(d.jobs[preemption.Job], preemption)
	}
	for _, id := range plan.Resume {
		d.resume(d.jobs[id])
	}
	for starts := plan.Start; len(starts) > 0; {
		parts := max(d.jobs[starts[0].Job].HetSize, 1)
		d.start(starts[:parts])
		starts = starts[parts:]
	}
}

func (d *Dispatcher) explain(wait sched.Wait) {
	for i, part := range d.components(d.jobs[wait.Job]) {
		part = part.Clone()
		setReason(part, wait.Reason, wait.Detail)
		d.relabel(part, i == 0)
	}
}

// start begins an attempt of a job, or of all the components of one.
func (d *Dispatcher) start(starts []sched.Start) {
	s := d.idleSupervisor()
	parts := make([]*job.Job, len(starts))
	for i, start := range starts {
		j := d.jobs[start.Job]
		if j.Unsplit {
			j = d.takeTask(j, j.ArrayTasks.First())
		} else {
			j = j.Clone()
		}
		setReason(j, "", "")
		j.State, j.StartTime, j.Supervisor, j.Exit = job.Running, d.now, s.id, 0
		j.Partitions, j.TimeLimit, j.Allocation = []string{start.Partition}, start.TimeLimit, start.Allocation
		j.Reservation, j.QOS = cmp.Or(j.Reservation, j.Allocation.Reservation), d.cluster.SpelledQOS(j.QOS)
		j.Adaptations = slices.Concat(j.Adaptations, start.Adaptations)
		j.Allocation.HostCPUs = d.leastPinned(j.Allocation.HostCPUCount)
		if i == 0 && j.Kind == job.Batch {
			d.addStep(j, batchStep(j))
		}
		d.put(j)
		parts[i] = j
	}
	d.launch(s, parts)
	d.mailBegin(parts[0])
}

// unstart takes back an attempt that never reached its supervisor.
func (d *Dispatcher) unstart(leader *job.Job) {
	for _, part := range d.components(leader) {
		j := part.Clone()
		if j.State == job.Running || j.State == job.Suspended {
			j.State = job.Pending
		}
		j.Completing, j.AttemptEnd = false, ""
		d.clearAttempt(j)
		if j.State == job.Pending {
			j.EndTime = 0
		}
		d.put(j)
	}
}
