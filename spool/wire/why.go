package wire

import (
	"sloop/compat/job"
	"sloop/spool/sched"
)

// Why says what keeps a job from starting. The answer is empty for a job that is not
// up to the scheduler: one that is held, say, or has started.
var Why = Call[job.ID, sched.Explanation]{"why"}
