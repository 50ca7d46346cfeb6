package sacctmgr

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"sloop/cmd/internal/clause"
	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/report"
	"sloop/compat/unit"
	"sloop/spool/cluster"
)

// row is one line of any listing. Every field can be asked of every entity, and
// is blank where it does not apply.
type row struct {
	cluster     *cluster.Cluster
	association *association
	member      *member
	account     *cluster.Account
	isCluster   bool
	qos         cluster.QOS
	terms       cluster.Terms

	user, name, kind, start, end string
	id, indent                   int
	size                         job.Size
}

type field struct {
	word   clause.Keyword
	header string
	width  int
	help   string
	// text is nil for a field that is always blank.
	text func(*row) string
}

func (f field) reportField() report.Field[*row] {
	described := report.Field[*row]{Name: f.word.String(), Header: f.header, Width: f.width, Help: f.help, Inert: f.text == nil, Value: report.Fixed[*row]("")}
	if f.text != nil {
		described.Value = report.Text(f.text)
	}
	return described
}

func fieldTable() (table report.Table[*row]) {
	for _, f := range fields() {
		table = append(table, f.reportField())
	}
	return table
}

func columns(format []string, tree bool) (chosen []report.Column[*row], err error) {
	all := fields()
	for _, item := range format {
		name, _, _ := strings.Cut(item, "%")
		i := slices.IndexFunc(all, func(f field) bool { return f.word.Matches(name) })
		if i < 0 {
			return nil, errors.New("Unknown field '" + strings.ToLower(name) + "'")
		}
		f := all[i].reportField()
		if tree && f.Name == "Account" {
			f.Width = -20
		}
		chosen = append(chosen, f.Column(item))
	}
	return chosen, nil
}

func fields() []field {
	return slices.Concat(identityFields(), limitFields(), qosFields(), blankFields())
}

// when shows text only in the rows that applies accepts.
func when(applies func(*row) bool, text func(*row) string) func(*row) string {
	return func(r *row) string {
		if !applies(r) {
			return ""
		}
		return text(r)
	}
}

func always(text string) func(*row) string { return func(*row) string { return text } }

func isAssociation(r *row) bool { return r.association != nil }
func isAccount(r *row) bool     { return r.account != nil }
func isMember(r *row) bool      { return r.member != nil }
func isCluster(r *row) bool     { return r.isCluster }
func isQOS(r *row) bool         { return r.qos.Name != "" }
func isReservation(r *row) bool { return r.start != "" }
func hasTerms(r *row) bool      { return isAssociation(r) || isCluster(r) }
func hasNodes(r *row) bool      { return isCluster(r) || isReservation(r) }

func identityFields() []field {
	return []field{
		{"Acc|ount Acct", "Account", 10, "the account", accountName},
		{"Ad|minLevel", "Admin", 9, "whether the user administers the cluster", when(isMember, func(r *row) string { return r.member.adminLevel() })},
		{"Cl|uster", "", 10, "the cluster's name", when(func(r *row) bool { return hasTerms(r) || isReservation(r) }, func(r *row) string { return r.cluster.Name })},
		{"ClusterN|odes", "Cluster Nodes", 20, "the cluster's nodes", when(isCluster, nodeNames)},
		{"ControlH|ost", "", 15, "where the dispatcher runs", when(isCluster, always(loopback))},
		{"ControlP|ort", "", 12, "0, as the dispatcher listens on no port", when(isCluster, always("0"))},
		{"DefaultA|ccount", "Def Acct", 10, "the account of the user's jobs that name none", when(isMember, func(r *row) string { return r.member.defaultAccount })},
		{"DefaultQ|OS", "Def QOS", 9, "the QOS of jobs that name none", func(r *row) string { return r.terms.DefaultQOS }},
		{"Des|cription", "Descr", 20, "a note on the account or the QOS", description},
		{"En|d TimeE|nd", "TimeEnd", 19, "when the reservation ends", func(r *row) string { return r.end }},
		{"Fa|irshare Sh|are", "Share", 9, "the shares, relative to the others under the same account", when(hasTerms, func(r *row) string { return strconv.Itoa(r.terms.Shares) })},
		{"FedS|tate", "", 12, "NA, as there is no federation", when(isCluster, always("NA"))},
		{"ID", "", 6, "the entry's number", id},
		{"L|ineage", "", -20, "the path from the root account", when(isAssociation, lineage)},
		{"Na|me", "", 10, "the name of the QOS, resource or reservation", func(r *row) string { return r.name }},
		{"NodeC|ount", "", 9, "how many nodes there are", when(hasNodes, func(r *row) string { return strconv.Itoa(r.size.Nodes) })},
		{"NodeN|ames", "NodeName", -15, "the cluster's nodes", when(isCluster, nodeNames)},
		{"O|rganization", "Org", 20, "a second note on the account", when(isAccount, func(r *row) string { return r.account.Organization })},
		{"ParentI|D", "", 8, "the number of the account above", when(isAssociation, func(r *row) string { return strconv.Itoa(r.cluster.AssociationNumber(r.association.above, "")) })},
		{"ParentN|ame", "", 10, "the account above an account", when(func(r *row) bool { return isAssociation(r) && r.user == "" }, func(r *row) string { return r.association.above })},
		{"QOS|Level", "QOS", 20, "the QOS that jobs may use", func(r *row) string { return sortedList(r.terms.QOS) }},
		{"QOSR|awLevel", "QOS_RAW", 10, "the numbers of those QOS", qosNumbers},
		{"RP|C", "", 5, "the protocol version of Slurm 26.05", when(isCluster, always("11520"))},
		{"Star|t TimeS|tart", "TimeStart", 19, "when the reservation begins", func(r *row) string { return r.start }},
		{"TR|ES", "", 20, "the resources of the cluster or the reservation", when(hasNodes, resources)},
		{"Ty|pe", "", 8, "the kind of resource", func(r *row) string { return r.kind }},
		{"U|ser", "", 10, "the user", func(r *row) string { return r.user }},
	}
}

func accountName(r *row) string {
	switch {
	case isAssociation(r):
		return strings.Repeat(" ", r.indent) + r.association.Account
	case isAccount(r):
		return r.account.Name
	}
	return ""
}

func description(r *row) string {
	if isAccount(r) {
		return r.account.Description
	}
	return r.qos.Description
}

func id(r *row) string {
	switch {
	case isAssociation(r):
		return strconv.Itoa(r.cluster.AssociationNumber(r.association.Account, r.user))
	case isAccount(r) || isMember(r):
		return ""
	}
	return strconv.Itoa(r.id)
}

func lineage(r *row) string {
	path := "/"
	for _, account := range slices.Backward(r.cluster.Chain(r.association.Account)) {
		if account.Name != cluster.RootAccount {
			path += account.Name + "/"
		}
	}
	if r.user != "" {
		path += "0-" + r.user + "/"
	}
	return path
}

func nodeNames(r *row) string {
	var names []string
	for _, node := range r.cluster.Nodes {
		names = append(names, node.Name)
	}
	return hostlist.Compress(names)
}

func resources(r *row) string {
	if isReservation(r) {
		return fmt.Sprintf("cpu=%d", r.size.CPUs)
	}
	tres := cluster.TRESOf(r.size)
	maps.DeleteFunc(tres, func(_ string, amount int64) bool { return amount == 0 })
	return tresText(tres)
}

func qosNumbers(r *row) string {
	var numbers []string
	for _, name := range r.terms.QOS {
		numbers = append(numbers, strconv.Itoa(qosID(r.cluster, name)))
	}
	return sortedList(numbers)
}

func sortedList(names []string) string { return strings.Join(slices.Sorted(slices.Values(names)), ",") }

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
