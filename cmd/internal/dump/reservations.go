package dump

import (
	"slices"

	"sloop/cmd/internal/nodeview"
	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/compat/tree"
	"sloop/spool/cluster"
)

// Reservations describes reservations of the cluster's nodes.
func (d *Document) Reservations(reservations []cluster.Reservation) {
	tree.Each(d.Writer, "reservations", reservations, func(r cluster.Reservation) {
		cpus := d.cluster.ReservedCPUs(r)
		d.joined("accounts", r.Accounts)
		d.Blank("burst_buffer")
		d.count("core_count", cpus)
		d.reservedCores(&r)
		d.moment("end_time", r.End)
		d.Text("features", r.Features)
		d.Words("flags", reservationFlags(&r)...)
		d.joined("groups", r.Groups)
		d.Text("licenses", jobtext.LicenseList(r.Licenses))
		d.Int("max_start_delay", r.MaxStartDelay.Seconds())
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

func (d *Document) reservedCores(r *cluster.Reservation) {
	shared := slices.DeleteFunc(slices.Clone(r.Nodes), func(node string) bool { return r.Cores[node] == nil })
	tree.Each(d.Writer, "core_specializations", shared, func(node string) {
		d.Text("node", node)
		d.Text("core", nodeview.Ranges(r.Cores[node]))
	})
}

// reservationFlags come in another order than scontrol's.
func reservationFlags(r *cluster.Reservation) []string {
	order := []string{
		"MAINT", "DAILY", "WEEKLY", "IGNORE_JOBS", "ANY_NODES", "STATIC", "PART_NODES", "OVERLAP", "SPEC_NODES", "TIME_FLOAT",
		"REPLACE", "ALL_NODES", "PURGE_COMP", "WEEKDAY", "WEEKEND", "FLEX", "NO_HOLD_JOBS_AFTER_END", "REPLACE_DOWN",
		"MAGNETIC", "HOURLY", "USER_DELETE", "FORCE_START",
	}
	return slices.SortedStableFunc(slices.Values(r.Flags), func(a, b string) int { return slices.Index(order, a) - slices.Index(order, b) })
}
