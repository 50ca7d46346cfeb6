package sched

import (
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

	pool audience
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
	// SpentMinutes is past usage.
	SpentMinutes
	// RunMinutes, InUse, RunningJobs and SubmittedJobs add up the jobs that share the limit.
	RunMinutes
	InUse
	RunningJobs
	SubmittedJobs
)

func (m Measure) inMinutes() bool { return m == JobMinutes || m == RunMinutes }

// fades reports whether time alone lowers what counts against the limit.
func (m Measure) fades() bool { return m == SpentMinutes || m == RunMinutes }

// audience selects the jobs that share a limit. An empty field matches any.
type audience struct {
	user, account, qos string
	// under matches the jobs of this account and of those below it.
	under string
}

// membership is what decides the limits that a job is under.
type membership struct{ user, account, qos, partition string }

func (s *site) includes(h audience, j membership) bool {
	if h.user != "" && h.user != j.user || h.account != "" && h.account != j.account {
		return false
	}
	if h.qos != "" && !strings.EqualFold(h.qos, j.qos) {
		if p := s.partition(j.partition); p == nil || p.QOS != h.qos {
			return false
		}
	}
	return h.under == "" || slices.ContainsFunc(s.Chain(j.account), func(a *cluster.Account) bool { return a.Name == h.under })
}

// tresReasons names a limit for CPUs, memory, nodes, generic resources and licences.
type tresReasons [5]job.Reason

var (
	qosGroup        = tresReasons{"QOSGrpCpuLimit", "QOSGrpMemLimit", "QOSGrpNodeLimit", "QOSGrpGRES", "QOSGrpLicense"}
	qosPerJob       = tresReasons{"QOSMaxCpuPerJobLimit", "QOSMaxMemoryPerJob", "QOSMaxNodePerJobLimit", "QOSMaxGRESPerJob", "QOSMaxLicensePerJob"}
	qosPerNode      = tresReasons{"QOSMaxCpuPerNode", "QOSMaxMemoryPerNode", "", "QOSMaxGRESPerNode", ""}
	qosPerUser      = tresReasons{"QOSMaxCpuPerUserLimit", "QOSMaxMemoryPerUser", "QOSMaxNodePerUserLimit", "QOSMaxGRESPerUser", "QOSMaxLicensePerUser"}
	qosPerAcct      = tresReasons{"MaxCpuPerAccount", "MaxMemoryPerAccount", "MaxNodePerAccount", "MaxGRESPerAccount", "MaxLicensePerAccount"}
	qosLeast        = tresReasons{"QOSMinCpuNotSatisfied", "QOSMinMemory", "QOSMinNode", "QOSMinGRES", "QOSMinLicense"}
	qosJobMinutes   = tresReasons{"QOSMaxCpuMinutesPerJobLimit", "QOSMaxMemoryMinutesPerJob", "QOSMaxNodeMinutesPerJob", "QOSMaxGRESMinutesPerJob", "QOSMaxLicenseMinutesPerJob"}
	qosRunMinutes   = tresReasons{"QOSGrpCPURunMinutesLimit", "QOSGrpMemoryRunMinutes", "QOSGrpNodeRunMinutes", "QOSGrpGRESRunMinutes", "QOSGrpLicenseRunMinutes"}
	assocJobMinutes = tresReasons{"AssocMaxCpuMinutesPerJobLimit", "AssocMaxMemMinutesPerJob", "AssocMaxNodeMinutesPerJob", "AssocMaxGRESMinutesPerJob", "AssocMaxLicenseMinutesPerJob"}
	assocRunMinutes = tresReasons{"AssocGrpCPURunMinutesLimit", "AssocGrpMemRunMinutes", "AssocGrpNodeRunMinutes", "AssocGrpGRESRunMinutes", "AssocGrpLicenseRunMinutes"}
	assocGroup      = tresReasons{"AssocGrpCpuLimit", "AssocGrpMemLimit", "AssocGrpNodeLimit", "AssocGrpGRES", "AssocGrpLicense"}
	assocPerJob     = tresReasons{"AssocMaxCpuPerJobLimit", "AssocMaxMemPerJob", "AssocMaxNodePerJobLimit", "AssocMaxGRESPerJob", "AssocMaxLicensePerJob"}
	assocNode       = tresReasons{"AssocMaxCpuPerNode", "AssocMaxMemPerNode", "", "AssocMaxGRESPerNode", ""}
)

// tresKind is the index of a resource in tresReasons. Billing is counted in CPUs.
func tresKind(resource string) int {
	kind, _, _ := strings.Cut(resource, "/")
	return max(0, slices.Index([]string{"cpu", "mem", "node", "gres", "license"}, kind))
}

// limitList gathers limits. Where several sources set the same one, the first wins.
type limitList struct {
	limits []Limit
	// settled holds the keys of the limits that an earlier QOS sets.
	settled map[limitKey]bool
	source  string
	isQOS   bool
	denies  bool
}

// limitKey is the same for the limits that override each other.
type limitKey struct {
	measure  Measure
	resource string
	whose    string
}

func (l *limitList) add(whose string, limit Limit) {
	key := limitKey{limit.Measure, limit.Resource, whose}
	if !l.settled[key] && limit.Reason != "" {
		limit.Source, limit.denies = l.source, l.denies
		l.limits, l.settled[key] = append(l.limits, limit), l.isQOS
	}
}

func (l *limitList) count(whose string, measure Measure, bound *int, pool audience, reason job.Reason) {
	if bound != nil {
		l.add(whose, Limit{Reason: reason, Measure: measure, Bound: int64(*bound), pool: pool})
	}
}

func (l *limitList) wall(bound job.Minutes, reason job.Reason) {
	if bound.Finite() {
		l.add("job", Limit{Reason: reason, Measure: WallTime, Bound: int64(bound)})
	}
}

func (l *limitList) tres(whose string, measure Measure, bounds cluster.TRES, pool audience, reasons *tresReasons) {
	if len(bounds) == 0 {
		return
	}
	resources := slices.Sorted(maps.Keys(bounds))
	slices.SortStableFunc(resources, func(a, b string) int { return tresKind(a) - tresKind(b) })
	for _, resource := range resources {
		l.add(whose, Limit{Reason: reasons[tresKind(resource)], Measure: measure, Resource: resource, Bound: bounds[resource], pool: pool})
	}
}

func (l *limitList) addQOS(q *cluster.QOS, j *job.Job) {
	all, user, account := audience{qos: q.Name}, audience{qos: q.Name, user: j.User}, audience{qos: q.Name, account: j.Account}
	l.source, l.isQOS, l.denies = "QOS "+q.Name, true, l.denies || q.DenyOnLimit
	l.count("group", RunningJobs, q.GroupJobs, all, "QOSGrpJobsLimit")
	l.count("group", SubmittedJobs, q.GroupSubmitJobs, all, "QOSGrpSubmitJobsLimit")
	l.count("account", RunningJobs, q.MaxJobsPerAccount, account, "MaxJobsPerAccount")
	l.count("user", RunningJobs, q.MaxJobs, user, "QOSMaxJobsPerUserLimit")
	l.wall(q.MaxWall, "QOSMaxWallDurationPerJobLimit")
	l.tres("group", InUse, q.GroupTRES, all, &qosGroup)
	l.tres("group", RunMinutes, q.GroupTRESRunMinutes, all, &qosRunMinutes)
	l.tres("job", JobMinutes, q.MaxTRESMinutes, audience{}, &qosJobMinutes)
	l.tres("job", PerJob, q.MaxTRESPerJob, audience{}, &qosPerJob)
	l.tres("job", PerNode, q.MaxTRESPerNode, audience{}, &qosPerNode)
	l.tres("job", LeastPerJob, q.MinTRESPerJob, audience{}, &qosLeast)
	l.tres("account", InUse, q.MaxTRESPerAccount, account, &qosPerAcct)
	l.tres("user", InUse, q.MaxTRESPerUser, user, &qosPerUser)
	l.count("account", SubmittedJobs, q.MaxSubmitJobsPerAccount, account, "MaxSubmitJobsPerAccount")
	l.count("user", SubmittedJobs, q.MaxSubmitJobs, user, "QOSMaxSubmitJobPerUserLimit")
}

func (l *limitList) addGroup(limits cluster.Terms, pool audience) {
	l.count("group", SpentMinutes, limits.GroupCPUMinutes, pool, "AssocGrpCPUMinutesLimit")
	l.count("group", RunningJobs, limits.GroupJobs, pool, "AssocGrpJobsLimit")
	l.count("group", SubmittedJobs, limits.GroupSubmitJobs, pool, "AssocGrpSubmitJobsLimit")
	l.tres("group", InUse, limits.GroupTRES, pool, &assocGroup)
	l.tres("group", RunMinutes, limits.GroupTRESRunMinutes, pool, &assocRunMinutes)
}

func (l *limitList) addAssociation(c *cluster.Cluster, a cluster.Association) {
	own, terms := audience{user: a.User, account: a.Account}, c.Inherit(a.Terms, a.Account)
	l.source, l.isQOS = "user "+a.User+" in account "+a.Account, false
	l.addGroup(a.Terms, own)
	l.count("user", RunningJobs, terms.MaxJobs, own, "AssocMaxJobsLimit")
	l.count("user", SubmittedJobs, terms.MaxSubmitJobs, own, "AssocMaxSubmitJobLimit")
	l.wall(terms.MaxWall, "AssocMaxWallDurationPerJobLimit")
	l.tres("job", JobMinutes, terms.MaxTRESMinutes, audience{}, &assocJobMinutes)
	l.tres("job", PerJob, terms.MaxTRESPerJob, audience{}, &assocPerJob)
	l.tres("job", PerNode, terms.MaxTRESPerNode, audience{}, &assocNode)
	for _, account := range c.Chain(a.Account) {
		l.source = "account " + account.Name
		l.addGroup(account.Terms, audience{under: account.Name})
	}
}

// limitsOf lists the limits on j in a partition: those of the partition's QOS, which
// override those of the job's, which override those of its association.
func (s *site) limitsOf(v View, j *job.Job, partitionName string) []Limit {
	if !s.limited {
		return nil
	}
	l := limitList{settled: map[limitKey]bool{}}
	var first *cluster.QOS
	if p := s.partition(partitionName); p != nil && p.QOS != "" {
		first = s.FindQOS(p.QOS)
	}
	second := s.qosOf(j)
	if second != nil && second.OverPartQOS {
		first, second = second, first
	}
	for _, q := range [...]*cluster.QOS{first, second} {
		if q != nil {
			l.addQOS(q, j)
		}
	}
	if a, ok := v.association(j); ok {
		l.addAssociation(s.Cluster, a)
	}
	return l.limits
}

// qosOf returns j's QOS, whose name the job keeps as it was typed.
func (s *site) qosOf(j *job.Job) *cluster.QOS { return s.FindQOS(strings.ToLower(j.QOS)) }

func hasLimits(c *cluster.Cluster) bool {
	l := limitList{settled: map[limitKey]bool{}}
	for i := range c.QOS {
		l.addQOS(&c.QOS[i], &job.Job{})
	}
	for _, account := range c.Accounts {
		l.addAssociation(c, cluster.Association{Account: account.Name})
	}
	for _, a := range c.Associations {
		l.addAssociation(c, a)
	}
	return len(l.limits) > 0
}
