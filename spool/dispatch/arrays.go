package dispatch

import (
	"cmp"

	"sloop/compat/job"
)

// array indexes the live records of one array.
type array struct {
	members map[job.ID]struct{}
	// tasks finds the records that stand for one task.
	tasks map[uint32]job.ID
	// These count tasks.
	live, pending, running int
	throttle
}

func (a *array) unfinished() int { return a.pending + a.running }

// weight is how many jobs a record stands for.
func weight(j *job.Job) int {
	if j.Unsplit {
		return j.ArrayTasks.Len()
	}
	return 1
}

// countTasks adds the tasks of a record to its array's totals; a negative number takes them off.
func (d *Dispatcher) countTasks(j *job.Job, tasks int) {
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
	if was := old != nil && old.Occupies(); was != j.Occupies() {
		d.reviewThrottle(a, j.Array.Throttle)
	}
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

// dropTasks cancels some of an array's waiting tasks, but not all. As in Slurm they
// leave no record, and the array can no longer be said to have succeeded.
func (d *Dispatcher) dropTasks(waiting *job.Job, left job.Indices) {
	dropped := waiting.Clone()
	dropped.State = job.Cancelled
	d.edit(waiting, func(j *job.Job) { j.ArrayTasks, j.TasksDropped = left, true })
	if len(d.dependents) > 0 {
		_, tasks := waiting.ArrayTasks.Split(left)
		d.wakeTaskDependents(dropped, tasks)
	}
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
