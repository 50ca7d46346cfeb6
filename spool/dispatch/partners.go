package dispatch

import (
	"slices"

	"sloop/compat/job"
)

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

func (d *Dispatcher) splitPartners() {
	for len(d.partners) > 0 {
		p := d.partners[0]
		d.partners = d.partners[1:]
		if j := d.jobs[p.dependent]; j != nil && corresponds(j) && j.ArrayTasks.Contains(p.index) {
			d.put(d.takeTask(j, p.index))
		}
	}
}

// findPartners is for a job that has just got its dependency.
func (d *Dispatcher) findPartners(j *job.Job) {
	if !corresponds(j) {
		return
	}
	separate := d.arrays[j.ArrayID].pending - weight(j)
	for index := range j.ArrayTasks.All() {
		if separate++; separate > earlyRecords {
			break
		}
		d.partners = append(d.partners, partner{j.ID, index})
	}
	for _, c := range j.Dependency.Conditions {
		if c.Type != job.AfterCorr {
			continue
		}
		for _, target := range d.recall(job.Ref{ID: c.Job}) {
			if index, ok := target.ArrayTask(); ok && target.Over() {
				d.partners = append(d.partners, partner{j.ID, index})
			}
		}
	}
}

// narrowed turns the aftercorr of a task that has a partner into an afterok on that.
func (d *Dispatcher) narrowed(j *job.Job, c job.Condition) job.Condition {
	if index, ok := j.ArrayTask(); ok && c.Type == job.AfterCorr && (c.WholeArray || c.Task != nil) {
		if partner := (job.Condition{Type: job.AfterOK, Job: c.Job, Task: &index}); len(d.targets(partner)) > 0 {
			return partner
		}
	}
	return c
}

// corresponds reports whether j is the waiting tasks of an array that depends through aftercorr.
func corresponds(j *job.Job) bool {
	return j.Unsplit && j.State == job.Pending && j.Dependency != nil &&
		slices.ContainsFunc(j.Dependency.Conditions, func(c job.Condition) bool { return c.Type == job.AfterCorr })
}
