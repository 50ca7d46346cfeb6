package dump

import (
	"time"

	"sloop/cmd/internal/nodeview"
	"sloop/compat/tree"
)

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
