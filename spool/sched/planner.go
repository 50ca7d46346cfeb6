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
	*pass
	walk *walk
	// at is the record in hand, and tasks is how many of its jobs are still to come.
	at      visit
	waiting []*request
	tasks   int
	// taken counts the jobs of each partition, up to depth.
	taken map[*partition]int
	depth int
	// left is how many more records it may look at.
	left int
}

func (p *pass) newPlanner(depth int) *planner {
	return &planner{
		pass: p, walk: p.view.Queue.walk(), taken: map[*partition]int{},
		depth: max(leastDepth, min(depth, planWork/len(p.nodes))), left: queueDepth,
	}
}

// next returns the requests of the next job, or nil if there is none ahead of the one
// given. With no job given, it goes on to the end.
func (pl *planner) next(before *job.Job) []*request {
	for {
		if pl.waiting == nil && !pl.advance() || before != nil && pl.at.first.ID == before.ID {
			return nil
		}
		if requests := pl.take(); requests != nil {
			return requests
		}
		pl.waiting = nil
	}
}

// advance takes the next record in hand.
func (pl *planner) advance() bool {
	at, ok := pl.walk.next()
	if pl.left--; !ok || pl.left < 0 {
		return false
	}
	var why obstacle
	pl.at, pl.tasks = at, -1
	pl.waiting = slices.DeleteFunc(pl.requests(at.first), func(r *request) bool {
		why = pl.barrier(r)
		// A job is promised no place in a reservation that it does not name.
		return why.reason != "" || r.attracted
	})
	if len(pl.waiting) == 0 {
		at.tireOf(why)
	}
	return true
}

// take returns the requests of the record in hand, once for each job of it that waits.
func (pl *planner) take() []*request {
	if len(pl.waiting) == 0 {
		return nil
	}
	if pl.tasks < 0 {
		pl.tasks = min(arrayDepth, pl.unstarted(pl.at.first))
	}
	home := pl.waiting[0].partition
	if pl.taken[home] >= pl.depth {
		pl.at.abandonGroup()
		return nil
	}
	if pl.tasks <= 0 {
		return nil
	}
	pl.tasks--
	pl.taken[home]++
	return pl.waiting
}

// unstarted is how many jobs of the record j could start, beyond those that have room.
func (p *pass) unstarted(j *job.Job) int {
	count := max(1, j.ArrayTasks.Len())
	for _, e := range p.entries {
		if e.job.ID == j.ID {
			count--
		}
	}
	return min(count, p.startable(j))
}
