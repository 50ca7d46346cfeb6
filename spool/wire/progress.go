package wire

import "sloop/compat/job"

// Watch waits for news of the whole queue.
var Watch = Call[Watching, Progress]{"watch"}

// Halt has the queue start no more jobs, so that a rehearsal can end jobs that
// submit themselves. It is for an administrator.
var Halt = Call[None, None]{"halt"}

// Watching asks to be answered when Pause has passed and the queue differs from Seen.
type Watching struct {
	Seen  Progress
	Pause job.Span
	// Rest has the answer come at once when the queue is at rest.
	Rest bool
}

// Progress counts the jobs that are not over, each task of an array as one.
type Progress struct {
	Running, Pending int
	// AtRest says that nothing runs, and that nothing pending can ever start unless
	// a command changes something.
	AtRest bool
	// Deadlocked says that a command, such as sbatch --wait, waits for one of those
	// jobs, and that none is held or suspended for another command to let go.
	Deadlocked bool
}
