package dump

import (
	"cmp"
	"math"
	"strings"

	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/compat/tree"
	"sloop/spool/cluster"
)

// Partitions describes partitions of the cluster.
func (d *Document) Partitions(partitions []cluster.Partition) {
	tree.Each(d.Writer, "partitions", partitions, func(p cluster.Partition) { d.partition(&p, d.cluster.SizeOfPartition(&p)) })
	d.moment("last_update", d.now)
	d.warnIfNone(len(partitions), "No partitions to dump")
}

func (d *Document) partition(p *cluster.Partition, size job.Size) {
	exclusive := "NO"
	if p.Exclusive {
		exclusive = "NODE"
	} else if p.ExclusiveUser {
		exclusive = "USER"
	}
	d.joined("nodes.allowed_allocation", p.AllocNodes)
	d.Text("nodes.configured", hostlist.CompressSorted(p.Nodes))
	d.count("nodes.total", size.Nodes)
	d.joined("accounts.allowed", p.AllowAccounts)
	d.joined("accounts.deny", p.DenyAccounts)
	d.joined("groups.allowed", p.AllowGroups)
	d.joined("qos.allowed", p.AllowQOS)
	d.joined("qos.deny", p.DenyQOS)
	d.Text("qos.assigned", p.QOS)
	d.Text("alternate", p.Alternate)
	d.Text("tres.billing_weights", string(p.BillingWeights))
	d.Text("tres.configured", jobtext.TRES{Size: size, Billed: true}.String())
	d.Blank("cluster")
	d.flags("select_type", flag{"NONE", d.version >= v45})
	d.since(v45).Words("cpus.task_binding")
	d.before(v45).zero("cpus.task_binding")
	d.count("cpus.total", size.CPUs)
	d.partitionMemory("defaults", p.DefaultMemPerCPU, max(0, p.DefaultMemPerNode))
	d.limit("defaults.time", p.DefaultTime)
	d.Blank("defaults.job")
	d.since(v45).flags("flags", flag{"DEFAULT", p.Default}, flag{"HIDDEN", p.Hidden}, flag{"NO_ROOT", p.DisableRootJobs},
		flag{"ROOT_ONLY", p.RootOnly}, flag{"REQ_RESV", p.RequiresReservation}, flag{"LLN", p.LeastLoaded})
	d.since(v45).Text("partition.exclusive", exclusive)
	d.since(v45).Text("partition.oversubscribe", p.Oversubscribe.String())
	d.since(v45).Words("partition.state", string(p.State))
	d.partitionLimits(p)
}

func (d *Document) partitionLimits(p *cluster.Partition) {
	d.Int("grace_time", p.GraceTime.Seconds())
	d.bound("maximums.cpus_per_node", int64(p.MaxCPUsPerNode))
	d.bound("maximums.cpus_per_socket", int64(p.MaxCPUsPerSocket))
	d.partitionMemory("maximums", p.MaxMemPerCPU, p.MaxMemPerNode)
	d.bound("maximums.nodes", int64(p.MaxNodes))
	sharers := 0
	if d.version < v45 && !p.Exclusive {
		sharers = max(1, p.Oversubscribe.Jobs)
	}
	forced, shares := d.version < v45 && p.Oversubscribe.Forced, sharers
	if forced {
		shares |= 1 << 15
	}
	d.count("maximums.shares", shares)
	d.count("maximums.oversubscribe.jobs", sharers)
	d.flags("maximums.oversubscribe.flags", flag{"force", forced})
	d.limit("maximums.time", cmp.Or(p.MaxTime, job.Unlimited))
	d.overrun(p.OverTimeLimit)
	d.count("minimums.nodes", p.MinNodes)
	d.Text("name", p.Name)
	d.Blank("node_sets")
	d.since(v45).Words("preempt_mode", preemptMode(strings.ToUpper(cmp.Or(string(p.PreemptMode), "CLUSTER_GLOBAL"))))
	d.count("priority.job_factor", p.PriorityFactor)
	d.count("priority.tier", p.PriorityTier)
	d.missing("timeouts.resume", "timeouts.suspend")
	d.since(v43).Blank("topology")
	d.before(v45).Words("partition.state", string(p.State))
	d.missing("suspend_time")
}

func preemptMode(name string) string {
	if name == "OFF" {
		return "DISABLED"
	}
	return name
}

func (d *Document) overrun(limit *job.Minutes) {
	const path = "maximums.over_time_limit"
	switch {
	case limit == nil:
		d.missing(path)
	case *limit == 0:
		d.given(path, 0)
	default:
		d.limit(path, *limit)
	}
}

// partitionMemory begins, in older versions, with Slurm's own number, whose top bit means "per CPU".
func (d *Document) partitionMemory(path string, perCPU, perNode job.Megabytes) {
	raw := int64(perNode)
	if perCPU != 0 {
		raw, perNode = math.MinInt64|int64(perCPU), 0
	}
	if d.version >= v45 {
		raw = 0
	}
	d.Int(path+".memory_per_cpu", raw)
	d.optional(path+".partition_memory_per_cpu", int64(perCPU))
	d.number(path+".partition_memory_per_node", int64(perNode), perCPU == 0, false)
}
