package dump

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/tree"
	"sloop/spool/cluster"
)

// Where sacctmgr says that the controller and the database are. Nothing listens there.
const (
	ControlHost = "127.0.0.1"
	ControlPort = 6817
)

// Related is what sacctmgr adds to a user or an account on request.
type Related struct {
	Associations []cluster.Association
	// Coordination names a user's accounts, or an account's coordinators.
	Coordination []string
}

// Member is a user, whose default association is Usual.
type Member struct {
	cluster.User
	Usual cluster.Association
	Related
}

// Account is an account that sacctmgr lists.
type Account struct {
	*cluster.Account
	Related
}

// Users is the document of `sacctmgr show user`.
func (d *Document) Users(users []Member) {
	tree.Each(d.Writer, "users", users, func(u Member) {
		d.Words("administrator_level", u.Level.String())
		d.related(u.Related, func(account string) bool { return slices.Contains(u.Coordinates, account) })
		d.count("default.qos", d.cluster.QOSNumber(u.Usual.DefaultQOS))
		d.Text("default.account", u.Usual.Account)
		d.Blank("default.wckey")
		d.Words("flags", "NONE")
		d.Text("name", u.Name)
		d.Blank("old_name")
		d.Words("wckeys")
	})
}

// Accounts is the document of `sacctmgr show account`.
func (d *Document) Accounts(accounts []Account) {
	tree.Each(d.Writer, "accounts", accounts, func(a Account) {
		d.related(a.Related, func(user string) bool { return slices.Contains(d.cluster.User(user).Coordinates, a.Name) })
		d.Text("description", a.Description)
		d.Text("name", a.Name)
		d.Text("organization", a.Organization)
		d.Words("flags")
	})
}

func (d *Document) related(r Related, isDirect func(name string) bool) {
	tree.Each(d.Writer, "associations", r.Associations, d.associationName)
	tree.Each(d.Writer, "coordinators", r.Coordination, func(name string) {
		d.Text("name", name)
		d.Bool("direct", isDirect(name))
	})
}

func (d *Document) associationName(a cluster.Association) {
	d.Text("account", a.Account)
	d.Text("cluster", d.cluster.Name)
	d.Text("partition", a.Partition)
	d.Text("user", a.User)
	d.count("id", a.ID)
}

// Associations is the document of `sacctmgr show association`. An account's own has no User.
func (d *Document) Associations(associations []cluster.Association) {
	tree.Each(d.Writer, "associations", associations, func(a cluster.Association) {
		d.Words("accounting")
		d.Text("account", a.Account)
		d.Text("cluster", d.cluster.Name)
		d.Text("comment", a.Comment)
		d.Text("default.qos", a.DefaultQOS)
		d.Words("flags")
		d.Object("max", func() { d.associationLimits(&a.Terms) })
		d.count("id", a.ID)
		d.Bool("is_default", a.Default)
		d.Text("lineage", d.cluster.Lineage(a))
		ceiling(d, "min.priority_threshold", a.MinPriorityThreshold)
		if a.User == "" {
			d.Text("parent_account", d.cluster.Account(a.Account).Parent)
		} else {
			d.Blank("parent_account")
		}
		d.Text("partition", a.Partition)
		ceiling(d, "priority", a.Priority)
		d.qosNames("qos", a.QOS)
		d.count("shares_raw", rawShares(a.Shares, a.SharesFromParent))
		d.Text("user", a.User)
	})
}

func (d *Document) qosNames(path string, names []string) {
	d.Words(path, slices.SortedFunc(slices.Values(names), func(a, b string) int { return d.cluster.QOSNumber(a) - d.cluster.QOSNumber(b) })...)
}

func (d *Document) associationLimits(t *cluster.Terms) {
	ceiling(d, "jobs.per.count", t.GroupJobs)
	ceiling(d, "jobs.per.accruing", t.GroupJobsAccrue)
	ceiling(d, "jobs.per.submitted", t.GroupSubmitJobs)
	ceiling(d, "jobs.per.wall_clock", t.Wall())
	ceiling(d, "jobs.active", t.MaxJobs)
	ceiling(d, "jobs.accruing", t.MaxJobsAccrue)
	ceiling(d, "jobs.total", t.MaxSubmitJobs)
	d.amounts("tres.total", t.GroupTRES)
	d.amounts("tres.group.minutes", t.Budget())
	d.amounts("tres.group.active", t.GroupTRESRunMinutes)
	d.amounts("tres.minutes.total", nil)
	d.amounts("tres.minutes.per.job", t.MaxTRESMinutes)
	d.amounts("tres.per.job", t.MaxTRESPerJob)
	d.amounts("tres.per.node", t.MaxTRESPerNode)
	ceiling(d, "per.account.wall_clock", t.GroupWall)
}

// QOS is the document of `sacctmgr show qos`.
func (d *Document) QOS(qualities []cluster.QOS) {
	tree.Each(d.Writer, "qos", qualities, func(q cluster.QOS) {
		d.Text("description", q.Description)
		d.flags("flags",
			flag{"PARTITION_MINIMUM_NODE", q.PartitionMinNodes}, flag{"PARTITION_MAXIMUM_NODE", q.PartitionMaxNodes},
			flag{"PARTITION_TIME_LIMIT", q.PartitionTimeLimit}, flag{"ENFORCE_USAGE_THRESHOLD", q.EnforceUsageThreshold},
			flag{"NO_RESERVE", q.NoReserve}, flag{"REQUIRED_RESERVATION", q.RequiresReservation}, flag{"DENY_LIMIT", q.DenyOnLimit},
			flag{"OVERRIDE_PARTITION_QOS", q.OverPartQOS}, flag{"NO_DECAY", q.NoDecay}, flag{"USAGE_FACTOR_SAFE", q.UsageFactorSafe})
		d.count("id", d.cluster.QOSNumber(q.Name))
		d.Object("limits", func() { d.qosLimits(&q) })
		d.Text("name", q.Name)
		d.qosNames("preempt.list", q.Preempts)
		d.Words("preempt.mode", strings.ToUpper(cmp.Or(string(q.PreemptMode), "disabled")))
		exempt := cmp.Or(q.PreemptExemptTime, new(job.Span))
		d.number("preempt.exempt_time", exempt.Seconds(), q.PreemptExemptTime != nil, q.PreemptExemptTime == nil)
		d.given("priority", int64(q.Priority))
		d.factor("usage_factor", &q.UsageFactor)
		d.factor("usage_threshold", q.UsageThreshold)
	})
}

func (d *Document) qosLimits(q *cluster.QOS) {
	d.Int("grace_time", q.GraceTime.Seconds())
	ceiling(d, "max.active_jobs.accruing", q.GroupJobsAccrue)
	ceiling(d, "max.active_jobs.count", q.GroupJobs)
	ceiling(d, "max.jobs.count", q.GroupSubmitJobs)
	ceiling(d, "max.jobs.active_jobs.per.account", q.MaxJobsPerAccount)
	ceiling(d, "max.jobs.active_jobs.per.user", q.MaxJobs)
	ceiling(d, "max.jobs.per.account", q.MaxSubmitJobsPerAccount)
	ceiling(d, "max.jobs.per.user", q.MaxSubmitJobs)
	d.amounts("max.tres.total", q.GroupTRES)
	d.amounts("max.tres.minutes.total", q.GroupTRESMinutes)
	d.amounts("max.tres.minutes.per.qos", q.GroupTRESRunMinutes)
	d.amounts("max.tres.minutes.per.job", q.MaxTRESMinutes)
	d.amounts("max.tres.minutes.per.account", q.MaxTRESRunMinutesPerAccount)
	d.amounts("max.tres.minutes.per.user", q.MaxTRESRunMinutesPerUser)
	d.amounts("max.tres.per.account", q.MaxTRESPerAccount)
	d.amounts("max.tres.per.job", q.MaxTRESPerJob)
	d.amounts("max.tres.per.node", q.MaxTRESPerNode)
	d.amounts("max.tres.per.user", q.MaxTRESPerUser)
	ceiling(d, "max.wall_clock.per.qos", q.GroupWall)
	ceiling(d, "max.wall_clock.per.job", q.Wall())
	ceiling(d, "max.accruing.per.account", q.MaxJobsAccruePerAccount)
	ceiling(d, "max.accruing.per.user", q.MaxJobsAccrue)
	d.factor("factor", q.LimitFactor)
	ceiling(d, "min.priority_threshold", q.MinPriorityThreshold)
	d.amounts("min.tres.per.job", q.MinTRESPerJob)
}

// Clusters is the document of `sacctmgr show cluster`, which lists this one or none.
func (d *Document) Clusters(listed bool) {
	var clusters []*cluster.Cluster
	if listed {
		clusters = append(clusters, d.cluster)
	}
	tree.Each(d.Writer, "clusters", clusters, func(c *cluster.Cluster) {
		d.Text("controller.host", ControlHost)
		d.count("controller.port", ControlPort)
		d.flags("flags", flag{"MULTIPLE_SLURMD", len(c.Nodes) > 1})
		d.Text("name", c.Name)
		d.Text("nodes", hostlist.Compress(c.NodeNames()))
		d.Object("associations.root", func() { d.associationName(cluster.Association{ID: 1, Account: cluster.RootAccount}) })
		d.count("rpc_version", c.Slurm.Protocol())
		d.listAmounts("tres", c.TrackedTRES(), cluster.TRESOf(cluster.SizeOf(c.Nodes...)))
	})
}

// TRES is the document of `sacctmgr show tres`.
func (d *Document) TRES(names []string) { d.listAmounts("TRES", names, nil) }

// DatabasePing is the document of `sacctmgr ping`.
func (d *Document) DatabasePing() {
	tree.Each(d.Writer, "pings", []string{ControlHost}, func(host string) {
		d.Text("hostname", host)
		d.Bool("responding", true)
		d.zero("latency")
		d.Bool("primary", true)
		d.Text("status", "No error")
	})
}

// ceiling writes a limit, of which nil is none.
func ceiling[T int | job.Minutes](d *Document, path string, limit *T) {
	d.number(path, int64(*cmp.Or(limit, new(T))), limit != nil, limit == nil)
}

// fraction writes a real number that may be missing or unlimited.
func (d *Document) fraction(path string, f float64, set, infinite bool) {
	d.Object(path, func() {
		d.Bool("set", set)
		d.Bool("infinite", infinite)
		d.Real("number", f)
	})
}

func (d *Document) factor(path string, f *float64) {
	d.fraction(path, *cmp.Or(f, new(0.0)), f != nil, f == nil)
}

func (d *Document) amounts(path string, tres cluster.TRES) {
	d.listAmounts(path, slices.SortedFunc(maps.Keys(tres), func(a, b string) int {
		return cmp.Or(cmp.Compare(d.cluster.TRESNumber(a), d.cluster.TRESNumber(b)), cmp.Compare(a, b))
	}), tres)
}

func (d *Document) listAmounts(path string, names []string, amounts cluster.TRES) {
	tree.Each(d.Writer, path, names, func(tres string) {
		kind, name, _ := strings.Cut(tres, "/")
		d.Text("type", kind)
		d.Text("name", name)
		d.count("id", d.cluster.TRESNumber(tres))
		d.Int("count", amounts[tres])
	})
}

// rawShares writes Fairshare=parent as Slurm keeps it.
func rawShares(shares int, fromParent bool) int {
	if fromParent {
		return math.MaxInt32
	}
	return shares
}
