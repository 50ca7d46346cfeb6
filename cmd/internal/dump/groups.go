package dump

import (
	"sloop/cmd/internal/nodeview"
	"sloop/compat/job"
	"sloop/spool/cluster"
)

// Group is some nodes of a partition.
type Group struct {
	Partition *cluster.Partition
	Nodes     []*nodeview.Node
}

// Groups describes the rows of sinfo, each divided into its like nodes.
func (d *Document) Groups(rows []Group) {
	sizes := map[*cluster.Partition]job.Size{}
	d.List("sinfo", func() {
		for _, row := range rows {
			p := row.Partition
			if _, ok := sizes[p]; !ok {
				sizes[p] = d.cluster.SizeOfPartition(p)
			}
			for _, group := range alike(row.Nodes) {
				d.Object("", func() {
					d.groupCounts(group)
					d.groupTraits(group, p)
					d.Object("partition", func() { d.partition(p, sizes[p]) })
				})
			}
		}
	})
}

// alike divides a row's nodes by the generic resources in use, which a document
// shows whatever the format. A row without nodes is one group all the same.
func alike(nodes []*nodeview.Node) [][]*nodeview.Node {
	groups := make([][]*nodeview.Node, 1)
	places := map[string]int{}
	for _, n := range nodes {
		place, known := places[n.UsedGRESText()]
		if !known {
			place = len(places)
			places[n.UsedGRESText()] = place
		}
		if place == len(groups) {
			groups = append(groups, nil)
		}
		groups[place] = append(groups[place], n)
	}
	return groups
}

// ends returns the first and the last of group, which are blank if it is empty.
func ends(group []*nodeview.Node) (first, last *nodeview.Node) {
	if len(group) == 0 {
		blank := &nodeview.Node{Node: &cluster.Node{}}
		return blank, blank
	}
	return group[0], group[len(group)-1]
}

func (d *Document) groupCounts(group []*nodeview.Node) {
	first, _ := ends(group)
	var names []string
	var busy, idle, other, usedCPUs, idleCPUs, otherCPUs int
	for _, n := range group {
		names, usedCPUs = append(names, n.Name), usedCPUs+n.UsedCPUs()
		switch {
		case n.State.Busy():
			busy++
		case n.State.Unavailable():
			other++
		default:
			idle++
		}
		if spare := n.CPUs - n.UsedCPUs(); n.State.Unavailable() {
			otherCPUs += spare
		} else {
			idleCPUs += spare
		}
	}
	d.Int("port", nodeview.Port)
	if len(group) == 0 {
		d.Words("node.state", "UNKNOWN")
	} else {
		d.Words("node.state", first.State.DocumentNames()...)
	}
	d.count("nodes.allocated", busy)
	d.count("nodes.idle", idle)
	d.count("nodes.other", other)
	d.count("nodes.total", len(group))
	d.Words("nodes.hostnames")
	d.Words("nodes.addresses")
	d.Words("nodes.nodes", names...)
	d.count("cpus.allocated", usedCPUs)
	d.count("cpus.idle", idleCPUs)
	d.count("cpus.other", otherCPUs)
	d.count("cpus.total", usedCPUs+idleCPUs+otherCPUs)
}

// groupTraits shows, as Slurm does, the first node's traits and the last one's memory in use.
func (d *Document) groupTraits(group []*nodeview.Node, p *cluster.Partition) {
	n, last := ends(group)
	span := func(path string, measure func(*nodeview.Node) int) {
		least, most := measure(n), measure(n)
		for _, other := range group {
			least, most = min(least, measure(other)), max(most, measure(other))
		}
		d.count(path+".minimum", least)
		d.count(path+".maximum", most)
	}
	span("cpus", func(n *nodeview.Node) int { return n.CPUs })
	span("cpus.load", func(*nodeview.Node) int { return int(load()) })
	d.bound("cpus.per_node.max", int64(p.MaxCPUsPerNode))
	span("sockets", func(n *nodeview.Node) int { return n.Sockets })
	span("cores", (*nodeview.Node).CoresPerSocket)
	span("threads", func(n *nodeview.Node) int { return n.ThreadsPerCore })
	span("disk", func(n *nodeview.Node) int { return int(n.TmpDisk) })
	span("memory", func(n *nodeview.Node) int { return int(n.Memory) })
	d.given("memory.free.minimum", int64(nodeview.Host().FreeMemory))
	d.given("memory.free.maximum", int64(nodeview.Host().FreeMemory))
	d.Int("memory.allocated", int64(last.UsedMemory()))
	span("weight", func(n *nodeview.Node) int { return n.Weight })
	d.joined("features.total", n.AvailableFeatures())
	d.joined("features.active", n.Features)
	d.Text("gres.total", n.GRESText())
	d.Text("gres.used", n.UsedGRESText())
	d.Blank("cluster")
	d.Text("comment", n.Comment)
	d.Text("extra", n.Extra)
	d.Text("reason.description", n.Reason)
	d.Int("reason.time", n.ReasonTime.Unix())
	d.before(v45).Text("reason.user", n.ReasonUser)
	d.Text("reservation", n.Reservation)
	d.since(v45).Text("reason_set_by_user", n.ReasonUser)
	d.Blank("resource_spec.cpus")
	d.zero("resource_spec.memory")
}
