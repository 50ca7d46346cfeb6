package wire

import (
	"sloop/compat/job"
	"sloop/spool/sched"
)

// The calls that explain the order of the queue.
var (
	// Shares lists the tree of accounts depth first.
	Shares = Stream[None, Share]{"shares"}
	// QOSUsage has what was used under each QOS.
	QOSUsage = Call[None, Balances]{"qos-usage"}
	// Priorities lists the pending jobs that could start, by id, once for each
	// of their partitions.
	Priorities = Stream[JobFilter, Priority]{"priorities"}
)

// Share is the standing of an account or a user. An infinite LevelFS, which JSON
// cannot hold, comes as math.MaxFloat64.
type Share struct {
	sched.Share
	// Mine marks the caller's own.
	Mine bool
}

// Balances is past usage, by the name of what it is charged to.
type Balances struct{ ByName map[string]sched.Balance }

// Priority is the parts of a job's priority in one partition.
type Priority struct {
	ID                            job.ID
	Restarts                      int
	Partition, User, Account, QOS string
	Factors                       sched.Factors
}

// Why says what keeps a job from starting. The answer is empty for a job that is not
// up to the scheduler: one that is held, say, or has started.
var Why = Call[job.ID, sched.Explanation]{"why"}
