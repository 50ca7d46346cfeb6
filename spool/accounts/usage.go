package accounts

import (
	"errors"
	"fmt"

	"sloop/compat/clause"
	"sloop/spool/sched"
)

const errNoAccount mistake = "An account must be specified"

// resetUsage carries out the RawUsage=0 in clauses, if there is one, for those whom
// payers finds. It is done if there is an error or nothing else to set.
func (d *decision) resetUsage(q *Query, clauses *[]clause.Clause, payers func(*Query) ([]sched.Payer, error)) (done bool, err error) {
	values := takeNames(clauses, "RawU|sage")
	if values == nil {
		return false, nil
	}
	if last(values) != "0" {
		return true, errors.New(" Raw usage can only be set to 0 (zero)")
	}
	found, err := payers(q)
	if q.clusters == nil && !errors.Is(err, errNoAccount) {
		d.printf("No cluster specified, resetting on local cluster %s\n", d.Cluster.Name)
	}
	if err != nil {
		return true, AsError(err)
	}
	// As in Slurm, this is done without asking.
	if d.host.open == nil && d.request.Agreed == "" {
		if err := d.state.ForgetUsage(found); err != nil {
			return true, refused(err)
		}
	}
	return len(*clauses) == 0, nil
}

func (d *decision) payingQOS(q *Query) (payers []sched.Payer, _ error) {
	for _, qos := range d.Qualities(q) {
		payers = append(payers, sched.Payer{QOS: qos.Name})
	}
	if payers == nil {
		return nil, errors.New("Failed to find QOS " + last(q.Names))
	}
	return payers, nil
}

// payingAccounts are the query's accounts and all below them.
func (d *decision) payingAccounts(q *Query) ([]sched.Payer, error) {
	reach := *q
	reach.withSubAccounts = true
	return d.payingAssociations(&reach)
}

func (d *decision) payingUsers(q *Query) ([]sched.Payer, error) {
	if q.Accounts == nil {
		return nil, errNoAccount
	}
	return d.payingAssociations(q)
}

func (d *decision) payingAssociations(q *Query) (payers []sched.Payer, err error) {
	charged, err := d.Charged(q.Users)
	for _, a := range d.Associations(q, charged...) {
		payers = append(payers, sched.Payer{Account: a.Account, User: a.User, Partition: a.Partition})
	}
	if payers != nil || err != nil {
		return payers, err
	}
	whose := "account " + last(q.Accounts)
	if q.Users != nil {
		whose += " user " + last(q.Users)
	}
	return nil, fmt.Errorf("Failed to find cluster %s %s association in database", d.Cluster.Name, whose)
}
