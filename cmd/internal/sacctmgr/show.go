package sacctmgr

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sloop/cmd/internal/dump"
	"sloop/cmd/internal/lookup"
	"sloop/compat/job"
	"sloop/compat/report"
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

func (m *manager) listings() []entity {
	return []entity{
		{accountWord, m.listing((*query).ofAccounts, m.listAccounts)},
		{associationWord, m.listing((*query).ofAssociations, m.listAssociations)},
		{clusterWord, m.listing((*query).ofClusters, m.listClusters)},
		{qosWord, m.listing((*query).ofQOS, m.listQOS)},
		{userWord, m.listing((*query).ofUsers, m.listUsers)},
		{"P|roblems", m.listing((*query).ofAssociations, m.listProblems)},
		{"Reser|vations Resv", m.listing((*query).ofReservations, m.listReservations)},
		{"Tre|s", m.listing((*query).ofTRES, m.listTRES)},
		{"Run|awayJobs Orph|anJobs", func([]string) error {
			m.call.Printf("Runaway Jobs: No runaway jobs found on cluster %s\n", m.cluster.Name)
			return nil
		}},
		{"Fed|erations", m.listing((*query).ofReservations, none("Federation,Cluster,ID%2,Features,FedState"))},
		{"Inst|ances", m.listing((*query).ofReservations, none("Cluster,NodeName,Start,End,InstanceId,InstanceType,Extra"))},
		{"Reso|urces", m.listing((*query).ofReservations, none("Name,Server,Type,Count,LastConsumed,Allocated,ServerType,Flags"))},
		{word: "Co|nfiguration E|vents Stat|s T|ransactions Txn W|CKeys"},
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

type lister func(*query) (found, error)

// none lists what one machine has none of.
func none(format string) lister {
	return func(*query) (found, error) { return found{format: format}, nil }
}

func (m *manager) listing(of func(*query) subject, list lister) func([]string) error {
	return func(words []string) error {
		q := &query{reader: m.reader(), withAssociations: m.withAssociations}
		subject := of(q)
		if _, err := q.read(subject, words); err != nil {
			return err
		}
		if subject.own > 0 && !m.confirmIdleConditions(q) {
			m.call.Printf("Aborted\n")
			return nil
		}
		result, err := list(q)
		switch {
		case err != nil:
			return trouble(err)
		case m.format.Wanted() && result.document != nil:
			m.format.Print(m.call, m.cluster, result.document)
			return nil
		case q.format == nil:
			q.format = strings.Split(result.format, ",")
		}
		return m.printTable(q, result.rows)
	}
}

// confirmIdleConditions asks before it lists users or accounts under conditions on
// associations that are not shown.
func (m *manager) confirmIdleConditions(q *query) bool {
	return !q.onAssociations || q.withAssociations || m.immediate ||
		m.confirm("You requested options that are only valid when querying with the withassoc option.\nAre you sure you want to continue?")
}

func (m *manager) printTable(q *query, rows []*row) (err error) {
	grid := report.Grid[*row]{Style: m.style}
	if grid.Columns, err = columns(q.format, q.tree); err != nil {
		return err
	}
	grid.SpillNumbers(numberWords.Matches)
	grid.WriteHeader(m.call.Out)
	for _, r := range rows {
		r.cluster = m.cluster
		if err := grid.WriteRow(m.call.Out, r); err != nil {
			return trouble(err)
		}
	}
	return nil
}

// rowsOf returns a row like model for each association, or else model alone.
func (m *manager) rowsOf(model row, associations []association, q *query) []*row {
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

func (m *manager) termsShown(a association, q *query) cluster.Terms {
	terms := a.inherited(m.cluster)
	switch {
	case q.withoutParentLimits || q.withoutParentInfo:
		terms = a.Terms
		terms.QOS = slices.Concat(a.QOS, a.AddedQOS)
	case q.withRawQOS && a.QOS == nil:
		for _, above := range m.cluster.Chain(a.above) {
			if above.QOS != nil {
				terms.QOS = signed(above.QOS, terms.AddedQOS, terms.RemovedQOS)
				break
			}
		}
	}
	return terms
}

func (m *manager) listAssociations(q *query) (found, error) {
	for _, id := range q.ids {
		if _, err := strconv.ParseUint(id, 10, 32); err != nil {
			return found{}, fmt.Errorf("Invalid value for AssocId (%s)", id)
		}
	}
	charged, err := m.charged(q.users)
	result, depths := found{format: associationFormat}, map[string]int{}
	if q.withoutLimits || q.withoutParentLimits {
		result.format = "Cluster,Account,User,Partition"
	}
	var entries []cluster.Association
	for _, a := range m.associations(q, charged...) {
		r := m.rowsOf(row{}, []association{a}, q)[0]
		if q.tree {
			r.indent = depths[a.above]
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

func extend(format string, q *query, withAssociations string) string {
	if q.withCoordinators {
		format += ",Coordinators"
	}
	if q.withAssociations {
		format += withAssociations
	}
	return format
}

// asksOnlyAccounts reports whether a query of users is about which accounts they may
// charge, and nothing else. Where any account is accepted the answer is empty, as
// workflow tools refuse an account that is missing from a list that is not.
func (q *query) asksOnlyAccounts() bool {
	if len(q.format) != 1 || q.users == nil {
		return false
	}
	name, _, _ := strings.Cut(q.format[0], "%")
	return accountWord.Matches(name)
}

func (m *manager) listUsers(q *query) (found, error) {
	charged, err := m.charged(q.users)
	result := found{format: extend("User,DefaultAccount,Admin", q, userTermsFormat)}
	var entries []dump.Member
	for _, u := range m.members(q, charged...) {
		if q.asksOnlyAccounts() && m.cluster.OpenTo(u.Name) {
			continue
		}
		model := row{member: &u, user: u.Name, terms: cluster.Terms{DefaultQOS: u.usual.DefaultQOS}}
		if q.withCoordinators {
			model.coordination = coordinatedBy(m.cluster, u.User)
		}
		if !q.withAssociations {
			u.associations = nil
		}
		result.rows = append(result.rows, m.rowsOf(model, u.associations, q)...)
		entries = append(entries, dump.Member{User: u.User, Usual: u.usual.Association, Related: related(u.associations, model.coordination)})
	}
	result.document = func(d *dump.Document) { d.Users(entries) }
	return result, err
}

func related(associations []association, coordination []string) dump.Related {
	r := dump.Related{Coordination: slices.Sorted(slices.Values(coordination))}
	for _, a := range associations {
		r.Associations = append(r.Associations, a.Association)
	}
	return r
}

func (m *manager) listAccounts(q *query) (found, error) {
	charged, err := m.charged(q.users)
	held := map[string][]association{}
	if q.withAssociations {
		for _, a := range m.associations(q, charged...) {
			held[a.Account] = append(held[a.Account], a)
		}
	}
	result := found{format: extend("Account,Description,Organization", q, groupTermsFormat)}
	var entries []dump.Account
	for _, account := range m.accounts(&query{accounts: q.accounts, descriptions: q.descriptions, organizations: q.organizations}, charged...) {
		model := row{account: account}
		if q.withCoordinators {
			model.coordination = coordinatorsOf(m.cluster, account.Name)
		}
		result.rows = append(result.rows, m.rowsOf(model, held[account.Name], q)...)
		entries = append(entries, dump.Account{Account: account, Related: related(held[account.Name], model.coordination)})
	}
	result.document = func(d *dump.Document) { d.Accounts(entries) }
	return result, err
}

func (m *manager) listQOS(q *query) (found, error) {
	qualities := m.qualities(q)
	result := found{format: qosFormat, document: func(d *dump.Document) { d.QOS(qualities) }}
	for _, qos := range qualities {
		terms := cluster.Terms{Limits: qos.Limits, Priority: new(int(qos.Priority))}
		result.rows = append(result.rows, &row{qos: qos, name: qos.Name, id: m.cluster.QOSNumber(qos.Name), terms: terms})
	}
	return result, nil
}

func (m *manager) listClusters(q *query) (found, error) {
	result := found{format: clusterFormat, document: func(d *dump.Document) { d.Clusters(m.isHere(q)) }}
	if q.withFederation {
		result.format += ",Federation,ID,Features,FedState"
	}
	if m.isHere(q) {
		result.rows = []*row{{isCluster: true, terms: m.cluster.Account(cluster.RootAccount).Terms, size: cluster.SizeOf(m.cluster.Nodes...)}}
	}
	return result, nil
}

func (m *manager) listProblems(q *query) (found, error) {
	result, inhabited := found{format: "Cluster,Account,User,Problem"}, map[string]bool{}
	for _, a := range tree(m.cluster, nil) {
		inhabited[a.above] = true
	}
	for _, account := range m.accounts(q) {
		if account.Detached {
			result.rows = append(result.rows, &row{account: account, problem: "Account has no Associations"})
		} else if !inhabited[account.Name] {
			result.rows = append(result.rows, &row{account: account, problem: "Account has no users"})
		}
	}
	for _, u := range m.members(q) {
		if _, exists := lookup.User(u.Name); !exists && !u.usual.IsCollective() {
			result.rows = append(result.rows, &row{user: u.Name, problem: "User does not have a uid"})
		}
	}
	return result, nil
}

func (m *manager) listTRES(q *query) (found, error) {
	result := found{format: "Type,Name%15,ID"}
	var listed []string
	for _, tres := range m.cluster.TrackedTRES() {
		kind, name, _ := strings.Cut(tres, "/")
		if id := m.cluster.TRESNumber(tres); q.types.allows(kind) && q.names.allows(name) && q.ids.allows(strconv.Itoa(id)) {
			result.rows, listed = append(result.rows, &row{kind: kind, name: name, id: id}), append(listed, tres)
		}
	}
	result.document = func(d *dump.Document) { d.TRES(listed) }
	return result, nil
}

func (m *manager) listReservations(q *query) (found, error) {
	var rows []*row
	dates := m.call.DateFormat()
	for i, r := range m.cluster.Reservations {
		if !q.names.allows(r.Name) || !m.isHere(q) {
			continue
		}
		size := job.Size{Nodes: len(r.Nodes), CPUs: m.cluster.ReservedCPUs(r)}
		rows = append(rows, &row{name: r.Name, id: i + 1, start: dates.Format(r.Start), end: dates.Format(r.End), size: size})
	}
	return found{rows: rows, format: "Cluster,Name%15,TRES%30,Start,End,UnusedWall"}, nil
}
