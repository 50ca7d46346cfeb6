package dispatch

import (
	"maps"
	"slices"

	"sloop/compat/job"
)

// indexDependent files a pending job under the jobs that it waits for. An entry
// that has gone stale is dropped when its target wakes it.
func (d *Dispatcher) indexDependent(old, j *job.Job) {
	if j.Dependency == nil || j.State != job.Pending || old != nil && old.Dependency == j.Dependency && old.State == j.State && old.Hold == j.Hold {
		return
	}
	for _, c := range j.Dependency.Conditions {
		if c.Type == job.Singleton || c.Failed {
			continue
		}
		if d.dependents[c.Job] == nil {
			d.dependents[c.Job] = map[job.ID]struct{}{}
		}
		d.dependents[c.Job][j.ID] = struct{}{}
	}
}

// wakeDependents has the jobs that wait for target reviewed.
func (d *Dispatcher) wakeDependents(target *job.Job) {
	for _, id := range slices.Compact([]job.ID{target.ID, target.Family()}) {
		waiting := d.dependents[id]
		if waiting == nil {
			continue
		}
		for _, dependent := range slices.Sorted(maps.Keys(waiting)) {
			j := d.jobs[dependent]
			if j == nil || j.State != job.Pending || j.Dependency == nil {
				delete(waiting, dependent)
				continue
			}
			if d.worthReview(j, target) {
				d.markForReview(dependent)
			}
			if index, ok := target.ArrayTask(); ok && target.Over() {
				d.partners = append(d.partners, partner{dependent, target.ArrayID, index})
			}
		}
		if a := d.arrays[id]; target.Over() && (a == nil || a.unfinished() == 0) {
			delete(d.dependents, id)
		}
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

// partner is a task of an array that a record of waiting tasks may depend on
// through aftercorr, and that is over.
type partner struct {
	dependent, array job.ID
	index            uint32
}

// splitPartners gives each task whose aftercorr partner is over its own record,
// which is then judged like any other.
func (d *Dispatcher) splitPartners() {
	for len(d.partners) > 0 {
		p := d.partners[0]
		d.partners = d.partners[1:]
		j := d.jobs[p.dependent]
		if j != nil && j.Unsplit && j.State == job.Pending && j.ArrayTasks.Contains(p.index) && slices.Contains(corresponding(j), p.array) {
			d.put(d.takeTask(j, p.index))
		}
	}
}

// findPartners catches up with the partners that were over before j came to depend on them.
func (d *Dispatcher) findPartners(j *job.Job) {
	if !j.Unsplit {
		return
	}
	for _, id := range corresponding(j) {
		for _, target := range d.recall(job.Ref{ID: id}) {
			if index, ok := target.ArrayTask(); ok && target.Over() {
				d.partners = append(d.partners, partner{j.ID, id, index})
			}
		}
	}
}

// corresponding lists the arrays that j depends on task by task.
func corresponding(j *job.Job) []job.ID {
	var arrays []job.ID
	if j.Dependency != nil {
		for _, c := range j.Dependency.Conditions {
			if c.Type == job.AfterCorr && c.WholeArray {
				arrays = append(arrays, c.Job)
			}
		}
	}
	return arrays
}
