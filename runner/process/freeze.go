package process

import (
	"maps"
	"slices"
	"syscall"

	"sloop/runner"
)

// Pause does not leave it to SIGTSTP to stop the others: the kernel spares a
// process whose session has no shell that could continue it.
func (j *job) Pause() (warned bool) {
	j.runner.mu.Lock()
	defer j.runner.mu.Unlock()
	members := slices.Collect(maps.Values(j.census()))
	if !slices.ContainsFunc(members, func(m member) bool { return m.HandlesStop }) {
		return false
	}
	for _, m := range members {
		signal := syscall.SIGSTOP
		if m.HandlesStop {
			signal = syscall.SIGTSTP
		}
		_ = syscall.Kill(m.PID, signal) // it may have ended since
	}
	return true
}

func (j *job) Freeze() error {
	j.runner.mu.Lock()
	defer j.runner.mu.Unlock()
	if j.closed {
		return runner.ErrClosed
	}
	j.frozen = true
	if j.cell != nil {
		return j.cell.Freeze(true)
	}
	// A process may move to a new process group between the census and the signal.
	for before, now := -1, 0; now != before; {
		before, now = now, j.signal(syscall.SIGSTOP, nil)
	}
	return nil
}

func (j *job) Thaw() (err error) {
	j.runner.mu.Lock()
	defer j.runner.mu.Unlock()
	if j.closed {
		return runner.ErrClosed
	}
	j.frozen = false
	if j.cell != nil {
		err = j.cell.Freeze(false)
	}
	j.signal(syscall.SIGCONT, nil)
	return err
}
