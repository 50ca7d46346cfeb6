// Package live is the queue of a spool as a state machine. It has no lock, clock,
// file or socket, so the same events always lead to the same state and effects.
//
// An event is a call of At, then of any of the methods that change the queue, and
// then of Settle. Its caller writes what Unwritten returns, says how that went, and
// carries out what TakeEffects returns. Package commit does the writing.
//
// Records are immutable, and replace in records.go is the only function that puts
// one in the place of another. docs/architecture.md has a glossary.
package live

import (
	"fmt"
	"math/rand/v2"

	"sloop/compat/job"
	"sloop/spool/cluster"
	"sloop/spool/mail"
	"sloop/spool/sched"
	"sloop/spool/store"
	"sloop/spool/wire"
)

// Config is what stays the same for the life of a Queue.
type Config struct {
	// Shared is set for the service, which has many users.
	Shared bool
	// Seed leads to the names of the supervisors.
	Seed [32]byte
	// CPUOffset says where the search for the least used real CPU begins, so that
	// the spools of one host do not all crowd the first.
	CPUOffset uint32
}

// Queue holds the jobs that are pending, running or recently ended, and the cluster
// that they run on. It is not safe for concurrent use.
type Queue struct {
	config Config
	// started is when the queue was made, and now when the current event began.
	started, now job.Time
	// meta is as it should be stored.
	meta store.Meta

	// base is the cluster as configured, and cluster has the overlay on top.
	base, cluster *cluster.Cluster
	setting       *wire.Setting
	// groups names the Unix groups that each user had at their last call.
	groups map[job.UID][]string

	records
	scheduling
	timers
	supervision
	storage
	triggering
	effects Effects
}

// Effects is what the events so far ask of the world.
type Effects struct {
	// Orders may be sent once all that has been written is on disk.
	Orders []Order
	Mail   []*mail.Message
	// Programs are the command lines of triggers. TriggerEnded must follow each.
	Programs [][]string
	// Changed lists the families in which a job has changed its state.
	Changed []job.ID
	// Log has lines for the spool's log.
	Log []string
}

// New returns an empty queue. Configure must come before any other event.
func New(config Config, meta store.Meta, now job.Time) *Queue {
	return &Queue{
		config: config, started: now, now: now, meta: meta, groups: map[job.UID][]string{},
		records:     newRecords(),
		triggering:  triggering{lastRuns: map[string]job.Time{}},
		scheduling:  scheduling{schedulable: sched.NewQueue(), pinned: map[int]int{}},
		timers:      timers{reviews: map[job.ID]job.Time{}},
		supervision: supervision{supervisors: map[job.SupervisorID]*supervisor{}, names: rand.NewChaCha8(config.Seed)},
		storage:     storage{receiptOf: map[token]store.Receipt{}, judged: map[job.ID]struct{}{}},
	}
}

// At sets the time of the events and queries that follow.
func (q *Queue) At(now job.Time) { q.now = now }

// Now is the time that At set.
func (q *Queue) Now() job.Time { return q.now }

// Settle does what is due, and carries on until no job can start and every pending
// one has its reason.
func (q *Queue) Settle() {
	q.runTimers()
	for {
		q.splitPartners()
		q.reviewMarked()
		if len(q.partners) > 0 {
			continue
		}
		if !q.replan || !q.mayStart() {
			q.pullTriggers()
			return
		}
		q.replan = false
		if q.schedulable.Len() > 0 || len(q.running) > 0 {
			q.rerankIfStale()
			q.carryOut(sched.Schedule(q.view(), q.now))
		}
	}
}

// TakeEffects ends an event. If its changes could not be written, its starts are
// taken back, supervisors keep their results for now, and triggers wait.
func (q *Queue) TakeEffects() Effects {
	q.releaseOrders()
	effects := q.effects
	q.effects = Effects{}
	if q.writeErr != nil { // a restart would run them again
		q.effects.Programs, effects.Programs = effects.Programs, nil
	}
	return effects
}

func (q *Queue) logf(format string, args ...any) {
	q.effects.Log = append(q.effects.Log, fmt.Sprintf(format, args...))
}

// Caller is the command that an event comes from.
type Caller struct {
	// Owner has the kernel's word for who is calling, with the host's names for that.
	job.Owner
	Groups []string
	// Admin is set for the owner of the spool: root, in the service.
	Admin bool
	// Header is what the command says of itself.
	wire.Header
}

// Owns reports whether the caller may control j, and read what it was given.
func (c *Caller) Owns(j *job.Job) bool { return c.Admin || c.UID == j.UID }

// SetGroups names a user's Unix groups, which the cluster's rules may refer to.
func (q *Queue) SetGroups(uid job.UID, names []string) { q.groups[uid] = names }

// withRightsOver returns the caller as an administrator, where it governs j's account. That
// is only for verbs, which cannot change what a job runs, and never over root's jobs.
func (q *Queue) withRightsOver(c *Caller, verb wire.Verb, j *job.Job) *Caller {
	if c.Admin || j.UID == 0 || verb == wire.Inject || !q.cluster.Governs(c.User, j.Account) {
		return c
	}
	deputy := *c
	deputy.Admin = true
	return &deputy
}
