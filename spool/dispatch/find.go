package dispatch

import (
	"cmp"
	"slices"

	"sloop/compat/job"
)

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
	switch j := d.jobs[id]; {
	case j == nil:
		return nil
	case j.HetID == id:
		return d.components(j)
	default:
		return []*job.Job{j}
	}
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
