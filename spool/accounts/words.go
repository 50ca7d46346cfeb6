package accounts

import "sloop/compat/clause"

// The entities.
const (
	AccountWord     clause.Keyword = "Ac|counts Acct"
	AssociationWord clause.Keyword = "As|sociations"
	ClusterWord     clause.Keyword = "Cl|usters"
	CoordinatorWord clause.Keyword = "Coo|rdinators"
	QOSWord         clause.Keyword = "Q|OS"
	UserWord        clause.Keyword = "U|sers"
)

// The words that are conditions, settings and fields of a user.
const (
	AdminLevelWord     clause.Keyword = "Ad|minLevel"
	DefaultAccountWord clause.Keyword = "DefaultA|ccount"
)

// The words that are both fields and settings.
const (
	GroupCPUsWord       clause.Keyword = "GrpCPU|s"
	GroupTRESWord       clause.Keyword = "GrpTRES"
	GroupWallWord       clause.Keyword = "GrpW|all"
	thresholdWord       clause.Keyword = "MinP|rioThresh"
	GroupAccrueWord     clause.Keyword = "GrpJobsA|ccrue"
	MaxAccrueWord       clause.Keyword = "MaxJobsA|ccrue"
	AccountAccrueWord   clause.Keyword = "MaxJobsAccruePerA|ccount MaxJobsAccruePerAcct MaxJobsAccruePA"
	UserAccrueWord      clause.Keyword = "MaxJobsAccruePerU|ser MaxJobsAccruePU"
	PriorityWord        clause.Keyword = "Pri|ority"
	CommentWord         clause.Keyword = "Com|ment"
	ExemptWord          clause.Keyword = "PreemptE|xemptTime"
	UsageThresholdWord  clause.Keyword = "UsageT|hreshold"
	LimitFactorWord     clause.Keyword = "LimitF|actor"
	AccountRunWord      clause.Keyword = "MaxTRESRunMinsPerA|ccount MaxTRESRunMinsPerAcct MaxTRESRunMinsP|A"
	UserRunWord         clause.Keyword = "MaxTRESR|unMinsPerUser MaxTRESRunMinsPU"
	GroupJobsWord       clause.Keyword = "GrpJ|obs"
	GroupMemoryWord     clause.Keyword = "GrpM|emory"
	GroupNodesWord      clause.Keyword = "GrpN|odes"
	GroupSubmitWord     clause.Keyword = "GrpS|ubmitJobs"
	GroupCPUMinutesWord clause.Keyword = "GrpCPUM|ins"
	GroupCPURunWord     clause.Keyword = "GrpCPUR|unMins"
	GroupMinutesWord    clause.Keyword = "GrpTRESM|ins"
	GroupRunWord        clause.Keyword = "GrpTRESR|unMins"
	MaxCPUMinutesWord   clause.Keyword = "MaxCPUM|insPerJob"
	MaxMinutesWord      clause.Keyword = "MaxTRESM|insPerJob MaxTRESMinsPJ"
	MaxCPUsWord         clause.Keyword = "MaxCPUs|PerJob"
	MaxNodesWord        clause.Keyword = "MaxN|odesPerJob"
	MaxTRESWord         clause.Keyword = "MaxTRES|PerJob MaxTRESPJ"
	MaxTRESPerNodeWord  clause.Keyword = "MaxTRESPerN|ode MaxTRESPN"
	MaxWallWord         clause.Keyword = "MaxW|allDurationPerJob"
	UserCPUsWord        clause.Keyword = "MaxCPUsPerU|ser MaxCPUsPU"
	UserNodesWord       clause.Keyword = "MaxNodesPerU|ser MaxNodesPU"
	UserTRESWord        clause.Keyword = "MaxTRESPerU|ser MaxTRESPU"
	AccountTRESWord     clause.Keyword = "MaxTRESPerA|ccount MaxTRESPerAcct MaxTRESPA"
	AccountJobsWord     clause.Keyword = "MaxJobsPerA|ccount MaxJobsPerAcct MaxJobsPA"
	AccountSubmitWord   clause.Keyword = "MaxSubmitJobsPerA|ccount MaxSubmitJobsPerAcct MaxSubmitJobsPA"
	MinCPUsWord         clause.Keyword = "MinCPUs|PerJob"
	MinTRESWord         clause.Keyword = "MinTRES|PerJob"
)
