package process

import (
	"slices"

	"sloop/runner"
	"sloop/runner/internal/proc"
)

func (g *group) Usage() runner.Usage {
	g.job.runner.mu.Lock()
	defer g.job.runner.mu.Unlock()
	if g.closed {
		return g.usage
	}
	cost, living := g.spent, map[*task]proc.Cost{}
	var pids []int
	for _, m := range g.job.sample().members {
		if m.task.group == g {
			pids = append(pids, m.PID)
			own := m.Cost
			own.Add(proc.Traffic(m.PID))
			cost.Add(own)
			own.Add(living[m.task])
			living[m.task] = own
		}
	}
	g.noteCost(cost)
	g.noteTasks(living)
	usage := g.usage
	usage.PIDs = slices.Sorted(slices.Values(pids))
	return usage
}

// noteCost never lowers a figure, though a search misses a process that is
// being reaped by its parent.
func (g *group) noteCost(cost proc.Cost) {
	if g.cell != nil {
		cost.User, cost.System = g.cell.CPU()
	}
	u := &g.usage
	u.UserCPU, u.SystemCPU = max(u.UserCPU, cost.User), max(u.SystemCPU, cost.System)
	u.DiskRead, u.DiskWritten = max(u.DiskRead, cost.Read), max(u.DiskWritten, cost.Written)
	u.MajorFaults = max(u.MajorFaults, cost.MajorFaults)
}

// noteTasks records each task's cost, given that of its living processes.
func (g *group) noteTasks(living map[*task]proc.Cost) {
	g.usage.Tasks = map[int]runner.TaskUsage{}
	for pid, t := range g.job.tasks {
		if t.group == g {
			cost := t.spent
			cost.Add(living[t])
			g.usage.Tasks[pid] = runner.TaskUsage{
				CPU: cost.User + cost.System, DiskRead: cost.Read, DiskWritten: cost.Written, MajorFaults: cost.MajorFaults,
				PeakRSS: t.peakRSS, PeakVM: t.peakVM,
			}
		}
	}
}

// notePeak records that a task held this much memory.
func (g *group) notePeak(t *task, resident int64) {
	t.peakRSS = max(t.peakRSS, resident)
	if resident > g.usage.MaxRSS {
		g.usage.MaxRSS = resident
		g.usage.PeakMemory = max(g.usage.PeakMemory, resident)
		if t.pid != 0 {
			g.usage.MaxPID = t.pid
		}
	}
}
