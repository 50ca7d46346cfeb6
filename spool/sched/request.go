package sched

import (
	"cmp"
	"slices"
	"strings"

	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/release"
	"sloop/spool/cluster"
	"sloop/spool/sched/feature"
	"sloop/spool/sched/place"
)

// request is one way in which a job could run: in one of its partitions, in one
// reservation or none, and with the features that it prefers or those that it needs.
type request struct {
	job     *job.Job
	imposed *job.Imposed
	demand  place.Demand
	// partition is nil if it has been deleted. partitionName is what the job calls it.
	partition     *partition
	partitionName string
	seat
	// pool, if not nil, holds the only nodes to choose from.
	required, excluded, pool []int
	// ranks names the node of each task, under an arbitrary distribution.
	ranks []string
	// timeLimit is the job's, or else the partition's if the job leaves it to each.
	timeLimit  job.Minutes
	constraint feature.Expression
	// preferred is set where the constraint is that of --prefer.
	preferred bool
}

// request reads j. What cannot be read is left out, as Admit refuses it.
func (s *site) request(j *job.Job, partitionName string) *request {
	return s.requestUnder(j, partitionName, s.impose(j, s.partition(partitionName), true))
}

func (s *site) requestUnder(j *job.Job, partitionName string, imposed *job.Imposed) *request {
	r := &request{job: j, imposed: imposed, partition: s.partition(partitionName), partitionName: partitionName, timeLimit: j.TimeLimit}
	named := distinctHosts(j.NodeList)
	resources := r.imposed.Apply(&j.Resources)
	if r.imposed != nil && j.CPUsPerTask == 0 {
		resources.CPUsPerGPU = cmp.Or(j.CPUsPerGPU, r.imposed.CPUsPerGPU)
	}
	if j.Distribution != nil && j.Distribution.Nodes == job.Arbitrary {
		r.ranks, _ = hostlist.Expand(j.NodeList)
		resources = new(*resources)
		resources.Tasks, resources.MinNodes, resources.MaxNodes = len(r.ranks), len(named), len(named)
	}
	r.demand = place.NewDemand(resources, len(named))
	r.demand.Padded = resources.MinCPUsPerNode > j.MinCPUsPerNode || resources.CPUsPerGPU > j.CPUsPerGPU
	if !s.Open {
		s.readNodeOptions(r, named)
	}
	if r.partition != nil {
		s.bindToPartition(r)
	}
	return r
}

func (s *site) readNodeOptions(r *request, named []string) {
	j := r.job
	if place.NamesPool(&j.Resources, len(named)) {
		r.pool, _ = s.locate(named)
	} else {
		r.required, _ = s.locate(named)
	}
	r.excluded, _ = s.locate(distinctHosts(j.Exclude))
	r.constraint, _ = feature.Parse(j.Constraint)
	if strings.Contains(j.Notes[job.NoteGRESFlags], "enforce-binding") {
		r.demand.BindToGRES()
	}
}

func (s *site) bindToPartition(r *request) {
	p, d := r.partition, &r.demand
	d.LeastLoaded, d.IgnoresMemory = p.LeastLoaded || s.Selection.LeastLoaded, s.Selection.IgnoresMemory && !s.Open
	d.Linear, d.ByCPU = s.Selection.Unit == cluster.UnitNode, s.Selection.Unit == cluster.UnitCPU
	d.Whole, d.RunsLoneTask = d.Whole || d.Linear, !s.Slurm.Has(release.StallsLoneTasks)
	if !s.qosFlags(r.job).PartitionMaxNodes {
		d.Narrow(p.MaxNodes)
	}
	if r.job.PartitionLimit && len(r.job.Partitions) > 1 {
		r.timeLimit = cmp.Or(p.DefaultTime, p.MaxTime, job.Unlimited)
	}
}

// inEachPartition returns j as it stands in each of its partitions, the highest tier
// first, leaving aside reservations and --prefer.
func (s *site) inEachPartition(v View, j *job.Job) []*request {
	requests := make([]*request, len(j.Partitions))
	for i, name := range j.Partitions {
		requests[i] = s.request(j, name)
		for _, limit := range s.limitsOf(v, j, name) {
			if limit.Resource == "node" && limit.Measure != LeastPerJob && !limit.Measure.inMinutes() {
				requests[i].demand.Narrow(int(limit.Bound))
			}
		}
	}
	slices.SortStableFunc(requests, byTier)
	return requests
}

// requestsOf returns all the ways in which j could run, in the order in which to try
// them. The last is the one that asks least.
func (s *site) requestsOf(v View, j *job.Job) []*request {
	requests := s.inEachPartition(v, j)
	if j.Prefer != "" && !s.Open {
		requests = append(withPreference(requests), requests...)
		slices.SortStableFunc(requests, byTier)
	}
	return s.inEachSeat(v, requests)
}

// withPreference returns copies that have the job's --prefer in place of its --constraint.
func withPreference(requests []*request) []*request {
	constraint, _ := feature.Parse(requests[0].job.Prefer)
	copies := make([]*request, len(requests))
	for i, r := range requests {
		copies[i] = new(*r)
		copies[i].constraint, copies[i].preferred = constraint, true
	}
	return copies
}

func byTier(a, b *request) int { return b.tier() - a.tier() }

func (r *request) tier() int {
	if r.partition == nil {
		return 0
	}
	return r.partition.PriorityTier
}

// orphaned reports whether r's partition has been deleted.
func (r *request) orphaned() bool { return r.partition == nil }

// optional reports whether r is only the job's first choice, with a plainer request behind it.
func (r *request) optional() bool {
	return r.preferred || r.attracted || r.reservation != nil && !r.roams && letsRoam(r.reservation)
}

func distinctHosts(list string) []string {
	if list == "" {
		return nil
	}
	names, _ := hostlist.Expand(list)
	slices.Sort(names)
	return slices.Compact(names)
}
