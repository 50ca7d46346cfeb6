package dispatch

import (
	"container/heap"

	"sloop/compat/job"
)

type appointment struct {
	time job.Time
	id   job.ID
}

// appointments is a heap, soonest first.
type appointments []appointment

func (a appointments) Len() int { return len(a) }

func (a appointments) Less(i, j int) bool { return a[i].time < a[j].time }

func (a appointments) Swap(i, j int) { a[i], a[j] = a[j], a[i] }

func (a *appointments) Push(x any) { *a = append(*a, x.(appointment)) }

func (a *appointments) Pop() any {
	last := (*a)[len(*a)-1]
	*a = (*a)[:len(*a)-1]
	return last
}

// reviewAt replaces a job's appointment. At 0 it has none.
func (d *Dispatcher) reviewAt(id job.ID, at job.Time) {
	switch {
	case at == 0:
		delete(d.reviews, id)
	case d.reviews[id] != at:
		d.reviews[id] = at
		heap.Push(&d.due, appointment{at, id})
	}
}

// nextReview drops the outdated appointments that stand before the next true one.
func (d *Dispatcher) nextReview() job.Time {
	for len(d.due) > 0 {
		if next := d.due[0]; d.reviews[next.id] == next.time {
			return next.time
		}
		heap.Pop(&d.due)
	}
	return 0
}
