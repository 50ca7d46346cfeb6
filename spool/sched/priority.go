package sched

import (
	"cmp"
	"math"

	"sloop/compat/job"
	"sloop/spool/cluster"
)

// Factors are the parts of a job's priority.
type Factors struct {
	Age, Association, FairShare, Size, Partition, QOS Factor
	Nice                                              int32
	// Fixed, if not 0, is the priority, whatever the other parts.
	Fixed uint32
}

// Factor is a value from 0 to 1, and its weight.
type Factor struct {
	Value  float64
	Weight uint32
}

// Weighted is what f adds to the priority.
func (f Factor) Weighted() float64 { return f.Value * float64(f.Weight) }

// Total is the priority. It is at least 1, as 0 means held.
func (f Factors) Total() uint32 {
	if f.Fixed != 0 {
		return f.Fixed
	}
	return clampPriority(f.Sum())
}

// Sum is the weighted factors less the nice value, before it is cut to a priority.
func (f Factors) Sum() float64 {
	return f.Age.Weighted() + f.Association.Weighted() + f.FairShare.Weighted() + f.Size.Weighted() + f.Partition.Weighted() + f.QOS.Weighted() - float64(f.Nice)
}

func clampPriority(sum float64) uint32 { return uint32(max(1, min(sum, math.MaxUint32-2))) }

// firstFIFOPriority is where Slurm starts to count down from.
const firstFIFOPriority = 0xffff0000

// PrioritiesDrift reports whether priorities change as time passes.
func PrioritiesDrift(c *cluster.Cluster) bool {
	return !c.Priority.FIFO && (c.Priority.AgeWeight > 0 || c.Priority.FairShareWeight > 0)
}

// Priority returns the parts of the priority of an admitted job.
func Priority(v View, j *job.Job, now job.Time) Factors {
	weights := v.Cluster.Priority
	f := Factors{Nice: j.Nice, Fixed: j.FixedPriority}
	if weights.FIFO {
		if f.Fixed == 0 {
			f.Fixed = clampPriority(firstFIFOPriority - float64(j.Family()) - float64(j.Nice))
		}
		return f
	}
	s := v.site()
	weigh := func(weight uint32, value func() float64) Factor {
		if weight == 0 {
			return Factor{}
		}
		return Factor{max(0, min(1, value())), weight}
	}
	f.Age = weigh(weights.AgeWeight, func() float64 { return s.ageFactor(v, j, now) })
	f.Association = weigh(weights.AssociationWeight, func() float64 { return s.associationFactor(v, j) })
	f.FairShare = weigh(weights.FairShareWeight, func() float64 { return s.fairShareFactor(v, j, now) })
	f.Size = weigh(weights.SizeWeight, func() float64 { return s.sizeFactor(j) })
	f.Partition = weigh(weights.PartitionWeight, func() float64 { return s.partitionFactor(j) })
	f.QOS = weigh(weights.QOSWeight, func() float64 { return s.qosFactor(j) })
	return f
}

func ratio(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return part / whole
}

func (s *site) ageFactor(v View, j *job.Job, now job.Time) float64 {
	since := s.accruingSince(v, j, now)
	if since == 0 {
		return 0
	}
	return ratio(float64(now.Sub(since))*j.Scale(), float64(s.Priority.MaxAge))
}

// sizeFactor is the mean of the job's parts of the cluster's nodes and of its CPUs.
func (s *site) sizeFactor(j *job.Job) float64 {
	allCPUs := 0
	for _, node := range s.nodes {
		allCPUs += node.CPUs
	}
	nodes, cpus := j.Asked.Nodes, j.Asked.CPUs
	if s.Priority.FavorSmall {
		nodes, cpus = max(0, len(s.nodes)-nodes), max(0, allCPUs-cpus)
	}
	return (ratio(float64(nodes), float64(len(s.nodes))) + ratio(float64(cpus), float64(allCPUs))) / 2
}

func (s *site) partitionFactor(j *job.Job) float64 {
	own, highest := 0, 0
	for _, name := range j.Partitions {
		if p := s.partition(name); p != nil {
			own = max(own, p.PriorityFactor)
		}
	}
	for _, p := range s.Partitions {
		highest = max(highest, p.PriorityFactor)
	}
	return ratio(float64(own), float64(highest))
}

func (s *site) qosFactor(j *job.Job) float64 {
	own := s.qosOf(j)
	if own == nil {
		return 0
	}
	var highest uint32
	for i := range s.QOS {
		highest = max(highest, s.QOS[i].Priority)
	}
	return ratio(float64(own.Priority), float64(highest))
}

// associationFactor is the priority of j's association, as a part of the highest.
func (s *site) associationFactor(v View, j *job.Job) float64 {
	a, _ := v.associationIn(j, cluster.SolePartition(j))
	own, highest := s.Inherit(a.Terms, a.Account).Priority, 0
	if own == nil {
		return 0
	}
	for i := range s.Accounts {
		highest = max(highest, *cmp.Or(s.Accounts[i].Priority, own))
	}
	for i := range s.Associations {
		highest = max(highest, *cmp.Or(s.Associations[i].Priority, own))
	}
	return ratio(float64(*own), float64(highest))
}
