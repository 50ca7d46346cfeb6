package sched

import (
	"container/heap"
	"hash/maphash"
	"iter"
	"maps"
	"slices"
	"strings"

	"sloop/compat/job"
)

// Queue holds the pending jobs that could start but for resources and limits. They
// are ordered by their partition's tier, then by priority, then by submission.
//
// It is a heap of groups, each a heap of classes, each a heap of jobs. The jobs of a
// group are under the same limits, and those of a class have much the same shape. So
// a pass can give up on a class or a group without looking at the rest of it.
type Queue struct {
	root    branch
	jobs    map[job.ID]*branch
	groups  map[groupKey]*branch
	classes map[classKey]*branch
	// descendants counts the jobs here under each of their ancestors.
	descendants map[job.ID]int
	// fresh lists the jobs that the next pass must give a reason.
	fresh []job.ID
	// watched lists the jobs whose reason may cease to hold, the longest unchecked first.
	watched []job.ID
	seed    maphash.Seed
	site    *site
}

type groupKey struct {
	partitions, reservation, user, account, qos string
	parent                                      job.ID
}

type classKey struct {
	group *branch
	shape uint64
}

// branch is a job, a class, a group or the root.
type branch struct {
	// first is the job, or the first of all the jobs below.
	first *job.Job
	tier  int
	below branches
	above *branch
	// index is the place in above.below.
	index int
	// shape is a class's key in its group.
	shape uint64
	// least is no more than any job of a class asks for.
	least amounts
	// leastLeft is set once a job that asked for so little has left the class.
	leastLeft bool
	// watched is set for a job that is in Queue.watched.
	watched bool
}

// NewQueue returns an empty queue.
func NewQueue() *Queue {
	return &Queue{
		jobs:        map[job.ID]*branch{},
		groups:      map[groupKey]*branch{},
		classes:     map[classKey]*branch{},
		descendants: map[job.ID]int{},
		seed:        maphash.MakeSeed(),
	}
}

// Len counts the records.
func (q *Queue) Len() int { return len(q.jobs) }

// All yields the records in order. The queue must not change meanwhile.
func (q *Queue) All() iter.Seq[*job.Job] {
	return func(yield func(*job.Job) bool) {
		w := q.walk()
		for at, ok := w.next(); ok && yield(at.first); at, ok = w.next() {
		}
	}
}

// Put adds j, or replaces the record that has its id.
func (q *Queue) Put(j *job.Job) {
	class := q.classOf(j)
	leaf := q.jobs[j.ID]
	if leaf != nil && leaf.above == class {
		class.least = class.least.lowerTo(j)
		class.leastLeft = class.leastLeft || amountsOf(j) != amountsOf(leaf.first)
		q.Relabel(j)
		return
	}
	q.jobs[j.ID] = &branch{first: j, tier: class.tier}
	class.adopt(q.jobs[j.ID])
	q.countDescendant(j, +1)
	class.least = class.least.lowerTo(j)
	q.fresh = append(q.fresh, j.ID)
	if leaf != nil {
		q.detach(leaf)
	}
}

// Relabel is a quick Put for a job that is here, and differs only in its reason or priority.
func (q *Queue) Relabel(j *job.Job) {
	leaf := q.jobs[j.ID]
	leaf.first = j
	leaf.settle()
}

// Has reports whether a record is here.
func (q *Queue) Has(id job.ID) bool { return q.jobs[id] != nil }

// Remove drops the record with that id, if there is one.
func (q *Queue) Remove(id job.ID) {
	if leaf := q.jobs[id]; leaf != nil {
		delete(q.jobs, id)
		q.detach(leaf)
	}
}

func (q *Queue) countDescendant(j *job.Job, sign int) {
	for id := range j.Ancestors() {
		q.descendants[id] += sign
		if q.descendants[id] == 0 {
			delete(q.descendants, id)
		}
	}
}

func (q *Queue) detach(leaf *branch) {
	j, class := leaf.first, leaf.above
	group := class.above
	q.countDescendant(j, -1)
	asked := amountsOf(j)
	class.leastLeft = class.leastLeft || asked.memory == class.least.memory || asked.time == class.least.time
	leaf.leave()
	if len(class.below) == 0 {
		delete(q.classes, classKey{group, class.shape})
	}
	if len(group.below) == 0 {
		delete(q.groups, groupOf(j))
	}
}

// watchDepth is how many of the watched jobs a pass gives another look.
const watchDepth = 16

// watch has the job come up again in due, wherever it stands in the queue.
func (q *Queue) watch(id job.ID) {
	if leaf := q.jobs[id]; !leaf.watched {
		leaf.watched, q.watched = true, append(q.watched, id)
	}
}

// due returns the jobs that the pass must give a reason, and forgets them.
func (q *Queue) due() []job.ID {
	due := q.fresh
	for left := watchDepth; left > 0 && len(q.watched) > 0; q.watched = q.watched[1:] {
		if leaf := q.jobs[q.watched[0]]; leaf != nil {
			leaf.watched, due = false, append(due, leaf.first.ID)
			left--
		}
	}
	q.fresh = due[:0]
	return due
}

func groupOf(j *job.Job) groupKey {
	return groupKey{strings.Join(j.Partitions, ","), j.Reservation, j.User, j.Account, j.QOS, j.Parent}
}

// classOf returns j's class. A new one joins the heaps with its first job.
func (q *Queue) classOf(j *job.Job) *branch {
	group := q.groups[groupOf(j)]
	if group == nil {
		group = &branch{above: &q.root, tier: q.tierOf(j)}
		q.groups[groupOf(j)] = group
	}
	key := classKey{group, shapeOf(q.seed, j)}
	if q.classes[key] == nil {
		q.classes[key] = &branch{above: group, tier: group.tier, shape: key.shape, least: amountsOf(j)}
	}
	return q.classes[key]
}

// tierOf ranks what comes before priority: a reservation, then the right to preempt
// by QOS, then the partition's tier.
func (q *Queue) tierOf(j *job.Job) int {
	const preempts, reserved = 1 << 20, 1 << 21
	if q.site == nil {
		return 0
	}
	tier := 0
	for _, name := range j.Partitions {
		if p := q.site.partition(name); p != nil {
			tier = max(tier, p.PriorityTier)
		}
	}
	if len(q.site.preemptedBy(j)) > 0 {
		tier += preempts
	}
	if len(q.site.namedReservations(j)) > 0 {
		tier += reserved
	}
	return tier
}

// moveTo reorders the queue for a new version of the cluster, under which any job may
// have another reason.
func (q *Queue) moveTo(s *site) {
	q.site, q.fresh = s, slices.AppendSeq(q.fresh[:0], maps.Keys(q.jobs))
	slices.Sort(q.fresh)
	for _, group := range q.root.below {
		group.setTier(q.tierOf(group.first))
	}
	heap.Init(&q.root.below)
}

func (b *branch) setTier(tier int) {
	if b.tier != tier {
		b.tier = tier
		for _, below := range b.below {
			below.setTier(tier)
		}
	}
}

// adopt puts child below b.
func (b *branch) adopt(child *branch) {
	child.above = b
	heap.Push(&b.below, child)
	b.first = b.below[0].first
	if len(b.below) == 1 && b.above != nil {
		b.above.adopt(b)
	} else {
		b.settle()
	}
}

// leave takes b out, and with it the branches that this empties.
func (b *branch) leave() {
	above := b.above
	heap.Remove(&above.below, b.index)
	if len(above.below) > 0 {
		above.first = above.below[0].first
		above.settle()
	} else if above.above != nil {
		above.leave()
	}
}

// settle restores the order after a change of b.first.
func (b *branch) settle() {
	for ; b.above != nil; b = b.above {
		heap.Fix(&b.above.below, b.index)
		b.above.first = b.above.below[0].first
	}
}

func (b *branch) precedes(other *branch) bool {
	x, y := b.first, other.first
	switch {
	case b.tier != other.tier:
		return b.tier > other.tier
	case x.Priority != y.Priority:
		return x.Priority > y.Priority
	case x.Family() != y.Family():
		return x.Family() < y.Family()
	case len(x.ArrayTasks) > 0 && len(y.ArrayTasks) > 0:
		return x.ArrayTasks.First() < y.ArrayTasks.First()
	}
	return x.ID < y.ID
}

// branches is a heap.
type branches []*branch

func (h branches) Len() int           { return len(h) }
func (h branches) Less(i, j int) bool { return h[i].precedes(h[j]) }

func (h branches) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].index, h[j].index = i, j
}

func (h *branches) Push(x any) {
	b, _ := x.(*branch)
	b.index = len(*h)
	*h = append(*h, b)
}

func (h *branches) Pop() any {
	last := len(*h) - 1
	b := (*h)[last]
	(*h)[last], *h = nil, (*h)[:last]
	return b
}
