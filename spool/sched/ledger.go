package sched

import (
	"slices"

	"sloop/compat/job"
	"sloop/spool/cluster"
	"sloop/spool/sched/place"
)

// ledger records who holds what, and until when: the running jobs, and the promises
// made to waiting ones.
type ledger struct {
	*site
	now     job.Time
	entries []*entry
	// promises are the entries that start later than now.
	promises []*entry
	books    []book
	// free is what is left of the pools now.
	free pools
}

// entry is one job's allocation over a stretch of time.
type entry struct {
	job        *job.Job
	partition  string
	allocation *job.Allocation
	window
	// timeLimit is set for a job that has yet to start.
	timeLimit job.Minutes
	// planned marks a promise of the planner.
	planned bool
	// paused marks a job that was suspended by command, which gives up its CPUs.
	paused bool
	// wholeNodes keeps all others off the nodes, and private those of other users.
	wholeNodes, private bool
	// repaid marks a borrower whose lender has gone.
	repaid bool
}

// window is a stretch of time that includes its start and not its end.
type window struct{ from, until job.Time }

func (w window) overlaps(other window) bool { return w.from < other.until && other.from < w.until }

// book is one node's page of the ledger.
type book struct {
	lines []line
	// room is what is free now.
	room place.Room
	// special is set if more than the room decides who may use the node.
	special bool
}

type line struct {
	*entry
	share *job.Share
}

// outlook is a question to the ledger: what is free throughout a window, if the
// given jobs were preempted.
type outlook struct {
	window
	victims victimModes
	// row, counted from 1, has the CPUs of a partition's other rows count as free.
	row int
}

// victimModes tells how each of some jobs gives way.
type victimModes map[job.ID]cluster.PreemptMode

// holds tells what e keeps from others under o: its CPUs, and the rest.
func (o outlook) holds(e *entry) (cpus, rest bool) {
	if !e.overlaps(o.window) {
		return false, false
	}
	if len(o.victims) > 0 && o.victims[e.job.ID] != "" {
		return false, o.victims[e.job.ID] == cluster.PreemptSuspend
	}
	return !e.paused, true
}

func newLedger(s *site, running []*job.Job, now job.Time) *ledger {
	l := &ledger{site: s, now: now, books: make([]book, len(s.nodes)), free: s.capacity()}
	for i, node := range s.nodes {
		l.books[i].room = place.Idle(node)
	}
	entries := make([]entry, len(running))
	l.entries = make([]*entry, 0, len(running)+2)
	for i, j := range running {
		if j.Allocation == nil {
			continue
		}
		lender := j.Allocation.Lender
		entries[i] = entry{
			job: j, allocation: j.Allocation, window: window{now, l.expectedEnd(j)},
			paused: j.State == job.Suspended && j.PreemptedBy == 0,
			repaid: lender != 0 && !slices.ContainsFunc(running, func(other *job.Job) bool { return other.ID == lender }),
		}
		if len(j.Partitions) > 0 {
			entries[i].partition = j.Partitions[0]
		}
		l.add(&entries[i])
	}
	return l
}

// expectedEnd is when j will have given up its allocation, which is later than now.
func (l *ledger) expectedEnd(j *job.Job) job.Time {
	if j.Completing {
		return l.now + 1
	}
	end := j.StartTime.Add(length(j, j.TimeLimit) + j.Suspended)
	if j.State == job.Suspended {
		end = end.Add(l.now.Sub(j.SuspendTime))
	}
	return max(end, l.now+1)
}

func (l *ledger) add(e *entry) {
	l.entries = append(l.entries, e)
	e.private = l.keepsUsersApart(e.job, e.partition)
	promise := e.from > l.now
	if promise {
		l.promises = append(l.promises, e)
	} else {
		l.charge(l.free, e, !e.paused)
	}
	for i := range e.allocation.Shares {
		share := &e.allocation.Shares[i]
		position, exists := l.positions[share.Node]
		if !exists {
			continue
		}
		b := &l.books[position]
		b.lines = append(b.lines, line{e, share})
		b.special = b.special || promise || e.private
		if !promise {
			take(&b.room, share, !e.paused)
		}
	}
}

// with returns a copy of the ledger that has further entries.
func (l *ledger) with(entries ...*entry) *ledger {
	trial := *l
	trial.entries, trial.promises = slices.Clip(l.entries), slices.Clip(l.promises)
	trial.free, trial.books = slices.Clone(l.free), slices.Clone(l.books)
	for i := range trial.books {
		b := &trial.books[i]
		b.lines, b.room = slices.Clip(b.lines), b.room.Clone()
	}
	for _, e := range entries {
		trial.add(e)
	}
	return &trial
}

func take(room *place.Room, share *job.Share, cpus bool) {
	if cpus {
		room.TakeCPUs(share.CPUs)
	}
	room.TakeRest(share)
}
