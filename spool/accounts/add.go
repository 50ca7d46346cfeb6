package accounts

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sloop/compat/clause"
	"sloop/spool/cluster"
)

func (d *decision) additions() []Entity {
	return []Entity{
		{AccountWord, d.addAccounts}, {QOSWord, d.addQOS}, {UserWord, d.addUsers}, {ClusterWord, d.addClusters},
		{CoordinatorWord, d.addCoordinators}, {Word: "Fed|erations R|esources"},
	}
}

// namesToAdd reads the names to add, and returns the clauses that remain.
func (d *decision) namesToAdd(noun string, word clause.Keyword, words []string) (names []string, clauses []clause.Clause, err error) {
	clauses = clausesOf(words)
	names = take(&clauses, func(c clause.Clause) bool { return c.Operator == clause.Bare || c.Is("N|ames") || c.Is(word) })
	if len(names) == 0 {
		return nil, nil, fmt.Errorf(" Need name of %s to add.", noun)
	}
	return names, clauses, nil
}

// qosClauses checks the settings of a QOS. As in Slurm, one with a bad number is
// reported and left out.
func (d *decision) qosClauses(clauses []clause.Clause) (good []clause.Clause, err error) {
	for _, c := range clauses {
		mistake := d.Reader().QOSSettings(&cluster.QOS{}).apply(c)
		if _, ok := errors.AsType[badNumber](mistake); ok {
			d.reply.Error += mistake.Error() + "\n"
			continue
		}
		if _, ok := errors.AsType[unknownSetting](mistake); ok {
			mistake = notice(mistake.Error())
		}
		good, err = append(good, c), errors.Join(err, mistake)
	}
	return good, err
}

func (d *decision) addQOS(words []string) error {
	names, clauses, err := d.namesToAdd("qos", QOSWord, words)
	if err != nil {
		return err
	}
	clauses, err = d.qosClauses(clauses)
	if err != nil {
		return err
	}
	var c change
	added := slices.DeleteFunc(clause.Distinct(names), d.Cluster.HasQOS)
	for _, name := range added {
		qos := cluster.NewQOS(name)
		if err := d.Reader().QOSSettings(&qos).apply(clauses...); err != nil {
			return err
		}
		c.QOS = append(c.QOS, qos)
	}
	if len(added) == 0 {
		return notice(" Nothing new added.")
	}
	described := clause.Clause{Name: "Description", Operator: clause.Assign, Value: last(added)}
	lines, err := d.echoer().QOSSettings(&cluster.QOS{}).echo(slices.Insert(clauses, 0, described))
	if err != nil {
		return err
	}
	c.list("Adding QOS(s)", added)
	c.sayf(" Settings\n%s", lines)
	return d.commit(&c)
}

func (d *decision) addAccounts(words []string) error {
	names, clauses, err := d.namesToAdd("account", AccountWord, words)
	if err != nil {
		return err
	}
	elsewhere := d.takeForeignCluster(&clauses)
	notes, terms := splitNotes(clauses)
	var given cluster.Account
	lines, err := d.echoer().TermSettings(&given.Terms, &given.Parent).echo(terms)
	err = errors.Join(NoteSettings(&given).apply(notes...), err)
	switch {
	case err != nil:
		return err
	case given.Parent != "" && (elsewhere != "" || !d.Cluster.HasAccount(given.Parent)):
		return fmt.Errorf(" error: No parent account '%s' on cluster '%s'", given.Parent, cmp.Or(elsewhere, d.Cluster.Name))
	case elsewhere != "":
		return fmt.Errorf(" error: Cluster '%s' has not been added yet, please contact your admin before adding accounts to it", elsewhere)
	}
	var c change
	var added []string
	var outcomes string
	for _, name := range clause.Distinct(names) {
		if d.Cluster.HasAccount(name) {
			outcomes += fmt.Sprintf("Already existing account %s on cluster %s\n", name, d.Cluster.Name)
			continue
		}
		account := cluster.NewAccount(name, given.Parent)
		if err := d.setAccount(&account, notes, terms); err != nil {
			return err
		}
		if i := slices.IndexFunc(d.Cluster.Detached, func(a cluster.Account) bool { return a.Name == name }); i >= 0 {
			account.Description, account.Organization = d.Cluster.Detached[i].Description, d.Cluster.Detached[i].Organization
		} else {
			added = append(added, name)
		}
		c.Accounts = append(c.Accounts, account)
		outcomes = cmp.Or(outcomes, " Associations =\n") + "  " + d.describe(cluster.Association{Account: name}, wide) + "\n"
	}
	if c.Accounts == nil {
		return notice(" " + strings.TrimSuffix(outcomes, "\n"))
	}
	c.list("Adding Account(s)", added)
	if added != nil {
		c.sayf(" Settings\n  Description     = %s\n  Organization    = %s\n",
			cmp.Or(given.Description, "Account Name"), cmp.Or(given.Organization, "Parent/Account Name"))
	}
	c.sayf("%s", outcomes)
	if len(clauses) > 0 {
		c.sayf(" Settings\n%s", lines)
	}
	return d.commit(&c)
}

// splitNotes parts the clauses about an account itself from those about its terms.
func splitNotes(clauses []clause.Clause) (notes, terms []clause.Clause) {
	for _, c := range clauses {
		if NoteSettings(&cluster.Account{}).find(c) != nil {
			notes = append(notes, c)
		} else {
			terms = append(terms, c)
		}
	}
	return notes, terms
}

func (d *decision) setAccount(a *cluster.Account, notes, terms []clause.Clause) error {
	return errors.Join(NoteSettings(a).apply(notes...), d.Reader().TermSettings(&a.Terms, &a.Parent).apply(terms...))
}

// userRequest is what `add user` asks for.
type userRequest struct {
	users, accounts, partitions []string
	cluster, defaultAccount     string
	wckeys                      []string
	defaultWCKey                string
	level                       *cluster.AdminLevel
	terms                       cluster.Terms
	// lines show the terms back.
	lines string
}

func (d *decision) readUserRequest(words []string) (*userRequest, error) {
	users, clauses, err := d.namesToAdd("user", UserWord, words)
	if err != nil {
		return nil, err
	}
	elsewhere := d.takeForeignCluster(&clauses)
	e := &userRequest{cluster: cmp.Or(elsewhere, d.Cluster.Name), users: d.hostNames(users), terms: cluster.Terms{Shares: 1}, level: takeLevel(&clauses)}
	e.defaultAccount = last(takeNames(new(slices.Clone(clauses)), DefaultAccountWord))
	e.accounts = takeNames(&clauses, AccountWord+" "+DefaultAccountWord)
	e.defaultWCKey = last(takeNames(new(slices.Clone(clauses)), DefaultWCKeyWord))
	e.wckeys = clause.Distinct(takeNames(&clauses, WCKeyWord+" "+DefaultWCKeyWord))
	e.partitions = take(&clauses, func(c clause.Clause) bool { return c.Is("Part|itions") })
	if e.partitions == nil {
		e.partitions = []string{""}
	}
	e.lines, err = d.echoer().TermSettings(&cluster.Terms{}, nil).echo(clauses)
	if err != nil {
		return nil, errors.New(strings.ReplaceAll(err.Error(), useWhere, ""))
	}
	if len(e.accounts)+len(e.wckeys) == 0 {
		return nil, errors.New(" Need name of account or wckey to add.")
	}
	return e, d.Reader().TermSettings(&e.terms, nil).apply(clauses...)
}

// hostNames puts users' names in lower case, as Slurm does, unless the host spells one otherwise.
func (v *View) hostNames(typed []string) (names []string) {
	for _, name := range typed {
		if lower := strings.ToLower(name); lower != name && !strings.HasPrefix(name, cluster.GroupPrefix) && !v.Host.IsUser(name) {
			name = lower
		}
		names = edited(names, []string{name}, nil)
	}
	return names
}

// associationsWith lists those that e asks for in one account.
func (e *userRequest) associationsWith(account string) (all []cluster.Association) {
	for _, user := range e.users {
		for _, partition := range e.partitions {
			all = append(all, cluster.Association{User: user, Account: account, Partition: partition, Default: account == e.defaultAccount, Terms: e.terms})
		}
	}
	return all
}

const nothingAdded = "Nothing added.\nMake sure the accounts requested here have been added to the system/cluster. (sacctmgr add account...)"

func (d *decision) addUsers(words []string) error {
	e, err := d.readUserRequest(words)
	if err != nil {
		return err
	}
	var c change
	// Once a user is named, * no longer stands for them, so they keep what it gave.
	c.Associations = d.impliedAssociations(d.Cluster, e.users...)
	held, known := map[identity]bool{}, map[string]bool{}
	for _, a := range slices.Concat(d.Cluster.Associations, c.Associations) {
		held[identify(a)], known[a.User] = true, true
	}
	for _, u := range d.Cluster.Users {
		known[u.Name] = true
	}
	var outcomes string
	added, excuse := false, "Request didn't affect anything\n"
	for _, account := range e.accounts {
		if d.Cluster.Account(account) == nil || e.cluster != d.Cluster.Name {
			outcomes, excuse = outcomes+fmt.Sprintf("No account %s on cluster %s, skipping.\n", account, e.cluster), ""
			continue
		}
		for _, a := range e.associationsWith(account) {
			if !held[identify(a)] {
				c.Associations, added = append(c.Associations, a), true
				outcomes = cmp.Or(outcomes, " Associations =\n") + "  " + d.describe(a, wide) + "\n"
			}
		}
	}
	keys := d.grantWCKeys(&c, e.users, e.wckeys, e.defaultWCKey)
	if !added && keys == "" {
		return notice(outcomes + excuse + nothingAdded)
	}
	c.addNewUsers(e, slices.DeleteFunc(slices.Clone(e.users), func(user string) bool { return known[user] }))
	c.sayf("%s%s", outcomes, keys)
	if e.lines != "" {
		c.sayf(" Non Default Settings\n%s", e.lines)
	}
	return d.commitGranting(&c)
}

// addNewUsers announces the users who are new, and gives them their level.
func (c *change) addNewUsers(e *userRequest, users []string) {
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
func (d *decision) commitGranting(c *change) error {
	withoutDefaultQOS, err := d.withoutDefaultQOS(c)
	switch {
	case err != nil:
		return err
	case withoutDefaultQOS != nil:
		return fmt.Errorf(" error: Problem adding user associations: %s (%[1]s)", defaultQOSAdvice)
	}
	return d.commit(c)
}
