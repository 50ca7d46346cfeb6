package nodeview

import (
	"sloop/compat/job"
	"sloop/compat/jobtext"
)

// TRES is what the node has.
func (n *Node) TRES() jobtext.TRES {
	return jobtext.TRES{Size: job.Size{CPUs: n.CPUs, Memory: n.Memory, GPUs: n.GPUs(), Billing: n.billing}, Billed: true}
}

// UsedTRES is what jobs hold of the node.
func (n *Node) UsedTRES() jobtext.TRES {
	return jobtext.TRES{Size: job.Size{CPUs: n.UsedCPUs(), Memory: n.UsedMemory(), GPUs: n.Used.GPUs()}}
}
