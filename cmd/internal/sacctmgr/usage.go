package sacctmgr

import (
	"errors"
	"fmt"

	"sloop/cmd/internal/clause"
	"sloop/cmd/internal/cli"
	"sloop/spool/sched"
	"sloop/spool/wire"
)

const errNoAccount cli.Verbatim = "An account must be specified"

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
	if q.clusters == nil && !errors.Is(err, errNoAccount) {
		m.call.Printf("No cluster specified, resetting on local cluster %s\n", m.cluster.Name)
	}
	if err != nil {
		return true, trouble(err)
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
	if payers == nil {
		return nil, errors.New("Failed to find QOS " + last(q.names))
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
		return nil, errNoAccount
	}
	return m.payingAssociations(q)
}

func (m *manager) payingAssociations(q *query) (payers []sched.Payer, err error) {
	charged, err := m.charged(q.users)
	for _, a := range m.associations(q, charged...) {
		payers = append(payers, sched.Payer{Account: a.Account, User: a.User, Partition: a.Partition})
	}
	if payers != nil || err != nil {
		return payers, err
	}
	whose := "account " + last(q.accounts)
	if q.users != nil {
		whose += " user " + last(q.users)
	}
	return nil, fmt.Errorf("Failed to find cluster %s %s association in database", m.cluster.Name, whose)
}
