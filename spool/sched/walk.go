package sched

import (
	"slices"
)

// How many jobs that cannot start a pass looks at before it gives up on their class,
// on their group, and on the queue.
const (
	classDepth = 4
	groupDepth = 48
	queueDepth = 4096
)

// budget is how much more of a class or a group a pass may look at.
type budget int

// oneTry is the budget that it takes to try one job in vain.
const oneTry budget = 32

// walk yields a queue's jobs in order, without disturbing it. Its cost is in
// proportion to the jobs yielded.
type walk struct {
	// frontier holds the branches that may come next, the first of them last.
	frontier []visit
}

// visit is a branch, with the budget that is left for its group and its class.
type visit struct {
	*branch
	group, class *budget
}

func (q *Queue) walk() *walk {
	w := &walk{frontier: make([]visit, 0, 8)}
	if len(q.root.below) > 0 {
		w.frontier = append(w.frontier, visit{branch: q.root.below[0]})
	}
	return w
}

// next returns the next job whose class and group still have a budget.
func (w *walk) next() (visit, bool) {
	for len(w.frontier) > 0 {
		last := len(w.frontier) - 1
		at := w.frontier[last]
		w.frontier = w.frontier[:last]
		if at.group != nil && *at.group <= 0 || at.class != nil && *at.class <= 0 {
			continue
		}
		for w.expand(at); len(at.below) > 0; w.expand(at) {
			at.branch = at.below[0]
			if at.group == nil {
				at.group = new(groupDepth * oneTry)
			} else {
				at.class = new(classDepth * oneTry)
			}
		}
		return at, true
	}
	return visit{}, false
}

// expand adds the two branches that follow at in its heap.
func (w *walk) expand(at visit) {
	siblings := at.above.below
	for i := 2*at.index + 1; i <= 2*at.index+2 && i < len(siblings); i++ {
		place, _ := slices.BinarySearchFunc(w.frontier, siblings[i], func(v visit, b *branch) int {
			if b.precedes(v.branch) {
				return -1
			}
			return 1
		})
		w.frontier = slices.Insert(w.frontier, place, visit{siblings[i], at.group, at.class})
	}
}

// spend uses up budget with the class and the group of a job that cannot start.
func (at visit) spend(class, group budget) {
	*at.class -= class
	*at.group -= group
}

// spendOn uses up budget by how much the obstacle of one job says about the others.
func (at visit) spendOn(why obstacle) {
	switch why.scope {
	case ofJob:
		// Its neighbours in the class may be just within the limit that it breaks.
		at.spend(1, 1)
	case ofClass:
		at.spend(oneTry, oneTry)
	case ofGroup:
		at.spend(0, oneTry*groupDepth/classDepth)
	}
}

func (at visit) abandonGroup() { *at.group = 0 }
