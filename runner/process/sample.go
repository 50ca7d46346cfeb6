package process

import (
	"time"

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
	if soon := j.shortestInterval(); j.due.Sub(j.started) > soon {
		j.schedule(soon)
	}
}

// shortestInterval keeps sampling below a few percent of a CPU.
func (j *job) shortestInterval() time.Duration {
	affordable := time.Duration(len(j.runner.strangers)+20*len(j.members)) * 25 * time.Microsecond
	return min(max(minInterval, affordable), maxInterval)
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

// sample finds the processes and records the peaks.
func (j *job) sample() snapshot {
	now := snapshot{j.findProcesses(nil), map[*task][]member{}}
	for _, m := range now.members {
		if !m.killed {
			now.tasks[m.task] = append(now.tasks[m.task], m)
		}
	}
	resident := map[*group]int64{}
	for t, members := range now.tasks {
		j.gatherEvidence(t, members)
		t.update(members, false)
		var vm int64
		for _, m := range members {
			vm += m.VM
		}
		g := t.group
		t.peakVM = max(t.peakVM, vm)
		g.notePeak(t, t.memory.Resident)
		resident[g] += t.memory.Resident
		g.usage.PeakMemory, g.usage.MaxVM = max(g.usage.PeakMemory, resident[g]), max(g.usage.MaxVM, vm)
	}
	for _, g := range j.groups {
		g.reportKills()
	}
	return now
}

// interval is long for an old or an idle task, and short near a limit.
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
	return min(max(wanted, j.shortestInterval()), maxInterval)
}
