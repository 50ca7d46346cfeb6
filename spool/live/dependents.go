package live

import (
	"maps"
	"slices"

	"sloop/compat/job"
)

// This file finds the pending jobs for which a change of another job is news.

// awaited is something that pending jobs can wait for.
type awaited struct {
	job   job.ID
	scope scope
	// task is set for oneTask.
	task uint32
}

// scope is how much of a job, or of an array, is awaited.
type scope uint8

const (
	wholeJob scope = iota
	oneTask
	// eachTask is for the waiting tasks of an array that depends through aftercorr.
	eachTask
)

// indexDependent files a job that has just been judged under all that it still waits for.
func (q *Queue) indexDependent(j *job.Job) {
	if j.Dependency == nil || j.Hold != job.NotHeld {
		return
	}
	for _, c := range j.Dependency.Conditions {
		if c.Type == job.Singleton {
			q.indexSingleton(j)
		}
		if c.Type == job.Singleton || c.Failed {
			continue
		}
		c = q.narrowed(j, c)
		if !q.unfinishedTarget(c) {
			q.dependentsOfEnded[j.ID] = struct{}{}
			continue
		}
		if c.Type == job.AfterCorr && j.Unsplit {
			q.addDependent(awaited{job: c.Job, scope: eachTask}, j)
		}
		if c.Task != nil {
			q.addDependent(awaited{c.Job, oneTask, *c.Task}, j)
		} else {
			q.addDependent(awaited{job: c.Job}, j)
		}
	}
}

func (q *Queue) addDependent(what awaited, j *job.Job) {
	if q.dependents[what] == nil {
		q.dependents[what] = map[job.ID]struct{}{}
	}
	q.dependents[what][j.ID] = struct{}{}
}

// wakeDependents has the jobs reviewed for which the new state of target may be news.
func (q *Queue) wakeDependents(target *job.Job, wasPending bool) {
	if len(q.dependents) == 0 {
		return
	}
	if target.ID != target.Family() {
		q.wake(awaited{job: target.ID}, target, target.Over())
	}
	a := q.arrays[target.ArrayID]
	if a == nil {
		q.wake(awaited{job: target.Family()}, target, target.Over() && target.Leads())
		return
	}
	if !target.Unsplit || target.Over() {
		q.wakeTaskDependents(target, target.ArrayTasks)
	}
	// An array as a whole has started once its last task has, and is over with the last.
	allOver := a.unfinished() == 0
	if allOver || a.pending == 0 && wasPending {
		q.wake(awaited{job: target.ArrayID}, target, allOver)
	}
	if allOver {
		delete(q.dependents, awaited{job: target.ArrayID, scope: eachTask})
	}
}

// wakeTaskDependents is wakeDependents for some tasks of an array.
func (q *Queue) wakeTaskDependents(target *job.Job, tasks job.Indices) {
	for index := range tasks.All() {
		q.wake(awaited{target.ArrayID, oneTask, index}, target, target.Over())
		if !target.Over() {
			continue
		}
		for _, dependent := range slices.Sorted(maps.Keys(q.dependents[awaited{job: target.ArrayID, scope: eachTask}])) {
			q.partners = append(q.partners, partner{dependent, index})
		}
	}
}

// wake marks the jobs that wait for something, and forgets them if that is its last news.
func (q *Queue) wake(what awaited, target *job.Job, last bool) {
	for _, id := range slices.Sorted(maps.Keys(q.dependents[what])) {
		if j := q.jobs[id]; j == nil || j.State != job.Pending || j.Dependency == nil {
			delete(q.dependents[what], id)
		} else if q.worthReview(j, target) {
			q.markForReview(id)
		}
	}
	if last {
		delete(q.dependents, what)
	}
}

// reviewDependentsOfEnded follows the requeue of a job that was over, under which no
// one was filed.
func (q *Queue) reviewDependentsOfEnded() {
	if !q.endUndone {
		return
	}
	q.endUndone = false
	for _, id := range slices.Sorted(maps.Keys(q.dependentsOfEnded)) {
		if j := q.jobs[id]; j != nil && j.Dependency != nil {
			q.markForReview(id)
		}
	}
	clear(q.dependentsOfEnded)
}

// worthReview lets a job that needs thousands of others hear of their progress in
// batches, which shrink with its list. A review goes through the whole list, so
// one for every change would take time that grows with the square of its length.
func (q *Queue) worthReview(j, target *job.Job) bool {
	const batches = 64
	conditions := j.Dependency.Conditions
	decisive := j.Dependency.Any || conditions[0].Type == job.AfterNotOK || target.State.Ended() && target.State != job.Completed
	q.unreviewed[j.ID]++
	if !decisive && q.unreviewed[j.ID] < len(conditions)/batches {
		return false
	}
	delete(q.unreviewed, j.ID)
	return true
}

// With aftercorr, each task of an array depends on its partner, the task of the same
// index in another. The waiting tasks share a record, which can be judged only as a
// whole, so a task gets its own when its partner is over.

// earlyRecords is how many tasks Slurm gives their own record from the start.
const earlyRecords = 10

// partner is a waiting task of the dependent array that needs its own record.
type partner struct {
	dependent job.ID
	index     uint32
}

func (q *Queue) splitPartners() {
	for len(q.partners) > 0 {
		p := q.partners[0]
		q.partners = q.partners[1:]
		if j := q.jobs[p.dependent]; j != nil && corresponds(j) && j.ArrayTasks.Contains(p.index) {
			q.put(q.takeTask(j, p.index))
		}
	}
}

// findPartners is for a job that has just got its dependency.
func (q *Queue) findPartners(j *job.Job) {
	if !corresponds(j) {
		return
	}
	separate := q.arrays[j.ArrayID].pending - taskCount(j)
	for index := range j.ArrayTasks.All() {
		separate++
		if separate > earlyRecords {
			break
		}
		q.partners = append(q.partners, partner{j.ID, index})
	}
	for _, c := range j.Dependency.Conditions {
		if c.Type != job.AfterCorr {
			continue
		}
		var over []uint32
		for target := range q.outcomes(c.Job, nil) {
			if target.tasks != nil && !target.unsplit && target.over {
				over = append(over, target.tasks.First())
			}
		}
		slices.Sort(over)
		for _, index := range over {
			q.partners = append(q.partners, partner{j.ID, index})
		}
	}
}

// narrowed turns the aftercorr of a task that has a partner into an afterok on that.
func (q *Queue) narrowed(j *job.Job, c job.Condition) job.Condition {
	if index, ok := j.ArrayTask(); ok && c.Type == job.AfterCorr && (c.WholeArray || c.Task != nil) {
		if _, found := q.taskOutcome(c.Job, index); found {
			return job.Condition{Type: job.AfterOK, Job: c.Job, Task: &index}
		}
	}
	return c
}

// corresponds reports whether j is the waiting tasks of an array that depends through aftercorr.
func corresponds(j *job.Job) bool {
	return j.Unsplit && j.State == job.Pending && j.Dependency != nil &&
		slices.ContainsFunc(j.Dependency.Conditions, func(c job.Condition) bool { return c.Type == job.AfterCorr })
}
