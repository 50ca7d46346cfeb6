package live

import (
	"cmp"
	"slices"

	"sloop/compat/job"
	"sloop/spool/sched"
)

// records is the jobs of the queue, with their indexes. Only replace and forget change it.
type records struct {
	jobs map[job.ID]*job.Job
	// running holds the jobs that occupy resources, by id.
	running []*job.Job
	arrays  map[job.ID]*array
	// dependents are the pending jobs that wait for each job, array or task. Some may have stopped waiting.
	dependents map[awaited]map[job.ID]struct{}
	// dependentsOfEnded wait for one that is over: for a time after its start, or because
	// its end cannot be read. Some may have stopped waiting.
	dependentsOfEnded map[job.ID]struct{}
	// unreviewed counts, for a job with very many conditions, the changes of their
	// targets since its last review.
	unreviewed map[job.ID]int
	sameName   map[userAndName]*singletonLine
	// archived has what the queue still needs to know of jobs that have moved to history.
	archived map[job.ID]*archive
	// claims counts the commands that wait for each pending salloc or srun job.
	claims map[job.ID]int

	// unfinished counts the jobs that are not over, each array task as one.
	unfinished int
	tally      sched.Tally
	payloads   map[job.ID]payloadUse
	spoolUses  map[job.UID]spoolUse
}

func newRecords() records {
	return records{
		jobs:              map[job.ID]*job.Job{},
		arrays:            map[job.ID]*array{},
		dependents:        map[awaited]map[job.ID]struct{}{},
		dependentsOfEnded: map[job.ID]struct{}{},
		unreviewed:        map[job.ID]int{},
		sameName:          map[userAndName]*singletonLine{},
		archived:          map[job.ID]*archive{},
		claims:            map[job.ID]int{},
		payloads:          map[job.ID]payloadUse{},
		spoolUses:         map[job.UID]spoolUse{},
	}
}

// changeKind says how a record differs from the one that it replaces.
type changeKind uint8

const (
	// edited may differ in anything.
	edited changeKind = iota
	// alreadyStored is a record that the journal holds as it is.
	alreadyStored
	// stepped differs in its steps, which are stored apart from it, and what follows from them.
	stepped
	// reviewed is a pending job that differs only in what review and the scheduler
	// work out. No other job depends on that.
	reviewed
)

// put is replace for a record that may differ in anything.
func (q *Queue) put(j *job.Job) { q.replace(j, edited) }

// replace adds a record, or puts it in the place of the one with its id. It keeps
// the indexes true, and marks what has to be written and who has to be told.
func (q *Queue) replace(j *job.Job, kind changeKind) {
	old := q.jobs[j.ID]
	q.jobs[j.ID] = j
	if mustStore(old, j, kind) {
		q.changedJobs = append(q.changedJobs, j.ID)
		delete(q.judged, j.ID)
	} else if kind == reviewed && old.Dependency != j.Dependency {
		q.judged[j.ID] = struct{}{}
	}
	if kind == reviewed {
		if old.Dependency != j.Dependency || old.Reservation != j.Reservation {
			q.countSpoolUse(j, +1)
			q.countSpoolUse(old, -1)
			q.indexNeeds(old, j)
		}
		return
	}
	q.count(j, +1)
	if old != nil {
		q.count(old, -1)
	}
	q.indexTask(old, j)
	q.indexRunning(old, j)
	q.indexName(old, j)
	q.indexNeeds(old, j)
	if !waits(j) {
		q.schedulable.Remove(j.ID)
		q.replan = q.replan || old != nil && old.State == job.Pending
	}
	q.markForReview(j.ID)
	if old != nil && old.State != job.Pending && j.State == job.Pending {
		q.StoreDependencies()
		q.endUndone = q.endUndone || old.Over()
	}
	if old == nil || old.State != j.State || old.Completing != j.Completing {
		q.stateChanged(j, old != nil && old.State == job.Pending)
	}
}

// mustStore reports whether a restart could not work j out again from old.
func mustStore(old, j *job.Job, kind changeKind) bool {
	switch kind {
	case alreadyStored:
		return false
	case stepped:
		return j.DerivedExit != old.DerivedExit
	case reviewed:
		return (old.Dependency == nil) != (j.Dependency == nil) || old.EligibleTime != j.EligibleTime ||
			old.Reservation != j.Reservation || old.Hold != j.Hold
	}
	return true
}

// waits reports whether a job is pending, with no process left of an earlier attempt.
func waits(j *job.Job) bool { return j.State == job.Pending && !j.Completing }

func (q *Queue) stateChanged(j *job.Job, wasPending bool) {
	if j.Over() {
		q.ended = append(q.ended, endedJob{j.ID, j.EndTime})
	}
	q.wakeDependents(j, wasPending)
	q.effects.Changed = append(q.effects.Changed, j.Family())
}

// forget drops the record of a job that has moved to history.
func (q *Queue) forget(j *job.Job) {
	q.keepOutcome(j)
	delete(q.jobs, j.ID)
	delete(q.unreviewed, j.ID)
	delete(q.dependentsOfEnded, j.ID)
	q.count(j, -1)
	q.indexTask(j, nil)
	q.indexNeeds(j, nil)
	q.change.Forget = append(q.change.Forget, j.ID)
}

// count adds a record to the totals, or takes it from them.
func (q *Queue) count(j *job.Job, sign int) {
	if !j.Over() {
		q.unfinished += sign * taskCount(j)
		q.tally.Add(j, sign)
	}
	q.countSpoolUse(j, sign)
	if j.ArrayID != 0 {
		q.countTasks(j, sign)
	}
}

func (q *Queue) indexRunning(old, j *job.Job) {
	was := old != nil && old.Occupies()
	if !was && !j.Occupies() {
		return
	}
	i, _ := slices.BinarySearchFunc(q.running, j.ID, func(r *job.Job, id job.ID) int { return cmp.Compare(r.ID, id) })
	switch {
	case !was:
		q.running = slices.Insert(q.running, i, j)
		q.countPins(j, +1)
	case j.Occupies():
		q.running[i] = j
		if old.State == j.State && old.TimeLimit == j.TimeLimit {
			return
		}
	default:
		q.running = slices.Delete(q.running, i, i+1)
		q.countPins(old, -1)
	}
	q.replan = true
}

func (q *Queue) nextID() job.ID {
	q.meta.LastID++
	return q.meta.LastID
}

// family returns the live records of an array or a heterogeneous job, or the
// one record of any other job, in no particular order.
func (q *Queue) family(id job.ID) []*job.Job {
	if a := q.arrays[id]; a != nil {
		members := make([]*job.Job, 0, len(a.members))
		for member := range a.members {
			members = append(members, q.jobs[member])
		}
		return members
	}
	switch j := q.jobs[id]; {
	case j == nil:
		return nil
	case j.HetID == id:
		return q.components(j)
	default:
		return []*job.Job{j}
	}
}

// components returns all the parts of j's heterogeneous job, leader first, or just j.
func (q *Queue) components(j *job.Job) []*job.Job {
	if j.HetID == 0 {
		return []*job.Job{q.jobs[j.ID]}
	}
	var parts []*job.Job
	for id := j.HetID; id < j.HetID+job.ID(j.HetSize); id++ {
		if part := q.jobs[id]; part != nil {
			parts = append(parts, part)
		}
	}
	return parts
}

// find returns the live records that ref names, by id.
func (q *Queue) find(ref job.Ref) []*job.Job {
	if ref.Tasks.Len() == 1 {
		if j := q.liveTask(ref.ID, ref.Tasks.First()); j != nil {
			return []*job.Job{j}
		}
		return nil
	}
	found := []*job.Job{q.jobs[ref.ID]}
	if !ref.Exact || ref.Tasks != nil || ref.HetOffset != nil {
		found = q.family(ref.ID)
	}
	found = slices.DeleteFunc(found, func(j *job.Job) bool { return j == nil || !ref.Matches(j) })
	slices.SortFunc(found, byID)
	return found
}

// liveTask returns the record that stands for a task of an array, or nil.
func (q *Queue) liveTask(id job.ID, task uint32) *job.Job {
	a := q.arrays[id]
	if a == nil {
		return nil
	}
	if own, ok := a.tasks[task]; ok {
		return q.jobs[own]
	}
	if rest := q.jobs[id]; rest != nil && rest.ArrayTasks.Contains(task) {
		return rest
	}
	return nil
}

func byID(a, b *job.Job) int { return cmp.Compare(a.ID, b.ID) }

// sortedJobs returns the records that pass a test, by id.
func (q *Queue) sortedJobs(test func(*job.Job) bool) []*job.Job {
	var found []*job.Job
	for _, j := range q.jobs {
		if test(j) {
			found = append(found, j)
		}
	}
	slices.SortFunc(found, byID)
	return found
}
