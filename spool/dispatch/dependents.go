package dispatch

import (
	"maps"
	"slices"

	"sloop/compat/job"
)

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
func (d *Dispatcher) indexDependent(j *job.Job) {
	if j.Dependency == nil || j.Hold != job.NotHeld {
		return
	}
	for _, c := range j.Dependency.Conditions {
		if c.Type == job.Singleton || c.Failed {
			continue
		}
		if c = d.narrowed(j, c); !d.unfinishedTarget(c) {
			continue
		}
		if c.Type == job.AfterCorr && j.Unsplit {
			d.addDependent(awaited{job: c.Job, scope: eachTask}, j)
		}
		if c.Task != nil {
			d.addDependent(awaited{c.Job, oneTask, *c.Task}, j)
		} else {
			d.addDependent(awaited{job: c.Job}, j)
		}
	}
}

func (d *Dispatcher) addDependent(what awaited, j *job.Job) {
	if d.dependents[what] == nil {
		d.dependents[what] = map[job.ID]struct{}{}
	}
	d.dependents[what][j.ID] = struct{}{}
}

// wakeDependents has the jobs reviewed for which the new state of target may be news.
func (d *Dispatcher) wakeDependents(target *job.Job) {
	if len(d.dependents) == 0 {
		return
	}
	if target.ID != target.Family() {
		d.wake(awaited{job: target.ID}, target, target.Over())
	}
	a := d.arrays[target.ArrayID]
	if a == nil {
		d.wake(awaited{job: target.Family()}, target, target.Over() && target.Leads())
		return
	}
	if !target.Unsplit || target.Over() {
		d.wakeTaskDependents(target, target.ArrayTasks)
	}
	// An array as a whole has started once its last task has, and is over with the last.
	allOver := a.unfinished() == 0
	if allOver || a.pending == 0 && (target.State == job.Running || target.Allocation == nil) {
		d.wake(awaited{job: target.ArrayID}, target, allOver)
	}
	if allOver {
		delete(d.dependents, awaited{job: target.ArrayID, scope: eachTask})
	}
}

// wakeTaskDependents is wakeDependents for some tasks of an array.
func (d *Dispatcher) wakeTaskDependents(target *job.Job, tasks job.Indices) {
	for index := range tasks.All() {
		d.wake(awaited{target.ArrayID, oneTask, index}, target, target.Over())
		if !target.Over() {
			continue
		}
		for _, dependent := range slices.Sorted(maps.Keys(d.dependents[awaited{job: target.ArrayID, scope: eachTask}])) {
			d.partners = append(d.partners, partner{dependent, index})
		}
	}
}

// wake marks the jobs that wait for something, and forgets them if that is its last news.
func (d *Dispatcher) wake(what awaited, target *job.Job, last bool) {
	for _, id := range slices.Sorted(maps.Keys(d.dependents[what])) {
		if j := d.jobs[id]; j == nil || j.State != job.Pending || j.Dependency == nil {
			delete(d.dependents[what], id)
		} else if d.worthReview(j, target) {
			d.markForReview(id)
		}
	}
	if last {
		delete(d.dependents, what)
	}
}

// worthReview lets a job that needs thousands of others hear of their progress in
// batches, which shrink with its list. A review goes through the whole list, so
// one for every change would take time that grows with the square of its length.
func (d *Dispatcher) worthReview(j, target *job.Job) bool {
	const batches = 64
	conditions := j.Dependency.Conditions
	decisive := j.Dependency.Any || conditions[0].Type == job.AfterNotOK || target.State.Ended() && target.State != job.Completed
	if d.unheeded[j.ID]++; !decisive && d.unheeded[j.ID] < len(conditions)/batches {
		return false
	}
	delete(d.unheeded, j.ID)
	return true
}
