package live

import (
	"cmp"

	"sloop/compat/job"
)

// array indexes the live records of one array.
type array struct {
	members map[job.ID]struct{}
	// tasks finds the records that stand for one task.
	tasks map[uint32]job.ID
	// live adds up the records.
	live totals
	// These count tasks.
	pending, running int
	// Where only so many tasks may run at once, stopped lists the records that wait
	// for one to end, and passed those that wait for resources. Some may have stopped waiting.
	stopped, passed []job.ID
}

func (a *array) unfinished() int { return a.pending + a.running }

// taskCount is how many jobs a record stands for.
func taskCount(j *job.Job) int {
	if j.Unsplit {
		return j.ArrayTasks.Len()
	}
	return 1
}

// countTasks adds a record to its array's totals, or takes it from them.
func (q *Queue) countTasks(j *job.Job, sign int) {
	a := q.arrays[j.ArrayID]
	if a == nil {
		a = &array{members: map[job.ID]struct{}{}, tasks: map[uint32]job.ID{}}
		q.arrays[j.ArrayID] = a
	}
	a.live.add(j, j.ArrayID, sign)
	switch {
	case j.Occupies():
		a.running += sign * taskCount(j)
	case j.State == job.Pending:
		a.pending += sign * taskCount(j)
	}
}

// indexTask follows a record from old to j, either of which may be nil.
func (q *Queue) indexTask(old, j *job.Job) {
	either := cmp.Or(j, old)
	a := q.arrays[either.ArrayID]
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
			delete(q.arrays, old.ArrayID)
		}
		return
	}
	a.members[j.ID] = struct{}{}
	if single {
		a.tasks[index] = j.ID
	}
	if was := old != nil && old.Occupies(); was != j.Occupies() || old != nil && old.Over() != j.Over() {
		q.reviewThrottle(j)
	}
}

// takeTask gives one of an array's waiting tasks a record of its own, which the
// caller must put. As in Slurm, the last one keeps the array's id.
func (q *Queue) takeTask(rest *job.Job, index uint32) *job.Job {
	task := rest.Clone()
	task.ArrayTasks, task.Unsplit = job.Single(index), false
	if left := rest.ArrayTasks.Without(index); len(left) > 0 {
		task.ID = q.nextID()
		rest = rest.Clone()
		rest.ArrayTasks = left
		q.put(rest)
	}
	return task
}

// dropTasks cancels some of an array's waiting tasks, but not all. As in Slurm they
// leave no record, and the array can no longer be said to have succeeded.
func (q *Queue) dropTasks(waiting *job.Job, left job.Indices) {
	q.edit(waiting, func(j *job.Job) { j.ArrayTasks, j.TasksDropped = left, true })
	if len(q.dependents) > 0 {
		dropped := waiting.Clone()
		setState(dropped, job.Cancelled, false)
		_, tasks := waiting.ArrayTasks.Split(left)
		q.wakeTaskDependents(dropped, tasks)
	}
}

// isolate is find for a change: waiting array tasks that ref singles out get
// records of their own first.
func (q *Queue) isolate(ref job.Ref) []*job.Job {
	rest := q.jobs[ref.ID]
	if rest != nil && rest.Unsplit && rest.State == job.Pending && ref.Tasks != nil {
		named, _ := rest.ArrayTasks.Split(ref.Tasks)
		for index := range named.All() {
			q.put(q.takeTask(q.jobs[ref.ID], index))
		}
	}
	return q.find(ref)
}

// separateNamed gives the waiting tasks that ref names records of their own, unless
// they are all that wait, and returns what it then names.
func (q *Queue) separateNamed(c *Caller, ref job.Ref, found []*job.Job) []*job.Job {
	if rest := q.jobs[ref.ID]; len(found) == 0 || !c.Owns(found[0]) || rest == nil || len(unnamedTasks(rest, ref)) == 0 {
		return found
	}
	return q.isolate(ref)
}

// unnamedTasks returns the waiting tasks of j that ref does not name.
func unnamedTasks(j *job.Job, ref job.Ref) job.Indices {
	switch {
	case !j.Unsplit || ref.Tasks == nil:
		return nil
	case ref.Tasks.Len() == 1:
		return j.ArrayTasks.Without(ref.Tasks.First())
	}
	_, rest := j.ArrayTasks.Split(ref.Tasks)
	return rest
}

// throttles reports whether its array's limit keeps a job waiting, and files it accordingly.
func (q *Queue) throttles(j *job.Job) bool {
	a := q.arrays[j.ArrayID]
	if a == nil || j.Array.Throttle == 0 {
		return false
	}
	full, line := a.running >= j.Array.Throttle, &a.passed
	if full {
		line = &a.stopped
	}
	if n := len(*line); n == 0 || (*line)[n-1] != j.ID {
		*line = append(*line, j.ID)
	}
	return full
}

// reviewThrottle follows a task that has started or ended, or will not take the place
// that it was offered. It gives as many records another look as there are places to
// fill, or stops all if there is none.
func (q *Queue) reviewThrottle(task *job.Job) {
	a := q.arrays[task.ArrayID]
	if a == nil {
		return
	}
	limit := task.Array.Throttle
	if limit > 0 && a.running >= limit {
		for _, id := range a.passed {
			q.markForReview(id)
		}
		a.passed = nil
		return
	}
	for places := max(limit-a.running, 1); places > 0 && len(a.stopped) > 0; {
		j := q.jobs[a.stopped[0]]
		a.stopped = a.stopped[1:]
		if j != nil && j.State == job.Pending && j.Reason == job.ReasonArrayTaskLimit {
			q.markForReview(j.ID)
			places--
		}
	}
}
