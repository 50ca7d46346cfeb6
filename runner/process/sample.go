package process

import (
	"iter"
	"math"
	"slices"
	"syscall"
	"time"

	"sloop/runner"
	"sloop/runner/internal/proc"
)

const (
	minInterval = 25 * time.Millisecond
	maxInterval = time.Second
	// idleInterval is enough for a job that is near a limit but has paused.
	idleInterval = 200 * time.Millisecond
	// fastestGrowth is in bytes a second. A job is sampled before it can pass a limit at this rate.
	fastestGrowth = 4 << 30
)

// sampling is a job's state between samples.
type sampling struct {
	sampler *time.Timer
	// due is when the sampler fires, and started when the newest task did.
	due, started time.Time
	// cpu is the CPU time of the processes of the previous sample, and busy when that last grew.
	cpu  time.Duration
	busy time.Time
	// published is the memory that the pool was last told of.
	published int64
}

// snapshot is the job at one moment.
type snapshot struct {
	members map[int]member
	tasks   map[*task][]member
}

// gauge remembers a task's memory, which is costly to measure.
type gauge struct {
	memory proc.Memory
	// The time, and the task's summed RSS and CPU time, at that measurement.
	when time.Time
	rss  int64
	cpu  time.Duration
}

// update measures anew when the summed RSS has moved by a twentieth. Copies of
// pages that a fork shared do not move it, so a busy task is measured now and then.
func (g *gauge) update(members []member, force bool) {
	var rss int64
	var cpu time.Duration
	for _, m := range members {
		rss += m.RSS
		cpu += m.User + m.System
	}
	const perMiB = time.Millisecond // about a hundred times what measuring takes
	stale := cpu != g.cpu && time.Since(g.when) > time.Duration(rss>>20)*perMiB+idleInterval
	if !force && !stale && max(rss-g.rss, g.rss-rss) <= g.rss/20 {
		return
	}
	*g = gauge{when: time.Now(), rss: rss, cpu: cpu}
	for _, m := range members {
		memory := proc.Measure(m.Info)
		g.memory.Resident += memory.Resident
		g.memory.Held += memory.Held
	}
	if len(members) == 1 { // as ps and time would have it
		g.memory.Resident = rss
	}
}

// expectGrowth samples a new task as closely as a new job.
func (j *job) expectGrowth() {
	j.started = time.Now()
	if j.due.Sub(j.started) > minInterval {
		j.schedule(minInterval)
	}
}

func (j *job) schedule(interval time.Duration) {
	j.due = time.Now().Add(interval)
	j.sampler.Reset(interval)
}

func (j *job) tick() {
	j.runner.mu.Lock()
	defer j.runner.mu.Unlock()
	if j.closed {
		return
	}
	now := j.sample()
	j.capProcesses(now)
	j.schedule(j.interval(now, j.capMemory(now)))
}

// sample takes a census and records the peaks.
func (j *job) sample() snapshot {
	now := snapshot{j.census(), map[*task][]member{}}
	for _, m := range now.members {
		if !m.killed {
			now.tasks[m.task] = append(now.tasks[m.task], m)
		}
	}
	resident := map[*group]int64{}
	for t, members := range now.tasks {
		t.update(members, false)
		var vm int64
		for _, m := range members {
			vm += m.VM
		}
		g := t.group
		g.notePeak(t, t.memory.Resident)
		resident[g] += t.memory.Resident
		g.usage.PeakMemory, g.usage.MaxVM = max(g.usage.PeakMemory, resident[g]), max(g.usage.MaxVM, vm)
	}
	for _, g := range j.groups {
		g.reportKills()
	}
	return now
}

// interval is long for an old or an idle task, short near a limit, and keeps sampling
// below a few percent of a CPU.
func (j *job) interval(now snapshot, headroom int64) time.Duration {
	var cpu time.Duration
	for _, m := range now.members {
		cpu += m.User + m.System
	}
	safe := time.Duration(min(headroom, fastestGrowth)) * time.Second / fastestGrowth
	wanted := min(time.Since(j.started)/4, safe)
	if cpu != j.cpu || j.busy.Before(j.started) {
		j.cpu, j.busy = cpu, time.Now()
	} else {
		idle := time.Since(j.busy)
		wanted = max(wanted, min(2*idle, idleInterval), idle/2)
	}
	affordable := time.Duration(len(j.runner.strangers)+20*len(now.members)) * 25 * time.Microsecond
	return min(max(wanted, minInterval, affordable), maxInterval)
}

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
