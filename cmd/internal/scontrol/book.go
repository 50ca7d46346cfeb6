package scontrol

import (
	"cmp"
	"slices"

	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/spool/cluster"
	"sloop/spool/wire"
)

const errOverlap job.Code = "Requested reservation overlaps with another reservation"

// book checks a reservation against the others and the running jobs, and picks
// its nodes if it has only their number.
func (s *session) book(b *booking) (*cluster.Edits, error) {
	if b.End <= b.Start || b.End <= now() {
		return nil, job.ErrInvalidTime
	}
	reserved := b.reservedByOthers()
	busy, err := s.busyAtStart(b)
	if err != nil {
		return nil, err
	}
	var held []string
	if old := b.within.Reservation(b.Name); old != nil {
		held = old.Nodes
	}
	for _, name := range b.Nodes {
		switch {
		case reserved[name]:
			return nil, errOverlap
		case busy[name] && !slices.Contains(held, name):
			return nil, job.ErrNodesBusy
		}
	}
	if !b.pickNodes(func(n *cluster.Node) bool { return !reserved[n.Name] && !busy[n.Name] }) {
		return nil, job.ErrNodesBusy
	}
	return &cluster.Edits{Reservations: []cluster.Reservation{b.Reservation}}, nil
}

func mayOverlap(r *cluster.Reservation) bool {
	return slices.Contains(r.Flags, flagMaint) || slices.Contains(r.Flags, flagOverlap)
}

func (b *booking) reservedByOthers() map[string]bool {
	reserved := map[string]bool{}
	for _, other := range b.within.Reservations {
		if other.Name != b.Name && other.Start < b.End && b.Start < other.End && !mayOverlap(&b.Reservation) && !mayOverlap(&other) {
			for _, name := range other.Nodes {
				reserved[name] = true
			}
		}
	}
	return reserved
}

// busyAtStart is the nodes of the jobs that may still run when the reservation begins.
func (s *session) busyAtStart(b *booking) (map[string]bool, error) {
	busy := map[string]bool{}
	if b.has(flagIgnoreJobs) {
		return busy, nil
	}
	return busy, wire.Jobs.Each(s.client, &wire.JobFilter{Unfinished: true}, func(j *job.Job) error {
		if end := j.ExpectedEnd(); !j.State.Ended() && j.Occupies() && j.Reservation != b.Name && (end == 0 || end > b.Start) {
			for _, share := range jobtext.Shares(j) {
				busy[share.Node] = true
			}
		}
		return nil
	})
}

// pickNodes brings the nodes to the number asked for, from those of the partition
// that are free. A count of cores is met with whole nodes, and a partition that
// is given alone is taken whole.
func (b *booking) pickNodes(free func(*cluster.Node) bool) (enough bool) {
	partition := cmp.Or(b.within.Partition(b.Partition), b.within.DefaultPartition())
	if b.nodeCount+b.coreCount == 0 {
		if len(b.Nodes)+len(b.Licenses) > 0 || b.Partition == "" {
			return true
		}
		b.nodeCount = len(partition.Nodes)
	}
	if b.nodeCount > 0 {
		b.Nodes = slices.Clone(b.Nodes[:min(len(b.Nodes), b.nodeCount)])
	}
	cores := 0
	for _, name := range b.Nodes {
		cores += b.within.Node(name).CPUs
	}
	satisfied := func() bool { return len(b.Nodes) >= b.nodeCount && cores >= b.coreCount }
	if satisfied() || partition == nil {
		return satisfied()
	}
	b.Partition = partition.Name
	for _, name := range partition.Nodes {
		if node := b.within.Node(name); !satisfied() && !node.Down && !node.Drain && free(node) && !slices.Contains(b.Nodes, name) {
			b.Nodes, cores = append(b.Nodes, name), cores+node.CPUs
		}
	}
	return satisfied()
}
