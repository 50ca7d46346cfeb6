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

// enrolment is what `add user` asks for.
type enrolment struct {
	users, accounts, partitions []string
	cluster, defaultAccount     string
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
	e := &enrolment{cluster: cmp.Or(elsewhere, m.cluster.Name), users: hostNames(users), terms: cluster.Terms{Shares: 1}, level: takeLevel(&clauses)}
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
		if m.cluster.Account(account) == nil || e.cluster != m.cluster.Name {
			outcomes, excuse = outcomes+fmt.Sprintf("No account %s on cluster %s, skipping.\n", account, e.cluster), ""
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
