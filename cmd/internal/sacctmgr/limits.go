package sacctmgr

import (
	"fmt"

	"sloop/cmd/internal/clause"
	"sloop/compat/unit"
	"sloop/spool/cluster"
)

// The words that are both fields and settings.
const (
	groupCPUsWord       clause.Keyword = "GrpCPU|s"
	groupTRESWord       clause.Keyword = "GrpTRES"
	groupWallWord       clause.Keyword = "GrpW|all"
	thresholdWord       clause.Keyword = "MinP|rioThresh"
	groupAccrueWord     clause.Keyword = "GrpJobsA|ccrue"
	maxAccrueWord       clause.Keyword = "MaxJobsA|ccrue"
	accountAccrueWord   clause.Keyword = "MaxJobsAccruePerA|ccount MaxJobsAccruePerAcct MaxJobsAccruePA"
	userAccrueWord      clause.Keyword = "MaxJobsAccruePerU|ser MaxJobsAccruePU"
	priorityWord        clause.Keyword = "Pri|ority"
	commentWord         clause.Keyword = "Com|ment"
	exemptWord          clause.Keyword = "PreemptE|xemptTime"
	usageThresholdWord  clause.Keyword = "UsageT|hreshold"
	limitFactorWord     clause.Keyword = "LimitF|actor"
	accountRunWord      clause.Keyword = "MaxTRESRunMinsPerA|ccount MaxTRESRunMinsPerAcct MaxTRESRunMinsP|A"
	userRunWord         clause.Keyword = "MaxTRESR|unMinsPerUser MaxTRESRunMinsPU"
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
		{groupTRESWord, "", 13, "the most that the jobs hold together", func(r *row) string { return tresText(r.terms.GroupTRES) }},
		{groupCPUMinutesWord, "", 11, "the CPU-minutes that the jobs may use up together", func(r *row) string { return amountText(r.terms.Budget(), "cpu") }},
		{groupMinutesWord, "", 13, "the same, as a list of resources", func(r *row) string { return tresText(r.terms.Budget()) }},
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
		{maxWallWord, "MaxWall", 11, "the longest time limit", func(r *row) string { return minutesText(r.terms.Wall()) }},
		{groupWallWord, "", 11, "the time that the jobs may run in all", func(r *row) string { return minutesText(r.terms.GroupWall) }},
		{groupAccrueWord, "", 13, "the most jobs that gain priority by age, together", func(r *row) string { return countText(r.terms.GroupJobsAccrue) }},
		{maxAccrueWord, "", 13, "the same for each user", when(hasTerms, func(r *row) string { return countText(r.terms.MaxJobsAccrue) })},
		{"MinP|rioThreshold", "MinPrioThres", 12, "the priority below which other jobs may delay a waiting one", func(r *row) string { return countText(r.terms.MinPriorityThreshold) }},
		{priorityWord, "", 10, "the part of the QOS or the association in a job's priority", func(r *row) string { return countText(r.terms.Priority) }},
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
		{accountAccrueWord, "MaxJobsAccruePA", 15, "the most of each account's jobs that gain priority by age", func(r *row) string { return countText(r.qos.MaxJobsAccruePerAccount) }},
		{userAccrueWord, "MaxJobsAccruePU", 15, "the same for each user", func(r *row) string { return countText(r.qos.MaxJobsAccrue) }},
		{exemptWord, "", 19, "how long a job is safe from preemption", func(r *row) string { return spanText(r.qos.PreemptExemptTime) }},
		{accountRunWord, "MaxTRESRunMinsPA", 16, "the most that each account holds, times the minutes left", func(r *row) string { return tresText(r.qos.MaxTRESRunMinutesPerAccount) }},
		{userRunWord, "MaxTRESRunMinsPU", 16, "the most that each user holds, times the minutes left", func(r *row) string { return tresText(r.qos.MaxTRESRunMinutesPerUser) }},
		{"MaxCPUR|unMinsPerUser MaxCPURunMinsPU", "MaxCPURunMinsPU", 15, "the same for CPUs", func(r *row) string { return amountText(r.qos.MaxTRESRunMinutesPerUser, "cpu") }},
		{limitFactorWord, "", 11, "the factor on an association's limits", func(r *row) string { return fractionText(r.qos.LimitFactor, 6) }},
		{usageThresholdWord, "UsageThres", 10, "the least fair-share factor that may run", func(r *row) string { return fractionText(r.qos.UsageThreshold, 6) }},
		{"UsageF|actor", "", 11, "how much usage counts against fair share", when(isQOS, func(r *row) string { return fmt.Sprintf("%f", r.qos.UsageFactor) })},
	}
}

// blankFields are for what Slurm can hold and sloop cannot. Setting one is refused.
func blankFields() []field {
	const resource, instance = "a detail of a remote resource", "a detail of a cloud instance"
	return []field{
		{"Al|lowed", "", 8, resource, nil},
		{"Allocat|ed", "", 9, resource, nil},
		{"Cla|ssification", "Class", 9, "the cluster's class", nil},
		{"Cou|nt", "", 6, resource, nil},
		{"DefaultW|CKey", "Def WCKey", 10, "the default workload key", nil},
		{"Ex|tra", "", 20, instance, nil},
		{"Fea|tures", "", 20, "the cluster's features in a federation", nil},
		{"Fed|eration", "", 10, "the cluster's federation", nil},
		{"InstanceI|d", "", 20, instance, nil},
		{"InstanceT|ype", "", 20, instance, nil},
		{"LastCons|umed", "", 12, resource, nil},
		{"NodeN|ames", "NodeName", -15, "the node of an event", nil},
		{"R|eason", "", 30, "the reason of an event", nil},
		{"Ser|ver", "", 10, resource, nil},
		{"ServerType", "", 10, resource, nil},
		{"St|ate", "", 6, "the state in an event", nil},
		{"Un|usedWall", "", 10, "the time that a reservation stood idle", nil},
		{"WC|Keys", "", 20, "workload keys", nil},
	}
}
