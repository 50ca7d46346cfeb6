package dump

import (
	"sloop/cmd/internal/nodeview"
	"sloop/compat/job"
	"sloop/compat/tree"
)

// Nodes describes nodes, as scontrol show node does, of a dispatcher that
// started at some moment.
func (d *Document) Nodes(nodes []*nodeview.Node, started job.Time) {
	tree.Each(d.Writer, "nodes", nodes, func(n *nodeview.Node) {
		d.nodeHardware(n)
		d.nodeState(n, started)
	})
	d.moment("last_update", d.now)
	d.warnIfNone(len(nodes), "No nodes to dump")
}

func load() int64 { return int64(100 * nodeview.Host().Load) }

func (d *Document) nodeHardware(n *nodeview.Node) {
	host := nodeview.Host()
	d.Text("architecture", host.Arch)
	d.Blank("burstbuffer_network_address")
	d.Int("boards", 1)
	d.moment("boot_time", host.Booted)
	d.since(v43).moment("tls_cert_last_renewal", 0)
	d.since(v43).Words("cert_flags")
	d.Blank("cluster_name")
	d.count("cores", n.CoresPerSocket())
	d.zero("specialized_cores", "cpu_binding")
	d.Int("cpu_load", load())
	d.given("free_mem", int64(host.FreeMemory))
	d.count("cpus", n.CPUs)
	d.count("effective_cpus", n.CPUs)
	d.Blank("specialized_cpus")
	d.zero("energy.average_watts", "energy.base_consumed_energy", "energy.consumed_energy")
	d.given("energy.current_watts", 0)
	d.zero("energy.previous_consumed_energy", "energy.last_collected")
	d.before(v45).empty("external_sensors")
	d.Text("extra", n.Extra)
	d.before(v45).empty("power")
	d.Words("features", n.AvailableFeatures()...)
	d.Words("active_features", n.Features...)
	d.Blank("gpu_spec")
	d.Text("gres", n.GRESText())
	d.Text("gres_drained", "N/A")
	d.Text("gres_used", n.UsedGRESText())
	d.Blank("instance_id", "instance_type")
}

func (d *Document) nodeState(n *nodeview.Node, started job.Time) {
	d.moment("last_busy", started)
	d.Blank("mcs_label")
	d.zero("specialized_memory")
	d.Text("name", n.Name)
	d.Words("next_state_after_reboot", "INVALID")
	d.Text("address", n.Name)
	d.Text("hostname", n.Name)
	d.Words("state", n.State.DocumentNames()...)
	d.Text("operating_system", nodeview.Host().OS)
	d.Blank("owner")
	d.Words("partitions", n.PartitionNames()...)
	d.Int("port", nodeview.Port)
	d.Int("real_memory", int64(n.Memory))
	d.zero("res_cores_per_gpu")
	d.Text("comment", n.Comment)
	d.Text("reason", n.Reason)
	d.moment("reason_changed_at", n.ReasonTime)
	d.Text("reason_set_by_user", n.ReasonUser)
	d.moment("resume_after", 0)
	d.Text("reservation", n.Reservation)
	d.since(v45).bound("suspend_time", 0)
	d.Int("alloc_memory", int64(n.UsedMemory()))
	d.count("alloc_cpus", n.UsedCPUs())
	d.count("alloc_idle_cpus", n.CPUs-n.UsedCPUs())
	d.Text("tres_used", n.UsedTRES().String())
	d.before(v45).Real("tres_weighted", 0)
	d.moment("slurmd_start_time", started)
	d.count("sockets", n.Sockets)
	d.count("threads", n.ThreadsPerCore)
	d.Int("temporary_disk", int64(n.TmpDisk))
	d.count("weight", n.Weight)
	d.since(v43).Blank("topology")
	d.Text("tres", n.TRES().String())
	d.Text("version", d.cluster.Slurm.String())
}
