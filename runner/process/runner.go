// Package process is the runner that needs nothing of the host. It pins by
// affinity, follows the tree of processes, samples their memory, and kills what
// passes a limit. The other runners are this one with a Cell around each group:
// whatever the kernel then enforces is no longer sampled for.
package process

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"sloop/runner"
	"sloop/runner/internal/proc"
)

// Cell is a container of the kernel's, around a job or one of its groups.
type Cell interface {
	// Dir is the cgroup that processes start in.
	Dir() string
	// Divide makes a group's cell inside a job's.
	Divide(name string, limits runner.Limits) (Cell, error)
	// Enforced names only the limits that the kernel holds.
	Enforced() runner.Enforcement
	PIDs() []int
	CPU() (user, system time.Duration)
	// Kills returns the OOM kills since it was last called.
	Kills() runner.Kill
	Freeze(frozen bool) error
	// Kill kills all the processes at once, where the kernel can.
	Kill()
	// Remove removes a cell that is empty.
	Remove() error
}

// Enclosure makes the cells of jobs.
type Enclosure interface {
	Enclose(runner.Spec) (Cell, error)
	// Reusable reports whether it can enclose more than one job.
	Reusable() bool
}

// Runner implements runner.Runner.
type Runner struct {
	options   runner.Options
	enclosure Enclosure
	self      int
	session   int
	events    *queue

	// mu guards all else, here and in the job. A child is started and recorded
	// under it, and reaped under it, so its exit never finds it unknown.
	mu  sync.Mutex
	job *job
	// reaped is closed, and replaced, when a child has been reaped.
	reaped chan struct{}
	// strangers are the processes that are known not to be any job's.
	strangers map[proc.Entry]bool
	// spoiled is set once a child is left that no later job should be blamed for.
	spoiled bool
}

// Open makes this process a subreaper, and the only waiter for its children.
// The enclosure may be nil.
func Open(options runner.Options, enclosure Enclosure) (*Runner, error) {
	if err := proc.Adopt(); err != nil {
		return nil, fmt.Errorf("cannot become a subreaper: %w", err)
	}
	r := &Runner{options: options, enclosure: enclosure, self: os.Getpid(), events: newQueue(), reaped: make(chan struct{})}
	r.session, _ = unix.Getsid(0) // it cannot fail for oneself
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGCHLD)
	go func() {
		for range signals {
			r.mu.Lock()
			r.reap()
			r.mu.Unlock()
		}
	}()
	return r, nil
}

// Confine implements runner.Runner.
func (r *Runner) Confine(spec runner.Spec) (runner.Job, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.job != nil {
		return nil, errors.New("the previous job is still open")
	}
	j := &job{runner: r, spec: spec, tasks: map[int]*task{}}
	if r.enclosure != nil {
		var err error
		j.cell, err = r.enclosure.Enclose(spec)
		if err != nil {
			return nil, err
		}
		j.enforced = j.cell.Enforced()
	}
	j.enforceTheRest()
	j.sampler = time.AfterFunc(minInterval, j.tick)
	r.job = j
	return j, nil
}

// Events implements runner.Runner.
func (r *Runner) Events() <-chan runner.Event { return r.events.out }

// Reusable implements runner.Runner.
func (r *Runner) Reusable() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return !r.spoiled && (r.enclosure == nil || r.enclosure.Reusable())
}

// reap collects every child that has ended.
func (r *Runner) reap() {
	known := func(pid int) bool { return r.job == nil || r.job.tasks[pid] != nil }
	for reaped, ok := proc.Reap(known); ok; reaped, ok = proc.Reap(known) {
		if r.job != nil {
			r.job.noteExit(reaped)
		}
		close(r.reaped)
		r.reaped = make(chan struct{})
	}
}

// dyingTime is how long killed processes may take, as in a hung file system.
const dyingTime = time.Minute

// killUntilGone calls kill until it reports that nothing was left to kill. It
// releases the lock between rounds.
func (r *Runner) killUntilGone(kill func() (left bool)) error {
	began := time.Now()
	for r.reap(); kill(); r.reap() {
		waited := time.Since(began)
		if waited > dyingTime {
			r.spoiled = true
			return errors.New("processes outlived SIGKILL")
		}
		reaped := r.reaped
		r.mu.Unlock()
		select {
		case <-reaped:
		case <-time.After(time.Millisecond + waited/4): // the end of another's child raises no signal here
		}
		r.mu.Lock()
	}
	return nil
}
