package scontrol

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/lookup"
	"sloop/cmd/internal/nodeview"
	"sloop/compat/job"
	"sloop/spool/accounts"
	"sloop/spool/cluster"
	"sloop/spool/sched"
	"sloop/spool/wire"
)

// managerQuery is what `show assoc_mgr` is asked for. An empty list allows all.
type managerQuery map[string][]string

func (q managerQuery) allows(key, name string) bool {
	return q[key] == nil || slices.ContainsFunc(q[key], func(wanted string) bool { return strings.EqualFold(wanted, name) })
}

func readManagerQuery(args []string) (managerQuery, error) {
	q := managerQuery{}
	for _, arg := range args {
		typed, value, _ := strings.Cut(strings.ToLower(arg), "=")
		keys := []string{"accounts", "flags", "qos", "users"}
		at := slices.IndexFunc(keys, func(key string) bool { return typed != "" && strings.HasPrefix(key, typed) })
		if at < 0 || value == "" {
			return nil, cli.Verbatim("invalid entity: " + arg + " for keyword:show assoc_mgr")
		}
		q[keys[at]] = append(q[keys[at]], strings.Split(value, ",")...)
	}
	if flags := q["flags"]; flags != nil {
		q["flags"] = slices.DeleteFunc([]string{"users", "assoc", "qos"}, func(flag string) bool { return !strings.Contains(strings.Join(flags, ","), flag) })
		if len(q["flags"]) == 0 {
			return nil, cli.Verbatim("invalid flag '" + strings.Join(flags, ",") + "', valid options are 'Assoc, QOS, and/or Users'")
		}
	}
	return q, nil
}

// manager has the limits of accounts and QOS, and what counts against them now.
type manager struct {
	*session
	*cluster.Cluster
	query managerQuery
	jobs  []*job.Job
}

func (s *session) showAssociationManager(args []string) error {
	query, err := readManagerQuery(args)
	if err != nil {
		return err
	}
	state, err := s.cluster()
	if err != nil {
		return err
	}
	m := &manager{session: s, Cluster: &state.Cluster, query: query}
	if m.jobs, err = wire.Jobs.All(s.client, &wire.JobFilter{Unfinished: true}); err != nil {
		return err
	}
	shares, err := wire.Shares.All(s.client, &wire.None{})
	if err != nil {
		return err
	}
	usage, err := wire.QOSUsage.Do(s.client, &wire.None{})
	if err != nil {
		return err
	}
	s.call.Printf("Current Association Manager state\n")
	m.section("users", "User", m.users(shares))
	m.section("assoc", "Association", m.associations(shares))
	m.section("qos", "QOS", m.qualities(usage.ByName))
	return nil
}

func (m *manager) section(flag, heading string, records []record) {
	if !m.query.allows("flags", flag) || len(records) == 0 {
		return
	}
	gap, joint := "\n", "\n    "
	if m.oneLine {
		gap, joint = "", " "
	}
	m.call.Printf("%s%s Records\n%[1]s", gap, heading)
	for _, r := range records {
		m.call.Printf("%s\n", strings.Join(r, joint))
	}
}

func withUID(user string) string {
	const nobody = 1<<32 - 2
	if uid, known := lookup.User(user); known {
		return fmt.Sprintf("%s(%d)", user, uid)
	}
	return fmt.Sprintf("%s(%d)", user, uint32(nobody))
}

func (m *manager) users(shares []*wire.Share) (records []record) {
	seen := map[string]bool{"": true}
	for _, share := range shares {
		if user := share.User; !seen[user] && m.query.allows("users", user) {
			seen[user] = true
			usual, _ := m.Association(user, nil, "")
			records = append(records, record{fmt.Sprintf("UserName=%s DefAccount=%s DefWckey=%s AdminLevel=%s",
				withUID(user), cmp.Or(usual.Account, share.Account), m.DefaultWCKey(user), m.User(user).Level)})
		}
	}
	return records
}

// load is what some jobs count against limits.
type load struct {
	running, accruing, submitted int
	held, secondsLeft            cluster.TRES
}

func (m *manager) loadOf(counts func(*job.Job) bool) (l load) {
	nodes := map[string]bool{}
	for _, j := range m.jobs {
		if !counts(j) {
			continue
		}
		tasks := max(1, j.ArrayTasks.Len())
		l.submitted += tasks
		if j.State == job.Pending && j.Hold == job.NotHeld && j.EligibleTime != 0 && j.EligibleTime <= now() {
			l.accruing += tasks
		}
		if !j.Occupies() {
			continue
		}
		size := cluster.TRESOf(j.Allocation.Size())
		l.running, l.held = l.running+1, l.held.Plus(size, 1)
		if j.TimeLimit.Finite() {
			const minute = 60 // one that has begun counts whole
			l.secondsLeft = l.secondsLeft.Plus(size, (max(0, j.Real(j.TimeLimit.Span())-j.Elapsed(now())).Seconds()+minute-1)/minute*minute)
		}
		for _, share := range j.Allocation.Shares {
			nodes[share.Node] = true
		}
		l.held["node"] = int64(len(nodes))
	}
	return l
}

// against writes a limit and what is used of it, as in "4(1)".
func against(limit *int, used int) string {
	return fmt.Sprintf("%s(%d)", cmp.Or(accounts.CountText(limit), "N"), used)
}

// ownLimit is like against, and empty where there is no limit.
func ownLimit(limit *int, used int) string { return either(limit == nil, "", against(limit, used)) }

func (m *manager) eachAgainst(limits cluster.TRES, used func(resource string) int64) string {
	var items []string
	for _, name := range slices.Concat(m.TrackedTRES(), slices.Sorted(maps.Keys(limits))) {
		limit, bounded := limits[name]
		if item := fmt.Sprintf("%s=%s(%d)", name, either(bounded, strconv.FormatInt(limit, 10), "N"), used(name)); !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	return strings.Join(items, ",")
}

func (l load) holds(resource string) int64       { return l.held[resource] }
func (l load) minutesLeft(resource string) int64 { return l.secondsLeft[resource] / 60 }

func (m *manager) amounts(limits cluster.TRES) string {
	var items []string
	for _, name := range slices.Concat(m.TrackedTRES(), slices.Sorted(maps.Keys(limits))) {
		if item := fmt.Sprintf("%s=%d", name, limits[name]); limits[name] != 0 && !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	return strings.Join(items, ",")
}

func minutes(limit *job.Minutes) string {
	if limit == nil || *limit == job.Unlimited {
		return ""
	}
	return strconv.Itoa(int(*limit))
}

// groupLimits has the two lines of counts, and then those of resources.
func (m *manager) groupLimits(limits cluster.Limits, budget cluster.TRES, l load, used sched.Balance) (r record) {
	r.add("GrpJobs=%s GrpJobsAccrue=%s", against(limits.GroupJobs, l.running), against(limits.GroupJobsAccrue, l.accruing))
	r.add("GrpSubmitJobs=%s GrpWall=%s(%.2f)", against(limits.GroupSubmitJobs, l.submitted), cmp.Or(minutes(limits.GroupWall), "N"), used.Wall()/60)
	r.add("GrpTRES=%s", m.eachAgainst(limits.GroupTRES, l.holds))
	r.add("GrpTRESMins=%s", m.eachAgainst(budget, func(resource string) int64 { return int64(used.Of(resource) / 60) }))
	r.add("GrpTRESRunMins=%s", m.eachAgainst(limits.GroupTRESRunMinutes, l.minutesLeft))
	return r
}

func (m *manager) addJobLimits(r *record, limits cluster.Limits) {
	r.add("MaxTRESPJ=%s", m.amounts(limits.MaxTRESPerJob))
	r.add("MaxTRESPN=%s", m.amounts(limits.MaxTRESPerNode))
	r.add("MaxTRESMinsPJ=%s", m.amounts(limits.MaxTRESMinutes))
}

func (m *manager) associations(shares []*wire.Share) (records []record) {
	level := map[string]int{}
	above := func(s *wire.Share) string { return either(s.User == "", m.Account(s.Account).Parent, s.Account) }
	for _, s := range shares {
		level[above(s)] += s.RawShares
	}
	for _, s := range shares {
		// As in Slurm, a user's accounts come with the user.
		if m.query.allows("accounts", s.Account) && (s.User == "" || m.query.allows("users", s.User)) {
			records = append(records, m.association(s, level[above(s)]))
		}
	}
	return records
}

func (m *manager) association(s *wire.Share, levelShares int) (r record) {
	account := m.Account(s.Account)
	a, user, parent := cluster.Association{Account: s.Account, Terms: account.Terms}, "", ""
	counts := func(j *job.Job) bool {
		return slices.ContainsFunc(m.Chain(j.Account), func(above *cluster.Account) bool { return above.Name == s.Account })
	}
	if s.User != "" {
		a, _ = m.AssociationIn(s.Partition, s.User, nil, s.Account)
		a.User, a.Account, user = s.User, s.Account, withUID(s.User)
		counts = func(j *job.Job) bool {
			return sched.PayerOf(m.Cluster, j) == sched.Payer{Account: s.Account, User: s.User, Partition: s.Partition}
		}
	} else if account.Parent != "" {
		parent = fmt.Sprintf("%s(%d)", account.Parent, m.AssociationNumber(account.Parent, "", ""))
	}
	l, own := m.loadOf(counts), m.Inherit(a.Terms, s.Account)
	r.add("ClusterName=%s Account=%s UserName=%s Partition=%s Priority=%s ID=%d", m.Name, s.Account, user, s.Partition,
		cmp.Or(accounts.CountText(own.Priority), "0"), m.AssociationNumber(s.Account, s.User, s.Partition))
	r.add("SharesRaw/Norm/Level/Factor=%d/%.2f/%d/%.2f", s.RawShares, s.NormShares, levelShares, s.FairShare)
	r.add("UsageRaw/Norm/Efctv=%.2f/%.2f/%.2f", s.Used.Of("billing"), s.NormUsage, s.EffectiveUsage)
	r.add("ParentAccount=%s Lineage=%s DefAssoc=%s", parent, m.Lineage(a), either(a.Default, "Yes", "No"))
	r = append(r, m.groupLimits(a.Limits, a.Budget(), l, s.Used)...)
	r.add("MaxJobs=%s MaxJobsAccrue=%s MaxSubmitJobs=%s MaxWallPJ=%s",
		ownLimit(own.MaxJobs, l.running), ownLimit(own.MaxJobsAccrue, l.accruing), ownLimit(own.MaxSubmitJobs, l.submitted), minutes(own.Wall()))
	m.addJobLimits(&r, own.Limits)
	r.add("MinPrioThresh=%s", accounts.CountText(own.MinPriorityThreshold))
	r.add("Comment=%s", orNull(a.Comment))
	return r
}

func (m *manager) qualities(usage map[string]sched.Balance) (records []record) {
	names := m.query["qos"]
	for i := 0; m.query["qos"] == nil && i < len(m.QOS); i++ {
		names = append(names, m.QOS[i].Name)
	}
	for _, name := range names {
		if i := slices.IndexFunc(m.QOS, func(q cluster.QOS) bool { return q.Name == name }); i >= 0 {
			records = append(records, m.quality(&m.QOS[i], i+1, usage[name]))
		}
	}
	return records
}

func (m *manager) quality(q *cluster.QOS, id int, used sched.Balance) (r record) {
	under := func(j *job.Job) bool {
		p := m.Partition(cluster.SolePartition(j))
		return strings.EqualFold(j.QOS, q.Name) || p != nil && p.QOS == q.Name
	}
	r.add("QOS=%s(%d)", q.Name, id)
	r.add("UsageRaw=%f", used.Of("billing"))
	group := m.groupLimits(q.Limits, q.GroupTRESMinutes, m.loadOf(under), used)
	r.addJoined(group[:2])
	r = append(r, group[2:]...)
	r.add("MaxWallPJ=%s", minutes(q.Wall()))
	m.addJobLimits(&r, q.Limits)
	r.add("MinPrioThresh=%s ", accounts.CountText(q.MinPriorityThreshold))
	r.add("MinTRESPJ=%s", m.amounts(q.MinTRESPerJob))
	r.add("PreemptMode=%s", nodeview.PreemptMode(q.PreemptMode))
	r.add("Priority=%d", q.Priority)
	m.addHolders(&r, under, holderLimits{"Account", "PA", func(j *job.Job) string { return j.Account },
		q.MaxJobsPerAccount, q.MaxJobsAccruePerAccount, q.MaxSubmitJobsPerAccount, q.MaxTRESPerAccount, q.MaxTRESRunMinutesPerAccount})
	m.addHolders(&r, under, holderLimits{"User", "PU", func(j *job.Job) string { return fmt.Sprintf("%s(%d)", j.User, j.UID) },
		q.MaxJobs, q.MaxJobsAccrue, q.MaxSubmitJobs, q.MaxTRESPerUser, q.MaxTRESRunMinutesPerUser})
	return r
}

// holderLimits are those that a QOS sets for each account, or for each user.
type holderLimits struct {
	noun, suffix                 string
	holder                       func(*job.Job) string
	running, accruing, submitted *int
	held, minutesLeft            cluster.TRES
}

func (m *manager) addHolders(r *record, under func(*job.Job) bool, h holderLimits) {
	holders := map[string]bool{}
	for _, j := range m.jobs {
		if under(j) {
			holders[h.holder(j)] = true
		}
	}
	indent := either(m.oneLine, "", "    ")
	if len(holders) == 0 {
		r.add("%s Limits%sNo %[1]ss", h.noun, either(m.oneLine, "=", "\n        "))
		return
	}
	r.add("%s Limits%s", h.noun, either(m.oneLine, "=", ""))
	for _, name := range slices.Sorted(maps.Keys(holders)) {
		l := m.loadOf(func(j *job.Job) bool { return under(j) && h.holder(j) == name })
		counts := fmt.Sprintf("MaxJobs%s=%s MaxJobsAccrue%[1]s=%[3]s MaxSubmitJobs%[1]s=%[4]s",
			h.suffix, against(h.running, l.running), against(h.accruing, l.accruing), against(h.submitted, l.submitted))
		r.add("%s", either(m.oneLine, name+"={"+counts, "  "+name+"\n        "+counts))
		r.add("%sMaxTRES%s=%s", indent, h.suffix, m.eachAgainst(h.held, l.holds))
		r.add("%sMaxTRESRunMins%s=%s%s", indent, h.suffix, m.eachAgainst(h.minutesLeft, l.minutesLeft), either(m.oneLine, "}", ""))
	}
}
