package process

import (
	"cmp"
	"slices"
	"time"

	"sloop/runner/internal/proc"
)

// member is a process of the job.
type member struct {
	proc.Info
	task *task
	// killed is set once it was killed for a limit, so its memory is as good as free.
	killed bool
}

// census finds all the job's processes.
func (j *job) census() map[int]member {
	c := tracer{job: j, found: map[int]proc.Info{}, verdicts: map[int]verdict{}}
	switch {
	case j.cell != nil:
		c.searchCells()
	case proc.HasChildren() && !c.searchDescendants():
		c.searchHost()
	}
	members := make(map[int]member, len(j.members))
	for pid, info := range c.found {
		if t := c.trace(pid).task; t != nil {
			members[pid] = member{info, t, j.known(info).killed}
		}
	}
	j.members = members
	return members
}

// known returns what the previous census knew of a process.
func (j *job) known(info proc.Info) member {
	if m := j.members[info.PID]; m.Start == info.Start && m.task != nil && !m.task.group.closed {
		return m
	}
	return member{}
}

// tracer decides which task each process belongs to.
type tracer struct {
	job      *job
	found    map[int]proc.Info
	verdicts map[int]verdict
	// cells has the group of each process, where there are cells.
	cells map[int]*group
}

// verdict has neither field set where the process's parent ended under our eyes.
type verdict struct {
	task     *task
	stranger bool
}

func (c *tracer) searchCells() {
	c.cells = map[int]*group{}
	for _, g := range c.job.groups {
		for _, pid := range g.cell.PIDs() {
			if info, ok := proc.Stat(pid); ok {
				c.found[pid], c.cells[pid] = info, g
			}
		}
	}
}

// searchDescendants costs no more than the job is large, however many processes
// the host has. It reports whether the kernel lists children.
func (c *tracer) searchDescendants() bool {
	self := proc.Info{PID: c.job.runner.self}
	children, told := proc.Children(self)
	if c.descend(children); len(c.found) > 1 {
		// An orphan may have come to us from a part of the tree that was yet to be read.
		children, _ = proc.Children(self)
		c.descend(children)
	}
	return told
}

func (c *tracer) descend(pids []int) {
	for _, pid := range pids {
		if _, seen := c.found[pid]; seen {
			continue
		}
		if info, ok := proc.Stat(pid); ok {
			if c.found[pid] = info; !c.trace(pid).stranger {
				children, _ := proc.Children(info)
				c.descend(children)
			}
		}
	}
}

// searchHost reads each process of the host, but a stranger only once in its life.
func (c *tracer) searchHost() {
	r := c.job.runner
	entries := proc.List()
	for _, entry := range entries {
		if r.strangers[entry] || entry.PID == r.self {
			c.verdicts[entry.PID] = verdict{stranger: true}
		} else if info, ok := proc.Stat(entry.PID); ok {
			c.found[entry.PID] = info
		}
	}
	if r.strangers == nil || len(r.strangers) > 2*len(entries) {
		r.strangers = make(map[proc.Entry]bool, len(entries))
	}
	for _, entry := range entries {
		if c.trace(entry.PID).stranger {
			r.strangers[entry] = true
		}
	}
}

func (c *tracer) trace(pid int) verdict {
	v, done := c.verdicts[pid]
	info, found := c.found[pid]
	if done || !found {
		return v
	}
	c.verdicts[pid] = verdict{} // ids that were reused while we read could form a loop
	v = c.judge(info)
	if g := c.cells[pid]; g != nil && (v.task == nil || v.task.group != g) {
		v = verdict{task: &g.strays}
	}
	c.verdicts[pid] = v
	return v
}

func (c *tracer) judge(info proc.Info) verdict {
	j := c.job
	if t := j.known(info).task; t != nil {
		return verdict{task: t}
	}
	switch {
	case info.Parent == j.runner.self || !proc.Adopts && info.Parent == 1:
		return c.judgeRoot(info)
	case info.Parent == 0:
		return verdict{stranger: true}
	}
	v := c.trace(info.Parent)
	if v == (verdict{}) {
		// It has a new parent by now, or one that /proc hides as another user's.
		if again, ok := proc.Stat(info.PID); ok && again.Parent != info.Parent {
			return c.judge(again)
		}
	}
	return v
}

// judgeRoot judges a child of ours, or on macOS of launchd's.
func (c *tracer) judgeRoot(info proc.Info) verdict {
	j, r := c.job, c.job.runner
	if t := j.tasks[info.Session]; t != nil {
		return verdict{task: t}
	}
	if info.Session == r.session { // a child that is between its fork and its exec
		return verdict{}
	}
	argv, environ := identify(info.PID)
	if r.options.Spare != nil && r.options.Spare(argv) {
		r.spoiled = r.spoiled || proc.Adopts
		return verdict{stranger: true}
	}
	marked := func(marker string) bool { return marker != "" && slices.Contains(environ, marker) }
	if !proc.Adopts && !marked(j.spec.Marker) {
		return verdict{stranger: true}
	}
	var t *task
	if i := slices.IndexFunc(j.groups, func(g *group) bool { return marked(g.spec.Marker) }); i >= 0 {
		t = &j.groups[i].strays
	}
	return verdict{task: cmp.Or(t, j.strays())}
}

// identify reads a process's arguments and environment. Both read as empty in the
// middle of an exec, which is just where a daemon is likely to be found.
func identify(pid int) (argv, environ []string) {
	const tries = 200
	for range tries {
		argv, environ = proc.Argv(pid), proc.Environ(pid)
		if argv != nil && (environ != nil || slices.Equal(argv, proc.Argv(pid))) {
			break
		}
		if info, ok := proc.Stat(pid); !ok || info.VM == 0 || !proc.Adopts { // no zombie has memory
			break
		}
		time.Sleep(500 * time.Microsecond)
	}
	return argv, environ
}
