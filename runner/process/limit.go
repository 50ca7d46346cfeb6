package process

import (
	"iter"
	"math"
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

// judgeCorpse reports a process that passed a limit and ended between two
// samples. Its peak counts mapped files, so a margin is left for its libraries,
// and a group that a sample has seen above the limit was judged more exactly then.
func (j *job) judgeCorpse(g *group, corpse proc.Corpse) {
	const margin = 64 << 20
	if j.enforced.Memory != runner.BySampling || g.overLimit {
		return
	}
	for _, limit := range []int64{g.spec.Memory, j.spec.Memory} {
		if limit > 0 && corpse.MaxRSS > limit+margin {
			g.overLimit = true
			g.report(runner.Kill{Cause: runner.OwnMemory, Count: 1})
			return
		}
	}
}
