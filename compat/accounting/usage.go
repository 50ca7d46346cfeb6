package accounting

import (
	"cmp"
	"strconv"

	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/compat/unit"
)

// Measured reports whether the row has measurements. A job's own row has none,
// and history has a step's only once it has ended.
func (r Row) Measured() bool { return r.Step != nil && (r.View.Live || r.Step.State.Ended()) }

func measured(show value) value { return only(Row.Measured, show) }

// CPUUsed is the CPU times of a step, or of all of a job's steps that have ended.
func (r Row) CPUUsed() (used job.Usage) {
	steps := r.Steps
	if r.Step != nil {
		steps = []*job.Step{r.Step}
	}
	for _, step := range steps {
		if step.State.Ended() {
			used.UserCPU += step.UserCPU
			used.SystemCPU += step.SystemCPU
		}
	}
	return used
}

func usedTime(get func(job.Usage) job.Span) value {
	return func(b []byte, r Row) []byte {
		if span := get(r.CPUUsed()); span > 0 {
			return unit.AppendCPUTime(b, span)
		}
		return unit.AppendSpan(b, 0)
	}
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

func (r Row) appendAmount(b []byte, n int64) []byte {
	return r.View.Units.Append(b, float64(n), unit.One)
}

func amount(get func(Row) int64) value {
	return measured(func(b []byte, r Row) []byte { return r.appendAmount(b, get(r)) })
}

// disk shows bytes, which sacct does in megabytes.
func disk(get func(Row) int64) value {
	return measured(func(b []byte, r Row) []byte {
		switch megabytes := float64(get(r)) / (1 << 20); {
		case r.View.Live || megabytes == 0:
			return r.appendAmount(b, get(r))
		case megabytes <= 1:
			return append(strconv.AppendFloat(b, megabytes, 'f', 2, 64), 'M')
		default:
			return r.View.Units.Append(b, megabytes, unit.Mega)
		}
	})
}

func usageIn(get func(Row) Use) value {
	return measured(func(b []byte, r Row) []byte {
		use := get(r)
		b = unit.AppendSpan(append(b, "cpu="...), use.CPU)
		b = r.appendAmount(append(b, ",energy=0,fs/disk="...), use.Read)
		b = r.appendAmount(append(b, ",mem="...), use.RSS)
		b = r.appendAmount(append(b, ",pages="...), use.Faults)
		return r.appendAmount(append(b, ",vmem="...), use.VM)
	})
}

func usageOut(get func(Row) Use) value {
	return measured(func(b []byte, r Row) []byte {
		return r.appendAmount(append(b, "energy=0,fs/disk="...), get(r).Written)
	})
}

// The resources for which a step names a node or a task.
var (
	inNodes  = []string{"cpu", "energy", "fs/disk", "mem", "pages", "vmem"}
	inTasks  = []string{"cpu", "fs/disk", "mem", "pages", "vmem"}
	outNodes = []string{"energy", "fs/disk"}
	outTasks = []string{"fs/disk"}
)

func labelled(resources []string, show value) value {
	return measured(func(b []byte, r Row) []byte {
		for i, resource := range resources {
			if i > 0 {
				b = append(b, ',')
			}
			b = show(append(append(b, resource...), '='), r)
		}
		return b
	})
}
