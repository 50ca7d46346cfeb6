package dump

import (
	"fmt"
	"strings"

	"sloop/cmd/internal/nodeview"
	"sloop/compat/job"
	"sloop/spool/cluster"
)

// Group is some nodes of a partition.
type Group struct {
	Partition *cluster.Partition
	Nodes     []*nodeview.Node
}

// Groups describes the rows of sinfo, each divided into its like nodes, on a
// cluster that has all these nodes.
func (d *Document) Groups(rows []Group, all []*nodeview.Node) {
	sizes := map[*cluster.Partition]job.Size{}
	d.List("sinfo", func() {
		for _, row := range rows {
			p := row.Partition
			if _, ok := sizes[p]; !ok {
				sizes[p] = nodeview.Total(all, p.Nodes)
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

// alike divides nodes by what they are. Their states part them only if the row's format did.
func alike(nodes []*nodeview.Node) [][]*nodeview.Node {
	var groups [][]*nodeview.Node
	places := map[string]int{}
	for _, n := range nodes {
		traits := *n.Node
		traits.Name = ""
		key := fmt.Sprintf("%#v %q", traits, n.UsedGRESText())
		if _, ok := places[key]; !ok {
			places[key], groups = len(groups), append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], n)
	}
	return groups
}

func (d *Document) groupCounts(group []*nodeview.Node) {
	first := group[0]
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
	d.Words("node.state", first.State.Names()...)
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
	d.count("cpus.total", len(group)*first.CPUs)
}

// groupTraits shows, as Slurm does, the first node's traits and the last one's memory in use.
func (d *Document) groupTraits(group []*nodeview.Node, p *cluster.Partition) {
	n, last := group[0], group[len(group)-1]
	both := func(path string, value int) {
		d.count(path+".minimum", value)
		d.count(path+".maximum", value)
	}
	both("cpus", n.CPUs)
	both("cpus.load", int(load()))
	d.bound("cpus.per_node.max", int64(p.MaxCPUsPerNode))
	both("sockets", n.Sockets)
	both("cores", n.CoresPerSocket())
	both("threads", n.ThreadsPerCore)
	both("disk", int(n.TmpDisk))
	both("memory", int(n.Memory))
	d.given("memory.free.minimum", int64(nodeview.Host().FreeMemory))
	d.given("memory.free.maximum", int64(nodeview.Host().FreeMemory))
	d.Int("memory.allocated", int64(last.UsedMemory()))
	both("weight", n.Weight)
	d.Text("features.total", strings.Join(n.Features, ","))
	d.Text("features.active", strings.Join(n.Features, ","))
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
