package process

import (
	"errors"
	"maps"
	"slices"
	"syscall"

	"sloop/runner"
	"sloop/runner/internal/proc"
	"sloop/runner/internal/spawn"
)

// group implements runner.Group.
type group struct {
	job  *job
	spec runner.GroupSpec
	cell Cell
	// running counts the started processes that have not been reaped.
	running int
	// strays holds the processes that belong to the group, but to no known task.
	strays task
	// spent is the cost of the processes that we reaped.
	spent proc.Cost
	usage runner.Usage
	// closing is set once no process may start, and closed once none is left.
	closing, closed bool
	// overLimit is set once a sample has dealt with a size above the limit.
	overLimit bool
}

// task is a started process with its descendants.
type task struct {
	group   *group
	pid     int
	running bool
	// spent is the cost of those of its processes that have been reaped.
	spent           proc.Cost
	peakRSS, peakVM int64
	gauge
	evidence
}

func (g *group) Start(command runner.Command) (int, error) {
	j := g.job
	j.runner.mu.Lock()
	defer j.runner.mu.Unlock()
	switch {
	case g.closing:
		return 0, runner.ErrClosed
	case j.frozen:
		return 0, runner.ErrFrozen
	}
	pid, err := spawn.Start(g.request(command))
	if err != nil {
		return 0, err
	}
	j.tasks[pid] = &task{group: g, pid: pid, running: true}
	g.running++
	j.expectGrowth()
	return pid, nil
}

// request completes a command with what the group and the job say.
func (g *group) request(command runner.Command) spawn.Request {
	j := g.job
	request := spawn.Request{Command: command}
	if len(request.CPUs) == 0 {
		request.CPUs = j.spec.CPUs
	}
	if !command.Privileged {
		request.Owner = j.spec.Owner
	}
	if g.cell != nil {
		request.Cgroup = g.cell.Dir()
	} else if j.spec.Marker != "" && proc.MarkResource >= 0 {
		request.Rlimits = append(slices.Clip(request.Rlimits), runner.Rlimit{Resource: proc.MarkResource, Soft: markOf(j.spec.Marker)})
	}
	if host, pretend := j.view.Hosts[command.Hostname]; pretend {
		request.Host, request.Namespaces, request.HostsFile = &host, j.view.namespaces, j.view.HostsFile
	}
	return request
}

func (g *group) Signal(signal syscall.Signal) error {
	g.job.runner.mu.Lock()
	defer g.job.runner.mu.Unlock()
	if !g.closed {
		g.job.signal(signal, g)
	}
	return nil
}

func (g *group) SignalTask(pid int, signal syscall.Signal) error {
	g.job.runner.mu.Lock()
	defer g.job.runner.mu.Unlock()
	if t := g.job.tasks[pid]; t == nil || t.group != g || !t.running {
		return nil
	}
	if info, ok := proc.Stat(pid); ok && signal == syscall.SIGTSTP {
		completeStop(info)
	}
	return syscall.Kill(pid, signal)
}

func (g *group) Close() (runner.Usage, error) {
	g.job.runner.mu.Lock()
	defer g.job.runner.mu.Unlock()
	err := g.close()
	return g.usage, err
}

func (g *group) close() error {
	j := g.job
	g.closing = true
	err := j.runner.killUntilGone(g.kill)
	if g.closed { // by another goroutine, between two rounds
		return err
	}
	g.closed = true
	g.reportKills()
	g.noteCost(g.spent)
	g.noteTasks(nil)
	j.groups = slices.DeleteFunc(j.groups, func(other *group) bool { return other == g })
	maps.DeleteFunc(j.tasks, func(_ int, t *task) bool { return t.group == g })
	if g.cell != nil {
		err = errors.Join(err, g.cell.Remove())
	}
	return err
}

// kill kills the group's processes, and reports whether there were any.
func (g *group) kill() bool {
	if g.closed {
		return false
	}
	if g.cell != nil {
		if g.running == 0 && len(g.cell.PIDs()) == 0 {
			return false
		}
		g.cell.Kill()
	}
	for _, t := range g.job.tasks {
		if t.group == g && t.running { // even one that has left its cell
			_ = syscall.Kill(t.pid, syscall.SIGKILL)
		}
	}
	return g.job.signal(syscall.SIGKILL, g) > 0 || g.running > 0
}

// reportKills passes on what the kernel's OOM killer did.
func (g *group) reportKills() {
	if g.cell != nil {
		g.report(g.cell.Kills())
	}
}

func (g *group) report(kill runner.Kill) {
	if kill.Count > 0 {
		g.job.runner.events.push(runner.Event{Group: g, Kill: &kill})
	}
}
