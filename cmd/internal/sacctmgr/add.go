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
		{word: "Coo|rdinators Fed|erations R|esources"},
	}
}

// newcomers reads the names to add, and returns the clauses that remain.
func (m *manager) newcomers(noun string, word clause.Keyword, words []string) (names []string, clauses []clause.Clause, err error) {
	for _, w := range words {
		if c := clause.Parse(w); !c.IsFlag("Set Where") {
			clauses = append(clauses, c)
		}
	}
	names = take(&clauses, func(c clause.Clause) bool { return c.Operator == clause.Bare || c.Is("N|ames") || c.Is(word) })
	if len(names) == 0 {
		return nil, nil, fmt.Errorf(" Need name of %s to add.", noun)
	}
	for _, name := range takeFolded(&clauses, "C|lusters") {
		if !m.isHere(&query{clusters: filter{name}}) {
			return nil, nil, fmt.Errorf(" error: Cluster '%s' has not been added yet, please contact your admin before adding accounts to it", name)
		}
	}
	return names, clauses, nil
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

// onOutput turns a complaint about an unknown setting into a notice, as Slurm has it for a QOS.
func onOutput(err error) error {
	if _, ok := errors.AsType[unknownSetting](err); ok {
		return notice(err.Error())
	}
	return err
}

func (m *manager) addQOS(words []string) error {
	names, clauses, err := m.newcomers("qos", qosWord, words)
	if err != nil {
		return err
	}
	var c change
	var added []string
	var lines string
	for _, name := range folded(names) {
		qos := cluster.NewQOS(name)
		described := clause.Clause{Name: "Description", Operator: clause.Assign, Value: name}
		if lines, err = apply(reader{m.cluster}.qosSettings(&qos), append([]clause.Clause{described}, clauses...)); err != nil {
			return onOutput(err)
		}
		if !m.cluster.HasQOS(name) {
			c.QOS, added = append(c.QOS, qos), append(added, name)
		}
	}
	if added == nil {
		return notice(" Nothing new added.")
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
	anySettings := len(clauses) > 0
	parent := last(takeFolded(&clauses, "Pare|nt"))
	if parent != "" && !m.cluster.HasAccount(parent) {
		return fmt.Errorf(" error: No parent account '%s' on cluster '%s'", parent, m.cluster.Name)
	}
	notes, clauses := splitNotes(clauses)
	var c change
	var added, described []string
	var terms string
	for _, name := range folded(names) {
		account := cluster.NewAccount(name, parent)
		if terms, err = m.setAccount(&account, notes, clauses); err != nil {
			return err
		}
		if m.cluster.HasAccount(name) {
			m.call.Printf(" Already existing account %s on cluster %s\n", name, m.cluster.Name)
			continue
		}
		c.Accounts, added = append(c.Accounts, account), append(added, name)
		described = append(described, m.describe(association{Association: cluster.Association{Account: name}}, wide))
	}
	if added == nil {
		m.status = 1
		return nil
	}
	c.list("Adding Account(s)", added)
	c.sayf(" Settings\n%s", noteLines(notes))
	c.list("Associations =", described)
	if anySettings {
		c.sayf(" Settings\n%s", withParent(terms, parent))
	}
	return m.commit(&c)
}

// splitNotes parts the clauses about an account itself from those about its terms.
func splitNotes(clauses []clause.Clause) (notes, terms []clause.Clause) {
	for _, c := range clauses {
		if slices.ContainsFunc(accountSettings(&cluster.Account{}), func(s setting) bool { return c.Is(s.word) }) {
			notes = append(notes, c)
		} else {
			terms = append(terms, c)
		}
	}
	return notes, terms
}

// setAccount returns the lines that show the terms back.
func (m *manager) setAccount(a *cluster.Account, notes, terms []clause.Clause) (string, error) {
	if _, err := apply(accountSettings(a), notes); err != nil {
		return "", err
	}
	return m.setTerms(&a.Terms, a.Parent, terms)
}

func (m *manager) setTerms(t *cluster.Terms, above string, clauses []clause.Clause) (string, error) {
	return apply(reader{m.cluster}.termSettings(t, m.cluster.Inherit(cluster.Terms{}, above).QOS), clauses)
}

func noteLines(notes []clause.Clause) string {
	var given cluster.Account
	_, _ = apply(accountSettings(&given), notes) // setAccount has checked them
	return fmt.Sprintf("  Description     = %s\n  Organization    = %s\n",
		cmp.Or(given.Description, "Account Name"), cmp.Or(given.Organization, "Parent/Account Name"))
}

// withParent puts the parent's line where Slurm has it, ahead of those on QOS.
func withParent(lines, parent string) string {
	if parent == "" {
		return lines
	}
	at := len(lines)
	for _, label := range []string{"  DefQOS ", "  " + qosLabel} {
		if i := strings.Index(lines, label); i >= 0 {
			at = i
		}
	}
	return lines[:at] + "  Parent        = " + parent + "\n" + lines[at:]
}

const nothingAdded = "Nothing added.\nMake sure the accounts requested here have been added to the system/cluster. (sacctmgr add account...)"

func (m *manager) addUsers(words []string) error {
	users, clauses, err := m.newcomers("user", userWord, words)
	if err != nil {
		return err
	}
	usual := takeFolded(&clauses, "DefaultA|ccount")
	accounts := folded(append(takeFolded(&clauses, accountWord), usual...))
	if len(accounts) == 0 {
		return errors.New(" Need name of account or wckey to add.")
	}
	var c change
	// Once a user is named, * no longer stands for them, so they keep what it gave.
	c.Associations = associationsOf(m.cluster, users...)
	held := slices.Concat(m.cluster.Associations, c.Associations)
	var described []string
	var terms string
	excuse := "Request didn't affect anything\n"
	for _, account := range accounts {
		if m.cluster.Account(account) == nil {
			m.call.Printf("No account %s on cluster %s, skipping.\n", account, m.cluster.Name)
			excuse = ""
			continue
		}
		for _, user := range users {
			a := cluster.Association{User: user, Account: account, Default: account == last(usual), Terms: cluster.Terms{Shares: 1}}
			if terms, err = m.setTerms(&a.Terms, account, clauses); err != nil {
				return errors.New(strings.ReplaceAll(err.Error(), useWhere, ""))
			}
			if !slices.ContainsFunc(held, func(b cluster.Association) bool { return b.User == user && b.Account == account }) {
				c.Associations, described = append(c.Associations, a), append(described, m.describe(association{Association: a}, wide))
			}
		}
	}
	if described == nil {
		return notice(excuse + nothingAdded)
	}
	c.announceUsers(users, held, last(usual))
	c.list("Associations =", described)
	if terms != "" {
		c.sayf(" Non Default Settings\n%s", terms)
	}
	return m.commit(&c)
}

// announceUsers lists those of the users who held no association before.
func (c *change) announceUsers(users []string, held []cluster.Association, defaultAccount string) {
	fresh := slices.DeleteFunc(slices.Clone(users), func(user string) bool {
		return slices.ContainsFunc(held, func(a cluster.Association) bool { return a.User == user })
	})
	if len(fresh) == 0 {
		return
	}
	c.list("Adding User(s)", fresh)
	c.sayf(" Settings\n")
	if defaultAccount != "" {
		c.sayf("  Default Account = %s\n", defaultAccount)
	}
}
