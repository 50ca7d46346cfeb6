package sched

import (
	"cmp"
	"slices"
	"strings"

	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/spool/cluster"
	"sloop/spool/sched/feature"
	"sloop/spool/sched/place"
)

// request is a job as it stands in one of its partitions.
type request struct {
	job    *job.Job
	demand place.Demand
	// partition is nil if it has been deleted. partitionName is what the job calls it.
	partition     *partition
	partitionName string
	// reservation is nil if the job names none that exists.
	reservation *cluster.Reservation
	// pool, if not nil, holds the only nodes to choose from.
	required, excluded, pool []int
	// ranks names the node of each task, under an arbitrary distribution.
	ranks []string
	// timeLimit is the job's, or else the partition's if the job leaves it to each.
	timeLimit          job.Minutes
	constraint, prefer feature.Expression
	// flags are those of the job's QOS.
	flags cluster.QOSFlags
}

// request reads j. What cannot be read is left out, as Admit refuses it.
func (s *site) request(j *job.Job, partitionName string) *request {
	r := &request{job: j, partition: s.partition(partitionName), partitionName: partitionName, timeLimit: j.TimeLimit}
	if j.Reservation != "" {
		r.reservation = s.Reservation(j.Reservation)
	}
	if qos := s.qosOf(j); qos != nil {
		r.flags = qos.QOSFlags
	}
	named := distinctHosts(j.NodeList)
	if !s.Open {
		if place.NamesPool(&j.Resources, len(named)) {
			r.pool, _ = s.locate(named)
		} else {
			r.required, _ = s.locate(named)
		}
		r.excluded, _ = s.locate(distinctHosts(j.Exclude))
		r.constraint, _ = feature.Parse(j.Constraint)
		r.prefer, _ = feature.Parse(j.Prefer)
	}
	resources := &j.Resources
	if j.Distribution != nil && j.Distribution.Nodes == job.Arbitrary {
		r.ranks, _ = hostlist.Expand(j.NodeList)
		resources = new(j.Resources)
		resources.Tasks, resources.MinNodes, resources.MaxNodes = len(r.ranks), len(named), len(named)
	}
	r.demand = place.NewDemand(resources, len(named))
	if !s.Open && strings.Contains(j.Notes[job.NoteGRESFlags], "enforce-binding") {
		r.demand.BindToGRES()
	}
	if r.partition != nil {
		r.bindToPartition()
	}
	return r
}

func (r *request) bindToPartition() {
	p, d := r.partition, &r.demand
	d.Whole = d.Whole || p.Exclusive
	if !r.flags.PartitionMaxNodes {
		d.Narrow(p.MaxNodes)
	}
	if p.MaxCPUsPerNode > 0 {
		d.CPULimit = p.MaxCPUsPerNode
	}
	if r.job.PartitionLimit && len(r.job.Partitions) > 1 {
		r.timeLimit = cmp.Or(p.DefaultTime, p.MaxTime, job.Unlimited)
	}
}

// requestsOf returns j in each of its partitions, the highest tier first.
func (s *site) requestsOf(v View, j *job.Job) []*request {
	requests := make([]*request, len(j.Partitions))
	for i, name := range j.Partitions {
		requests[i] = s.request(j, name)
		for _, limit := range s.limitsOf(v, j, name) {
			if limit.Resource == "node" && limit.Measure != LeastPerJob && !limit.Measure.inMinutes() {
				requests[i].demand.Narrow(int(limit.Bound))
			}
		}
	}
	slices.SortStableFunc(requests, func(a, b *request) int { return b.tier() - a.tier() })
	return requests
}

func (r *request) tier() int {
	if r.partition == nil {
		return 0
	}
	return r.partition.PriorityTier
}

func distinctHosts(list string) []string {
	if list == "" {
		return nil
	}
	names, _ := hostlist.Expand(list)
	slices.Sort(names)
	return slices.Compact(names)
}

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
			if candidates = append(candidates, c); c.Required {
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

// mayUse reports whether r's own reservation, if it has one with nodes, includes node.
func (r *request) mayUse(node *cluster.Node) bool {
	return r.reservation == nil || len(r.reservation.Nodes) == 0 || r.flexible() || slices.Contains(r.reservation.Nodes, node.Name)
}

// flexible reports whether r may also run outside the nodes and the time of its reservation.
func (r *request) flexible() bool {
	return r.reservation != nil && slices.Contains(r.reservation.Flags, "FLEX")
}

// confined reports whether r can run only while its reservation lasts.
func (r *request) confined() bool { return r.reservation != nil && !r.flexible() }

// placeOn places r on nodes with the features that it prefers, or else on any.
func (r *request) placeOn(candidates []place.Candidate) []job.Share {
	if r.job.Prefer != "" {
		if preferred, ok := matching(candidates, r.prefer.Every); ok {
			if shares := r.placeUnder(r.prefer, preferred); shares != nil {
				return shares
			}
		}
	}
	return r.placeUnder(r.constraint, candidates)
}

// placeUnder places r so that it meets the choices and counts of e.
func (r *request) placeUnder(e feature.Expression, candidates []place.Candidate) []job.Share {
	if len(e.Choices) == 0 {
		return r.placeCounted(e.Counts, candidates)
	}
	for _, choice := range e.Choices {
		if alike, ok := matching(candidates, choice); ok {
			if shares := r.placeCounted(e.Counts, alike); shares != nil {
				return shares
			}
		}
	}
	return nil
}

// placeCounted finds the nodes for each count, and then requires them.
func (r *request) placeCounted(counts []feature.Count, candidates []place.Candidate) []job.Share {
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
		return place.Idle(s.nodes[position]), usable(position)
	}))
}

func (s *site) fitsIdle(r *request, usable func(position int) bool) bool {
	if s.Open {
		return usable(0)
	}
	return s.placeIdle(r, usable) != nil
}

func everyNode(int) bool { return true }
