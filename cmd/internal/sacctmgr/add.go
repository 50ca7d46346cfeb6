package sacctmgr

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sloop/cmd/internal/clause"
	"sloop/cmd/internal/lookup"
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

func noSuchCluster(name string) error {
	return fmt.Errorf(" error: Cluster '%s' has not been added yet, please contact your admin before adding accounts to it", name)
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
	described := clause.Clause{Name: "Description", Operator: clause.Assign, Value: last(names)}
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
		return noSuchCluster(elsewhere)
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

// enrolment is what `add user` asks for.
type enrolment struct {
	users, accounts, partitions []string
	defaultAccount              string
	level                       *cluster.AdminLevel
	terms                       cluster.Terms
	// lines show the terms back.
	lines string
}

func (m *manager) readEnrolment(words []string) (*enrolment, error) {
	users, clauses, err := m.newcomers("user", userWord, words)
	if err != nil {
		return nil, err
	}
	elsewhere := m.takeForeignCluster(&clauses)
	e := &enrolment{users: hostNames(users), terms: cluster.Terms{Shares: 1}, level: takeLevel(&clauses)}
	e.defaultAccount = last(takeNames(new(slices.Clone(clauses)), defaultAccountWord))
	e.accounts = takeNames(&clauses, accountWord+" "+defaultAccountWord)
	if e.partitions = take(&clauses, func(c clause.Clause) bool { return c.Is("Part|itions") }); e.partitions == nil {
		e.partitions = []string{""}
	}
	if e.lines, err = m.echoer().termSettings(&cluster.Terms{}, nil).echo(clauses); err != nil {
		return nil, errors.New(strings.ReplaceAll(err.Error(), useWhere, ""))
	}
	if len(e.accounts) == 0 {
		return nil, errors.New(" Need name of account or wckey to add.")
	}
	if elsewhere != "" {
		return nil, noSuchCluster(elsewhere)
	}
	return e, m.reader().termSettings(&e.terms, nil).apply(clauses...)
}

// hostNames puts users' names in lower case, as Slurm does, unless the host spells one otherwise.
func hostNames(typed []string) (names []string) {
	for _, name := range typed {
		if _, exists := lookup.User(name); !exists && !strings.HasPrefix(name, cluster.GroupPrefix) {
			name = strings.ToLower(name)
		}
		names = edited(names, []string{name}, nil)
	}
	return names
}

// associationsWith lists those that e asks for in one account.
func (e *enrolment) associationsWith(account string) (all []cluster.Association) {
	for _, user := range e.users {
		for _, partition := range e.partitions {
			all = append(all, cluster.Association{User: user, Account: account, Partition: partition, Default: account == e.defaultAccount, Terms: e.terms})
		}
	}
	return all
}

const nothingAdded = "Nothing added.\nMake sure the accounts requested here have been added to the system/cluster. (sacctmgr add account...)"

func (m *manager) addUsers(words []string) error {
	e, err := m.readEnrolment(words)
	if err != nil {
		return err
	}
	var c change
	// Once a user is named, * no longer stands for them, so they keep what it gave.
	c.Associations = impliedAssociations(m.cluster, e.users...)
	held, known := map[identity]bool{}, map[string]bool{}
	for _, a := range slices.Concat(m.cluster.Associations, c.Associations) {
		held[identify(a)], known[a.User] = true, true
	}
	for _, u := range m.cluster.Users {
		known[u.Name] = true
	}
	var outcomes string
	added, excuse := false, "Request didn't affect anything\n"
	for _, account := range e.accounts {
		if m.cluster.Account(account) == nil {
			outcomes, excuse = outcomes+fmt.Sprintf("No account %s on cluster %s, skipping.\n", account, m.cluster.Name), ""
			continue
		}
		for _, a := range e.associationsWith(account) {
			if !held[identify(a)] {
				c.Associations, added = append(c.Associations, a), true
				outcomes = cmp.Or(outcomes, " Associations =\n") + "  " + m.describe(a, wide) + "\n"
			}
		}
	}
	if !added {
		return notice(outcomes + excuse + nothingAdded)
	}
	c.welcome(e, slices.DeleteFunc(slices.Clone(e.users), func(user string) bool { return known[user] }))
	if c.sayf("%s", outcomes); e.lines != "" {
		c.sayf(" Non Default Settings\n%s", e.lines)
	}
	return m.commitGranting(&c)
}

// welcome announces the users who are new, and gives them their level.
func (c *change) welcome(e *enrolment, users []string) {
	if len(users) == 0 {
		return
	}
	c.list("Adding User(s)", users)
	c.sayf(" Settings\n")
	if e.defaultAccount != "" {
		c.sayf("  Default Account = %s\n", e.defaultAccount)
	}
	if e.level != nil {
		c.sayf("  Admin Level     = %s\n", *e.level)
		for _, name := range users {
			c.Users = append(c.Users, cluster.User{Name: name, Level: *e.level})
		}
	}
}

// commitGranting commits new associations, unless one would lack its default QOS.
func (m *manager) commitGranting(c *change) error {
	stranded, err := m.stranded(c)
	switch {
	case err != nil:
		return err
	case stranded != nil:
		return fmt.Errorf(" error: Problem adding user associations: %s (%[1]s)", strandedAdvice)
	}
	return m.commit(c)
}
