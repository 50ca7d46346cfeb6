package cluster

import (
	"fmt"
	"iter"
	"slices"

	"sloop/compat/job"
)

// Node is one pretend node, or the host of an open cluster.
type Node struct {
	Name           string
	CPUs           int
	Sockets        int
	ThreadsPerCore int
	Memory         job.Megabytes
	TmpDisk        job.Megabytes
	Weight         int
	Features       []string
	// InactiveFeatures are available, but not among the active Features.
	InactiveFeatures []string
	GRES             []GRES

	Down  bool
	Drain bool
	// Fail marks a drained node that is expected to fail.
	Fail bool
	// Reason is why the node is down or drained, as ReasonUser said at ReasonTime.
	Reason     string
	ReasonUser string
	ReasonUID  job.UID
	ReasonTime job.Time
	Comment    string
	Extra      string
}

// NewNode returns a node with the defaults, and neither CPUs nor memory.
func NewNode(name string) Node { return Node{Name: name, Sockets: 1, ThreadsPerCore: 1, Weight: 1} }

// GroupNodes yields the names of nodes that are otherwise alike, with one of
// them, in the order in which each kind first appears.
func GroupNodes(nodes []Node) iter.Seq2[[]string, Node] {
	var groups []*nodeGroup
	byLook := map[string]*nodeGroup{}
	for _, node := range nodes {
		name := node.Name
		node.Name = ""
		look := fmt.Sprintf("%#v", node)
		if byLook[look] == nil {
			byLook[look] = &nodeGroup{Node: node}
			groups = append(groups, byLook[look])
		}
		byLook[look].names = append(byLook[look].names, name)
	}
	return func(yield func([]string, Node) bool) {
		for _, group := range groups {
			if !yield(group.names, group.Node) {
				return
			}
		}
	}
}

// SizeOf adds up nodes.
func SizeOf(nodes ...Node) job.Size {
	size := job.Size{Nodes: len(nodes)}
	for _, n := range nodes {
		size.CPUs += n.CPUs
		size.Memory += n.Memory
		for _, g := range n.GRES {
			if g.Name == job.GPU {
				size.GPUs += int(g.Count)
			}
		}
	}
	return size
}

// NodeNames lists the nodes in Slurm's order.
func (c *Cluster) NodeNames() []string { return keysOf(c.Nodes) }

// AvailableFeatures lists a node's features, whether they are active or not.
func (n *Node) AvailableFeatures() []string {
	return slices.Concat(n.InactiveFeatures, n.Features)
}
