package live

import (
	"cmp"
	"errors"
	"slices"

	"sloop/compat/job"
	"sloop/spool/cluster"
	"sloop/spool/sched"
	"sloop/spool/wire"
)

// Job returns the live record with that id, or nil.
func (q *Queue) Job(id job.ID) *job.Job { return q.jobs[id] }

// Find returns the live records that ref names, by id.
func (q *Queue) Find(ref job.Ref) []*job.Job { return q.find(ref) }

// Len counts the records.
func (q *Queue) Len() int { return len(q.jobs) }

// Counts returns how many jobs hold resources, and how many others are not over.
// Each task of an array counts.
func (q *Queue) Counts() (running, pending int) { return len(q.running), q.unfinished - len(q.running) }

// PayloadOf returns the id under which the journal holds the payload of a family, or 0.
func (q *Queue) PayloadOf(family job.ID) job.ID {
	if members := q.family(family); len(members) > 0 {
		return members[0].PayloadID
	}
	return 0
}

// Matching returns the records that match, in no particular order, with their steps.
func (q *Queue) Matching(filter *wire.JobFilter) []*job.Job {
	q.rerankIfStale()
	var forecast map[job.ID]sched.Booking
	var jobs []*job.Job
	keep := func(j *job.Job) {
		if filter.Unfinished && j.Over() || filter.UIDs != nil && !slices.Contains(filter.UIDs, j.UID) {
			return
		}
		if filter.Estimates && j.State == job.Pending && forecast == nil {
			forecast = sched.Forecast(q.view(), q.now)
		}
		if booking, ok := forecast[j.ID]; ok {
			j = j.Clone()
			j.StartTime, j.PlannedNodes = booking.Start, booking.Nodes
			j.Asked.LeastNodes = cmp.Or(len(booking.Nodes), j.Asked.LeastNodes)
		} else if j.Begin > q.now && j.State == job.Pending && !j.Completing {
			j = j.Clone()
			j.StartTime = j.Begin
		}
		jobs = append(jobs, j)
	}
	if filter.Refs == nil {
		jobs = make([]*job.Job, 0, min(len(q.jobs), q.unfinished))
		for _, j := range q.jobs {
			keep(j)
		}
		return jobs
	}
	seen := map[job.ID]bool{}
	for _, ref := range filter.Refs {
		for _, j := range q.find(ref) {
			if !seen[j.ID] {
				seen[j.ID] = true
				keep(j)
			}
		}
	}
	return jobs
}

// Explain says what keeps a job from starting.
func (q *Queue) Explain(id job.ID) sched.Explanation {
	if j := q.jobs[id]; j != nil {
		return sched.Explain(q.view(), q.components(j)[0], q.now)
	}
	return sched.Explanation{}
}

// Shares lists the tree of accounts, as the caller sees it.
func (q *Queue) Shares(c *Caller) []sched.Share {
	q.SetGroups(c.UID, c.Groups)
	return sched.Shares(q.view(), q.now, c.Owner)
}

// QOSUsage has what was used under each QOS.
func (q *Queue) QOSUsage() map[string]sched.Balance { return sched.QOSUsage(q.view(), q.now) }

// AppendPriorities adds the parts of a job's priority in each partition, if it could start.
func (q *Queue) AppendPriorities(rows []wire.Priority, j *job.Job) []wire.Priority {
	if j.State != job.Pending || j.Hold != job.NotHeld || j.EligibleTime == 0 || j.EligibleTime > q.now || j.Dependency != nil {
		return rows
	}
	for i, partition := range j.Partitions {
		there := j.Clone()
		there.Partitions = j.Partitions[i : i+1]
		rows = append(rows, wire.Priority{
			ID: j.ID, Restarts: j.Restarts, Partition: partition, User: j.User, Account: j.Account, QOS: j.QOS,
			Factors: sched.Priority(q.view(), there, q.now),
		})
	}
	return rows
}

// Awaited returns the answer to a wait, or nil if that must go on. It needs wait.ID.
func (q *Queue) Awaited(wait *wire.Wait) (*wire.Awaited, error) {
	if j := q.jobs[wait.ID]; wait.Start && j != nil && (j.State == job.Running || j.State == job.Suspended) {
		return &wire.Awaited{State: job.Running, Supervisor: j.Supervisor}, nil
	}
	if q.unfinishedTarget(job.Condition{Job: wait.ID}) {
		return nil, nil
	}
	if q.unreadable(wait.ID) {
		return nil, errors.New(unknownEnd(wait.ID))
	}
	outcomes := slices.SortedFunc(q.outcomes(wait.ID, nil), func(a, b outcome) int { return cmp.Compare(a.id, b.id) })
	if len(outcomes) == 0 {
		return nil, job.ErrInvalidJobID
	}
	worst := outcomes[0]
	for _, o := range outcomes {
		if o.exit > worst.exit || o.exit == worst.exit && worst.state == job.Completed {
			worst = o
		}
	}
	return &wire.Awaited{State: worst.state, Exit: worst.exit}, nil
}

// Claim notes that the caller's salloc or srun waits for its job, and reports whether
// it is such a job.
func (q *Queue) Claim(c *Caller, id job.ID) bool {
	j := q.jobs[id]
	if j == nil || j.Kind == job.Batch || !c.Owns(j) {
		return false
	}
	q.claims[id]++
	return true
}

// Unclaim undoes a Claim. A pending job that its last command has given up is cancelled.
func (q *Queue) Unclaim(id job.ID) {
	q.claims[id]--
	if q.claims[id] > 0 {
		return
	}
	delete(q.claims, id)
	if j := q.jobs[id]; j != nil && j.State == job.Pending {
		q.cancel(j, j.UID)
	}
}

// AtRest reports whether only a command could make anything more happen.
func (q *Queue) AtRest() bool {
	switch {
	case q.halted: // what is pending will never start
		return len(q.running) == 0
	case q.triggersRunning > 0 || q.nextTrigger() != 0: // a program may submit a job
		return false
	case q.unfinished == 0:
		return true
	}
	if !q.mayStart() || slices.ContainsFunc(q.running, func(j *job.Job) bool { return j.State != job.Suspended }) {
		return false
	}
	for _, j := range q.jobs {
		if j.State == job.Pending && j.Hold == job.NotHeld && q.waitsForTime(j) {
			return false
		}
	}
	return true
}

// Deadlocked reports whether one of the awaited families can never end, and no job is
// held or suspended for another command to let go.
func (q *Queue) Deadlocked(awaited []job.ID) bool {
	if len(q.running) > 0 || !slices.ContainsFunc(awaited, func(id job.ID) bool { return q.unfinishedTarget(job.Condition{Job: id}) }) {
		return false
	}
	for _, j := range q.jobs {
		if j.State == job.Pending && j.Hold != job.NotHeld {
			return false
		}
	}
	return q.AtRest()
}

// waitsForTime reports whether time alone may let a job start, while nothing runs.
func (q *Queue) waitsForTime(j *job.Job) bool {
	switch j.Reason {
	case job.ReasonBeginTime, job.ReasonNone:
		return true
	case job.ReasonDependency:
		_, _, again := q.unmet(j)
		return again != 0
	case sched.ReasonReservation, sched.ReasonNodeNotAvailable, job.ReasonResources, sched.ReasonLicenses:
		return slices.ContainsFunc(q.cluster.Reservations, func(r cluster.Reservation) bool { return r.At(q.now).End > q.now })
	}
	return false
}
