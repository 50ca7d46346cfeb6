package dispatch

import (
	"cmp"
	"slices"
	"syscall"

	"sloop/compat/job"
	"sloop/spool/cluster"
	"sloop/spool/sched"
	"sloop/spool/wire"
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
		j.State, j.StartTime, j.Supervisor = job.Running, d.now, s.id
		j.Partitions, j.TimeLimit, j.Allocation = []string{start.Partition}, start.TimeLimit, start.Allocation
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

// leastPinned picks real CPUs.
func (d *Dispatcher) leastPinned(count int) []int {
	all := d.cluster.Host.CPUs
	if count <= 0 || count >= len(all) {
		return all
	}
	cpus := d.rotated(all, d.host.Name)
	slices.SortStableFunc(cpus, func(a, b int) int { return cmp.Compare(d.pinned[a], d.pinned[b]) })
	slices.Sort(cpus[:count])
	return slices.Clone(cpus[:count])
}

func (d *Dispatcher) countPins(j *job.Job, sign int) {
	if j.Allocation != nil {
		for _, cpu := range j.Allocation.HostCPUs {
			d.pinned[cpu] += sign
		}
	}
}

// preempt makes a job give way, at once or when its grace time is up.
func (d *Dispatcher) preempt(victim *job.Job, how sched.Preemption) {
	if victim.Completing {
		return
	}
	j := victim.Clone()
	j.PreemptedBy = how.By
	if how.Mode == cluster.PreemptSuspend {
		j.PreemptTime = d.now
		d.put(j)
		d.suspend(j)
		return
	}
	if j.PreemptTime == 0 {
		j.PreemptTime = d.now
		if how.Grace > 0 {
			d.tell(j, wire.Order{Signal: &wire.SignalOrder{Signal: syscall.SIGCONT}})
			d.tell(j, wire.Order{Signal: &wire.SignalOrder{Signal: syscall.SIGTERM}})
		}
	}
	if j.PreemptTime != victim.PreemptTime || j.PreemptedBy != victim.PreemptedBy {
		d.put(j)
	}
	if due := j.PreemptTime.Add(d.cluster.Real(how.Grace)); due > d.now {
		d.planWake = soonest(d.planWake, due)
		return
	}
	if how.Mode == cluster.PreemptRequeue && requeueable(j) {
		d.requeue(j, job.Preempted, nil)
		return
	}
	d.terminate(j, job.Preempted, nil)
}
