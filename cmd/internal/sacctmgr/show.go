package sacctmgr

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sloop/cmd/internal/dump"
	"sloop/cmd/internal/lookup"
	"sloop/compat/job"
	"sloop/compat/report"
	"sloop/spool/accounts"
	"sloop/spool/cluster"
)

// The default formats.
const (
	associationFormat = "Cluster,Account,User,Partition,Share,Priority,GrpJobs,GrpTRES,GrpSubmit,GrpWall,GrpTRESMins," +
		"MaxJobs,MaxTRES,MaxTRESPerNode,MaxSubmit,MaxWall,MaxTRESMins,QOS,DefaultQOS,GrpTRESRunMins"
	qosFormat = "Name,Priority,GraceTime,Preempt,PreemptExemptTime,PreemptMode,Flags%40,UsageThres,UsageFactor," +
		"GrpTRES,GrpTRESMins,GrpTRESRunMins,GrpJobs,GrpSubmit,GrpWall,MaxTRES,MaxTRESPerNode,MaxTRESMins,MaxWall," +
		"MaxTRESPU,MaxJobsPU,MaxSubmitPU,MaxTRESPA,MaxTRESRunMinsPA%22,MaxTRESRunMinsPU%22,MaxJobsPA,MaxSubmitPA,MinTRES"
	clusterFormat    = "Cluster,ControlHost,ControlPort,RPC,Share,GrpJobs,GrpTRES,GrpSubmit,MaxJobs,MaxTRES,MaxSubmit,MaxWall,QOS,DefaultQOS"
	jobLimitsFormat  = "MaxJobs,MaxNodes,MaxCPUs,MaxSubmit,MaxWall,MaxCPUMins,QOS,DefaultQOS"
	userTermsFormat  = ",Cluster,Account,Partition,Share,Priority," + jobLimitsFormat
	groupTermsFormat = ",Cluster,ParentName,User,Share,Priority,GrpJobs,GrpNodes,GrpCPUs,GrpMem,GrpSubmit,GrpWall,GrpCPUMins," + jobLimitsFormat
)

func (m *manager) listings() []accounts.Entity {
	return []accounts.Entity{
		{Word: accounts.AccountWord, Act: m.listing((*accounts.Query).OfAccounts, m.listAccounts)},
		{Word: accounts.AssociationWord, Act: m.listing((*accounts.Query).OfAssociations, m.listAssociations)},
		{Word: accounts.ClusterWord, Act: m.listing((*accounts.Query).OfClusters, m.listClusters)},
		{Word: accounts.QOSWord, Act: m.listing((*accounts.Query).OfQOS, m.listQOS)},
		{Word: accounts.UserWord, Act: m.listing((*accounts.Query).OfUsers, m.listUsers)},
		{Word: "P|roblems", Act: m.listing((*accounts.Query).OfAssociations, m.listProblems)},
		{Word: "Reser|vations Resv", Act: m.listing((*accounts.Query).OfReservations, m.listReservations)},
		{Word: "Tre|s", Act: m.listing((*accounts.Query).OfTRES, m.listTRES)},
		{Word: "Run|awayJobs Orph|anJobs", Act: func([]string) error {
			m.call.Printf("Runaway Jobs: No runaway jobs found on cluster %s\n", m.Cluster.Name)
			return nil
		}},
		{Word: "Fed|erations", Act: m.listing((*accounts.Query).OfReservations, none("Federation,Cluster,ID%2,Features,FedState"))},
		{Word: "Inst|ances", Act: m.listing((*accounts.Query).OfReservations, none("Cluster,NodeName,Start,End,InstanceId,InstanceType,Extra"))},
		{Word: "Reso|urces", Act: m.listing((*accounts.Query).OfReservations, none("Name,Server,Type,Count,LastConsumed,Allocated,ServerType,Flags"))},
		{Word: accounts.WCKeyWord, Act: m.listing((*accounts.Query).OfWCKeys, m.listWCKeys)},
		{Word: "Co|nfiguration", Act: m.showConfig},
		{Word: "E|vents Stat|s T|ransactions Txn"},
	}
}

// found is the result of a query.
type found struct {
	rows []*row
	// format is the default one.
	format string
	// document is nil for what Slurm prints as a table whatever is asked for.
	document func(*dump.Document)
}

type lister func(*accounts.Query) (found, error)

// none lists what one machine has none of.
func none(format string) lister {
	return func(*accounts.Query) (found, error) { return found{format: format}, nil }
}

func (m *manager) listing(of func(*accounts.Query) accounts.Subject, list lister) func([]string) error {
	return func(words []string) error {
		q := &accounts.Query{Reader: m.Reader(), WithAssociations: m.withAssociations}
		subject := of(q)
		if _, err := q.Read(subject, words); err != nil {
			return err
		}
		if subject.Own > 0 && !m.confirmIdleConditions(q) {
			m.call.Printf("Aborted\n")
			return nil
		}
		result, err := list(q)
		switch {
		case err != nil:
			return accounts.AsError(err)
		case m.format.Wanted() && result.document != nil:
			m.format.Print(m.call, m.Cluster, result.document)
			return nil
		case q.Format == nil:
			q.Format = strings.Split(result.format, ",")
		}
		return m.printTable(q, result.rows)
	}
}

// confirmIdleConditions asks before it lists users or accounts under conditions on
// associations that are not shown.
func (m *manager) confirmIdleConditions(q *accounts.Query) bool {
	return !q.OnAssociations || q.WithAssociations || m.immediate ||
		m.confirm("You requested options that are only valid when querying with the withassoc option.\nAre you sure you want to continue?")
}

func (m *manager) printTable(q *accounts.Query, rows []*row) (err error) {
	grid := report.Grid[*row]{Style: m.style}
	grid.Columns, err = columns(q.Format, q.Tree)
	if err != nil {
		return err
	}
	grid.SpillNumbers(numberWords.Matches)
	grid.WriteHeader(m.call.Out)
	for _, r := range rows {
		r.cluster = m.Cluster
		if err := grid.WriteRow(m.call.Out, r); err != nil {
			return accounts.AsError(err)
		}
	}
	return nil
}

// rowsOf returns a row like model for each association, or else model alone.
func (m *manager) rowsOf(model row, associations []accounts.Association, q *accounts.Query) []*row {
	if len(associations) == 0 {
		return []*row{&model}
	}
	rows := make([]*row, len(associations))
	for i, a := range associations {
		r := model
		r.association, r.user, r.terms = &a, a.User, m.termsShown(a, q)
		rows[i] = &r
	}
	return rows
}

func (m *manager) termsShown(a accounts.Association, q *accounts.Query) cluster.Terms {
	terms := a.Inherited(m.Cluster)
	switch {
	case q.WithoutParentLimits || q.WithoutParentInfo:
		terms = a.Terms
		terms.QOS = slices.Concat(a.QOS, a.AddedQOS)
	case q.WithRawQOS && a.QOS == nil:
		for _, above := range m.Cluster.Chain(a.Above) {
			if above.QOS != nil {
				terms.QOS = accounts.Signed(above.QOS, terms.AddedQOS, terms.RemovedQOS)
				break
			}
		}
	}
	return terms
}

func (m *manager) listAssociations(q *accounts.Query) (found, error) {
	for _, id := range q.IDs {
		if _, err := strconv.ParseUint(id, 10, 32); err != nil {
			return found{}, fmt.Errorf("Invalid value for AssocId (%s)", id)
		}
	}
	charged, err := m.Charged(q.Users)
	result, depths := found{format: associationFormat}, map[string]int{}
	if q.WithoutLimits || q.WithoutParentLimits {
		result.format = "Cluster,Account,User,Partition"
	}
	var entries []cluster.Association
	for _, a := range m.Associations(q, charged...) {
		r := m.rowsOf(row{}, []accounts.Association{a}, q)[0]
		if q.Tree {
			r.indent = depths[a.Above]
		}
		if a.User == "" {
			depths[a.Account] = r.indent + 1
		}
		a.Terms = r.terms
		result.rows, entries = append(result.rows, r), append(entries, a.Association)
	}
	result.document = func(d *dump.Document) { d.Associations(entries) }
	return result, err
}

func extend(format string, q *accounts.Query, withAssociations string) string {
	if q.WithCoordinators {
		format += ",Coordinators"
	}
	if q.WithAssociations {
		format += withAssociations
	}
	return format
}

// asksOnlyAccounts reports whether a query of users is about which accounts they may
// charge, and nothing else. Where any account is accepted the answer is empty, as
// workflow tools refuse an account that is missing from a list that is not.
func asksOnlyAccounts(q *accounts.Query) bool {
	if len(q.Format) != 1 || q.Users == nil {
		return false
	}
	name, _, _ := strings.Cut(q.Format[0], "%")
	return accounts.AccountWord.Matches(name)
}

func (m *manager) listUsers(q *accounts.Query) (found, error) {
	charged, err := m.Charged(q.Users)
	result := found{format: extend("User,DefaultAccount,Admin", q, userTermsFormat)}
	var entries []dump.Member
	for _, u := range m.Members(q, charged...) {
		if asksOnlyAccounts(q) && m.Cluster.OpenTo(u.Name) {
			continue
		}
		model := row{member: &u, user: u.Name, terms: cluster.Terms{DefaultQOS: u.Usual.DefaultQOS}}
		if q.WithCoordinators {
			model.coordination = accounts.CoordinatedBy(m.Cluster, u.User)
		}
		if !q.WithAssociations {
			u.Associations = nil
		}
		result.rows = append(result.rows, m.rowsOf(model, u.Associations, q)...)
		entries = append(entries, dump.Member{User: u.User, Usual: u.Usual.Association, Related: related(u.Associations, model.coordination)})
	}
	result.document = func(d *dump.Document) { d.Users(entries) }
	return result, err
}

func related(associations []accounts.Association, coordination []string) dump.Related {
	r := dump.Related{Coordination: slices.Sorted(slices.Values(coordination))}
	for _, a := range associations {
		r.Associations = append(r.Associations, a.Association)
	}
	return r
}

func (m *manager) listAccounts(q *accounts.Query) (found, error) {
	charged, err := m.Charged(q.Users)
	held := map[string][]accounts.Association{}
	if q.WithAssociations {
		for _, a := range m.Associations(q, charged...) {
			held[a.Account] = append(held[a.Account], a)
		}
	}
	result := found{format: extend("Account,Description,Organization", q, groupTermsFormat)}
	var entries []dump.Account
	for _, account := range m.Accounts(&accounts.Query{Accounts: q.Accounts, Descriptions: q.Descriptions, Organizations: q.Organizations}, charged...) {
		model := row{account: account}
		if q.WithCoordinators {
			model.coordination = accounts.CoordinatorsOf(m.Cluster, account.Name)
		}
		result.rows = append(result.rows, m.rowsOf(model, held[account.Name], q)...)
		entries = append(entries, dump.Account{Account: account, Related: related(held[account.Name], model.coordination)})
	}
	result.document = func(d *dump.Document) { d.Accounts(entries) }
	return result, err
}

func (m *manager) listQOS(q *accounts.Query) (found, error) {
	qualities := m.Qualities(q)
	result := found{format: qosFormat, document: func(d *dump.Document) { d.QOS(qualities) }}
	for _, qos := range qualities {
		terms := cluster.Terms{Limits: qos.Limits, Priority: new(int(qos.Priority))}
		result.rows = append(result.rows, &row{qos: qos, name: qos.Name, id: m.Cluster.QOSNumber(qos.Name), terms: terms})
	}
	return result, nil
}

func (m *manager) listClusters(q *accounts.Query) (found, error) {
	result := found{format: clusterFormat, document: func(d *dump.Document) { d.Clusters(m.IsHere(q)) }}
	if q.WithFederation {
		result.format += ",Federation,ID,Features,FedState"
	}
	if m.ListsOwnCluster(q) {
		result.rows = []*row{{isCluster: true, terms: m.Cluster.Account(cluster.RootAccount).Terms, size: cluster.SizeOf(m.Cluster.Nodes...)}}
	}
	for _, name := range m.OtherClusters(q) {
		result.rows = append(result.rows, &row{isCluster: true, otherCluster: name, terms: cluster.Terms{Shares: 1, QOS: []string{cluster.NormalQOS}}})
	}
	slices.SortStableFunc(result.rows, func(a, b *row) int {
		return cmp.Compare(cmp.Or(a.otherCluster, m.Cluster.Name), cmp.Or(b.otherCluster, m.Cluster.Name))
	})
	return result, nil
}

func (m *manager) listWCKeys(q *accounts.Query) (found, error) {
	result := found{format: "WCKey,Cluster,User"}
	for _, key := range m.WCKeys(q) {
		result.rows = append(result.rows, &row{user: key.User, name: key.Name, wckey: key.Name})
	}
	return result, nil
}

func (m *manager) listProblems(q *accounts.Query) (found, error) {
	result, inhabited := found{format: "Cluster,Account,User,Problem"}, map[string]bool{}
	for _, a := range accounts.Tree(m.Cluster, nil) {
		inhabited[a.Above] = true
	}
	for _, account := range m.Accounts(q) {
		if account.Detached {
			result.rows = append(result.rows, &row{account: account, problem: "Account has no Associations"})
		} else if !inhabited[account.Name] {
			result.rows = append(result.rows, &row{account: account, problem: "Account has no users"})
		}
	}
	for _, u := range m.Members(q) {
		if _, exists := lookup.User(u.Name); !exists && !u.Usual.IsCollective() {
			result.rows = append(result.rows, &row{user: u.Name, problem: "User does not have a uid"})
		}
	}
	return result, nil
}

func (m *manager) listTRES(q *accounts.Query) (found, error) {
	result := found{format: "Type,Name%15,ID"}
	var listed []string
	for _, tres := range m.Cluster.TrackedTRES() {
		kind, name, _ := strings.Cut(tres, "/")
		if id := m.Cluster.TRESNumber(tres); q.Types.Allows(kind) && q.Names.Allows(name) && q.IDs.Allows(strconv.Itoa(id)) {
			result.rows, listed = append(result.rows, &row{kind: kind, name: name, id: id}), append(listed, tres)
		}
	}
	result.document = func(d *dump.Document) { d.TRES(listed) }
	return result, nil
}

func (m *manager) listReservations(q *accounts.Query) (found, error) {
	var rows []*row
	dates := m.call.DateFormat()
	for i, r := range m.Cluster.Reservations {
		if !q.Names.Allows(r.Name) || !m.IsHere(q) {
			continue
		}
		size := job.Size{Nodes: len(r.Nodes), CPUs: m.Cluster.ReservedCPUs(r)}
		rows = append(rows, &row{name: r.Name, id: i + 1, start: dates.Format(r.Start), end: dates.Format(r.End), size: size})
	}
	return found{rows: rows, format: "Cluster,Name%15,TRES%30,Start,End,UnusedWall"}, nil
}
