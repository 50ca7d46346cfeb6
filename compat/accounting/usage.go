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

// Use is what one task of a step used, or all of them. Sizes are in bytes.
type Use struct {
	CPU                            job.Span
	Read, Written, RSS, VM, Faults int64
}

// Total is what all the tasks of a row's step used.
func Total(r Row) Use {
	step, tasks := r.Step, int64(taskCount(r))
	return Use{
		CPU: step.UserCPU + step.SystemCPU, Read: step.DiskRead, Written: step.DiskWritten, Faults: step.MajorFaults,
		RSS: min(max(step.PeakMemory, step.MaxRSS), tasks*maxRSS(r)), VM: tasks * step.MaxVM,
	}
}

// Average is a task's share of the Total.
func Average(r Row) Use {
	all, n := Total(r), int64(max(1, taskCount(r)))
	return Use{all.CPU / job.Span(n), all.Read / n, all.Written / n, all.RSS / n, all.VM / n, all.Faults / n}
}

// Largest is the Average with the memory of the largest task: only memory is
// measured task by task.
func Largest(r Row) Use {
	use := Average(r)
	use.RSS = maxRSS(r)
	return use
}

func taskCount(r Row) int       { return jobtext.StepTasks(r.Step) }
func maxTask(r Row) int         { return r.Step.MaxTask }
func maxRSS(r Row) int64        { return cmp.Or(r.Step.MaxRSS, r.Step.PeakMemory) }
func maxVM(r Row) int64         { return r.Step.MaxVM }
func averageCPU(r Row) job.Span { return Average(r).CPU }
func averageRSS(r Row) int64    { return Average(r).RSS }
func averageFaults(r Row) int64 { return Average(r).Faults }
func diskRead(r Row) int64      { return Average(r).Read }
func diskWritten(r Row) int64   { return Average(r).Written }

// MaxNode is the node of the step's largest task.
func (r Row) MaxNode() string {
	shares, rank := r.Step.Shares, r.Step.MaxTask
	if len(shares) == 0 {
		return ""
	}
	if r.Step.Distribution == "Cyclic" {
		return shares[rank%len(shares)].Node
	}
	for _, share := range shares {
		if rank -= share.Tasks; rank < 0 {
			return share.Node
		}
	}
	return shares[0].Node
}
