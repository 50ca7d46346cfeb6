package sacctmgr

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"sloop/cmd/internal/clause"
	"sloop/spool/cluster"
)

func (m *manager) modifications() []entity {
	return []entity{
		{accountWord, modification((*query).ofAccounts, m.modifyAccounts)},
		{clusterWord, modification((*query).ofClusters, m.modifyCluster)},
		{qosWord, modification((*query).ofQOS, m.modifyQOS)},
		{userWord, modification((*query).ofUsers, m.modifyUsers)},
		{word: "Fed|erations J|obs R|esources"},
	}
}

func modification(of func(*query) subject, modify func(*query, []clause.Clause) error) func([]string) error {
	return func(words []string) error {
		q := new(query)
		clauses, err := q.read(of(q), words)
		switch {
		case err != nil:
			return err
		case len(clauses) == 0:
			return errors.New(" You didn't give me anything to set")
		}
		return modify(q, clauses)
	}
}

const nothingModified = "  Nothing modified"

// nothingUnder is the failure for a heading with no entries.
func nothingUnder(heading string) error { return notice(" " + heading + "\n" + nothingModified) }

func (m *manager) modifyQOS(q *query, clauses []clause.Clause) error {
	if takeFolded(&clauses, rawUsageWord) != nil {
		return lacking("the usage of a QOS")
	}
	if _, err := apply(reader{m.cluster}.qosSettings(&cluster.QOS{}), clauses); err != nil {
		return onOutput(err)
	}
	var c change
	var names []string
	for _, qos := range m.qualities(q) {
		if _, err := apply(reader{m.cluster}.qosSettings(&qos), clauses); err != nil {
			return err
		}
		c.QOS, names = append(c.QOS, qos), append(names, qos.Name)
	}
	if names == nil {
		return notice(nothingModified)
	}
	c.list("Modified qos...", names)
	return m.commit(&c)
}

const (
	accountsHeading     = "Modified accounts..."
	accountTermsHeading = "Modified account associations..."
	usersHeading        = "Modified users..."
	userTermsHeading    = "Modified user associations..."
)

func (m *manager) modifyAccounts(q *query, clauses []clause.Clause) error {
	if done, err := m.resetUsage(q, &clauses, false); done {
		return err
	}
	parent := last(takeFolded(&clauses, "Pare|nt"))
	notes, terms := splitNotes(clauses)
	if _, err := m.setAccount(&cluster.Account{}, notes, terms); err != nil {
		return err
	}
	var c change
	var names []string
	for _, found := range m.accounts(q) {
		account := *found
		if err := m.move(&account, parent); err != nil {
			return err
		}
		if _, err := m.setAccount(&account, notes, terms); err != nil {
			return err
		}
		c.Accounts, names = append(c.Accounts, account), append(names, account.Name)
	}
	switch {
	case (names == nil || !m.isHere(q)) && notes != nil:
		return nothingUnder(accountsHeading)
	case names == nil || !m.isHere(q):
		return nothingUnder(accountTermsHeading)
	case notes != nil:
		c.list(accountsHeading, names)
	}
	if terms == nil && parent == "" {
		return m.commit(&c)
	}
	return m.commitTerms(&c, accountTermsHeading, func(a association) bool {
		return a.User == "" && slices.Contains(names, a.Account) || parent != "" && a.below(m.cluster, names)
	})
}

// move gives an account a new parent, if one is named.
func (m *manager) move(account *cluster.Account, parent string) error {
	refuse := func(format string, args ...any) error {
		return notice(" " + accountTermsHeading + "\n  " + fmt.Sprintf(format, args...))
	}
	switch {
	case parent == "":
		return nil
	case !m.cluster.HasAccount(parent):
		return refuse("Parent account %s doesn't exist on cluster %s", parent, m.cluster.Name)
	case association{Association: cluster.Association{Account: parent}}.below(m.cluster, filter{account.Name}):
		return refuse("Requested parent account %[1]s is a child of %s on cluster %s. Please re-parent %[1]s before using it as a parent.", parent, account.Name, m.cluster.Name)
	}
	account.Parent = parent
	return nil
}

func (m *manager) modifyCluster(q *query, clauses []clause.Clause) error {
	root := *m.cluster.Account(cluster.RootAccount)
	lines, err := m.setTerms(&root.Terms, "", clauses)
	if err != nil {
		return err
	}
	if !m.isHere(q) {
		return notice(nothingModified)
	}
	c := change{Edits: cluster.Edits{Accounts: []cluster.Account{root}}}
	c.sayf(" Setting\n  Default Limits:\n%s", lines)
	return m.commitTerms(&c, "Modified cluster defaults for associations...", func(a association) bool { return a.above == "" })
}

func (m *manager) modifyUsers(q *query, clauses []clause.Clause) error {
	if done, err := m.resetUsage(q, &clauses, true); done {
		return err
	}
	usual := last(takeFolded(&clauses, "DefaultA|ccount"))
	if _, err := m.setTerms(&cluster.Terms{}, "", clauses); err != nil {
		return err
	}
	members := m.members(q)
	switch {
	case len(members) == 0 && usual != "":
		return nothingUnder(usersHeading)
	case len(members) == 0:
		return nothingUnder(userTermsHeading)
	}
	var c change
	var names []string
	chosen := map[pair]bool{}
	for _, u := range members {
		names = append(names, u.name)
		for _, a := range u.associations {
			chosen[a.pair()] = true
		}
	}
	isChosen := func(a association) bool { return chosen[a.pair()] }
	for _, u := range m.members(&query{users: names}) {
		if usual != "" && !slices.ContainsFunc(u.associations, func(a association) bool { return a.Account == usual }) {
			return notice(fmt.Sprintf(" %s\n Can't modify because these users aren't associated with new default account '%s'...\n  U = %s C = %s",
				usersHeading, usual, u.name, m.cluster.Name))
		}
		for _, a := range u.associations {
			a.Default = a.Account == usual || usual == "" && a.Default
			if isChosen(a) {
				if _, err := m.setTerms(&a.Terms, a.Account, clauses); err != nil {
					return err
				}
			}
			c.Associations = append(c.Associations, a.Association)
		}
	}
	if usual != "" {
		c.list(usersHeading, names)
	}
	if len(clauses) == 0 {
		return m.commit(&c)
	}
	return m.commitTerms(&c, userTermsHeading, isChosen)
}

// commitTerms commits a change to the chosen associations. It lists them and those
// that inherit the change, and refuses to leave any without its default QOS.
func (m *manager) commitTerms(c *change, heading string, chosen func(association) bool) error {
	after, err := m.preview(c)
	if err != nil {
		return err
	}
	before := map[pair]association{}
	for _, a := range tree(m.cluster, nil) {
		before[a.pair()] = a
	}
	var changed, stranded []string
	for _, a := range tree(after, nil) {
		old, existed := before[a.pair()]
		terms, oldTerms := a.inherited(after), old.inherited(m.cluster)
		switch {
		case chosen(a) && a.User == "":
			changed = append(changed, m.describeAccount(a.Account, old.above))
		case chosen(a) || existed && !reflect.DeepEqual(terms, oldTerms):
			changed = append(changed, m.describe(a, wide))
		default:
			continue
		}
		sameQOS := existed && terms.DefaultQOS == oldTerms.DefaultQOS && slices.Equal(terms.QOS, oldTerms.QOS)
		if !sameQOS && terms.DefaultQOS != "" && !after.AllowsQOS(terms, terms.DefaultQOS) {
			stranded = append(stranded, m.describeDefault(a, terms.DefaultQOS))
		}
	}
	if stranded != nil {
		m.call.Printf(" %s\n", heading)
		return trouble(fmt.Errorf(`
 These associations don't have access to their default qos.
 Please give them access before they the default can be set to this.
%s

 Error with request: This request would make it so some associations would not have access to their default qos.`, strings.Join(stranded, "\n")))
	}
	c.list(heading, changed)
	return m.commit(c)
}

func (m *manager) describeAccount(name, parent string) string {
	text := m.describe(association{Association: cluster.Association{Account: name}}, 0)
	if parent != "" {
		text += " of " + parent
	}
	return text
}

func (m *manager) describeDefault(a association, qos string) string {
	return fmt.Sprintf("  DefQOS = %-10s %s", qos, m.describe(a, wide))
}
