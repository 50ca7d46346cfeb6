package cgroup

import (
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"sloop/runner"
	"sloop/runner/process"
)

const (
	// leafName holds the processes that are no job's: a cgroup that passes
	// controllers on to its children can have no processes of its own.
	leafName   = "sloop-leaf"
	jobPrefix  = "sloop-tasks-"
	poolPrefix = "sloop-jobs-"
)

// InsideJob reports whether d lies within a job's limits, ours or Slurm's.
func (d Dir) InsideJob() bool {
	return strings.Contains(string(d), "/"+jobPrefix) || strings.Contains(string(d), "slurmstepd.scope/")
}

// Delegated reports whether systemd (251 or later) has marked the cgroup that we were given as ours to divide.
func Delegated() bool {
	dir, _ := base()
	_, err := unix.Getxattr(string(dir), "user.delegate", nil)
	return err == nil
}

// base returns the cgroup that this process was given.
func base() (Dir, error) {
	own, err := Own()
	if own.Name() == leafName {
		own = own.Parent()
	}
	return own, err
}

// Prepare makes our own cgroup fit to hold jobs, or says why it is not. The
// processes in it have to move to a leaf. Others than this one are moved only
// where the runner was named, and then without a memory controller too.
func Prepare(named bool) error {
	dir, err := base()
	if err != nil {
		return err
	}
	if err := unix.Access(dir.file("cgroup.subtree_control"), unix.W_OK); err != nil {
		return fmt.Errorf("cannot write to our cgroup %s: %w", dir, err)
	}
	switch {
	case named:
	case dir.InsideJob():
		return fmt.Errorf("our cgroup %s is a job's", dir)
	case !slices.Contains(strings.Fields(dir.read("cgroup.controllers")), "memory"):
		return fmt.Errorf("our cgroup %s has no memory controller", dir)
	case !dir.isRoot() && slices.ContainsFunc(dir.members(), func(pid int) bool { return pid != os.Getpid() }):
		return fmt.Errorf("our cgroup %s holds other processes", dir)
	}
	return dir.vacate()
}

// isRoot tells the host's root cgroup, which may hold processes beside its
// children, from a container's, which only looks like it.
func (d Dir) isRoot() bool { return d.read("cgroup.type") == "" }

// vacate moves d's processes to its leaf, and passes its controllers on.
func (d Dir) vacate() (err error) {
	if err := os.MkdirAll(d.file(leafName), 0o755); err != nil {
		return err
	}
	const attempts = 10 // as they may fork meanwhile
	for range attempts {
		if !d.isRoot() {
			for _, pid := range d.members() {
				_ = d.child(leafName).write("cgroup.procs", strconv.Itoa(pid)) // one that stays makes delegate fail
			}
		}
		err = d.delegate("cpu", "cpuset", "memory", "pids")
		if !errors.Is(err, syscall.EBUSY) {
			break
		}
	}
	return err
}

// Enclosure is the cgroup runner's process.Enclosure. Prepare must have been
// called by this process or by one that it descends from.
type Enclosure struct{ runner.Options }

// Enclose puts the job in a cgroup that is common to the pool.
func (e Enclosure) Enclose(spec runner.Spec) (process.Cell, error) {
	dir, err := base()
	if err != nil {
		return nil, err
	}
	pool := &Cell{dir: dir.child(poolPrefix + digest(e.Pool))}
	job, err := create(pool.dir, e.Options)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(pool.dir.delegate("cpu", "cpuset", "memory", "pids"), pool.limit(runner.Limits{Memory: spec.PoolMemory})); err != nil {
		return nil, errors.Join(err, job.remove())
	}
	cell, err := newCell(job, spec.Limits)
	if err != nil {
		return nil, err
	}
	cell.pool = pool.dir
	if pool.dir.CapsMemory(spec.PoolMemory) {
		cell.Held.PoolMemory = runner.ByKernel
	}
	return cell, nil
}

// Reusable implements process.Enclosure.
func (Enclosure) Reusable() bool { return true }

// Inhabit makes a job's cell in a cgroup that was delegated to this process
// alone. The process keeps a leaf beside the job, so that it is spared the job's
// limits, freezing and death, and reads its counters last.
func (d Dir) Inhabit(options runner.Options, limits runner.Limits) (*Cell, error) {
	if err := d.vacate(); err != nil {
		return nil, err
	}
	job, err := create(d, options)
	if err != nil {
		return nil, err
	}
	return newCell(job, limits)
}

// create makes a job's cgroup, after noting for Sweep where it will be. Its name
// is unique to the runner, so that an old note never leads to another's job.
func create(parent Dir, options runner.Options) (job Dir, err error) {
	job = parent.child(jobPrefix + digest(options.Dir))
	if err := os.WriteFile(note(options), []byte(job), 0o600); err != nil {
		return "", err
	}
	const attempts = 100 // as another job may remove an empty pool between the two steps
	for range attempts {
		err = os.MkdirAll(string(job), 0o755)
		if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENODEV) {
			break
		}
	}
	return job, err
}

func note(options runner.Options) string { return options.Dir + "/cgroup" }

func digest(text string) string {
	hash := fnv.New64a()
	hash.Write([]byte(text))
	return strconv.FormatUint(hash.Sum64(), 36)
}

// Sweep kills and removes the cgroup that a dead runner left, if any. A scope
// around it then ends by itself.
func Sweep(options runner.Options) error {
	text, _ := os.ReadFile(note(options))
	cell := Cell{dir: Dir(text)}
	if cell.dir.Name() != jobPrefix+digest(options.Dir) {
		return nil
	}
	if strings.HasPrefix(cell.dir.Parent().Name(), poolPrefix) {
		cell.pool = cell.dir.Parent()
	}
	cell.Kill()
	const rounds = 100
	for round := 0; round < rounds && !cell.dir.await("populated 0", 20*time.Millisecond); round++ {
		for _, pid := range cell.PIDs() {
			_ = syscall.Kill(pid, syscall.SIGKILL) // it may have ended since
		}
	}
	return cell.Remove()
}
