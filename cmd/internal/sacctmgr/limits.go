package sacctmgr

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"sloop/cmd/internal/clause"
	"sloop/compat/job"
	"sloop/compat/unit"
	"sloop/spool/cluster"
)

// The fields that show the limits of associations and QOS.

func countText(n *int) string {
	if n == nil {
		return ""
	}
	return strconv.Itoa(*n)
}

func budgetText(cpuMinutes *int) string {
	if cpuMinutes == nil {
		return ""
	}
	return "cpu=" + countText(cpuMinutes)
}

func wallText(limit job.Minutes) string {
	if !limit.Finite() {
		return ""
	}
	return unit.Limit(limit)
}

func tresText(tres cluster.TRES) string {
	var items []string
	for _, name := range slices.Sorted(maps.Keys(tres)) {
		amount := strconv.FormatInt(tres[name], 10)
		if name == cluster.MemoryTRES {
			amount = unit.Memory(job.Megabytes(tres[name]))
		}
		items = append(items, name+"="+amount)
	}
	return strings.Join(items, ",")
}

// amountText is one resource of a limit.
func amountText(tres cluster.TRES, name string) string {
	if amount, limited := tres[name]; limited {
		return strconv.FormatInt(amount, 10)
	}
	return ""
}

// The words that are both fields and settings.
const (
	groupCPUsWord       clause.Keyword = "GrpCPU|s"
	groupJobsWord       clause.Keyword = "GrpJ|obs"
	groupMemoryWord     clause.Keyword = "GrpM|emory"
	groupNodesWord      clause.Keyword = "GrpN|odes"
	groupSubmitWord     clause.Keyword = "GrpS|ubmitJobs"
	groupCPUMinutesWord clause.Keyword = "GrpCPUM|ins"
	groupCPURunWord     clause.Keyword = "GrpCPUR|unMins"
	groupMinutesWord    clause.Keyword = "GrpTRESM|ins"
	groupRunWord        clause.Keyword = "GrpTRESR|unMins"
	maxCPUMinutesWord   clause.Keyword = "MaxCPUM|insPerJob"
	maxMinutesWord      clause.Keyword = "MaxTRESM|insPerJob MaxTRESMinsPJ"
	maxCPUsWord         clause.Keyword = "MaxCPUs|PerJob"
	maxNodesWord        clause.Keyword = "MaxN|odesPerJob"
	maxTRESWord         clause.Keyword = "MaxTRES|PerJob MaxTRESPJ"
	maxTRESPerNodeWord  clause.Keyword = "MaxTRESPerN|ode MaxTRESPN"
	maxWallWord         clause.Keyword = "MaxW|allDurationPerJob"
	userCPUsWord        clause.Keyword = "MaxCPUsPerU|ser MaxCPUsPU"
	userNodesWord       clause.Keyword = "MaxNodesPerU|ser MaxNodesPU"
	userTRESWord        clause.Keyword = "MaxTRESPerU|ser MaxTRESPU"
	accountTRESWord     clause.Keyword = "MaxTRESPerA|ccount MaxTRESPerAcct MaxTRESPA"
	accountJobsWord     clause.Keyword = "MaxJobsPerA|ccount MaxJobsPerAcct MaxJobsPA"
	accountSubmitWord   clause.Keyword = "MaxSubmitJobsPerA|ccount MaxSubmitJobsPerAcct MaxSubmitJobsPA"
	minCPUsWord         clause.Keyword = "MinCPUs|PerJob"
	minTRESWord         clause.Keyword = "MinTRES|PerJob"
)

func limitFields() []field {
	return []field{
		{groupCPUsWord, "", 8, "the most CPUs that the jobs hold together", func(r *row) string { return amountText(r.terms.GroupTRES, "cpu") }},
		{groupJobsWord, "", 7, "the most jobs that run at once, together", func(r *row) string { return countText(r.terms.GroupJobs) }},
		{groupMemoryWord, "GrpMem", 7, "the most megabytes that the jobs hold together", func(r *row) string { return amountText(r.terms.GroupTRES, cluster.MemoryTRES) }},
		{groupNodesWord, "", 8, "the most nodes that the jobs hold together", func(r *row) string { return amountText(r.terms.GroupTRES, "node") }},
		{groupSubmitWord, "GrpSubmit", 9, "the most jobs in the queue, together", func(r *row) string { return countText(r.terms.GroupSubmitJobs) }},
		{"GrpTRES", "", 13, "the most that the jobs hold together", func(r *row) string { return tresText(r.terms.GroupTRES) }},
		{groupCPUMinutesWord, "", 11, "the CPU-minutes that the jobs may use up together", func(r *row) string { return countText(r.terms.GroupCPUMinutes) }},
		{groupMinutesWord, "", 13, "the same, as a list of resources", func(r *row) string { return budgetText(r.terms.GroupCPUMinutes) }},
		{groupCPURunWord, "", 13, "the most CPU-minutes that the running jobs have left", func(r *row) string { return amountText(r.terms.GroupTRESRunMinutes, "cpu") }},
		{groupRunWord, "", 13, "the most that the running jobs hold, times the minutes left", func(r *row) string { return tresText(r.terms.GroupTRESRunMinutes) }},
		{maxCPUMinutesWord, "MaxCPUMins", 11, "the most CPUs of a job, times its time limit", func(r *row) string { return amountText(r.terms.MaxTRESMinutes, "cpu") }},
		{maxMinutesWord, "MaxTRESMins", 13, "the most that a job holds, times its time limit", func(r *row) string { return tresText(r.terms.MaxTRESMinutes) }},
		{maxCPUsWord, "MaxCPUs", 8, "the most CPUs of a job", func(r *row) string { return amountText(r.terms.MaxTRESPerJob, "cpu") }},
		{"MaxJ|obs", "", 7, "the most jobs that each user runs at once", func(r *row) string { return countText(r.terms.MaxJobs) }},
		{maxNodesWord, "MaxNodes", 8, "the most nodes of a job", func(r *row) string { return amountText(r.terms.MaxTRESPerJob, "node") }},
		{"MaxS|ubmitJobs", "MaxSubmit", 9, "the most jobs that each user has in the queue", func(r *row) string { return countText(r.terms.MaxSubmitJobs) }},
		{maxTRESWord, "MaxTRES", 13, "the most that a job holds", func(r *row) string { return tresText(r.terms.MaxTRESPerJob) }},
		{maxTRESPerNodeWord, "", 14, "the most that a job holds of each node", func(r *row) string { return tresText(r.terms.MaxTRESPerNode) }},
		{maxWallWord, "MaxWall", 11, "the longest time limit", func(r *row) string { return wallText(r.terms.MaxWall) }},
	}
}

func flags(r *row) string {
	if isAssociation(r) && r.user != cluster.RootUser {
		return "None"
	}
	return flagsText(&r.qos.QOSFlags)
}

func qosFields() []field {
	return []field{
		{"Fl|ags", "", 20, "the QOS's flags", flags},
		{"Gra|ceTime", "", 10, "the notice that a preempted job gets", when(isQOS, func(r *row) string { return unit.Span(r.qos.GraceTime) })},
		{userCPUsWord, "MaxCPUsPU", 9, "the most CPUs that each user holds", func(r *row) string { return amountText(r.qos.MaxTRESPerUser, "cpu") }},
		{accountJobsWord, "MaxJobsPA", 9, "the most jobs that each account runs at once", func(r *row) string { return countText(r.qos.MaxJobsPerAccount) }},
		{"MaxJobsPerU|ser MaxJobsPU", "MaxJobsPU", 9, "the most jobs that each user runs at once", func(r *row) string { return countText(r.qos.MaxJobs) }},
		{userNodesWord, "MaxNodesPU", 10, "the most nodes that each user holds", func(r *row) string { return amountText(r.qos.MaxTRESPerUser, "node") }},
		{accountSubmitWord + " MaxSubmitPA", "MaxSubmitPA", 11, "the most jobs that each account has in the queue", func(r *row) string { return countText(r.qos.MaxSubmitJobsPerAccount) }},
		{"MaxSubmitJobsP|erUser MaxSubmitJobsPU MaxSubmitP|U", "MaxSubmitPU", 11, "the most jobs that each user has in the queue", func(r *row) string { return countText(r.qos.MaxSubmitJobs) }},
		{accountTRESWord, "MaxTRESPA", 13, "the most that each account holds", func(r *row) string { return tresText(r.qos.MaxTRESPerAccount) }},
		{userTRESWord, "MaxTRESPU", 13, "the most that each user holds", func(r *row) string { return tresText(r.qos.MaxTRESPerUser) }},
		{minCPUsWord, "MinCPUs", 8, "the fewest CPUs of a job", func(r *row) string { return amountText(r.qos.MinTRESPerJob, "cpu") }},
		{minTRESWord, "MinTRES", 13, "the least that a job asks for", func(r *row) string { return tresText(r.qos.MinTRESPerJob) }},
		{"Preempt", "", 10, "the QOS whose jobs give way", func(r *row) string { return sortedList(r.qos.Preempts) }},
		{"PreemptM|ode", "", 11, "what happens to a preempted job", when(isQOS, func(r *row) string { return preemptMode(r.qos) })},
		{"Pri|ority", "", 10, "the QOS's part in a job's priority", when(isQOS, func(r *row) string { return fmt.Sprint(r.qos.Priority) })},
		{"UsageF|actor", "", 11, "how much usage counts against fair share", when(isQOS, func(r *row) string { return fmt.Sprintf("%f", r.qos.UsageFactor) })},
	}
}

// blankFields are for what Slurm can hold and sloop cannot. Setting one is refused.
func blankFields() []field {
	const budget, accrual = "a budget of time", "a limit on jobs that gain priority by age"
	return []field{
		{"Cla|ssification", "Class", 9, "the cluster's class", nil},
		{"Com|ment", "", 20, "a note on the association", nil},
		{"Coo|rdinators", "Coord Accounts", 20, "who administers an account", nil},
		{"DefaultW|CKey", "Def WCKey", 10, "the default workload key", nil},
		{"Fea|tures", "", 20, "the cluster's features in a federation", nil},
		{"Fed|eration", "", 10, "the cluster's federation", nil},
		{"GrpJobsA|ccrue", "", 13, accrual, nil},
		{"GrpW|all", "", 11, budget, nil},
		{"LimitF|actor", "", 11, "a factor on an association's limits", nil},
		{"MaxCPUR|unMinsPerUser MaxCPURunMinsPU", "MaxCPURunMinsPU", 15, budget, nil},
		{"MaxJobsA|ccrue", "", 13, accrual, nil},
		{"MaxJobsAccruePerA|ccount MaxJobsAccruePA", "MaxJobsAccruePA", 15, accrual, nil},
		{"MaxJobsAccruePerU|ser MaxJobsAccruePU", "MaxJobsAccruePU", 15, accrual, nil},
		{"MaxTRESRunMinsPerA|ccount MaxTRESRunMinsPA", "MaxTRESRunMinsPA", 16, budget, nil},
		{"MaxTRESRunMinsPe|rUser MaxTRESRunMinsPU", "MaxTRESRunMinsPU", 16, budget, nil},
		{"MinP|rioThreshold", "MinPrioThres", 12, "the priority from which backfill reserves nodes", nil},
		{"Part|ition", "", 10, "the partition that an association is confined to", nil},
		{"PreemptE|xemptTime", "", 19, "how long a job is safe from preemption", nil},
		{"Unu|sedWall", "", 10, "the time that a reservation stood idle", nil},
		{"UsageT|hreshold", "UsageThres", 10, "the least fair share that may run", nil},
		{"WC|Keys", "", 20, "workload keys", nil},
	}
}
