package sched

import (
	"slices"

	"sloop/compat/job"
)

const (
	// On a large cluster a planner looks less far ahead, so that jobs times nodes stays
	// within planWork, but it always takes leastDepth jobs of each partition.
	planWork, leastDepth = 4096, 16
	// arrayDepth is how many waiting tasks of one array a planner takes, as in Slurm.
	arrayDepth = 20
)

// planner yields the jobs that wait for nodes, in the order in which they are due a
// promise. Unlike the walk of a pass, it skips none for being like another.
type planner struct {
	walk *walk
	// at is the record in hand, with those of its requests that wait for nodes.
	at      visit
	waiting []*request
	// taken counts the jobs yielded of each partition, up to depth, and tasks those of at.
	taken        map[*partition]int
	depth, tasks int
	// left is how many more records it may look at.
	left int
}

func (p *pass) newPlanner(depth int) *planner {
	return &planner{
		walk: p.view.Queue.walk(), taken: map[*partition]int{},
		depth: max(leastDepth, min(depth, planWork/len(p.nodes))), left: queueDepth,
	}
}

// next returns the requests of the next job, or nil if there is none ahead of the one
// given. With no job given, it goes on to the end.
func (pl *planner) next(p *pass, before *job.Job) []*request {
	for {
		if pl.waiting == nil && !pl.advance(p) || before != nil && !pl.at.precedes(p.view.Queue.jobs[before.ID]) {
			return nil
		}
		if len(pl.waiting) > 0 && pl.take(p) {
			return pl.waiting
		}
		pl.waiting = nil
	}
}

// advance takes the next record in hand.
func (pl *planner) advance(p *pass) bool {
	at, ok := pl.walk.next()
	pl.left--
	if !ok || pl.left < 0 {
		return false
	}
	var why obstacle
	pl.at, pl.tasks = at, 0
	pl.waiting = slices.DeleteFunc(p.requests(at.first), func(r *request) bool {
		why = p.barrier(r)
		// A job is promised no place in a reservation that it does not name.
		return why.reason != "" || r.attracted
	})
	if len(pl.waiting) == 0 {
		at.spendOn(why)
	}
	return true
}

// take counts one more job of the record in hand, if it has one that is within reach.
func (pl *planner) take(p *pass) bool {
	home := pl.waiting[0].partition
	if pl.taken[home] >= pl.depth {
		pl.at.abandonGroup()
		return false
	}
	if pl.tasks >= min(arrayDepth, p.unstarted(pl.at.first)) {
		return false
	}
	pl.tasks++
	pl.taken[home]++
	return true
}

// unstarted is how many jobs of the record j could start, beyond those that the pass
// has started or is making room for.
func (p *pass) unstarted(j *job.Job) int {
	count := max(1, j.ArrayTasks.Len())
	for _, e := range p.entries {
		if e.job.ID == j.ID && !e.planned {
			count--
		}
	}
	return min(count, p.startable(j))
}
