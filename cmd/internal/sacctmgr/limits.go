package sacctmgr

import (
	"fmt"

	"sloop/compat/unit"
	"sloop/spool/accounts"
	"sloop/spool/cluster"
)

func limitFields() []field {
	return []field{
		{accounts.GroupCPUsWord, "", 8, "the most CPUs that the jobs hold together", func(r *row) string { return accounts.AmountText(r.terms.GroupTRES, "cpu") }},
		{accounts.GroupJobsWord, "", 7, "the most jobs that run at once, together", func(r *row) string { return accounts.CountText(r.terms.GroupJobs) }},
		{accounts.GroupMemoryWord, "GrpMem", 7, "the most megabytes that the jobs hold together", func(r *row) string { return accounts.AmountText(r.terms.GroupTRES, cluster.MemoryTRES) }},
		{accounts.GroupNodesWord, "", 8, "the most nodes that the jobs hold together", func(r *row) string { return accounts.AmountText(r.terms.GroupTRES, "node") }},
		{accounts.GroupSubmitWord, "GrpSubmit", 9, "the most jobs in the queue, together", func(r *row) string { return accounts.CountText(r.terms.GroupSubmitJobs) }},
		{accounts.GroupTRESWord, "", 13, "the most that the jobs hold together", func(r *row) string { return accounts.TresText(r.terms.GroupTRES) }},
		{accounts.GroupCPUMinutesWord, "", 11, "the CPU-minutes that the jobs may use up together", func(r *row) string { return accounts.AmountText(r.terms.Budget(), "cpu") }},
		{accounts.GroupMinutesWord, "", 13, "the same, as a list of resources", func(r *row) string { return accounts.TresText(r.terms.Budget()) }},
		{accounts.GroupCPURunWord, "", 13, "the most CPU-minutes that the running jobs have left", func(r *row) string { return accounts.AmountText(r.terms.GroupTRESRunMinutes, "cpu") }},
		{accounts.GroupRunWord, "", 13, "the most that the running jobs hold, times the minutes left", func(r *row) string { return accounts.TresText(r.terms.GroupTRESRunMinutes) }},
		{accounts.MaxCPUMinutesWord, "MaxCPUMins", 11, "the most CPUs of a job, times its time limit", func(r *row) string { return accounts.AmountText(r.terms.MaxTRESMinutes, "cpu") }},
		{accounts.MaxMinutesWord, "MaxTRESMins", 13, "the most that a job holds, times its time limit", func(r *row) string { return accounts.TresText(r.terms.MaxTRESMinutes) }},
		{accounts.MaxCPUsWord, "MaxCPUs", 8, "the most CPUs of a job", func(r *row) string { return accounts.AmountText(r.terms.MaxTRESPerJob, "cpu") }},
		{"MaxJ|obs", "", 7, "the most jobs that each user runs at once", func(r *row) string { return accounts.CountText(r.terms.MaxJobs) }},
		{accounts.MaxNodesWord, "MaxNodes", 8, "the most nodes of a job", func(r *row) string { return accounts.AmountText(r.terms.MaxTRESPerJob, "node") }},
		{"MaxS|ubmitJobs", "MaxSubmit", 9, "the most jobs that each user has in the queue", func(r *row) string { return accounts.CountText(r.terms.MaxSubmitJobs) }},
		{accounts.MaxTRESWord, "MaxTRES", 13, "the most that a job holds", func(r *row) string { return accounts.TresText(r.terms.MaxTRESPerJob) }},
		{accounts.MaxTRESPerNodeWord, "", 14, "the most that a job holds of each node", func(r *row) string { return accounts.TresText(r.terms.MaxTRESPerNode) }},
		{accounts.MaxWallWord, "MaxWall", 11, "the longest time limit", func(r *row) string { return accounts.MinutesText(r.terms.Wall()) }},
		{accounts.GroupWallWord, "", 11, "the time that the jobs may run in all", func(r *row) string { return accounts.MinutesText(r.terms.GroupWall) }},
		{accounts.GroupAccrueWord, "", 13, "the most jobs that gain priority by age, together", func(r *row) string { return accounts.CountText(r.terms.GroupJobsAccrue) }},
		{accounts.MaxAccrueWord, "", 13, "the same for each user", when(hasTerms, func(r *row) string { return accounts.CountText(r.terms.MaxJobsAccrue) })},
		{"MinP|rioThreshold", "MinPrioThres", 12, "the priority below which other jobs may delay a waiting one", func(r *row) string { return accounts.CountText(r.terms.MinPriorityThreshold) }},
		{accounts.PriorityWord, "", 10, "the part of the QOS or the association in a job's priority", func(r *row) string { return accounts.CountText(r.terms.Priority) }},
	}
}

func flags(r *row) string {
	if isAssociation(r) && r.user != cluster.RootUser {
		return "None"
	}
	return accounts.FlagsText(&r.qos.QOSFlags)
}

func qosFields() []field {
	return []field{
		{"Fl|ags", "", 20, "the QOS's flags", flags},
		{"Gra|ceTime", "", 10, "the notice that a preempted job gets", when(isQOS, func(r *row) string { return unit.Span(r.qos.GraceTime) })},
		{accounts.UserCPUsWord, "MaxCPUsPU", 9, "the most CPUs that each user holds", func(r *row) string { return accounts.AmountText(r.qos.MaxTRESPerUser, "cpu") }},
		{accounts.AccountJobsWord, "MaxJobsPA", 9, "the most jobs that each account runs at once", func(r *row) string { return accounts.CountText(r.qos.MaxJobsPerAccount) }},
		{"MaxJobsPerU|ser MaxJobsPU", "MaxJobsPU", 9, "the most jobs that each user runs at once", func(r *row) string { return accounts.CountText(r.terms.MaxJobs) }},
		{accounts.UserNodesWord, "MaxNodesPU", 10, "the most nodes that each user holds", func(r *row) string { return accounts.AmountText(r.qos.MaxTRESPerUser, "node") }},
		{accounts.AccountSubmitWord + " MaxSubmitPA", "MaxSubmitPA", 11, "the most jobs that each account has in the queue", func(r *row) string { return accounts.CountText(r.qos.MaxSubmitJobsPerAccount) }},
		{"MaxSubmitJobsP|erUser MaxSubmitJobsPU MaxSubmitP|U", "MaxSubmitPU", 11, "the most jobs that each user has in the queue", func(r *row) string { return accounts.CountText(r.terms.MaxSubmitJobs) }},
		{accounts.AccountTRESWord, "MaxTRESPA", 13, "the most that each account holds", func(r *row) string { return accounts.TresText(r.qos.MaxTRESPerAccount) }},
		{accounts.UserTRESWord, "MaxTRESPU", 13, "the most that each user holds", func(r *row) string { return accounts.TresText(r.qos.MaxTRESPerUser) }},
		{accounts.MinCPUsWord, "MinCPUs", 8, "the fewest CPUs of a job", func(r *row) string { return accounts.AmountText(r.qos.MinTRESPerJob, "cpu") }},
		{accounts.MinTRESWord, "MinTRES", 13, "the least that a job asks for", func(r *row) string { return accounts.TresText(r.qos.MinTRESPerJob) }},
		{"Preempt", "", 10, "the QOS whose jobs give way", func(r *row) string { return accounts.SortedList(r.qos.Preempts) }},
		{"PreemptM|ode", "", 11, "what happens to a preempted job", when(isQOS, func(r *row) string { return accounts.PreemptMode(r.qos) })},
		{accounts.AccountAccrueWord, "MaxJobsAccruePA", 15, "the most of each account's jobs that gain priority by age", func(r *row) string { return accounts.CountText(r.qos.MaxJobsAccruePerAccount) }},
		{accounts.UserAccrueWord, "MaxJobsAccruePU", 15, "the same for each user", func(r *row) string { return accounts.CountText(r.qos.MaxJobsAccrue) }},
		{accounts.ExemptWord, "", 19, "how long a job is safe from preemption", func(r *row) string { return accounts.SpanText(r.qos.PreemptExemptTime) }},
		{accounts.AccountRunWord, "MaxTRESRunMinsPA", 16, "the most that each account holds, times the minutes left", func(r *row) string { return accounts.TresText(r.qos.MaxTRESRunMinutesPerAccount) }},
		{accounts.UserRunWord, "MaxTRESRunMinsPU", 16, "the most that each user holds, times the minutes left", func(r *row) string { return accounts.TresText(r.qos.MaxTRESRunMinutesPerUser) }},
		{"MaxCPUR|unMinsPerUser MaxCPURunMinsPU", "MaxCPURunMinsPU", 15, "the same for CPUs", func(r *row) string { return accounts.AmountText(r.qos.MaxTRESRunMinutesPerUser, "cpu") }},
		{accounts.LimitFactorWord, "", 11, "the factor on an association's limits", func(r *row) string { return accounts.FractionText(r.qos.LimitFactor, 6) }},
		{accounts.UsageThresholdWord, "UsageThres", 10, "the least fair-share factor that may run", func(r *row) string { return accounts.FractionText(r.qos.UsageThreshold, 6) }},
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
