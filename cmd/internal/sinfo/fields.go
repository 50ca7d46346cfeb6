package sinfo

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/nodeview"
	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/report"
	"sloop/compat/unit"
	"sloop/spool/cluster"
)

type (
	node      = nodeview.Node
	partition = cluster.Partition
	field     = report.Field[*row]
)

func fields(dates unit.DateFormat) report.Table[*row] {
	return slices.Concat(partitionFields(), sizeFields(), stateFields(dates), nodeFields())
}

// listedFields is in the order of --helpFormat.
func listedFields() report.Table[*row] {
	table := fields(unit.DateFormat{})
	slices.SortFunc(table, func(a, b field) int { return cmp.Compare(sortName(a), sortName(b)) })
	return table
}

// sortName places a field in the alphabet, but Sockets ahead of SocketCoreThread.
func sortName(f field) string {
	return strings.Replace(strings.ToLower(f.Name), "sockets", "socket", 1)
}

func partitionFields() report.Table[*row] {
	byName := report.By(func(r *row) string { return r.partition.Name })
	return report.Table[*row]{
		{Name: "Partition", Letter: 'P', Header: "PARTITION", Help: "the partition, with a star if it is the default",
			Value: ofPartition(func(p *partition) string { return starredName(p, report.MaxWidth) }), Compare: byName},
		{Name: "PartitionName", Letter: 'R', Header: "PARTITION", Help: "the partition",
			Value: ofPartition(func(p *partition) string { return p.Name }), Compare: byName},
		{Name: "Available", Letter: 'a', Header: "AVAIL", Help: "the partition's state",
			Value: ofPartition(func(p *partition) string { return strings.ToLower(string(p.State)) }),
			Compare: report.By(func(r *row) int {
				return slices.Index([]cluster.PartitionState{cluster.PartitionInactive, cluster.PartitionDown, cluster.PartitionDrain, cluster.PartitionUp}, r.partition.State)
			})},
		{Name: "Time", Letter: 'l', Header: "TIMELIMIT", Help: "the longest time limit allowed",
			Value:   ofPartition(func(p *partition) string { return limit(cmp.Or(p.MaxTime, job.Unlimited)) }),
			Compare: report.By(func(r *row) job.Minutes { return cmp.Or(r.partition.MaxTime, job.Unlimited) })},
		{Name: "DefaultTime", Letter: 'L', Header: "DEFAULTTIME", Help: "the time limit of a job that gives none",
			Value: ofPartition(func(p *partition) string { return limit(p.DefaultTime) })},
		{Name: "Size", Letter: 's', Header: "JOB_SIZE", Help: "the fewest and the most nodes of a job", Value: ofPartition(jobSize),
			Compare: func(a, b *row) int {
				most := func(r *row) int { return cmp.Or(r.partition.MaxNodes, math.MaxInt) }
				return cmp.Or(cmp.Compare(most(a), most(b)), cmp.Compare(a.partition.MinNodes, b.partition.MinNodes))
			}},
		{Name: "MaxCPUsPerNode", Letter: 'B', Header: "MAX_CPUS_PER_NODE", Help: "the most CPUs of a node that the partition may use",
			Value: ofPartition(func(p *partition) string { return nodeview.Bound(p.MaxCPUsPerNode) })},
		{Name: "PreemptMode", Letter: 'M', Header: "PREEMPT_MODE", Help: "what happens to a preempted job",
			Value: ofPartition(func(p *partition) string { return nodeview.PreemptMode(p.PreemptMode) }),
			Compare: report.By(func(r *row) int {
				return slices.Index([]cluster.PreemptMode{cluster.PreemptSuspend, cluster.PreemptRequeue, cluster.PreemptCancel}, r.partition.PreemptMode)
			})},
		partitionNumber("PriorityTier", 'p', "PRIO_TIER", "the partition's tier", func(p *partition) int { return p.PriorityTier }),
		partitionNumber("PriorityJobFactor", 'I', "PRIO_JOB_FACTOR", "the partition's part in a job's priority", func(p *partition) int { return p.PriorityFactor }),
		{Name: "AllocNodes", Letter: 'S', Header: "ALLOCNODES", Help: "the hosts that may submit",
			Value: ofPartition(func(p *partition) string { return cmp.Or(strings.Join(p.AllocNodes, ","), "all") })},
		partitionText("Groups", 'g', "GROUPS", "the groups that may submit", func(p *partition) string { return cmp.Or(strings.Join(p.AllowGroups, ","), "all") }),
		partitionText("OverSubscribe", 'h', "OVERSUBSCRIBE", "whether jobs may share CPUs", func(p *partition) string { return p.Oversubscribe.String() }),
		partitionText("Root", 'r', "ROOT", "whether only root may submit", rootOnly),
		{Name: "Cluster", Letter: 'V', Header: "CLUSTER", Help: "the cluster, under --clusters", Value: report.Fixed[*row]("N/A")},
	}
}

func sizeFields() report.Table[*row] {
	sockets := func(n *node) int { return n.Sockets }
	threads := func(n *node) int { return n.ThreadsPerCore }
	return report.Table[*row]{
		size("CPUs", 'c', "CPUS", "the CPUs of a node", func(n *node) int { return n.CPUs }),
		size("Sockets", 'X', "SOCKETS", "the sockets of a node", sockets),
		size("Cores", 'Y', "CORES", "the cores of a socket", (*node).CoresPerSocket),
		size("Threads", 'Z', "THREADS", "the threads of a core", threads),
		size("Memory", 'm', "MEMORY", "the memory of a node, in megabytes", func(n *node) int { return int(n.Memory) }),
		size("Disk", 'd', "TMP_DISK", "the temporary disk of a node, in megabytes", func(n *node) int { return int(n.TmpDisk) }),
		size("Weight", 'w', "WEIGHT", "the node's weight: the lightest is used first", func(n *node) int { return n.Weight }),
		{Name: "SocketCoreThread", Letter: 'z', Header: "S:C:T", Help: "sockets, cores and threads",
			Value: report.Text(func(r *row) string {
				return r.spread(sockets) + ":" + r.spread((*node).CoresPerSocket) + ":" + r.spread(threads)
			}),
			Compare: report.By(func(r *row) int {
				return (r.least(sockets)*1000+r.least((*node).CoresPerSocket))*1000 + r.least(threads)
			})},
		{Name: "AllocMem", Header: "ALLOCMEM", Help: "the memory that jobs hold of a node, in megabytes",
			Value: report.Number(func(r *row) int { return r.least(func(n *node) int { return int(n.UsedMemory()) }) })},
		{Name: "Nodes", Letter: 'D', Header: "NODES", Help: "the number of nodes",
			Value: report.Number(func(r *row) int { return len(r.nodes) }), Compare: report.By(func(r *row) int { return len(r.nodes) })},
		{Name: "NodeAI", Letter: 'A', Header: "NODES(A/I)", Help: "the nodes that are allocated and idle",
			Value:   func(b []byte, r *row) []byte { t := r.countNodes(); return fmt.Appendf(b, "%d/%d", t.used, t.idle) },
			Compare: report.By(func(r *row) int { return r.countNodes().used })},
		{Name: "NodeAIOT", Letter: 'F', Header: "NODES(A/I/O/T)", Help: "the nodes that are allocated, idle and other, and their total",
			Value:   func(b []byte, r *row) []byte { return r.countNodes().append(b) },
			Compare: report.By(func(r *row) int { return r.countNodes().used })},
		{Name: "CPUsState", Letter: 'C', Header: "CPUS(A/I/O/T)", Help: "the CPUs that are allocated, idle and other, and their total",
			Value: func(b []byte, r *row) []byte { return r.countCPUs().append(b) }},
	}
}

func stateFields(dates unit.DateFormat) report.Table[*row] {
	byState := report.By(func(r *row) nodeview.State { return r.first().State })
	byUser := report.By(func(r *row) job.UID {
		if len(r.nodes) > 0 && r.first().ReasonUser == "" {
			return math.MaxUint32
		}
		return r.first().ReasonUID
	})
	return report.Table[*row]{
		{Name: "StateCompact", Letter: 't', Header: "STATE", Help: "the state, in short", Compare: byState,
			Value: ofNode("n/a", func(n *node) string { _, short := n.State.Words(); return short })},
		{Name: "StateLong", Letter: 'T', Header: "STATE", Help: "the state", Compare: byState,
			Value: ofNode("n/a", func(n *node) string { long, _ := n.State.Words(); return long })},
		{Name: "StateComplete", Header: "STATECOMPLETE", Help: "the state with all its flags",
			Value: ofNode("n/a", func(n *node) string { return strings.ToLower(strings.Join(n.State.Names(), "+")) })},
		text("Reason", 'E', "REASON", "why the node is down or drained", "none", func(n *node) string { return n.Reason }),
		{Name: "TimeStamp", Letter: 'H', Header: "TIMESTAMP", Help: "when the reason was given",
			Value:   func(b []byte, r *row) []byte { return dates.Append(b, r.first().ReasonTime) },
			Compare: report.By(func(r *row) job.Time { return r.first().ReasonTime.Whole() })},
		{Name: "User", Letter: 'u', Header: "USER", Help: "who gave the reason", Compare: byUser,
			Value: ofNode("root", func(n *node) string { return cmp.Or(n.ReasonUser, "Unknown") })},
		{Name: "UserLong", Letter: 'U', Header: "USER", Help: "who gave the reason, with their uid", Compare: byUser,
			Value: ofNode("root(0)", func(n *node) string {
				if n.ReasonUser == "" {
					return "Unknown"
				}
				return fmt.Sprintf("%s(%d)", n.ReasonUser, n.ReasonUID)
			})},
		{Name: "Reservation", Letter: 'i', Header: "RESERVATION", Help: "the reservation that holds the node",
			Value: ofNode("", func(n *node) string { return n.Reservation })},
	}
}

func nodeFields() report.Table[*row] {
	name := func(n *node) string { return n.Name }
	return report.Table[*row]{
		{Name: "NodeList", Letter: 'N', Header: "NODELIST", Help: "the nodes, as a host list", Compare: compareNames,
			Value: report.Text(func(r *row) string { return hostlist.Compress(r.names()) })},
		{Name: "NodeHost", Letter: 'n', Header: "HOSTNAMES", Help: "the node's host name", Value: ofNode("", name), Compare: compareNames},
		{Name: "NodeAddr", Letter: 'o', Header: "NODE_ADDR", Help: "the node's address, which is its name", Value: ofNode("", name), Compare: compareNames},
		text("Features", 'f', "AVAIL_FEATURES", "the node's features", "(null)", func(n *node) string { return strings.Join(n.AvailableFeatures(), ",") }),
		text("features_act", 'b', "ACTIVE_FEATURES", "the node's active features", "(null)", func(n *node) string { return strings.Join(n.Features, ",") }),
		{Name: "Gres", Letter: 'G', Header: "GRES", Help: "the node's generic resources", Value: ofNode("(null)", (*node).GRESText)},
		{Name: "GresUsed", Header: "GRES_USED", Help: "the generic resources in use", Value: ofNode("(null)", (*node).UsedGRESText)},
		text("Comment", 0, "COMMENT", "the administrator's comment", "(null)", func(n *node) string { return n.Comment }),
		text("Extra", 0, "EXTRA", "the node's extra text", "(null)", func(n *node) string { return n.Extra }),
		{Name: "CPUsLoad", Letter: 'O', Header: "CPU_LOAD", Help: "the host's load average",
			Value: ofNode("0.00", func(*node) string { return strconv.FormatFloat(nodeview.Host().Load, 'f', 2, 64) })},
		{Name: "FreeMem", Letter: 'e', Header: "FREE_MEM", Help: "the host's free memory, in megabytes",
			Value: ofNode("0", func(*node) string { return strconv.Itoa(int(nodeview.Host().FreeMemory)) })},
		{Name: "Version", Letter: 'v', Header: "VERSION", Help: "the version of Slurm",
			Value: ofNode("N/A", func(*node) string { return cli.SlurmVersion().String() })},
		{Name: "Port", Header: "PORT", Help: "the port of the node's daemon", Inert: true,
			Value: ofNode("0", func(*node) string { return strconv.Itoa(nodeview.Port) })},
	}
}

func listNames(call *cli.Call) {
	report.WriteNames(call.Out, listedFields().Names(), 20, 4, "")
}

func listLetters(call *cli.Call) {
	var letters []string
	for _, f := range listedFields() {
		// Slurm gives GresUsed the letter of Gres, which can never reach it.
		if f.Name == "GresUsed" {
			f.Letter = 'G'
		}
		if f.Letter != 0 {
			letters = append(letters, "%"+string(f.Letter))
		}
	}
	report.WriteNames(call.Out, letters, 6, 8, "")
}
