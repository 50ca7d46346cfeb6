package sched

import (
	"cmp"
	"slices"

	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/spool/cluster"
)

// site is a cluster with the indexes that scheduling needs. It is made once for each
// version of the cluster.
type site struct {
	*cluster.Cluster
	// nodes is in Slurm's order, by name. A node's position is its index here.
	nodes      []*cluster.Node
	positions  map[string]int
	partitions map[string]*partition
	// gpus indexes the real ones that jobs may get.
	gpus []int
	// limited is set if any QOS, account or association has a limit.
	limited bool
	// outages is set if any node is down or drained.
	outages bool
	// private is set if any partition keeps users apart.
	private bool
	// magnetic holds the reservations that take jobs which do not name them.
	magnetic []*cluster.Reservation
	// standing caches the fair-share factors.
	standing standing
	// limits caches the answers of limitsOf.
	limits map[membership]knownLimits
}

// partition is a partition with the ascending positions of its nodes.
type partition struct {
	*cluster.Partition
	nodes []int
	// cpus counts those of all nodes.
	cpus          int
	largestCPUs   int
	largestMemory job.Megabytes
	// firstMemory is that of the first node, which Slurm takes for that of all.
	firstMemory job.Megabytes
	// sizing is its own, over the cluster's.
	sizing cluster.Sizing
}

func (v View) site() *site {
	if v.Queue == nil {
		return newSite(v.Cluster)
	}
	if v.Queue.site == nil || v.Queue.site.Cluster != v.Cluster {
		v.Queue.moveTo(newSite(v.Cluster))
	}
	return v.Queue.site
}

func newSite(c *cluster.Cluster) *site {
	s := &site{Cluster: c, positions: map[string]int{}, partitions: map[string]*partition{}, limited: !c.IgnoresLimits && HasLimits(c)}
	s.gpus = c.Host.OfferedGPUs()
	for i := range c.Nodes {
		s.nodes = append(s.nodes, &c.Nodes[i])
	}
	slices.SortFunc(s.nodes, func(a, b *cluster.Node) int { return hostlist.Compare(a.Name, b.Name) })
	for i, node := range s.nodes {
		s.positions[node.Name] = i
		s.outages = s.outages || !s.isUp(i)
	}
	for i := range c.Partitions {
		p := &partition{Partition: &c.Partitions[i], sizing: c.Partitions[i].Over(c.Sizing)}
		p.nodes, _ = s.locate(p.Nodes)
		for _, position := range p.nodes {
			node := s.nodes[position]
			p.cpus, p.firstMemory = p.cpus+node.CPUs, cmp.Or(p.firstMemory, node.Memory)
			p.largestCPUs, p.largestMemory = max(p.largestCPUs, node.CPUs), max(p.largestMemory, node.Memory)
		}
		s.partitions[p.Name] = p
		s.private = s.private || p.ExclusiveUser
	}
	for i := range c.Reservations {
		if r := &c.Reservations[i]; r.Has("MAGNETIC") {
			s.magnetic = append(s.magnetic, r)
		}
	}
	return s
}

// partition returns the partition that serves jobs which name it, or nil.
func (s *site) partition(name string) *partition {
	if p := s.partitions[name]; p != nil || !s.AnyPartition {
		return p
	}
	if p := s.DefaultPartition(); p != nil {
		return s.partitions[p.Name]
	}
	return nil
}

func (s *site) isUp(position int) bool { return !s.nodes[position].Down && !s.nodes[position].Drain }

// locate returns the ascending positions of the named nodes, and whether all exist.
func (s *site) locate(names []string) (positions []int, all bool) {
	all = true
	for _, name := range names {
		if position, ok := s.positions[name]; ok {
			positions = append(positions, position)
		} else {
			all = false
		}
	}
	slices.Sort(positions)
	return slices.Compact(positions), all
}

// year is how long a job without a time limit is expected to run, as in Slurm.
const year = 365 * job.Day

// length is how long a time limit lasts on the clock.
func length(j *job.Job, limit job.Minutes) job.Span {
	if !limit.Finite() {
		return year
	}
	return max(1, j.Real(limit.Span()))
}

func has(positions []int, position int) bool {
	_, found := slices.BinarySearch(positions, position)
	return found
}

func countOf(positions []int, test func(position int) bool) int {
	count := 0
	for _, position := range positions {
		if test(position) {
			count++
		}
	}
	return count
}
