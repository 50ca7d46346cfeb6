package sacctmgr

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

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
		{accountWord, m.listing((*query).ofAccounts, m.accountRows)},
		{associationWord, m.listing((*query).ofAssociations, m.associationRows)},
		{clusterWord, m.listing((*query).ofClusters, m.clusterRows)},
		{qosWord, m.listing((*query).ofQOS, m.qosRows)},
		{userWord, m.listing((*query).ofUsers, m.userRows)},
		{"Reser|vations Resv", m.listing((*query).ofReservations, m.reservationRows)},
		{"Tre|s", m.listing((*query).ofTRES, m.tresRows)},
		{word: "Co|nfiguration E|vents Fed|erations Inst|ances P|roblems Reso|urces Run|awayJobs Orph|anJobs Stat|s T|ransactions Txn W|CKeys"},
	}
}

// lister returns the rows that a query finds, and their default format.
type lister func(*query) (rows []*row, format string, err error)

func (m *manager) listing(of func(*query) subject, list lister) func([]string) error {
	return func(words []string) error {
		q := &query{withAssociations: m.withAssociations}
		if _, err := q.read(of(q), words); err != nil {
			return err
		}
		rows, format, err := list(q)
		if err != nil {
			return trouble(err)
		}
		if q.format == nil {
			q.format = strings.Split(format, ",")
		}
		grid := report.Grid[*row]{Style: m.style}
		if grid.Columns, err = columns(q.format, q.tree); err != nil {
			return err
		}
		grid.WriteHeader(m.call.Out)
		for _, r := range rows {
			r.cluster = m.cluster
			if err := grid.WriteRow(m.call.Out, r); err != nil {
				return trouble(err)
			}
		}
		return nil
	}
}

func (m *manager) rowOf(a association, q *query) *row {
	r := &row{association: &a, user: a.User, terms: a.inherited(m.cluster)}
	if q.withoutInheriting {
		r.terms = a.Terms
	}
	return r
}

func (m *manager) associationRows(q *query) ([]*row, string, error) {
	for _, id := range q.ids {
		if _, err := strconv.ParseUint(id, 10, 32); err != nil {
			return nil, "", fmt.Errorf("Invalid value for AssocId (%s)", id)
		}
	}
	charged, err := m.charged(q.users)
	var rows []*row
	depths := map[string]int{}
	for _, a := range m.associations(q, charged...) {
		r := m.rowOf(a, q)
		if q.tree {
			r.indent = depths[a.above]
		}
		if a.User == "" {
			depths[a.Account] = r.indent + 1
		}
		rows = append(rows, r)
	}
	return rows, associationFormat, err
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

func (m *manager) userRows(q *query) ([]*row, string, error) {
	charged, err := m.charged(q.users)
	// Workflow tools refuse an account that is missing from this list, unless it is empty.
	unused := q.withAssociations && q.users != nil && len(charged) == 0 && m.cluster.ImpliesAccounts()
	var rows []*row
	for _, u := range m.members(q, charged...) {
		if unused {
			break
		}
		if !q.withAssociations {
			rows = append(rows, &row{member: &u, user: u.name})
			continue
		}
		for _, a := range u.associations {
			r := m.rowOf(a, q)
			r.member, rows = &u, append(rows, r)
		}
	}
	return rows, extend("User,DefaultAccount,Admin", q, userTermsFormat), err
}

func (m *manager) accountRows(q *query) ([]*row, string, error) {
	charged, err := m.charged(q.users)
	held := map[string][]association{}
	if q.withAssociations {
		for _, a := range m.associations(q, charged...) {
			held[a.Account] = append(held[a.Account], a)
		}
	}
	var rows []*row
	for _, account := range m.accounts(q, charged...) {
		if len(held[account.Name]) == 0 {
			rows = append(rows, &row{account: account})
		}
		for _, a := range held[account.Name] {
			r := m.rowOf(a, q)
			r.account, rows = account, append(rows, r)
		}
	}
	return rows, extend("Account,Description,Organization", q, groupTermsFormat), err
}

func (m *manager) qosRows(q *query) (rows []*row, _ string, _ error) {
	for _, qos := range m.qualities(q) {
		rows = append(rows, &row{qos: qos, name: qos.Name, id: qosID(m.cluster, qos.Name), terms: cluster.Terms{Limits: qos.Limits}})
	}
	return rows, qosFormat, nil
}

func qosID(c *cluster.Cluster, name string) int {
	return 1 + slices.IndexFunc(c.QOS, func(q cluster.QOS) bool { return q.Name == name })
}

func (m *manager) clusterRows(q *query) (rows []*row, format string, _ error) {
	if format = clusterFormat; q.withFederation {
		format += ",Federation,ID,Features,FedState"
	}
	if m.isHere(q) {
		rows = []*row{{isCluster: true, terms: m.cluster.Account(cluster.RootAccount).Terms, size: cluster.SizeOf(m.cluster.Nodes...)}}
	}
	return rows, format, nil
}

func (m *manager) tresRows(q *query) (rows []*row, _ string, _ error) {
	const firstSiteID = 1001
	id := 0
	for _, tres := range m.cluster.TrackedTRES() {
		kind, name, _ := strings.Cut(tres, "/")
		if id++; kind == "gres" {
			id = max(id, firstSiteID)
		}
		if q.types.allows(kind) && q.names.allows(name) && q.ids.allows(strconv.Itoa(id)) {
			rows = append(rows, &row{kind: kind, name: name, id: id})
		}
	}
	return rows, "Type,Name%15,ID", nil
}

func (m *manager) reservationRows(q *query) (rows []*row, _ string, _ error) {
	dates := m.call.DateFormat()
	for i, r := range m.cluster.Reservations {
		if !q.names.allows(r.Name) || !m.isHere(q) {
			continue
		}
		nodes := slices.DeleteFunc(slices.Clone(m.cluster.Nodes), func(n cluster.Node) bool { return !slices.Contains(r.Nodes, n.Name) })
		rows = append(rows, &row{name: r.Name, id: i + 1, start: dates.Format(r.Start), end: dates.Format(r.End), size: cluster.SizeOf(nodes...)})
	}
	return rows, "Cluster,Name%15,TRES%30,Start,End,UnusedWall", nil
}
