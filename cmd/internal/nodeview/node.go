// Package nodeview owns what Slurm's commands say about a node at one moment:
// its state under each of its names, and what of it is in use.
package nodeview

import (
	"slices"

	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/spool/cluster"
	"sloop/spool/wire"
)

// Node is a node with what jobs and reservations hold of it.
type Node struct {
	*cluster.Node
	Used  job.Share
	State State
	// Reservation is the one that holds the node now, if any.
	Reservation string
	// Partitions are those that have the node, in the cluster's order.
	Partitions []*cluster.Partition
	// billing is its price in the dearest of those that have weights.
	billing job.Billing
}

// Of returns the cluster's nodes in the order in which Slurm lists them.
func Of(state *wire.ClusterState, now job.Time) []*Node {
	c := &state.Cluster
	nodes := make([]*Node, len(c.Nodes))
	named := make(map[string]*Node, len(c.Nodes))
	for i := range c.Nodes {
		nodes[i] = &Node{Node: &c.Nodes[i]}
		named[c.Nodes[i].Name] = nodes[i]
	}
	each := func(names []string, visit func(*Node)) {
		for _, name := range names {
			if node := named[name]; node != nil {
				visit(node)
			}
		}
	}
	for _, use := range state.Busy {
		each([]string{use.Node}, func(node *Node) { node.take(use) })
	}
	for i := range c.Partitions {
		each(c.Partitions[i].Nodes, func(node *Node) { node.join(c, &c.Partitions[i]) })
	}
	for _, reservation := range c.ReservationsAt(now) {
		if active(&reservation, now) {
			each(reservation.Nodes, func(node *Node) { node.reserve(&reservation) })
		}
	}
	for _, node := range nodes {
		node.State |= node.baseState()
		switch {
		case node.Fail:
			node.State |= Fail
		case node.Drain:
			node.State |= Drain
		}
	}
	slices.SortFunc(nodes, func(a, b *Node) int { return hostlist.Compare(a.Name, b.Name) })
	return nodes
}

func (n *Node) join(c *cluster.Cluster, p *cluster.Partition) {
	n.Partitions = append(n.Partitions, p)
	if p.BillingWeights == "" {
		return
	}
	if billing := c.BilledSize(p, *n.Node).Billing; billing.Cost >= n.billing.Cost {
		n.billing = billing
	}
}

func (n *Node) take(use wire.NodeUse) {
	n.Used = use.Share
	if use.Completing {
		n.State |= Completing
	}
}

func (n *Node) reserve(r *cluster.Reservation) {
	if _, partial := r.Cores[n.Name]; partial {
		return
	}
	n.Reservation = r.Name
	n.State |= Reserved
	if r.Has("MAINT") {
		n.State |= Maintenance
	}
}

func (n *Node) baseState() State {
	switch {
	case n.Down:
		return Down
	case n.UsedCPUs() == n.CPUs:
		return Allocated
	case n.UsedCPUs() > 0 || n.Used.Memory > 0:
		return Mixed
	}
	return Idle
}

// UsedCPUs counts the CPUs that jobs hold. A job of the open cluster may have
// been given more than there are.
func (n *Node) UsedCPUs() int { return min(len(n.Used.CPUs), n.CPUs) }

// UsedMemory is the memory that jobs hold.
func (n *Node) UsedMemory() job.Megabytes { return min(n.Used.Memory, n.Memory) }

// CoresPerSocket is the middle one of the node's sockets, cores and threads.
func (n *Node) CoresPerSocket() int { return n.CPUs / max(1, n.Sockets*n.ThreadsPerCore) }

// PartitionNames lists the node's partitions.
func (n *Node) PartitionNames() []string {
	names := make([]string, len(n.Partitions))
	for i, p := range n.Partitions {
		names[i] = p.Name
	}
	return names
}
