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
