package dump

import (
	"time"

	"sloop/cmd/internal/nodeview"
	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/compat/tree"
	"sloop/spool/cluster"
)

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
		d.before(v45).empty("watts")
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
		d.since(v44).Blank("Nodes")
	})
	d.moment("last_update", d.now)
}

// Ping says how long the dispatcher took to answer.
func (d *Document) Ping(latency time.Duration) {
	d.List("pings", func() {
		d.Object("", func() {
			d.Text("hostname", d.cluster.Host.Name)
			d.before(v45).Text("pinged", "UP")
			d.Bool("responding", true)
			d.Int("latency", latency.Microseconds())
			d.before(v45).Text("mode", "primary")
			d.Bool("primary", true)
			d.since(v45).Text("status", "No error")
		})
	})
}
