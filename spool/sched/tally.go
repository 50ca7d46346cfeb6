package sched

import (
	"sloop/compat/job"
)

// Tally counts the unfinished jobs, for the limits on submission. Each task of an
// array counts. The zero value is empty.
type Tally struct{ counts map[membership]int }

// Add counts j in, if sign is 1, or out, if it is -1.
func (t *Tally) Add(j *job.Job, sign int) {
	if t.counts == nil {
		t.counts = map[membership]int{}
	}
	key := membershipOf(j)
	t.counts[key] += sign * max(1, j.ArrayTasks.Len())
	if t.counts[key] == 0 {
		delete(t.counts, key)
	}
}

// Total counts all the jobs.
func (t *Tally) Total() (sum int) {
	for _, count := range t.counts {
		sum += count
	}
	return sum
}

func (t *Tally) submitted(s *site, pool audience) int {
	if t == nil {
		return 0
	}
	sum := 0
	for key, count := range t.counts {
		if s.includes(pool, key) {
			sum += count
		}
	}
	return sum
}
