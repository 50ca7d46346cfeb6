package sched

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"sloop/compat/job"
)

func TestQueueKeepsItsOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	q, kept := NewQueue(), map[job.ID]*job.Job{}
	for range 5000 {
		j := &job.Job{ID: job.ID(1 + random.IntN(300)), Priority: random.Uint32N(5), Asked: job.Size{CPUs: random.IntN(3)}}
		j.User = fmt.Sprint(random.IntN(3))
		if random.IntN(3) == 0 {
			q.Remove(j.ID)
			delete(kept, j.ID)
		} else {
			q.Put(j)
			kept[j.ID] = j
		}
	}
	got := slices.Collect(q.All())
	inOrder := slices.IsSortedFunc(got, func(a, b *job.Job) int { return cmp.Or(cmp.Compare(b.Priority, a.Priority), cmp.Compare(a.ID, b.ID)) })
	if !inOrder || len(got) != len(kept) || q.Len() != len(kept) || slices.ContainsFunc(got, func(j *job.Job) bool { return kept[j.ID] != j }) {
		t.Fatalf("the queue yields %d of %d jobs; in order: %t", len(got), len(kept), inOrder)
	}
	for id := range kept {
		q.Remove(id)
	}
	if left := len(q.groups) + len(q.classes) + len(q.descendants) + len(q.root.below); left > 0 {
		t.Errorf("an empty queue keeps %d entries", left)
	}
}
