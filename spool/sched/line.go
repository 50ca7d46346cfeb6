package sched

import (
	"slices"

	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/spool/cluster"
	"sloop/spool/sched/place"
)

// waitingLine is the jobs that wait for the nodes of a partition, or for those of a
// reservation in any partition.
type waitingLine struct {
	partition   *partition
	reservation *cluster.Reservation
}

func (r *request) line() waitingLine {
	if r.reservation != nil {
		return waitingLine{reservation: r.reservation}
	}
	return waitingLine{partition: r.partition}
}

var behindOthers = obstacle{reason: job.ReasonPriority}

// wait puts a job for which there is no room in line, and returns its reason. Of
// several requests the last one speaks, as in Slurm, unless it says less.
func (p *pass) wait(requests []*request) obstacle {
	if p.wanted == nil {
		p.claimed, p.wanted = make([]bool, len(p.nodes)), make([]bool, len(p.nodes))
	}
	var why obstacle
	for _, r := range requests {
		here := behindOthers
		if !r.optional() {
			here = p.shortage(r)
		}
		vaguer := here.reason == job.ReasonBadConstraints || here == behindOthers && why.reason == ReasonNodeNotAvailable
		if why.reason == "" || !vaguer {
			why = here
		}
		if here.reason != job.ReasonBadConstraints {
			p.want(r)
		}
	}
	return why
}

// want marks the nodes that r is waiting for, unless too few of them are up.
func (p *pass) want(r *request) {
	if p.outages && !p.fitsIdle(r, p.isUp) {
		return
	}
	for _, position := range r.nodesInPlay() {
		p.wanted[position] = p.wanted[position] || r.mayUse(p.nodes[position])
	}
	if r.job.HetSize > 1 {
		// Its other components may be in any partition.
		for position := range p.wanted {
			p.wanted[position] = true
		}
	}
}

// namesItsNodes reports whether r needs no nodes but those that it names.
func (r *request) namesItsNodes() bool { return len(r.required) >= r.demand.MinNodes }

func (r *request) nodesInPlay() []int {
	if len(r.required) >= r.demand.MaxNodes {
		return r.required
	}
	return r.partition.nodes
}

// shortage finds the precise reason for which r has no room. The first job in a line
// claims the nodes that it waits for, and those behind it wait for their priority.
func (p *pass) shortage(r *request) obstacle {
	if slices.Contains(p.blocked, r.line()) {
		return p.behind(r)
	}
	unclaimed := func(position int) bool { return !p.claimed[position] && p.isUp(position) }
	if countOf(r.required, p.isUp) == len(r.required) && countOf(r.partition.nodes, unclaimed) < r.demand.MinNodes && !p.Open {
		p.block(r)
		return obstacle{reason: job.ReasonResources, detail: nodesTaken}
	}
	why := p.outage(r, unclaimed)
	switch {
	case why.reason == job.ReasonBadConstraints:
	case r.namesItsNodes():
		p.claim(r.required)
	case why == noRoom:
		p.block(r)
	}
	return why
}

// behind is the reason of a job that has others ahead of it.
func (p *pass) behind(r *request) obstacle {
	if p.outages || len(p.Reservations) > 0 {
		if why := p.outage(r, everyNode); why.reason == ReasonNodeNotAvailable {
			return why
		}
	}
	return behindOthers
}

// block makes r the first in its line.
func (p *pass) block(r *request) {
	p.blocked = append(p.blocked, r.line())
	if r.reservation == nil {
		p.claim(r.partition.nodes)
	}
}

func (p *pass) claim(positions []int) {
	for _, position := range positions {
		p.claimed[position] = true
	}
}

// outage tells whether more than running jobs keep r from the nodes that pass the test.
// It returns noRoom if not.
func (p *pass) outage(r *request, test func(position int) bool) obstacle {
	w := windowFrom(r.job, p.now, r.timeLimit)
	usable := func(position int) bool { return test(position) && p.available(position, r, w) }
	switch {
	case p.fitsIdle(r, usable):
		return noRoom
	case !p.fitsIdle(r, everyNode):
		if p.lacksOnlyNodes(r) {
			return noRoom
		}
		return obstacle{reason: job.ReasonBadConstraints}
	case p.maintenanceBars(r, w):
		return obstacle{reason: ReasonNodeNotAvailable, detail: maintenance}
	case countOf(r.required, usable) == len(r.required) && p.anyTaken(r, usable):
		return noRoom
	}
	return obstacle{reason: ReasonNodeNotAvailable, detail: p.unavailable(r, w)}
}

// anyTaken reports whether a usable node that suits r is closed to it by a running job,
// because one of the two wants all of the node. Slurm then blames that job.
func (p *pass) anyTaken(r *request, usable func(position int) bool) bool {
	return slices.ContainsFunc(r.partition.nodes, func(position int) bool {
		node := p.nodes[position]
		return usable(position) && r.accepts(node, position) && r.demand.Lacks(node) == place.LacksNothing &&
			slices.ContainsFunc(p.books[position].lines, func(l line) bool {
				return l.from == p.now && (r.demand.Whole || l.job.Sized().Sharing == job.Exclusive)
			})
	})
}

// unavailable describes the nodes that r needs and cannot have. Slurm names those that
// are down, but not those that are drained.
func (p *pass) unavailable(r *request, w window) string {
	nodes := r.partition.nodes
	if r.namesItsNodes() {
		nodes = r.required
	}
	var down []string
	for _, position := range nodes {
		node := p.nodes[position]
		if r.includes(node) && p.reservedFrom(r, node, w) != nil {
			return nodesOverlap
		}
		if node.Down {
			down = append(down, node.Name)
		}
	}
	if len(down) > 0 {
		return nodesDown + hostlist.Compress(down)
	}
	return nodesReserved
}
