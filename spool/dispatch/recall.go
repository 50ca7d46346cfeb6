package dispatch

import (
	"log"
	"slices"

	"sloop/compat/job"
	"sloop/spool/wire"
)

// recall is find with history behind it, where the queue has lost part of the answer.
func (d *Dispatcher) recall(ref job.Ref) []*job.Job {
	if known, ok := d.recalled[ref.ID]; ok {
		return slices.DeleteFunc(slices.Clone(known), func(j *job.Job) bool { return !ref.Matches(j) })
	}
	live := d.find(ref)
	a := d.arrays[ref.ID]
	if ref.ID > d.meta.LastID || len(live) > 0 && (a == nil || ref.Tasks.Len() == 1 || a.live == live[0].Array.Tasks.Len()) {
		return live
	}
	return d.readHistory([]job.Ref{ref}, live)
}

// recallAhead reads, in one pass, the targets of conditions that have left the
// queue. They stay at hand until the lock is let go.
func (d *Dispatcher) recallAhead(conditions []job.Condition) {
	var refs []job.Ref
	for _, c := range conditions {
		if _, known := d.recalled[c.Job]; known || c.Failed || c.Job == 0 || c.Job > d.meta.LastID || d.jobs[c.Job] != nil || d.arrays[c.Job] != nil {
			continue
		}
		if d.recalled == nil {
			d.recalled = map[job.ID][]*job.Job{}
		}
		d.recalled[c.Job], refs = nil, append(refs, job.Ref{ID: c.Job})
	}
	if refs == nil {
		return
	}
	asked := job.NewRefSet(refs)
	for _, j := range d.readHistory(refs, nil) {
		for _, id := range slices.Compact([]job.ID{j.ID, j.Family()}) {
			if asked.Names(id) {
				d.recalled[id] = append(d.recalled[id], j)
			}
		}
	}
}

func (d *Dispatcher) readHistory(refs []job.Ref, live []*job.Job) (found []*job.Job) {
	err := d.store.History().Each(&wire.HistoryFilter{Refs: refs}, live, func(j *job.Job) error {
		found = append(found, j)
		return nil
	})
	if err != nil {
		log.Print(err)
	}
	return found
}
