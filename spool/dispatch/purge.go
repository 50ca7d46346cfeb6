package dispatch

import (
	"log"

	"sloop/compat/job"
)

// endedJob is a job that was over at a time. It may have been requeued since.
type endedJob struct {
	id   job.ID
	time job.Time
}

// nextPurge is when records should next move to history, or 0. It comes a little
// late, so that those of a busy second move together.
func (d *Dispatcher) nextPurge() job.Time {
	if len(d.ended) == 0 {
		return 0
	}
	age := d.cluster.MinJobAge
	return max(d.ended[0].time.Add(age+min(age/10, 5*job.Second)), d.purgeRetry)
}

// purge moves the jobs that have been over for MinJobAge to history.
func (d *Dispatcher) purge() {
	var old []*job.Job
	taken, count := map[job.ID]bool{}, 0
	for _, e := range d.ended {
		if e.time.Add(d.cluster.MinJobAge) > d.now {
			break
		}
		if j := d.jobs[e.id]; j != nil && j.Over() && j.EndTime == e.time && !taken[j.ID] {
			old, taken[j.ID] = append(old, j), true
		}
		count++
	}
	err := d.store.Archive(old)
	if err == nil {
		err = d.store.ArchivePayloads(d.departingPayloads(old), d.cluster.KeepJobEnvironment)
	}
	if err != nil {
		log.Printf("cannot move jobs to history: %v", err)
		d.purgeRetry = d.now.Add(job.Minute)
		return
	}
	d.ended = d.ended[count:]
	for _, j := range old {
		d.forget(j)
		d.change.Forget = append(d.change.Forget, j.ID)
	}
	d.metaChanged = d.metaChanged || len(old) > 0
}

// departingPayloads maps the families whose last records are among old to their payloads.
func (d *Dispatcher) departingPayloads(old []*job.Job) map[job.ID]job.ID {
	payloads, tasks := map[job.ID]job.ID{}, map[job.ID]int{}
	for _, j := range old {
		if j.PayloadID == 0 {
			continue
		}
		if a := d.arrays[j.ArrayID]; a != nil {
			if tasks[j.ArrayID]++; tasks[j.ArrayID] < len(a.members) {
				continue
			}
		}
		payloads[j.Family()] = j.PayloadID
	}
	return payloads
}
