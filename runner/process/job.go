package process

import (
	"cmp"
	"errors"
	"maps"
	"runtime"
	"slices"
	"syscall"

	"sloop/runner"
	"sloop/runner/internal/proc"
)

// job implements runner.Job.
type job struct {
	runner   *Runner
	spec     runner.Spec
	cell     Cell
	enforced runner.Enforcement
	// groups are the open ones, oldest first.
	groups []*group
	// tasks are those of the open groups, by the id of their first process, which
	// is also that of their session.
	tasks map[int]*task
	// members are the processes of the latest search.
	members map[int]member
	frozen  bool
	closed  bool
	view    furnished
	sampling
}

// enforceTheRest takes on the limits that no cell holds.
func (j *job) enforceTheRest() {
	e := &j.enforced
	e.Memory = cmp.Or(e.Memory, runner.BySampling)
	e.PoolMemory = cmp.Or(e.PoolMemory, runner.BySampling)
	e.Processes = cmp.Or(e.Processes, runner.BySampling)
	if runtime.GOOS == "linux" {
		e.CPUs = cmp.Or(e.CPUs, runner.ByAffinity)
		if e.Memory == runner.BySampling {
			e.Swap = runner.BySampling
		}
	}
}

func (j *job) Enforced() runner.Enforcement { return j.enforced }

func (j *job) NewGroup(spec runner.GroupSpec) (runner.Group, error) {
	j.runner.mu.Lock()
	defer j.runner.mu.Unlock()
	if j.closed {
		return nil, runner.ErrClosed
	}
	g := &group{job: j, spec: spec}
	g.strays.group = g
	if j.cell != nil {
		var err error
		g.cell, err = j.cell.Divide(spec.Name, runner.Limits{Memory: spec.Memory})
		if err != nil {
			return nil, err
		}
	}
	j.groups = append(j.groups, g)
	return g, nil
}

// signal sends a signal once to each process of a group, or of the job if it is
// nil, and returns how many there were. It goes by process groups, which the
// kernel signals atomically against their forks. They hold no strangers, as
// every task has a session of its own.
func (j *job) signal(signal syscall.Signal, only *group) (count int) {
	signalled := map[int]bool{}
	// The oldest go first, so that no parent sees its child die and carries on.
	byAge := func(a, b member) int { return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.PID, b.PID)) }
	for _, m := range slices.SortedFunc(maps.Values(j.findProcesses(only)), byAge) {
		count++
		if signal == syscall.SIGTSTP {
			completeStop(m.Info)
		}
		if m.Group > 1 && m.Session != j.runner.session && !signalled[m.Group] {
			signalled[m.Group] = true
			_ = syscall.Kill(-m.Group, signal) // it may have ended since
		}
	}
	return count
}

// Kill takes no lock, and reads nothing in /proc that a process can make wait.
func (j *job) Kill() {
	if j.cell != nil {
		j.cell.Kill()
	}
	killTrees(proc.OwnChildren())
}

func killTrees(roots []int) {
	for _, pid := range roots {
		children, _ := proc.Children(proc.Info{PID: pid})
		_ = syscall.Kill(pid, syscall.SIGKILL) // it may have ended since
		killTrees(children)
	}
}

func (j *job) Close() error {
	r := j.runner
	r.mu.Lock()
	defer r.mu.Unlock()
	if j.closed {
		return nil
	}
	j.closed = true
	j.sampler.Stop()
	var errs []error
	for _, g := range slices.Backward(slices.Clone(j.groups)) {
		errs = append(errs, g.close())
	}
	if j.cell != nil {
		errs = append(errs, j.cell.Remove())
	}
	j.view.close()
	j.leavePool()
	r.job = nil
	return errors.Join(errs...)
}

// noteExit accounts for a child that was reaped.
func (j *job) noteExit(reaped proc.Reaped) {
	t := j.tasks[reaped.PID]
	first := t != nil && t.running
	if !first {
		t = cmp.Or(j.members[reaped.PID].task, j.tasks[reaped.Session], j.strays())
	}
	delete(j.members, reaped.PID)
	if t == nil {
		return
	}
	g := t.group
	g.spent.Add(reaped.Cost)
	t.spent.Add(reaped.Cost)
	g.notePeak(t, reaped.MaxRSS)
	g.reportKills()
	j.judgeReaped(t, reaped)
	if first {
		t.running = false
		g.running--
		j.runner.events.push(runner.Event{Group: g, Exit: &runner.Exit{PID: reaped.PID, Status: reaped.Status}})
	}
}

// strays returns the task that takes the processes that cannot be traced, if any.
func (j *job) strays() *task {
	if len(j.groups) == 0 {
		return nil
	}
	return &j.groups[0].strays
}
