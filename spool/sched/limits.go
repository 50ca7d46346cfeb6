package sched

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"sloop/compat/job"
	"sloop/spool/cluster"
)

// Limit is one bound that a QOS or an association puts on a job.
type Limit struct {
	Reason job.Reason
	// Source names who sets it, as in "QOS short".
	Source  string
	Measure Measure
	// Resource is a name of cluster.TRES, or empty for a count of jobs or of minutes.
	Resource string
	Bound    int64

	whose sharing
	pool  audience
	// level is the place of the source among those of the job's limits.
	level int
	ofQOS bool
	// minuteFactor multiplies the minutes that a job has left.
	minuteFactor float64
	// denies has a job refused that breaks the limit all by itself.
	denies bool
}

// Measure is what a limit bounds.
type Measure uint8

// The measures.
const (
	WallTime Measure = iota
	PerJob
	PerNode
	LeastPerJob
	// JobMinutes is an amount times the time limit.
	JobMinutes
	// SpentMinutes is past usage: of a resource, or else the time that jobs have run.
	SpentMinutes
	// RunMinutes, InUse, RunningJobs and SubmittedJobs add up the jobs that share the limit.
	RunMinutes
	InUse
	RunningJobs
	SubmittedJobs
	// AccruingJobs counts those that gain priority by age. It keeps none from starting.
	AccruingJobs
)

func (m Measure) inMinutes() bool { return m == JobMinutes || m == RunMinutes }

// fades reports whether time alone lowers what counts against the limit.
func (m Measure) fades() bool { return m == SpentMinutes || m == RunMinutes }

// sharing says which jobs count against a limit together.
type sharing uint8

const (
	eachJob sharing = iota
	eachUser
	eachAccount
	wholeGroup
)

// audience selects the jobs that share a limit. An empty field matches any.
type audience struct {
	user, account, qos string
	// under matches the jobs of this account and of those below it.
	under string
	// ofAssociation matches only the jobs of the user's association that is confined
	// to partition or, if that is empty, to none.
	ofAssociation bool
	partition     string
}

// membership is what decides the limits that a job is under.
type membership struct{ user, account, qos, partition string }

// membershipOf counts a job that names several partitions in the first.
func membershipOf(j *job.Job) membership {
	m := membership{user: j.User, account: j.Account, qos: j.QOS}
	if len(j.Partitions) > 0 {
		m.partition = j.Partitions[0]
	}
	return m
}

func (s *site) includes(h audience, j membership) bool {
	if h.user != "" && h.user != j.user || h.account != "" && h.account != j.account {
		return false
	}
	if h.ofAssociation && h.partition != j.partition && (h.partition != "" || s.Confines(j.partition, j.user, j.account)) {
		return false
	}
	if h.qos != "" && !strings.EqualFold(h.qos, j.qos) {
		if p := s.partition(j.partition); p == nil || p.QOS != h.qos {
			return false
		}
	}
	return h.under == "" || slices.ContainsFunc(s.Chain(j.account), func(a *cluster.Account) bool { return a.Name == h.under })
}

// limitList gathers limits. Where several sources set the same one, a QOS overrides
// those that come after it.
type limitList struct {
	limits []Limit
	// settled holds the keys of the limits that an earlier QOS sets.
	settled map[limitKey]bool
	// model has what the limits of the present source have in common.
	model Limit
	pools [wholeGroup + 1]audience
}

// limitKind is a limit apart from its resource.
type limitKind struct {
	whose   sharing
	measure Measure
}

// limitKey is the same for the limits that override each other.
type limitKey struct {
	limitKind
	resource string
}

func (l Limit) kind() limitKind { return limitKind{l.whose, l.Measure} }

func (l *limitList) begin(source string, isQOS bool) {
	l.model.Source, l.model.ofQOS = source, isQOS
	l.model.level++
}

func (l *limitList) add(whose sharing, measure Measure, resource string, bound int64, reason job.Reason) {
	key := limitKey{limitKind{whose, measure}, resource}
	// A QOS that counts each account's jobs also overrides the count of an association.
	if l.settled[key] || !l.model.ofQOS && whose == eachUser && l.settled[limitKey{limitKind{eachAccount, measure}, resource}] {
		return
	}
	limit := l.model
	limit.whose, limit.pool, limit.Measure, limit.Resource, limit.Bound, limit.Reason = whose, l.pools[whose], measure, resource, bound, reason
	l.limits = append(l.limits, limit)
	if l.settled == nil {
		l.settled = map[limitKey]bool{}
	}
	l.settled[key] = l.model.ofQOS
}

func (l *limitList) count(whose sharing, measure Measure, bound *int, reason job.Reason) {
	if bound != nil {
		l.add(whose, measure, "", int64(*bound), reason)
	}
}

func (l *limitList) time(whose sharing, measure Measure, bound *job.Minutes, reason job.Reason) {
	if bound != nil {
		l.add(whose, measure, "", int64(*bound), reason)
	}
}

func (l *limitList) tres(whose sharing, measure Measure, bounds cluster.TRES, reasons *tresReasons) {
	if len(bounds) == 0 {
		return
	}
	for _, resource := range slices.SortedFunc(maps.Keys(bounds), func(a, b string) int {
		return cmp.Or(cmp.Compare(tresKind(a), tresKind(b)), cmp.Compare(a, b))
	}) {
		l.add(whose, measure, resource, bounds[resource], reasons[tresKind(resource)])
	}
}

// addQOS adds the limits in the order in which Slurm tries them before a start.
func (l *limitList) addQOS(q *cluster.QOS, j *job.Job) {
	l.begin("QOS "+q.Name, true)
	l.pools[wholeGroup] = audience{qos: q.Name}
	l.pools[eachUser], l.pools[eachAccount] = audience{qos: q.Name, user: j.User}, audience{qos: q.Name, account: j.Account}
	l.count(wholeGroup, RunningJobs, q.GroupJobs, "QOSGrpJobsLimit")
	l.time(wholeGroup, SpentMinutes, q.GroupWall, "QOSGrpWallLimit")
	l.count(eachAccount, RunningJobs, q.MaxJobsPerAccount, "MaxJobsPerAccount")
	l.count(eachUser, RunningJobs, q.MaxJobs, "QOSMaxJobsPerUserLimit")
	l.time(eachJob, WallTime, q.Wall(), "QOSMaxWallDurationPerJobLimit")
	l.tres(wholeGroup, SpentMinutes, q.GroupTRESMinutes, &qosSpentMinutes)
	l.tres(wholeGroup, InUse, q.GroupTRES, &qosGroup)
	l.tres(wholeGroup, RunMinutes, q.GroupTRESRunMinutes, &qosRunMinutes)
	l.tres(eachJob, JobMinutes, q.MaxTRESMinutes, &qosJobMinutes)
	l.tres(eachJob, PerJob, q.MaxTRESPerJob, &qosPerJob)
	l.tres(eachJob, PerNode, q.MaxTRESPerNode, &qosPerNode)
	l.tres(eachJob, LeastPerJob, q.MinTRESPerJob, &qosLeast)
	l.tres(eachAccount, InUse, q.MaxTRESPerAccount, &qosPerAccount)
	l.tres(eachAccount, RunMinutes, q.MaxTRESRunMinutesPerAccount, &qosAccountRunMinutes)
	l.tres(eachUser, InUse, q.MaxTRESPerUser, &qosPerUser)
	l.tres(eachUser, RunMinutes, q.MaxTRESRunMinutesPerUser, &qosUserRunMinutes)
	l.count(wholeGroup, SubmittedJobs, q.GroupSubmitJobs, "QOSGrpSubmitJobsLimit")
	l.count(eachAccount, SubmittedJobs, q.MaxSubmitJobsPerAccount, "MaxSubmitJobsPerAccount")
	l.count(eachUser, SubmittedJobs, q.MaxSubmitJobs, "QOSMaxSubmitJobPerUserLimit")
	l.count(wholeGroup, AccruingJobs, q.GroupJobsAccrue, "")
	l.count(eachAccount, AccruingJobs, q.MaxJobsAccruePerAccount, "")
	l.count(eachUser, AccruingJobs, q.MaxJobsAccrue, "")
}

// addGroup adds the limits that hold for all jobs under an association together.
func (l *limitList) addGroup(t *cluster.Terms, pool audience, factor *float64) {
	l.pools[wholeGroup] = pool
	l.count(wholeGroup, RunningJobs, t.GroupJobs, "AssocGrpJobsLimit")
	l.time(wholeGroup, SpentMinutes, t.GroupWall, "AssocGrpWallLimit")
	l.tres(wholeGroup, SpentMinutes, scaled(t.Budget(), factor), &assocSpentMinutes)
	l.tres(wholeGroup, InUse, scaled(t.GroupTRES, factor), &assocGroup)
	l.tres(wholeGroup, RunMinutes, scaled(t.GroupTRESRunMinutes, factor), &assocRunMinutes)
	l.count(wholeGroup, SubmittedJobs, t.GroupSubmitJobs, "AssocGrpSubmitJobsLimit")
	l.count(wholeGroup, AccruingJobs, t.GroupJobsAccrue, "")
}

// addOwn adds the limits that an association has for itself, or has inherited.
func (l *limitList) addOwn(t *cluster.Terms, factor *float64) {
	l.count(eachUser, RunningJobs, t.MaxJobs, "AssocMaxJobsLimit")
	l.time(eachJob, WallTime, t.Wall(), "AssocMaxWallDurationPerJobLimit")
	l.tres(eachJob, JobMinutes, scaled(t.MaxTRESMinutes, factor), &assocJobMinutes)
	l.tres(eachJob, PerJob, scaled(t.MaxTRESPerJob, factor), &assocPerJob)
	l.tres(eachJob, PerNode, scaled(t.MaxTRESPerNode, factor), &assocPerNode)
	l.count(eachUser, SubmittedJobs, t.MaxSubmitJobs, "AssocMaxSubmitJobLimit")
	l.count(eachUser, AccruingJobs, t.MaxJobsAccrue, "")
}

func (l *limitList) addAssociation(c *cluster.Cluster, a cluster.Association, factor *float64) {
	l.begin("user "+a.User+" in account "+a.Account, false)
	l.pools[eachUser] = audience{user: a.User, account: a.Account, ofAssociation: true, partition: a.Partition}
	l.addGroup(&a.Terms, l.pools[eachUser], factor)
	l.addOwn(new(c.Inherit(a.Terms, a.Account)), factor)
	for _, account := range c.Chain(a.Account) {
		l.begin("account "+account.Name, false)
		l.addGroup(&account.Terms, audience{under: account.Name}, factor)
	}
}

// scaled applies a QOS's LimitFactor.
func scaled(bounds cluster.TRES, factor *float64) cluster.TRES {
	if factor == nil {
		return bounds
	}
	bounds = maps.Clone(bounds)
	for resource, bound := range bounds {
		bounds[resource] = int64(float64(bound) * *factor)
	}
	return bounds
}

// limitsOf lists the limits on j in a partition, in the order in which Slurm tries
// them before a start.
func (s *site) limitsOf(v View, j *job.Job, partitionName string) []Limit {
	if !s.limited {
		return nil
	}
	key, groups := membership{j.User, j.Account, j.QOS, partitionName}, v.groups(j.UID)
	known, found := s.limits[key]
	if !found || !slices.Equal(known.groups, groups) {
		if s.limits == nil || len(s.limits) >= mostKnownLimits {
			s.limits = map[membership]knownLimits{}
		}
		known = knownLimits{groups, s.findLimits(v, j, partitionName)}
		s.limits[key] = known
	}
	return known.limits
}

// knownLimits are those of a user who was in some Unix groups. Callers must not change them.
type knownLimits struct {
	groups []string
	limits []Limit
}

// mostKnownLimits bounds the cache where users may make up names of accounts.
const mostKnownLimits = 4096

func (s *site) findLimits(v View, j *job.Job, partitionName string) []Limit {
	l, governing := limitList{model: Limit{minuteFactor: 1}}, s.governingQOS(j, partitionName)
	l.model.denies = slices.ContainsFunc(governing, func(q *cluster.QOS) bool { return q.DenyOnLimit })
	if own := s.qosOf(j); own != nil && own.UsageFactorSafe {
		l.model.minuteFactor = own.UsageFactor
	}
	var factor *float64
	for _, q := range governing {
		l.addQOS(q, j)
		factor = cmp.Or(factor, q.LimitFactor)
	}
	if a, ok := v.associationIn(j, partitionName); ok {
		l.addAssociation(s.Cluster, a, factor)
	}
	slices.SortStableFunc(l.limits, func(a, b Limit) int { return cmp.Compare(a.stage(), b.stage()) })
	return l.limits
}

// stage orders the limits of all sources: Slurm tries those on jobs and time before
// it looks for nodes, those on the number of nodes as it looks, and the rest afterwards.
func (l Limit) stage() int {
	switch {
	case l.Resource == "":
		return 0
	case l.Resource == "node" && (l.Measure == PerJob || l.Measure == InUse):
		return 1
	}
	return 2
}

// HasLimits reports whether any QOS, account or user has one.
func HasLimits(c *cluster.Cluster) bool {
	var l limitList
	addTerms := func(t *cluster.Terms) {
		l.addGroup(t, audience{}, nil)
		l.addOwn(t, nil)
	}
	for i := range c.QOS {
		l.addQOS(&c.QOS[i], &job.Job{})
	}
	for i := range c.Accounts {
		addTerms(&c.Accounts[i].Terms)
	}
	for i := range c.Associations {
		addTerms(&c.Associations[i].Terms)
	}
	return len(l.limits) > 0
}
