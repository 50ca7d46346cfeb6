package dispatch

import (
	"slices"

	"sloop/compat/job"
)

// namesake is what the jobs of one singleton line have in common.
type namesake struct {
	uid  job.UID
	name string
}

// namesakes are one user's unfinished jobs of one name.
type namesakes struct {
	occupying int
	// pending is in ascending order.
	pending []job.ID
}

// judgeSingleton lets a job go when no namesake runs, and none waits ahead of it.
func (d *Dispatcher) judgeSingleton(j *job.Job) verdict {
	line := d.namesakes[namesake{j.UID, j.Name}]
	if line == nil || line.occupying == 0 && (len(line.pending) == 0 || line.pending[0] >= j.Family()) {
		return met
	}
	return unfulfilled
}

func (d *Dispatcher) indexNamesake(old, j *job.Job) {
	if old != nil && old.Name == j.Name && old.Occupies() == j.Occupies() && old.Over() == j.Over() {
		return
	}
	if !j.Over() {
		d.joinNamesakes(j)
	}
	if old != nil && !old.Over() {
		d.leaveNamesakes(old)
	}
}

func (d *Dispatcher) joinNamesakes(j *job.Job) {
	key := namesake{j.UID, j.Name}
	line := d.namesakes[key]
	if line == nil {
		line = &namesakes{}
		d.namesakes[key] = line
	}
	if j.Occupies() {
		line.occupying++
		return
	}
	i, _ := slices.BinarySearch(line.pending, j.ID)
	line.pending = slices.Insert(line.pending, i, j.ID)
}

func (d *Dispatcher) leaveNamesakes(j *job.Job) {
	key := namesake{j.UID, j.Name}
	line := d.namesakes[key]
	if j.Occupies() {
		line.occupying--
	} else if i, _ := slices.BinarySearch(line.pending, j.ID); i == 0 {
		line.pending = line.pending[1:]
	} else {
		line.pending = slices.Delete(line.pending, i, i+1)
	}
	switch {
	case line.occupying > 0:
	case len(line.pending) == 0:
		delete(d.namesakes, key)
	case d.jobs[line.pending[0]].Dependency != nil:
		d.markForReview(line.pending[0])
	}
}
