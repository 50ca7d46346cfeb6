package nodeview

import (
	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/spool/wire"
)

// PartitionNames lists the node's partitions.
func (n *Node) PartitionNames() []string {
	names := make([]string, len(n.Partitions))
	for i, p := range n.Partitions {
		names[i] = p.Name
	}
	return names
}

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

// License is a licence with the numbers that jobs and reservations hold.
type License struct {
	Name                  string
	Total, Used, Reserved int
}

// Licenses counts the cluster's licences.
func Licenses(state *wire.ClusterState, now job.Time) []License {
	var licenses []License
	for _, l := range state.Cluster.Licenses {
		counted := License{Name: l.Name, Total: l.Count, Used: count(state.Licenses, l.Name)}
		for _, r := range Reservations(&state.Cluster, now) {
			if active(&r, now) {
				counted.Reserved += count(r.Licenses, l.Name)
			}
		}
		licenses = append(licenses, counted)
	}
	return licenses
}

func count(licenses []job.License, name string) (total int) {
	for _, l := range licenses {
		if l.Name == name {
			total += l.Count
		}
	}
	return total
}
