package dispatch

import (
	"cmp"
	"slices"

	"sloop/compat/job"
	"sloop/spool/sched"
)

// records is the live queue, with its indexes. Only note and forget change it.
type records struct {
	jobs map[job.ID]*job.Job
	// running holds the jobs that occupy resources, by id.
	running []*job.Job
	arrays  map[job.ID]*array
	// dependents are the pending jobs with a condition on each family or task.
	dependents map[job.ID]map[job.ID]struct{}
	// unheeded counts, for a job with very many conditions, the changes of their
	// targets since its last review.
	unheeded  map[job.ID]int
	namesakes map[namesake]*namesakes
	// unfinished counts the jobs that are not over, each array task as one.
	unfinished int
	tally      sched.Tally
	// payloadUsers counts the records that need each payload.
	payloadUsers map[job.ID]int
	footprints   map[job.UID]footprint
}

func newRecords() records {
	return records{
		jobs:         map[job.ID]*job.Job{},
		arrays:       map[job.ID]*array{},
		dependents:   map[job.ID]map[job.ID]struct{}{},
		unheeded:     map[job.ID]int{},
		namesakes:    map[namesake]*namesakes{},
		payloadUsers: map[job.ID]int{},
		footprints:   map[job.UID]footprint{},
	}
}

// array indexes the live records of one array.
type array struct {
	members map[job.ID]struct{}
	// tasks finds the records that stand for one task.
	tasks map[uint32]job.ID
	// These count tasks.
	live, unfinished, pending, running int
	// throttled are the records that wait for a running task to end.
	throttled []job.ID
}

// weight is how many jobs a record stands for.
func weight(j *job.Job) int {
	if j.Unsplit {
		return j.ArrayTasks.Len()
	}
	return 1
}

// put replaces a record, or adds one, and has it stored.
func (d *Dispatcher) put(j *job.Job) {
	d.note(j)
	d.markUnwritten(j.ID)
}

// note is put for a change that recovery would work out again.
func (d *Dispatcher) note(j *job.Job) {
	old := d.jobs[j.ID]
	d.jobs[j.ID] = j
	d.count(j, +1)
	if old != nil {
		d.count(old, -1)
	}
	d.indexTask(old, j)
	d.indexRunning(old, j)
	d.indexNamesake(old, j)
	d.indexDependent(old, j)

	if j.State != job.Pending || j.Completing {
		d.queue.Remove(j.ID)
		d.replan = d.replan || old != nil && old.State == job.Pending
	}
	d.markForReview(j.ID)
	if old == nil || old.State != j.State || old.Completing != j.Completing {
		d.stateChanged(j)
	}
}

// relabel changes what a pending job shows, which nothing else depends on.
func (d *Dispatcher) relabel(j *job.Job, queued bool) {
	d.jobs[j.ID] = j
	if queued {
		d.queue.Put(j)
	}
}

func (d *Dispatcher) stateChanged(j *job.Job) {
	if j.Over() {
		d.ended = append(d.ended, ending{j.ID, j.EndTime})
	}
	d.wakeDependents(j)
	d.wakeWatchers(j.Family())
}

// forget drops the record of a job that is over.
func (d *Dispatcher) forget(j *job.Job) {
	delete(d.jobs, j.ID)
	delete(d.unheeded, j.ID)
	d.count(j, -1)
	d.indexTask(j, nil)
}

// count adds a record to the totals, or takes it from them.
func (d *Dispatcher) count(j *job.Job, sign int) {
	tasks := sign * weight(j)
	if !j.Over() {
		d.unfinished += tasks
		d.tally.Add(j, sign)
	}
	d.countFootprint(j, sign)
	if j.ArrayID == 0 {
		return
	}
	a := d.arrays[j.ArrayID]
	if a == nil {
		a = &array{members: map[job.ID]struct{}{}, tasks: map[uint32]job.ID{}}
		d.arrays[j.ArrayID] = a
	}
	a.live += tasks
	switch {
	case j.Occupies():
		a.running += tasks
	case j.State == job.Pending:
		a.pending += tasks
	}
	a.unfinished = a.running + a.pending
}

// indexTask follows a record from old to j, either of which may be nil.
func (d *Dispatcher) indexTask(old, j *job.Job) {
	either := cmp.Or(j, old)
	a := d.arrays[either.ArrayID]
	if a == nil {
		return
	}
	index, single := either.ArrayTask()
	if j == nil {
		delete(a.members, old.ID)
		if single {
			delete(a.tasks, index)
		}
		if len(a.members) == 0 {
			delete(d.arrays, old.ArrayID)
		}
		return
	}
	a.members[j.ID] = struct{}{}
	if single {
		a.tasks[index] = j.ID
	}
	if old != nil && old.Occupies() && !j.Occupies() {
		d.unthrottle(a, j.Array.Throttle)
	}
}

func (d *Dispatcher) indexRunning(old, j *job.Job) {
	was := old != nil && old.Occupies()
	if !was && !j.Occupies() {
		return
	}
	i, _ := slices.BinarySearchFunc(d.running, j.ID, func(r *job.Job, id job.ID) int { return cmp.Compare(r.ID, id) })
	switch {
	case !was:
		d.running = slices.Insert(d.running, i, j)
		d.countPins(j, +1)
	case j.Occupies():
		d.running[i] = j
		if old.State == j.State && old.TimeLimit == j.TimeLimit {
			return
		}
	default:
		d.running = slices.Delete(d.running, i, i+1)
		d.countPins(old, -1)
	}
	d.replan = true
}

// family returns the live records of an array or a heterogeneous job, or the
// one record of any other job, in no particular order.
func (d *Dispatcher) family(id job.ID) []*job.Job {
	if a := d.arrays[id]; a != nil {
		members := make([]*job.Job, 0, len(a.members))
		for member := range a.members {
			members = append(members, d.jobs[member])
		}
		return members
	}
	if j := d.jobs[id]; j != nil && j.HetID == id {
		return d.components(j)
	} else if j != nil {
		return []*job.Job{j}
	}
	return nil
}

// components returns all the parts of j's heterogeneous job, leader first, or just j.
func (d *Dispatcher) components(j *job.Job) []*job.Job {
	if j.HetID == 0 {
		return []*job.Job{d.jobs[j.ID]}
	}
	var parts []*job.Job
	for id := j.HetID; id < j.HetID+job.ID(j.HetSize); id++ {
		if part := d.jobs[id]; part != nil {
			parts = append(parts, part)
		}
	}
	return parts
}

// find returns the live records that ref names, by id.
func (d *Dispatcher) find(ref job.Ref) []*job.Job {
	if a := d.arrays[ref.ID]; a != nil && ref.Tasks.Len() == 1 {
		if id, ok := a.tasks[ref.Tasks.First()]; ok {
			return []*job.Job{d.jobs[id]}
		}
		if rest := d.jobs[ref.ID]; rest != nil && ref.Matches(rest) {
			return []*job.Job{rest}
		}
	}
	found := []*job.Job{d.jobs[ref.ID]}
	if !ref.Exact || ref.Tasks != nil || ref.HetOffset != nil {
		found = d.family(ref.ID)
	}
	found = slices.DeleteFunc(found, func(j *job.Job) bool { return j == nil || !ref.Matches(j) })
	slices.SortFunc(found, byID)
	return found
}

func byID(a, b *job.Job) int { return cmp.Compare(a.ID, b.ID) }

func (d *Dispatcher) nextID() job.ID {
	d.meta.LastID++
	return d.meta.LastID
}

// takeTask gives one of an array's waiting tasks a record of its own, which the
// caller must put. As in Slurm, the last one keeps the array's id.
func (d *Dispatcher) takeTask(rest *job.Job, index uint32) *job.Job {
	task := rest.Clone()
	task.ArrayTasks, task.Unsplit = job.Single(index), false
	if left := rest.ArrayTasks.Without(index); len(left) > 0 {
		task.ID = d.nextID()
		rest = rest.Clone()
		rest.ArrayTasks = left
		d.put(rest)
	}
	return task
}

// isolate is find for a change: waiting array tasks that ref singles out get
// records of their own first.
func (d *Dispatcher) isolate(ref job.Ref) []*job.Job {
	rest := d.jobs[ref.ID]
	if rest != nil && rest.Unsplit && rest.State == job.Pending && ref.Tasks != nil {
		named, _ := rest.ArrayTasks.Split(ref.Tasks)
		for index := range named.All() {
			d.put(d.takeTask(d.jobs[ref.ID], index))
		}
	}
	return d.find(ref)
}
