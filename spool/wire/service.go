package wire

import "sloop/compat/job"

// The calls about the dispatcher itself.
var (
	// Stop ends the dispatcher. Jobs that are running run on.
	Stop = Call[None, Stopped]{"stop"}
	// ResumeHeld releases the caller's jobs that a reboot, a restore or a repair held.
	ResumeHeld = Call[None, Resumed]{"resume"}
	// Prune deletes old jobs from history. Only the administrator may make the call.
	Prune = Call[Pruning, Pruned]{"prune"}
)

// Stopped counts the jobs that a dispatcher left behind.
type Stopped struct{ Running, Pending int }

// Resumed counts the jobs that were released.
type Resumed struct{ Jobs int }

// Pruning names the jobs that ended longer ago than Age. A Trial only counts them.
type Pruning struct {
	Age   job.Span
	Trial bool
}

// Pruned counts the jobs that were deleted.
type Pruned struct{ Jobs int }
