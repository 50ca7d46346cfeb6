package wire

// The calls about the dispatcher itself.
var (
	// Stop ends the dispatcher. Jobs that are running run on.
	Stop = Call[None, Stopped]{"stop"}
	// ResumeHeld releases the caller's jobs that a reboot held.
	ResumeHeld = Call[None, Resumed]{"resume"}
)

// Stopped counts the jobs that a dispatcher left behind.
type Stopped struct{ Running, Pending int }

// Resumed counts the jobs that were released.
type Resumed struct{ Jobs int }
