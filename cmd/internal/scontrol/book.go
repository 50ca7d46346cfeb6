package scontrol

import (
	"cmp"
	"slices"

	"sloop/cmd/internal/nodeview"
	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/spool/cluster"
	"sloop/spool/sched"
	"sloop/spool/sched/feature"
	"sloop/spool/wire"
)

const errOverlap job.Code = "Requested reservation overlaps with another reservation"

// claims has the CPUs of each node that something else has a claim to.
type claims map[string][]int

// book checks a reservation against the others and the running jobs, and picks
// its nodes and cores if it has only their number.
func (s *session) book(b *booking) (*cluster.Edits, error) {
	if err := cmp.Or(b.checkFlags(), b.setTimes()); err != nil {
		return nil, err
	}
	b.takeWholePartition()
	busy, err := s.busyAtStart(b)
	if err != nil {
		return nil, err
	}
	if b.coreCount = max(b.coreCount, b.coresPerNode*max(b.nodeCount, len(b.Nodes))); b.coreCount > 0 {
		err = b.pickCores(b.reservedByOthers(), busy)
	} else {
		err = b.pickNodes(b.reservedByOthers(), busy)
	}
	switch {
	case err != nil:
		return nil, err
	case len(b.Nodes) == 0 && !b.Has(flagAnyNodes):
		return nil, sched.ErrInvalidNodeName
	}
	return &cluster.Edits{Reservations: []cluster.Reservation{b.Reservation}}, nil
}

func (b *booking) checkFlags() error {
	switch {
	case len(b.Flags)-len(edited(b.Flags, -1, repeatingFlags)) > 1:
		return job.Refuse(job.ErrNotSupported, "Reservation has multiple reoccurring flags. Please specify only one reoccurring flag")
	case b.namesNodes && (b.Has("REPLACE") || b.Has("REPLACE_DOWN")):
		return job.Refuse(sched.ErrInvalidNodeName, "REPLACE or REPLACE_DOWN flags should be used with the NodeCnt reservation option; do not specify Nodes")
	}
	return nil
}

// takeWholePartition gives a new reservation the nodes of its partition, if it asks for no others.
func (b *booking) takeWholePartition() {
	if b.old == nil && b.Partition != "" && b.nodeCount+b.coreCount == 0 && (b.allNodes || len(b.Nodes)+len(b.Licenses) == 0) {
		b.Nodes, b.namesNodes = b.within.Partition(b.Partition).Nodes, true
		b.mark(flagNamedNodes, true)
		b.mark(flagAllNodes, false)
		b.mark(flagPartitionNodes, true)
	}
}

func mayOverlap(r *cluster.Reservation) bool { return r.Has(flagMaint) || r.Has(flagOverlap) }

func (b *booking) reservedByOthers() claims {
	reserved := claims{}
	for _, other := range nodeview.Reservations(b.within, max(b.Start, now())) {
		if other.Name == b.Name || other.Start >= b.End || mayOverlap(&b.Reservation) || mayOverlap(&other) {
			continue
		}
		for _, name := range other.Nodes {
			cores, partial := other.Cores[name]
			if !partial {
				cores = freeCPUs(b.within.Node(name), nil)
			}
			reserved[name] = append(reserved[name], cores...)
		}
	}
	return reserved
}

// busyAtStart is the CPUs of the jobs that may still run when the reservation begins.
func (s *session) busyAtStart(b *booking) (claims, error) {
	busy := claims{}
	if b.Has(flagIgnoreJobs) {
		return busy, nil
	}
	return busy, wire.Jobs.Each(s.client, &wire.JobFilter{Unfinished: true}, func(j *job.Job) error {
		if end := j.ExpectedEnd(); !j.State.Ended() && j.Occupies() && j.Reservation != b.Name && (end == 0 || end > b.Start) {
			for _, share := range jobtext.Shares(j) {
				busy[share.Node] = append(busy[share.Node], share.CPUs...)
			}
		}
		return nil
	})
}

func freeCPUs(node *cluster.Node, taken []int) []int {
	var free []int
	for cpu := range node.CPUs {
		if !slices.Contains(taken, cpu) {
			free = append(free, cpu)
		}
	}
	return free
}

// candidates returns the nodes that may be picked: those of the partition, or else of
// the default one, that are in service and have the features.
func (b *booking) candidates() ([]string, error) {
	partition := cmp.Or(b.within.Partition(b.Partition), b.within.DefaultPartition())
	if partition == nil {
		return nil, sched.ErrNoPartition
	}
	b.Partition = partition.Name
	wanted, err := feature.Parse(b.Features)
	names := slices.DeleteFunc(slices.Clone(partition.Nodes), func(name string) bool { return !wanted.Every.Matches(b.within.Node(name).Features) })
	if err != nil || len(names) == 0 && b.Features != "" {
		return nil, job.ErrNodeConfiguration
	}
	return slices.DeleteFunc(names, func(name string) bool { node := b.within.Node(name); return node.Down || node.Drain }), nil
}

// pickNodes checks the nodes that the reservation has, and brings them to the number asked for.
func (b *booking) pickNodes(reserved, busy claims) error {
	for _, name := range b.Nodes {
		switch {
		case len(reserved[name]) >= b.within.Node(name).CPUs && b.Cores == nil:
			return errOverlap
		case len(busy[name]) > 0 && (b.old == nil || !slices.Contains(b.old.Nodes, name)):
			return job.ErrNodesBusy
		}
	}
	if b.namesNodes || b.nodeCount == 0 {
		return nil
	}
	if extra := len(b.Nodes) - b.nodeCount; extra >= 0 {
		b.Nodes = slices.SortedFunc(slices.Values(b.Nodes), hostlist.Compare)[extra:]
		return nil
	}
	names, err := b.candidates()
	names = slices.DeleteFunc(edited(names, -1, b.Nodes), func(name string) bool { return len(reserved[name])+len(busy[name]) > 0 })
	if names = slices.Concat(b.Nodes, names); len(names) < b.nodeCount {
		return cmp.Or(err, error(job.ErrNodesBusy))
	}
	b.Nodes = names[:b.nodeCount]
	return nil
}

// pickCores takes a core of each node that it may, and the rest from the first ones.
func (b *booking) pickCores(reserved, busy claims) error {
	names, err := b.candidates()
	if b.namesNodes {
		names, err = b.Nodes, nil
	}
	free := claims{}
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		free[name] = freeCPUs(b.within.Node(name), slices.Concat(reserved[name], busy[name]))
		return len(free[name]) < max(1, b.coresPerNode)
	})
	if err != nil || len(names) < b.nodeCount {
		return cmp.Or(err, error(job.ErrNodesBusy))
	}
	b.Nodes, b.Cores = names[:min(len(names), cmp.Or(b.nodeCount, b.coreCount), b.coreCount)], map[string][]int{}
	left := b.coreCount
	for i, name := range b.Nodes {
		count := cmp.Or(b.coresPerNode, min(len(free[name]), left-len(b.Nodes[i+1:])))
		b.Cores[name], left = free[name][:count], left-count
	}
	if left > 0 {
		return job.ErrNodesBusy
	}
	return nil
}
