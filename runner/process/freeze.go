package process

import (
	"syscall"

	"sloop/runner"
	"sloop/runner/internal/proc"
)

func (j *job) Pause() (warned bool) {
	j.runner.mu.Lock()
	defer j.runner.mu.Unlock()
	for _, m := range j.findProcesses(nil) {
		if m.HandlesStop {
			return j.signal(syscall.SIGTSTP, nil) > 0
		}
	}
	return false
}

// completeStop stops a process that SIGTSTP should. The kernel spares it, as its
// session has no shell that could continue it.
func completeStop(process proc.Info) {
	if !process.HandlesStop && !process.IgnoresStop {
		_ = syscall.Kill(process.PID, syscall.SIGSTOP) // it may have ended since
	}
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
	// A process may move to a new process group between the search and the signal.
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
