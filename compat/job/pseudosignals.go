package job

import "syscall"

// Slurm records these two ends as if by a signal.
const (
	LaunchFailureSignal syscall.Signal = 53
	OutOfMemorySignal   syscall.Signal = 125
)
