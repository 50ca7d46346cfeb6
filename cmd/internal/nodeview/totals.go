package nodeview

import (
	"sloop/compat/job"
	"sloop/compat/jobtext"
)

// TRES is what the node has.
func (n *Node) TRES() jobtext.TRES {
	return jobtext.TRES{Size: job.Size{CPUs: n.CPUs, Memory: n.Memory, GPUs: n.GPUs()}, Billed: true}
}

// UsedTRES is what jobs hold of the node.
func (n *Node) UsedTRES() jobtext.TRES {
	return jobtext.TRES{Size: job.Size{CPUs: n.UsedCPUs(), Memory: n.UsedMemory(), GPUs: n.Used.GPUs()}}
}

// Total adds up those of the nodes that are named.
func Total(nodes []*Node, names []string) job.Size {
	named := make(map[string]bool, len(names))
	for _, name := range names {
		named[name] = true
	}
	var size job.Size
	for _, n := range nodes {
		if named[n.Name] {
			size.Nodes++
			size.CPUs += n.CPUs
			size.Memory += n.Memory
			size.GPUs += n.GPUs()
		}
	}
	return size
}
