package job

import "syscall"

// ExitOf is the end of a process that was waited for.
func ExitOf(status syscall.WaitStatus) Exit {
	if status.Signaled() {
		return KilledBy(status.Signal())
	}
	return ExitCode(status.ExitStatus())
}
