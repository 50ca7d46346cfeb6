package dispatch

import (
	"sync"

	"sloop/compat/job"
	"sloop/spool/cluster"
	"sloop/spool/layout"
	"sloop/spool/sched"
	"sloop/spool/store"
	"sloop/spool/wire"
)

// Dispatcher is the one process that may change a spool's queue. Its methods
// need the lock unless they say otherwise, or take a caller.
type Dispatcher struct {
	spool   layout.Spool
	shared  bool
	store   *store.Store
	started job.Time
	users   directory
	host    machine
	// errands are the goroutines that must finish before the process does.
	errands sync.WaitGroup
	// left is closed once the dispatcher has stopped changing the spool.
	left chan struct{}
	// unlocked is closed once a successor could start.
	unlocked chan struct{}
	// parting holds the last orders, which partOnce waits for.
	parting  []letter
	partOnce sync.Once

	mu sync.Mutex
	// now is when the current event began.
	now job.Time
	// meta is as it should be stored.
	meta store.Meta
	// base is the cluster as configured, and cluster has the overlay on top.
	base, cluster *cluster.Cluster
	setting       *wire.Setting

	records
	unwritten
	receipts
	timers
	supervisors
	// queue holds the jobs that wait for nothing but resources and limits.
	queue *sched.Queue
	// replan is set when the scheduler's answer may have changed.
	replan bool
	// rankedAt is when the priorities of the queue were last worked out.
	rankedAt job.Time
	// pinned counts the jobs on each real CPU.
	pinned map[int]int

	// lastPayload spares the journal a copy, and a launch a read, of a payload
	// that comes again and again.
	lastPayload storedPayload
	// recalled holds the jobs that the current event has read from history.
	recalled map[job.ID][]*job.Job

	// watchers are woken when a job of their family changes state.
	watchers map[job.ID][]chan struct{}
	// claims counts the commands that wait for each pending salloc or srun job.
	claims map[job.ID]int
	// callers counts each user's connections.
	callers  map[job.UID]int
	leanHeap bool
	// lastMail is closed once the latest message has been delivered.
	lastMail chan struct{}
	leaving  bool
}
