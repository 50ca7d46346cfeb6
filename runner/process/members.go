package process

import (
	"cmp"
	"maps"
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
	// guessed is as in a verdict.
	guessed bool
	// inspectedVM is its size when its mappings were last read.
	inspectedVM int64
}

// findProcesses finds the processes of a group, or all the job's if it is nil.
func (j *job) findProcesses(only *group) map[int]member {
	c := tracer{job: j, only: only, found: map[int]proc.Info{}, verdicts: map[int]verdict{}}
	switch {
	case j.cell != nil:
		c.searchCells()
	case proc.HasChildren() && !c.searchDescendants():
		c.searchHost()
	}
	members := make(map[int]member, len(c.found))
	for pid, info := range c.found {
		if v := c.trace(pid); v.task != nil && c.wants(v.task.group) {
			m := j.known(info)
			m.Info, m.task, m.guessed = info, v.task, v.guessed
			members[pid] = m
		}
	}
	if only == nil || j.members == nil {
		j.members = members
	} else {
		maps.Copy(j.members, members)
	}
	return members
}

// known returns what the previous search knew of a process.
func (j *job) known(info proc.Info) member {
	if m := j.members[info.PID]; m.Start == info.Start && m.task != nil && !m.guessed && !m.task.group.closed {
		return m
	}
	return member{}
}

// tracer decides which task each process belongs to.
type tracer struct {
	job      *job
	only     *group
	found    map[int]proc.Info
	verdicts map[int]verdict
	// cells has the group of each process, where there are cells.
	cells map[int]*group
}

func (c *tracer) wants(g *group) bool { return c.only == nil || c.only == g }

// verdict has no field set where the process's parent ended under our eyes.
type verdict struct {
	task     *task
	stranger bool
	// guessed is set for a process that is too far into its exit to say what it
	// was. It may have been a dispatcher, so its children are judged by themselves.
	guessed bool
}

func (c *tracer) searchCells() {
	c.cells = map[int]*group{}
	for _, g := range c.job.groups {
		if !c.wants(g) {
			continue
		}
		for _, pid := range g.cell.PIDs() {
			if info, ok := proc.Stat(pid); ok {
				c.found[pid], c.cells[pid] = info, g
			}
		}
	}
}

// searchDescendants costs no more than the job or the group is large, however many
// processes the host has. It reports whether the kernel lists children.
func (c *tracer) searchDescendants() bool {
	self := proc.Info{PID: c.job.runner.self}
	children, told := proc.Children(self)
	c.descend(children)
	if len(children) > 1 || len(c.found) > 1 {
		// An orphan may have come to us from a part of the tree that was yet to be read.
		children, _ = proc.Children(self)
		c.descend(children)
	}
	return told
}

func (c *tracer) descend(pids []int) {
	for _, pid := range pids {
		_, seen := c.found[pid]
		if t := c.job.tasks[pid]; seen || t != nil && t.running && !c.wants(t.group) {
			continue
		}
		info, ok := proc.Stat(pid)
		if !ok {
			continue
		}
		c.found[pid] = info
		if v := c.trace(pid); !v.stranger && (v.task == nil || v.guessed || c.wants(v.task.group)) {
			children, _ := proc.Children(info)
			c.descend(children)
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
	if v.guessed {
		return c.judgeRoot(info)
	}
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
	return verdict{task: cmp.Or(t, j.strays()), guessed: argv == nil}
}

// identify reads a process's arguments and environment. Both read as empty in the
// middle of an exec, which is just where a daemon is likely to be found.
func identify(pid int) (argv, environ []string) {
	// On a busy machine, an exec may wait long for its turn.
	const tries, triesDuringExec = 200, 10_000
	for try := range triesDuringExec {
		argv, environ = proc.Argv(pid), proc.Environ(pid)
		if argv != nil && (environ != nil || slices.Equal(argv, proc.Argv(pid))) {
			break
		}
		info, ok := proc.Stat(pid)
		if !ok || info.VM == 0 || !proc.Adopts || try >= tries && !info.Loading { // no zombie has memory
			break
		}
		time.Sleep(500 * time.Microsecond)
	}
	return argv, environ
}
