package process

import (
	"cmp"
	"iter"
	"math"
	"os"
	"slices"
	"syscall"

	"sloop/runner"
	"sloop/runner/internal/proc"
)

// capProcesses kills a job that has too many, as nothing less stops a fork bomb.
func (j *job) capProcesses(now snapshot) {
	if j.spec.Processes == 0 || j.enforced.Processes != runner.BySampling {
		return
	}
	count := 0
	for _, members := range now.tasks {
		for _, m := range members {
			count += m.Threads
		}
	}
	if count <= j.spec.Processes {
		return
	}
	for _, g := range j.groups {
		g.report(runner.Kill{Cause: runner.Processes, Count: count})
	}
	j.signal(syscall.SIGKILL, nil)
}

// capMemory kills for each limit that is passed, and returns the least room
// that is left under any.
func (j *job) capMemory(now snapshot) (headroom int64) {
	headroom = math.MaxInt64
	if j.enforced.Memory == runner.BySampling {
		for _, g := range j.groups {
			headroom = min(headroom, now.capAt(g.spec.Memory, g, runner.OwnMemory))
		}
		headroom = min(headroom, now.capAt(j.spec.Memory, nil, runner.OwnMemory))
	}
	if j.enforced.PoolMemory == runner.BySampling && j.spec.PoolMemory > 0 {
		headroom = min(headroom, now.capAt(j.poolAllowance(now.held(nil, false)), nil, runner.PoolMemory))
	}
	return headroom
}

// capAt kills the largest process of a group, or of the job if it is nil, as the
// kernel would, where together they hold more than limit.
func (s snapshot) capAt(limit int64, only *group, cause runner.Cause) (headroom int64) {
	if limit == 0 {
		return math.MaxInt64
	}
	for t := range s.within(only) {
		t.group.overLimit = t.group.overLimit || t.rss > limit
	}
	if held := s.held(only, false); held <= limit {
		return limit - held
	}
	if s.held(only, true) <= limit {
		return 0
	}
	var victim member
	for _, members := range s.within(only) {
		for _, m := range members {
			if victim.task == nil || m.RSS > victim.RSS {
				victim = m
			}
		}
	}
	t := victim.task
	t.group.report(runner.Kill{Cause: cause, Count: 1})
	_ = syscall.Kill(victim.PID, syscall.SIGKILL) // it may have ended since
	victim.killed = true
	s.members[victim.PID] = victim
	s.tasks[t] = slices.DeleteFunc(s.tasks[t], func(m member) bool { return m.PID == victim.PID })
	return 0
}

// within yields the tasks of a group, or all of them if it is nil.
func (s snapshot) within(only *group) iter.Seq2[*task, []member] {
	return func(yield func(*task, []member) bool) {
		for t, members := range s.tasks {
			if (only == nil || t.group == only) && !yield(t, members) {
				return
			}
		}
	}
}

func (s snapshot) held(only *group, measure bool) (held int64) {
	for t, members := range s.within(only) {
		t.update(members, measure)
		held += t.memory.Held
	}
	return held
}

// libraryBytes is how much of a process's peak is put down to mapped files, at the least.
const libraryBytes = 64 << 20

// evidence tells whether a task can have held what the kernel gives as its peak.
// That peak counts the pages of mapped files, which no limit is about.
type evidence struct {
	// faults counts the task's page faults up to the last sample.
	faults int64
	// reach is the most that it can have held between two samples, as each page
	// of its own costs a fault. Those of a file mostly come many at a time.
	reach int64
	// mapped is the most that one of its processes was seen to map of files.
	mapped int64
}

func (t *task) noteFaults(faults int64) {
	t.reach = max(t.reach, t.memory.Held+(faults-t.faults)*int64(os.Getpagesize()))
	t.faults = max(t.faults, faults)
}

// memoryLimit is the lower of the limits that are sampled for in a group, or 0.
func (j *job) memoryLimit(g *group) int64 {
	own, common := g.spec.Memory, j.spec.Memory
	if j.enforced.Memory != runner.BySampling {
		return 0
	}
	return min(cmp.Or(own, common), cmp.Or(common, own))
}

func (j *job) gatherEvidence(t *task, members []member) {
	limit, faults := j.memoryLimit(t.group), t.spent.MinorFaults
	if limit == 0 {
		return
	}
	for _, m := range members {
		faults += m.MinorFaults
		if m.VM > max(limit, m.inspectedVM)+libraryBytes {
			t.mapped, m.inspectedVM = max(t.mapped, proc.MappedFiles(m.PID)), m.VM
			j.members[m.PID] = m
		}
	}
	t.noteFaults(faults)
}

// judgeReaped reports a process that passed a limit and ended between two
// samples. A group that a sample has seen above the limit was judged more exactly then.
func (j *job) judgeReaped(t *task, reaped proc.Reaped) {
	g, limit := t.group, j.memoryLimit(t.group)
	if limit == 0 || g.overLimit {
		return
	}
	t.noteFaults(t.spent.MinorFaults)
	if reaped.MaxRSS-max(libraryBytes, t.mapped) > limit && t.reach > limit {
		g.overLimit = true
		g.report(runner.Kill{Cause: runner.OwnMemory, Count: 1})
	}
}
