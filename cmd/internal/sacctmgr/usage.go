package sacctmgr

import (
	"errors"

	"sloop/cmd/internal/clause"
	"sloop/spool/sched"
	"sloop/spool/wire"
)

// resetUsage carries out the RawUsage=0 in clauses, if there is one, for those whom
// payers finds. It is done if there is an error or nothing else to set.
func (m *manager) resetUsage(q *query, clauses *[]clause.Clause, payers func(*query) ([]sched.Payer, error)) (done bool, err error) {
	values := takeNames(clauses, "RawU|sage")
	if values == nil {
		return false, nil
	}
	if last(values) != "0" {
		return true, errors.New(" Raw usage can only be set to 0 (zero)")
	}
	found, err := payers(q)
	if err != nil {
		return true, trouble(err)
	}
	if q.clusters == nil {
		m.call.Printf("No cluster specified, resetting on local cluster %s\n", m.cluster.Name)
	}
	if found == nil {
		return true, trouble(errors.New("Failed to find cluster " + m.cluster.Name + " account " + last(q.accounts) + " association in database"))
	}
	if _, err := wire.ForgetUsage.Do(m.client, &found); err != nil {
		return true, refused(err)
	}
	return len(*clauses) == 0, nil
}

func (m *manager) payingQOS(q *query) (payers []sched.Payer, _ error) {
	for _, qos := range m.qualities(q) {
		payers = append(payers, sched.Payer{QOS: qos.Name})
	}
	return payers, nil
}

// payingAccounts are the query's accounts and all below them.
func (m *manager) payingAccounts(q *query) ([]sched.Payer, error) {
	reach := *q
	reach.withSubAccounts = true
	return m.payingAssociations(&reach)
}

func (m *manager) payingUsers(q *query) ([]sched.Payer, error) {
	if q.accounts == nil {
		return nil, errors.New("An account must be specified")
	}
	return m.payingAssociations(q)
}

func (m *manager) payingAssociations(q *query) (payers []sched.Payer, err error) {
	charged, err := m.charged(q.users)
	for _, a := range m.associations(q, charged...) {
		payers = append(payers, sched.Payer{Account: a.Account, User: a.User, Partition: a.Partition})
	}
	return payers, err
}
