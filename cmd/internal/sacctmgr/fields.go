package sacctmgr

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sloop/cmd/internal/dump"
	"sloop/compat/clause"
	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/report"
	"sloop/spool/accounts"
	"sloop/spool/cluster"
)

// row is one line of any listing. Every field can be asked of every entity, and
// is blank where it does not apply.
type row struct {
	cluster     *cluster.Cluster
	association *accounts.Association
	member      *accounts.Member
	account     *cluster.Account
	isCluster   bool
	qos         cluster.QOS
	terms       cluster.Terms

	user, name, kind, start, end, problem string
	// otherCluster is set for one of which there is only the name.
	otherCluster, wckey string
	coordination        []string
	id, indent          int
	size                job.Size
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
	for _, item := range clause.Distinct(format) {
		name, _, _ := strings.Cut(item, "%")
		i := slices.IndexFunc(all, func(f field) bool { return f.word.Matches(name) })
		if i < 0 {
			return nil, errors.New("Unknown field '" + name + "'")
		}
		f := all[i].reportField()
		if tree && f.Name == "Account" {
			f.Width = -20
		}
		chosen = append(chosen, f.Column(item))
	}
	return chosen, nil
}

// numberWords are the fields that hold a number or a length of time.
const numberWords clause.Keyword = "FairShare ID ParentID Priority GraceTime PreemptExemptTime UsageFactor UsageThreshold LimitFactor " +
	"MinPrioThreshold GrpCPUs GrpCPUMins GrpCPURunMins GrpJobs GrpJobsAccrue GrpMemory GrpNodes GrpSubmitJobs GrpWall " +
	"MaxCPUMinsPerJob MaxCPURunMinsPerUser MaxCPUsPerJob MaxCPUsPerUser MaxJobs MaxJobsAccrue MaxJobsAccruePerAccount MaxJobsAccruePerUser " +
	"MaxJobsPerAccount MaxJobsPerUser MaxNodesPerJob MaxNodesPerUser MaxSubmitJobs MaxSubmitJobsPerAccount MaxSubmitJobsPerUser " +
	"MaxWallDurationPerJob MinCPUsPerJob NodeCount ControlPort RPC"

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

// ofOwnCluster shows a stand-in for a cluster of which there is only the name.
func ofOwnCluster(standIn string, text func(*row) string) func(*row) string {
	return when(isCluster, func(r *row) string {
		if r.otherCluster != "" {
			return standIn
		}
		return text(r)
	})
}

func isCluster(r *row) bool     { return r.isCluster }
func isQOS(r *row) bool         { return r.qos.Name != "" }
func isReservation(r *row) bool { return r.start != "" }
func hasTerms(r *row) bool      { return isAssociation(r) || isCluster(r) }
func hasNodes(r *row) bool      { return isCluster(r) || isReservation(r) }

func identityFields() []field {
	return []field{
		{"Acc|ount Acct", "Account", 10, "the account", accountName},
		{accounts.AdminLevelWord, "Admin", 9, "whether the user administers the cluster", when(isMember, func(r *row) string { return r.member.Level.String() })},
		{"Cl|uster", "", 10, "the cluster's name", when(func(r *row) bool {
			return hasTerms(r) || isReservation(r) || r.wckey != "" || r.problem != "" && isAccount(r) && !r.account.Detached
		}, func(r *row) string { return cmp.Or(r.otherCluster, r.cluster.Name) })},
		{"ClusterN|odes", "Cluster Nodes", 20, "the cluster's nodes", ofOwnCluster("", nodeNames)},
		{"ControlH|ost", "", 15, "where the dispatcher runs", ofOwnCluster("", always(dump.ControlHost))},
		{"ControlP|ort", "", 12, "Slurm's usual port, on which nothing listens", ofOwnCluster("0", always(strconv.Itoa(dump.ControlPort)))},
		{accounts.CommentWord, "", 20, "a note on the association", func(r *row) string { return r.terms.Comment }},
		{accounts.CoordinatorWord, "Coord Accounts", 20, "an account's coordinators, or the accounts that a user coordinates", func(r *row) string { return accounts.SortedList(r.coordination) }},
		{accounts.DefaultAccountWord, "Def Acct", 10, "the account of the user's jobs that name none", when(isMember, func(r *row) string { return r.member.Usual.Account })},
		{"DefaultQ|OS", "Def QOS", 9, "the QOS of jobs that name none", func(r *row) string { return r.terms.DefaultQOS }},
		{"Des|cription", "Descr", 20, "a note on the account or the QOS", description},
		{"En|d TimeE|nd", "TimeEnd", 19, "when the reservation ends", func(r *row) string { return r.end }},
		{"Fa|irshare S|hare", "Share", 9, "the shares, relative to the others under the same account", when(hasTerms, func(r *row) string { return accounts.SharesText(&r.terms) })},
		{accounts.DefaultWCKeyWord, "Def WCKey", 10, "the user's usual workload key", when(isMember, func(r *row) string { return r.cluster.DefaultWCKey(r.member.Name) })},
		{accounts.WCKeyWord, "WCKey", 10, "the workload key", func(r *row) string { return r.wckey }},
		{"FedS|tate", "", 12, "NA, as there is no federation", when(isCluster, always("NA"))},
		{"ID", "", 6, "the entry's number", id},
		{"L|ineage", "", -20, "the path from the root account", when(isAssociation, func(r *row) string { return r.cluster.Lineage(r.association.Association) })},
		{"Na|me", "", 10, "the name of the QOS, resource or reservation", func(r *row) string { return r.name }},
		{"NodeC|ount", "", 9, "how many nodes there are", when(hasNodes, func(r *row) string { return strconv.Itoa(r.size.Nodes) })},
		{"O|rganization", "Org", 20, "a second note on the account", when(isAccount, func(r *row) string { return r.account.Organization })},
		{"ParentI|D", "", 8, "the number of the account above", when(isAssociation, func(r *row) string { return strconv.Itoa(r.cluster.AssociationNumber(r.association.Above, "", "")) })},
		{"ParentN|ame", "", 10, "the account above an account", when(func(r *row) bool { return isAssociation(r) && r.user == "" }, func(r *row) string { return r.association.Above })},
		{"Part|ition", "", 10, "the partition that the association is confined to", when(isAssociation, func(r *row) string { return r.association.Partition })},
		{"P|roblem", "", 40, "what is wrong with the entry", func(r *row) string { return r.problem }},
		{"QOS|Level", "QOS", 20, "the QOS that jobs may use", func(r *row) string { return accounts.SortedList(r.terms.QOS) }},
		{"QOSR|awLevel", "QOS_RAW", 10, "the numbers of those QOS", qosNumbers},
		{"RP|C", "", 5, "the version of Slurm's protocol", ofOwnCluster("0", func(r *row) string { return strconv.Itoa(r.cluster.Slurm.Protocol()) })},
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
		return strconv.Itoa(r.association.ID)
	case isAccount(r) || isMember(r):
		return ""
	}
	return strconv.Itoa(r.id)
}

func nodeNames(r *row) string { return hostlist.Compress(r.cluster.NodeNames()) }

func resources(r *row) string {
	if isReservation(r) {
		return fmt.Sprintf("cpu=%d", r.size.CPUs)
	}
	size, counted := cluster.TRESOf(r.size), cluster.TRES{}
	for _, name := range r.cluster.TrackedTRES() {
		counted[name] = size[name]
	}
	return accounts.TresText(counted)
}

func qosNumbers(r *row) string {
	var numbers []string
	for _, name := range r.terms.QOS {
		numbers = append(numbers, strconv.Itoa(r.cluster.QOSNumber(name)))
	}
	return accounts.SortedList(numbers)
}
