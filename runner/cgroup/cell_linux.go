package cgroup

import (
	"errors"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"time"

	"sloop/runner"
	"sloop/runner/process"
)

// Cell is the cgroup of a job or of a group. It implements process.Cell.
type Cell struct {
	dir Dir
	// Held is what the kernel enforces. Whoever adds a limit from outside adds it here.
	Held runner.Enforcement
	// pool, if set, is removed with its last job.
	pool Dir
	// killed counts the OOM kills that have been reported.
	killed int64
}

// newCell sets the limits of a job's new cgroup, and finds out which ones it can have.
func newCell(dir Dir, limits runner.Limits) (*Cell, error) {
	c := &Cell{dir: dir}
	for file, method := range map[string]*runner.Method{
		"cpuset.cpus": &c.Held.CPUs, "memory.max": &c.Held.Memory, "memory.swap.max": &c.Held.Swap, "pids.max": &c.Held.Processes,
	} {
		if _, err := os.Stat(dir.file(file)); err == nil {
			*method = runner.ByKernel
		}
	}
	if err := errors.Join(c.limit(limits), dir.delegate("cpuset", "memory", "pids")); err != nil {
		return nil, errors.Join(err, dir.remove())
	}
	return c, nil
}

// limit writes the limits whose controllers are there.
func (c *Cell) limit(limits runner.Limits) error {
	var errs []error
	set := func(wanted bool, file, value string) {
		if !wanted {
			return
		}
		if err := c.dir.write(file, value); !errors.Is(err, fs.ErrNotExist) {
			errs = append(errs, err)
		}
	}
	cpus := make([]string, len(limits.CPUs))
	for i, cpu := range limits.CPUs {
		cpus[i] = strconv.Itoa(cpu)
	}
	set(len(cpus) > 0, "cpuset.cpus", strings.Join(cpus, ","))
	set(limits.Memory > 0, "memory.max", strconv.FormatInt(limits.Memory, 10))
	set(limits.Memory > 0, "memory.swap.max", "0") // or it would swap instead of dying
	set(limits.Processes > 0, "pids.max", strconv.Itoa(limits.Processes))
	return errors.Join(errs...)
}

// Dir implements process.Cell.
func (c *Cell) Dir() string { return string(c.dir) }

// Divide implements process.Cell.
func (c *Cell) Divide(name string, limits runner.Limits) (process.Cell, error) {
	group := &Cell{dir: c.dir.child("group-" + name)}
	if err := os.Mkdir(group.Dir(), 0o755); err != nil {
		return nil, err
	}
	if err := group.limit(limits); err != nil {
		return nil, errors.Join(err, group.Remove())
	}
	return group, nil
}

// Enforced implements process.Cell.
func (c *Cell) Enforced() runner.Enforcement { return c.Held }

// PIDs implements process.Cell.
func (c *Cell) PIDs() (pids []int) {
	for _, dir := range c.dir.tree() {
		pids = append(pids, dir.members()...)
	}
	return pids
}

// CPU implements process.Cell.
func (c *Cell) CPU() (user, system time.Duration) {
	read := func(key string) time.Duration {
		return time.Duration(c.dir.counter("cpu.stat", key)) * time.Microsecond
	}
	return read("user_usec"), read("system_usec")
}

// Kills implements process.Cell. A kill is counted where its victim was, and the
// "oom" event where the limit was.
func (c *Cell) Kills() runner.Kill {
	count := c.dir.counter("memory.events", "oom_kill") - c.killed
	if count <= 0 {
		return runner.Kill{}
	}
	c.killed += count
	if c.dir.counter("memory.events", "oom") > 0 || c.dir.Parent().counter("memory.events.local", "oom") > 0 {
		return runner.Kill{Cause: runner.OwnMemory, Count: int(count)}
	}
	return runner.Kill{Cause: runner.PoolMemory, Count: int(count)}
}

// Freeze implements process.Cell.
func (c *Cell) Freeze(frozen bool) error {
	if !frozen {
		return c.dir.write("cgroup.freeze", "0")
	}
	err := c.dir.write("cgroup.freeze", "1")
	if err == nil {
		c.dir.await("frozen 1", time.Second) // a process in a slow system call freezes when that returns
	}
	return err
}

// Kill implements process.Cell.
func (c *Cell) Kill() { _ = c.dir.write("cgroup.kill", "1") } // Linux 5.14

// Remove implements process.Cell.
func (c *Cell) Remove() error {
	err := c.dir.remove()
	if c.pool != "" {
		_ = os.Remove(string(c.pool)) // it refuses while other jobs are in it
	}
	return err
}
