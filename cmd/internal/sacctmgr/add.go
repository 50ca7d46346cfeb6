package sacctmgr

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sloop/cmd/internal/clause"
	"sloop/spool/cluster"
)

func (m *manager) additions() []entity {
	return []entity{
		{accountWord, m.addAccounts}, {qosWord, m.addQOS}, {userWord, m.addUsers}, {clusterWord, m.addCluster},
		{coordinatorWord, m.addCoordinators}, {word: "Fed|erations R|esources"},
	}
}

// newcomers reads the names to add, and returns the clauses that remain.
func (m *manager) newcomers(noun string, word clause.Keyword, words []string) (names []string, clauses []clause.Clause, err error) {
	clauses = clausesOf(words)
	names = take(&clauses, func(c clause.Clause) bool { return c.Operator == clause.Bare || c.Is("N|ames") || c.Is(word) })
	if len(names) == 0 {
		return nil, nil, fmt.Errorf(" Need name of %s to add.", noun)
	}
	return names, clauses, nil
}

// takeForeignCluster takes the clusters out of clauses, and returns one that is not this.
func (m *manager) takeForeignCluster(clauses *[]clause.Clause) string {
	return last(slices.DeleteFunc(takeNames(clauses, "C|lusters"), func(name string) bool { return m.isHere(&query{clusters: filter{name}}) }))
}

func (m *manager) addCluster(words []string) error {
	names, _, err := m.newcomers("cluster", clusterWord, words)
	if err != nil {
		return err
	}
	if !strings.EqualFold(names[0], m.cluster.Name) {
		return lacking("more than one cluster: the name is set in cluster.toml")
	}
	return notice(fmt.Sprintf(" This cluster %s already exists.  Not adding.", m.cluster.Name))
}

// qosClauses checks the settings of a QOS. As in Slurm, one with a bad number is
// reported and left out.
func (m *manager) qosClauses(clauses []clause.Clause) (good []clause.Clause, err error) {
	for _, c := range clauses {
		mistake := m.reader().qosSettings(&cluster.QOS{}).apply(c)
		if _, ok := errors.AsType[badNumber](mistake); ok {
			m.call.Sayf("%v", mistake)
			continue
		}
		if _, ok := errors.AsType[unknownSetting](mistake); ok {
			mistake = notice(mistake.Error())
		}
		good, err = append(good, c), errors.Join(err, mistake)
	}
	return good, err
}

func (m *manager) addQOS(words []string) error {
	names, clauses, err := m.newcomers("qos", qosWord, words)
	if err != nil {
		return err
	}
	if clauses, err = m.qosClauses(clauses); err != nil {
		return err
	}
	var c change
	added := slices.DeleteFunc(clause.Distinct(names), m.cluster.HasQOS)
	for _, name := range added {
		qos := cluster.NewQOS(name)
		if err := m.reader().qosSettings(&qos).apply(clauses...); err != nil {
			return err
		}
		c.QOS = append(c.QOS, qos)
	}
	if len(added) == 0 {
		return notice(" Nothing new added.")
	}
	described := clause.Clause{Name: "Description", Operator: clause.Assign, Value: last(added)}
	lines, err := m.echoer().qosSettings(&cluster.QOS{}).echo(slices.Insert(clauses, 0, described))
	if err != nil {
		return err
	}
	c.list("Adding QOS(s)", added)
	c.sayf(" Settings\n%s", lines)
	return m.commit(&c)
}

func (m *manager) addAccounts(words []string) error {
	names, clauses, err := m.newcomers("account", accountWord, words)
	if err != nil {
		return err
	}
	elsewhere := m.takeForeignCluster(&clauses)
	notes, terms := splitNotes(clauses)
	var given cluster.Account
	lines, err := m.echoer().termSettings(&given.Terms, &given.Parent).echo(terms)
	switch err = errors.Join(noteSettings(&given).apply(notes...), err); {
	case err != nil:
		return err
	case given.Parent != "" && (elsewhere != "" || !m.cluster.HasAccount(given.Parent)):
		return fmt.Errorf(" error: No parent account '%s' on cluster '%s'", given.Parent, cmp.Or(elsewhere, m.cluster.Name))
	case elsewhere != "":
		return fmt.Errorf(" error: Cluster '%s' has not been added yet, please contact your admin before adding accounts to it", elsewhere)
	}
	var c change
	var added []string
	var outcomes string
	for _, name := range clause.Distinct(names) {
		if m.cluster.HasAccount(name) {
			outcomes += fmt.Sprintf("Already existing account %s on cluster %s\n", name, m.cluster.Name)
			continue
		}
		account := cluster.NewAccount(name, given.Parent)
		if err := m.setAccount(&account, notes, terms); err != nil {
			return err
		}
		if i := slices.IndexFunc(m.cluster.Detached, func(a cluster.Account) bool { return a.Name == name }); i >= 0 {
			account.Description, account.Organization = m.cluster.Detached[i].Description, m.cluster.Detached[i].Organization
		} else {
			added = append(added, name)
		}
		c.Accounts = append(c.Accounts, account)
		outcomes = cmp.Or(outcomes, " Associations =\n") + "  " + m.describe(cluster.Association{Account: name}, wide) + "\n"
	}
	if c.Accounts == nil {
		return notice(" " + strings.TrimSuffix(outcomes, "\n"))
	}
	if c.list("Adding Account(s)", added); added != nil {
		c.sayf(" Settings\n  Description     = %s\n  Organization    = %s\n",
			cmp.Or(given.Description, "Account Name"), cmp.Or(given.Organization, "Parent/Account Name"))
	}
	c.sayf("%s", outcomes)
	if len(clauses) > 0 {
		c.sayf(" Settings\n%s", lines)
	}
	return m.commit(&c)
}

// splitNotes parts the clauses about an account itself from those about its terms.
func splitNotes(clauses []clause.Clause) (notes, terms []clause.Clause) {
	for _, c := range clauses {
		if noteSettings(&cluster.Account{}).find(c) != nil {
			notes = append(notes, c)
		} else {
			terms = append(terms, c)
		}
	}
	return notes, terms
}

func (m *manager) setAccount(a *cluster.Account, notes, terms []clause.Clause) error {
	return errors.Join(noteSettings(a).apply(notes...), m.reader().termSettings(&a.Terms, &a.Parent).apply(terms...))
}
