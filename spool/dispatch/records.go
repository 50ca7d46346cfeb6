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
	// dependents are the pending jobs that wait for each job, array or task. Some may have stopped waiting.
	dependents map[awaited]map[job.ID]struct{}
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
		dependents:   map[awaited]map[job.ID]struct{}{},
		unheeded:     map[job.ID]int{},
		namesakes:    map[namesake]*namesakes{},
		payloadUsers: map[job.ID]int{},
		footprints:   map[job.UID]footprint{},
	}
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
		d.ended = append(d.ended, endedJob{j.ID, j.EndTime})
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
	if j.ArrayID != 0 {
		d.countTasks(j, tasks)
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

func (d *Dispatcher) nextID() job.ID {
	d.meta.LastID++
	return d.meta.LastID
}
