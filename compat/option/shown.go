package option

import (
	"cmp"
	"strconv"
	"strings"

	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/unit"
)

// unset is how --verbose lists an option whose value came to nothing.
const unset = "unset"

// Shown is the value of an option in effect as --verbose lists it, which is
// mostly what was made of the value, and not what was typed.
func (o *Options) Shown(use Use, dates unit.DateFormat) string {
	switch r := use.row; {
	case r.show != nil:
		return r.show(o)
	case r.date != nil:
		return dates.Format(*r.date(o))
	case r.limit != nil:
		return unit.Limit(*r.limit(o))
	case r.stream != nil:
		return *r.stream(o)
	case r.count != nil:
		return strconv.Itoa(*r.count(o))
	case r.size:
		size, _ := unit.ParseMegabytes(use.Value) // It has been read before.
		return showSize(size)
	case r.arg == "" || r.optional && use.Value == "":
		return "set"
	}
	return use.Value
}

func showSize(size job.Megabytes) string {
	switch {
	case size == 0:
		return "0?"
	case size%1024 == 0:
		return unit.WholeMemory(size)
	}
	return strconv.FormatInt(int64(size), 10)
}

func (o *Options) showNodes() string {
	if o.MaxNodes == o.MinNodes {
		return strconv.Itoa(o.MinNodes)
	}
	return strconv.Itoa(o.MinNodes) + "-" + strconv.Itoa(o.MaxNodes)
}

// showNodeList shows a list as it was typed, and a file by its nodes.
func (o *Options) showNodeList(long, list string) string {
	if !strings.Contains(o.Text(long), "/") {
		return o.Text(long)
	}
	names, _ := hostlist.Expand(list) // A bad list is refused next.
	return hostlist.Compress(names)
}

func (o *Options) showNodeShape() string {
	var text string
	for i, count := range []int{o.Topology.SocketsPerNode, o.Topology.CoresPerSocket, o.Topology.ThreadsPerCore} {
		if count > 0 && i > 0 {
			text += ":"
		}
		if count > 0 {
			text += strconv.Itoa(count)
		}
	}
	return cmp.Or(text, unset)
}

func (o *Options) showDistribution() string {
	if size := o.Distribution.PlaneSize; size > 0 {
		return o.Distribution.Text + "=" + strconv.Itoa(size)
	}
	return o.Distribution.Text
}

func (o *Options) showGRES() string {
	if o.NoGRES {
		return o.Text("gres")
	}
	items := strings.Split(o.Text("gres"), ",")
	for i, item := range items {
		items[i] = gresPrefix + strings.TrimPrefix(item, gresPrefix)
	}
	return strings.Join(items, ",")
}

func (o *Options) showGPUsPerTask() string {
	const head = gresPrefix + job.GPU
	text := strings.NewReplacer(head+":", "", head+"=", "", "=", ":").Replace(strings.Join(o.gpusPerTask(), ","))
	return cmp.Or(text, "(null)")
}

func (o *Options) showSharing() string {
	return [...]string{
		job.ShareDefault: unset, job.Exclusive: "exclusive", job.ExclusiveUser: "user", job.ExclusiveMCS: "mcs",
		job.ExclusiveTopo: "topo", job.Oversubscribe: "oversubscribe",
	}[o.Sharing]
}

func (o *Options) showRequeue() string {
	if o.Requeue == job.No {
		return "no-requeue"
	}
	return cmp.Or(o.Text("requeue"), "requeue")
}

func (o *Options) showNoKill() string {
	if !o.NoKill {
		return unset
	}
	return "set"
}

func (o *Options) showWarning() string {
	var flags string
	if o.Warning.Reservation {
		flags = "R"
	}
	if o.Warning.BatchOnly {
		flags += "B"
	}
	text := strings.TrimPrefix(flags+":"+unit.SignalName(o.Warning.Signal), ":")
	if o.Warning.Before != usualWarning {
		text += "@" + strconv.FormatInt(o.Warning.Before.Seconds(), 10)
	}
	return text
}

func (o *Options) showSwitches() string {
	count, _, _ := strings.Cut(o.Text("switches"), "@")
	if wait, given := o.switchWait(); given && wait != unit.Forever {
		return count + "@" + unit.Span(wait)
	}
	return count
}

func (o *Options) showBell() string {
	return [...]string{job.Yes: "bell-always", job.No: "bell-never"}[o.Bell]
}
