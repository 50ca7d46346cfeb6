package sched

import (
	"slices"

	"sloop/compat/job"
	"sloop/spool/cluster"
	"sloop/spool/sched/feature"
	"sloop/spool/sched/place"
)

// candidates returns the nodes that r may use, each with the room that the function
// finds on it, if any. It returns nil if a required node is not among them.
func (s *site) candidates(r *request, room func(position int) (place.Room, bool)) []place.Candidate {
	var candidates []place.Candidate
	required := 0
	for _, position := range r.partition.nodes {
		node := s.nodes[position]
		if free, ok := room(position); ok && r.accepts(node, position) {
			c := place.Candidate{Room: free, Position: position, Required: has(r.required, position)}
			for _, name := range r.ranks {
				if name == node.Name {
					c.Tasks++
				}
			}
			candidates = append(candidates, c)
			if c.Required {
				required++
			}
		}
	}
	if required < len(r.required) {
		return nil
	}
	return candidates
}

// accepts reports whether r's options allow node.
func (r *request) accepts(node *cluster.Node, position int) bool {
	return !has(r.excluded, position) && (r.pool == nil || has(r.pool, position)) && r.constraint.Every.Matches(node.Features) && r.mayUse(node)
}

// placeOn places r so that it meets the choices and counts of its constraint.
func (r *request) placeOn(candidates []place.Candidate) []job.Share {
	if len(r.constraint.Choices) == 0 {
		return r.placeCounted(candidates)
	}
	for _, choice := range r.constraint.Choices {
		if alike, ok := matching(candidates, choice); ok {
			if shares := r.placeCounted(alike); shares != nil {
				return shares
			}
		}
	}
	return nil
}

// placeCounted finds the nodes for each count, and then requires them.
func (r *request) placeCounted(candidates []place.Candidate) []job.Share {
	counts := r.constraint.Counts
	if len(counts) == 0 {
		return r.demand.Place(candidates)
	}
	candidates = slices.Clone(candidates)
	counted := map[int]bool{}
	for _, count := range counts {
		left := count.Nodes
		for _, alreadyRequired := range []bool{true, false} {
			for i := range candidates {
				c := &candidates[i]
				if left > 0 && !counted[i] && c.Required == alreadyRequired && count.Formula.Matches(c.Node.Features) && r.demand.CanUse(c) {
					c.Required, counted[i] = true, true
					left--
				}
			}
		}
		if left > 0 {
			return nil
		}
	}
	demand := r.demand
	demand.MinNodes = max(demand.MinNodes, len(counted))
	return demand.Place(candidates)
}

// matching returns the candidates that pass f, and whether all the required ones do.
func matching(candidates []place.Candidate, f feature.Formula) ([]place.Candidate, bool) {
	var passed []place.Candidate
	for _, c := range candidates {
		if f.Matches(c.Node.Features) {
			passed = append(passed, c)
		} else if c.Required {
			return nil, false
		}
	}
	return passed, true
}

// placeIdle places r as if the nodes that pass the test were idle.
func (s *site) placeIdle(r *request, usable func(position int) bool) []job.Share {
	return r.placeOn(s.candidates(r, func(position int) (place.Room, bool) {
		room := place.Idle(s.nodes[position])
		if r.partition.capsCPUs() {
			room = r.partition.withinCap(room, 0)
		}
		return room, usable(position)
	}))
}

func (s *site) fitsIdle(r *request, usable func(position int) bool) bool {
	if s.Open {
		return usable(0)
	}
	return s.placeIdle(r, usable) != nil
}

func everyNode(int) bool { return true }

// lacksOnlyNodes reports whether r would fit the idle cluster if its devices could be
// spread over more nodes than it may have. Slurm queues such a job and never starts it.
// So it does under select/linear with one whose memory for each CPU is too much only for a whole node.
func (s *site) lacksOnlyNodes(r *request) bool {
	spread, bare := *r, *r
	if s.Selection.Unit == cluster.UnitNode && r.demand.MemoryPer == job.PerCPU {
		bare.demand.IgnoresMemory = true
		return s.fitsIdle(&bare, everyNode)
	}
	var ok bool
	spread.demand, ok = r.demand.DevicesAlone()
	if !ok || len(r.required) >= r.demand.MaxNodes {
		return false
	}
	bare.demand.Needs = nil
	return s.fitsIdle(&spread, everyNode) && s.fitsIdle(&bare, everyNode)
}
