package dump

import (
	"cmp"
	"math"
	"strings"
	"time"

	"sloop/cmd/internal/nodeview"
	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/compat/tree"
	"sloop/spool/cluster"
)

// Partitions describes partitions over the cluster's nodes.
func (d *Document) Partitions(partitions []cluster.Partition, nodes []*nodeview.Node) {
	tree.Each(d.Writer, "partitions", partitions, func(p cluster.Partition) { d.partition(&p, nodeview.Total(nodes, p.Nodes)) })
	d.moment("last_update", d.now)
	d.warnIfNone(len(partitions), "No partitions to dump")
}

func (d *Document) joined(path string, names []string) { d.Text(path, strings.Join(names, ",")) }

func (d *Document) partition(p *cluster.Partition, size job.Size) {
	exclusive := "NO"
	if p.Exclusive {
		exclusive = "NODE"
	}
	d.Blank("nodes.allowed_allocation")
	d.Text("nodes.configured", hostlist.CompressSorted(p.Nodes))
	d.count("nodes.total", size.Nodes)
	d.joined("accounts.allowed", p.AllowAccounts)
	d.joined("accounts.deny", p.DenyAccounts)
	d.Blank("groups.allowed")
	d.joined("qos.allowed", p.AllowQOS)
	d.joined("qos.deny", p.DenyQOS)
	d.Text("qos.assigned", p.QOS)
	d.Blank("alternate", "tres.billing_weights")
	d.Text("tres.configured", jobtext.TRES{Size: size, Billed: true}.String())
	d.Blank("cluster")
	d.Words("select_type", "NONE")
	d.Words("cpus.task_binding")
	d.count("cpus.total", size.CPUs)
	d.partitionMemory("defaults", p.DefaultMemPerCPU, 0)
	d.limit("defaults.time", p.DefaultTime)
	d.Blank("defaults.job")
	d.flags("flags", flag{"DEFAULT", p.Default}, flag{"HIDDEN", p.Hidden})
	d.Text("partition.exclusive", exclusive)
	d.Text("partition.oversubscribe", "NO")
	d.Words("partition.state", string(p.State))
	d.partitionLimits(p)
}

func (d *Document) partitionLimits(p *cluster.Partition) {
	d.Int("grace_time", p.GraceTime.Seconds())
	d.bound("maximums.cpus_per_node", int64(p.MaxCPUsPerNode))
	d.bound("maximums.cpus_per_socket", 0)
	d.partitionMemory("maximums", p.MaxMemPerCPU, p.MaxMemPerNode)
	d.bound("maximums.nodes", int64(p.MaxNodes))
	d.zero("maximums.shares", "maximums.oversubscribe.jobs")
	d.Words("maximums.oversubscribe.flags")
	d.limit("maximums.time", cmp.Or(p.MaxTime, job.Unlimited))
	d.missing("maximums.over_time_limit")
	d.count("minimums.nodes", p.MinNodes)
	d.Text("name", p.Name)
	d.Blank("node_sets")
	d.Words("preempt_mode", strings.ToUpper(cmp.Or(string(p.PreemptMode), "CLUSTER_GLOBAL")))
	d.count("priority.job_factor", p.PriorityFactor)
	d.count("priority.tier", p.PriorityTier)
	d.missing("timeouts.resume", "timeouts.suspend")
	d.Blank("topology")
	d.missing("suspend_time")
}

// partitionMemory begins with Slurm's own number, whose top bit means "per CPU".
func (d *Document) partitionMemory(path string, perCPU, perNode job.Megabytes) {
	raw := int64(perNode)
	if perCPU != 0 {
		raw, perNode = math.MinInt64|int64(perCPU), 0
	}
	d.Int(path+".memory_per_cpu", raw)
	d.optional(path+".partition_memory_per_cpu", int64(perCPU))
	d.number(path+".partition_memory_per_node", int64(perNode), perCPU == 0, false)
}

// Reservations describes reservations of the cluster's nodes.
func (d *Document) Reservations(reservations []cluster.Reservation, nodes []*nodeview.Node) {
	tree.Each(d.Writer, "reservations", reservations, func(r cluster.Reservation) {
		cpus := nodeview.Total(nodes, r.Nodes).CPUs
		d.joined("accounts", r.Accounts)
		d.Blank("burst_buffer")
		d.count("core_count", cpus)
		d.Words("core_specializations")
		d.moment("end_time", r.End)
		d.Blank("features")
		d.Words("flags", r.Flags...)
		d.Blank("groups")
		d.Text("licenses", jobtext.LicenseList(r.Licenses))
		d.zero("max_start_delay")
		d.Text("name", r.Name)
		d.count("node_count", len(r.Nodes))
		d.Text("node_list", hostlist.CompressSorted(r.Nodes))
		d.Text("partition", r.Partition)
		d.given("purge_completed.time", 300)
		d.moment("start_time", r.Start)
		d.Text("tres", jobtext.TRES{Size: job.Size{CPUs: cpus}}.String())
		d.joined("users", r.Users)
	})
	d.moment("last_update", d.now)
}

// Licenses counts licences.
func (d *Document) Licenses(licenses []nodeview.License) {
	tree.Each(d.Writer, "licenses", licenses, func(l nodeview.License) {
		d.Text("LicenseName", l.Name)
		d.count("Total", l.Total)
		d.count("Used", l.Used)
		d.count("Free", l.Total-l.Used)
		d.Bool("Remote", false)
		d.count("Reserved", l.Reserved)
		d.zero("LastConsumed", "LastDeficit", "LastUpdate")
		d.Blank("Nodes")
	})
	d.moment("last_update", d.now)
}

// Ping says how long the dispatcher took to answer.
func (d *Document) Ping(latency time.Duration) {
	d.List("pings", func() {
		d.Object("", func() {
			d.Text("hostname", d.cluster.Host.Name)
			d.Bool("responding", true)
			d.Int("latency", latency.Microseconds())
			d.Bool("primary", true)
			d.Text("status", "No error")
		})
	})
}
