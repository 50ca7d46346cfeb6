// Package dispatch owns the live queue: it answers commands, asks the scheduler
// what to start, hands jobs to supervisors, and keeps the store up to date.
//
// Everything that changes the queue is an event: a call, a supervisor's report,
// or the alarm. An event runs under one lock and ends with the queue at rest and
// its changes written. What it promises or orders then waits for the disk outside
// the lock, so events that come together share a sync.
package dispatch

import (
	"log"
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

// event runs change as an event, and waits for the disk. It goes ahead even
// where nothing can be written, as a kill must. It takes the lock.
func (d *Dispatcher) event(change func() error) error {
	changeErr, _ := d.run(change)
	return changeErr
}

// durably is event for a change that is only good once it is on disk.
func (d *Dispatcher) durably(change func() error) error {
	changeErr, diskErr := d.run(func() error {
		if err := d.write(); err != nil {
			return cannotWrite(err)
		}
		return change()
	})
	if changeErr == nil && diskErr != nil {
		return cannotWrite(diskErr)
	}
	return changeErr
}

func (d *Dispatcher) run(change func() error) (changeErr, diskErr error) {
	var position store.Position
	changeErr = d.locked(func() error {
		err := change()
		d.settle()
		d.wakeWatchers(anyFamily)
		diskErr = d.write()
		d.post(diskErr)
		d.setAlarm()
		d.fitHeap()
		position = d.store.Position()
		return err
	})
	if diskErr == nil {
		diskErr = d.sync(position)
	}
	return changeErr, diskErr
}

// locked runs look with the lock, unless the dispatcher has left.
func (d *Dispatcher) locked(look func() error) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.leaving {
		return wire.ErrLeaving
	}
	d.now = now()
	defer func() { d.recalled = nil }()
	return look()
}

// sync waits for the disk, without the lock. After a failed sync the journal
// cannot be trusted, but a new one can.
func (d *Dispatcher) sync(position store.Position) error {
	if d.store.Sync(position) == nil {
		return nil
	}
	return d.locked(func() error {
		err := d.store.Sync(position)
		if err != nil {
			log.Print(err)
			err = d.rewrite()
		}
		d.noteWrite(err)
		d.setAlarm()
		return err
	})
}

// settle carries on until no job can start and every pending one has its reason.
func (d *Dispatcher) settle() {
	d.runTimers()
	for {
		d.splitPartners()
		if d.reviewMarked(); len(d.partners) > 0 {
			continue
		}
		if !d.replan || d.writeErr != nil {
			return
		}
		d.replan = false
		if d.queue.Len() > 0 || len(d.running) > 0 {
			d.rerankIfStale()
			d.carryOut(sched.Schedule(d.view(), d.now))
		}
	}
}

func (d *Dispatcher) view() sched.View {
	return sched.View{
		Cluster: d.cluster,
		Queue:   d.queue,
		Running: d.running,
		Usage:   &d.meta.Usage,
		Tally:   &d.tally,
		Job:     func(id job.ID) *job.Job { return d.jobs[id] },
		Groups:  d.users.knownGroups,
	}
}
