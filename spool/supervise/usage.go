package supervise

import (
	"sloop/compat/job"
	"sloop/runner"
)

// measure returns the records of a component's running steps, with their usage so far.
func (a *attempt) measure(c *component) []*job.Step {
	var records []*job.Step
	add := func(record job.Step, usage job.Usage, pids []int) {
		record.Usage, record.PIDs = usage, pids
		records = append(records, &record)
	}
	if a.batch != nil && !a.batch.closed && c == a.components[0] {
		used := a.batch.group.Usage()
		add(*a.batch.record, usageOf(used, 0), used.PIDs)
	}
	for _, step := range a.steps.running() {
		if step.component == c {
			used := step.group.Usage()
			add(*step.record, step.usage(used), used.PIDs)
		}
	}
	return records
}

func usageOf(used runner.Usage, maxTask int) job.Usage {
	return job.Usage{
		UserCPU:     job.SpanOf(used.UserCPU),
		SystemCPU:   job.SpanOf(used.SystemCPU),
		PeakMemory:  used.PeakMemory,
		MaxRSS:      used.MaxRSS,
		MaxVM:       used.MaxVM,
		MaxTask:     maxTask,
		DiskRead:    used.DiskRead,
		DiskWritten: used.DiskWritten,
		MajorFaults: used.MajorFaults,
	}
}

// ended returns the record of a step that ended so. A failed node tells nothing of how.
func (a *attempt) ended(running *job.Step, exit job.Exit, usage job.Usage) *job.Step {
	if a.result.State == job.NodeFail {
		return lost(running, usage)
	}
	record := *running
	record.State, record.EndTime, record.Exit, record.Usage = stateAfter(exit), now(), exit, usage
	return &record
}

// lost returns the record of a step that has no exit status.
func lost(running *job.Step, usage job.Usage) *job.Step {
	record := *running
	record.State, record.EndTime, record.Usage = job.Cancelled, now(), usage
	return &record
}

func stateAfter(exit job.Exit) job.State {
	switch {
	case exit.Signal() == job.OutOfMemorySignal:
		return job.OutOfMemory
	case exit.Signal() != 0:
		return job.Cancelled
	case exit != 0:
		return job.Failed
	}
	return job.Completed
}
