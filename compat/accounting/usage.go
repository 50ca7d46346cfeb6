package accounting

import (
	"cmp"

	"sloop/compat/job"
	"sloop/compat/jobtext"
)

// Measured reports whether the row has measurements. A job's own row has none,
// and history has a step's only once it has ended.
func (r Row) Measured() bool {
	return r.Step != nil && (r.View.Live || r.Step.State.Ended()) && !r.Lost()
}

// CPUUsed is the CPU times of a step, or of all of a job's steps that have ended.
func (r Row) CPUUsed() (used job.Usage) {
	steps := r.Steps
	if r.Step != nil {
		steps = []*job.Step{r.Step}
	} else if r.View.Stepless {
		return used
	}
	for _, step := range steps {
		if step.State.Ended() && !(Row{Step: step}).Lost() {
			used.UserCPU += step.UserCPU
			used.SystemCPU += step.SystemCPU
		}
	}
	return used
}

// Resource is something that a step uses, under Slurm's number for it.
type Resource int

// The resources. CPU is in milliseconds, Faults is a count, and the rest are in bytes.
const (
	CPU      Resource = 1
	Resident Resource = 2
	Energy   Resource = 3
	Read     Resource = 6
	Virtual  Resource = 7
	Faults   Resource = 8
	// Written has the number of Read in Slurm, which keeps the two in separate lists.
	Written Resource = -Read
)

// ID is Slurm's number for the resource.
func (res Resource) ID() int { return int(max(res, -res)) }

// Name is what a list of resources calls it.
func (res Resource) Name() string {
	return [...]string{CPU: "cpu", Resident: "mem", Energy: "energy", Read: "fs/disk", Virtual: "vmem", Faults: "pages"}[res.ID()]
}

// Statistic sums up a resource over the tasks of a step.
type Statistic uint8

// The statistics.
const (
	Least Statistic = iota
	Most
	Average
	Total
)

// Used is a statistic of what the row's step used, with the task of an extreme.
// Where tasks were not measured one by one, the Average stands for the extremes.
func (r Row) Used(res Resource, statistic Statistic) job.Extreme {
	step := r.Step
	switch spread := spreadOf(step, res); {
	case res == Energy:
		return job.Extreme{}
	case statistic == Total:
		return job.Extreme{Amount: total(step, res)}
	case statistic == Least && spread != nil:
		return spread.Least
	case statistic == Most && spread != nil:
		return spread.Most
	case statistic == Most && res == Resident:
		return job.Extreme{Amount: maxRSS(step), Task: step.MaxTask}
	}
	return job.Extreme{Amount: total(step, res) / int64(max(1, jobtext.StepTasks(step))), Task: step.MaxTask}
}

func total(step *job.Step, res Resource) int64 {
	if res == Virtual && step.Spreads != nil {
		return step.Spreads.Virtual.Sum
	}
	switch tasks := int64(jobtext.StepTasks(step)); res {
	case CPU:
		return int64(step.UserCPU + step.SystemCPU)
	case Resident:
		return min(max(step.PeakMemory, step.MaxRSS), tasks*maxRSS(step))
	case Virtual:
		return tasks * step.MaxVM
	case Read:
		return step.DiskRead
	case Written:
		return step.DiskWritten
	case Faults:
		return step.MajorFaults
	}
	return 0
}

func spreadOf(step *job.Step, res Resource) *job.Spread {
	switch s := step.Spreads; {
	case s == nil:
	case res == CPU:
		return &s.CPU
	case res == Read:
		return &s.Read
	case res == Written:
		return &s.Written
	case res == Faults:
		return &s.Faults
	case res == Resident:
		return &s.Resident
	case res == Virtual:
		return &s.Virtual
	}
	return nil
}

func maxRSS(step *job.Step) int64 { return cmp.Or(step.MaxRSS, step.PeakMemory) }

// NodeOf is the node on which a task of the row's step ran.
func (r Row) NodeOf(rank int) string {
	shares := r.Step.Shares
	switch {
	case len(shares) == 0:
		return ""
	case r.Step.Distribution == "Cyclic":
		return shares[rank%len(shares)].Node
	}
	for _, share := range shares {
		rank -= share.Tasks
		if rank < 0 {
			return share.Node
		}
	}
	return shares[0].Node
}
