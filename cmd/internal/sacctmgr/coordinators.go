package sacctmgr

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"sloop/cmd/internal/clause"
	"sloop/spool/cluster"
)

// readCoordinators reads the users and the accounts of `add` or `delete coordinator`.
func readCoordinators(words []string) (users, accounts []string, err error) {
	clauses := clausesOf(words)
	users = take(&clauses, func(c clause.Clause) bool { return c.Operator == clause.Bare || c.Is("N|ames U|sers") })
	if accounts = takeNames(&clauses, accountWord); len(clauses) > 0 {
		err = errors.New(" Unknown condition: " + clauses[0].Text + useSet)
	}
	return hostNames(users), accounts, err
}

// checkKnown refuses each account and user that does not exist.
func (m *manager) checkKnown(users, accounts []string) (err error) {
	for _, name := range accounts {
		if !m.cluster.HasAccount(name) {
			err = errors.Join(err, fmt.Errorf(" You specified a non-existent account '%s'.", name))
		}
	}
	for _, name := range users {
		if len(m.members(&query{users: filter{name}})) == 0 {
			err = errors.Join(err, fmt.Errorf(" You specified a non-existent user '%s'.", name))
		}
	}
	return err
}

func (m *manager) addCoordinators(words []string) error {
	users, accounts, err := readCoordinators(words)
	switch {
	case err != nil:
		return err
	case users == nil:
		return errors.New(" You need to specify a user list here.")
	case accounts == nil:
		return errors.New(" You need to specify an account list here.")
	}
	if err := m.checkKnown(users, accounts); err != nil {
		return err
	}
	var c change
	for _, name := range users {
		u := m.cluster.User(name)
		u.Coordinates = edited(u.Coordinates, accounts, nil)
		c.Users = append(c.Users, u)
	}
	c.list("Adding Coordinator User(s)", users)
	c.list("To Account(s) and all sub-accounts", accounts)
	return m.commit(&c)
}

func (m *manager) deleteCoordinators(words []string) error {
	users, accounts, err := readCoordinators(words)
	if err == nil && users == nil && accounts == nil {
		err = errors.New(" You need to specify a user list or account list here.")
	}
	if err = cmp.Or(err, m.checkKnown(users, accounts)); err != nil {
		return err
	}
	var c change
	switch c.list("Removing Coordinators with user name", users); {
	case users == nil:
		c.list("Removing all users from Accounts", accounts)
	case accounts == nil:
		c.sayf(" From all accounts\n")
	default:
		c.list("From Account(s)", accounts)
	}
	var removed []string
	for _, u := range m.cluster.Users {
		lost := slices.DeleteFunc(slices.Sorted(slices.Values(u.Coordinates)), func(account string) bool {
			return !filter(users).allows(u.Name) || !filter(accounts).allows(account)
		})
		for _, account := range lost {
			removed = append(removed, fmt.Sprintf("U = %-9s A = %-10s", u.Name, account))
		}
		if u.Coordinates = edited(u.Coordinates, nil, lost); len(lost) > 0 {
			c.Users = append(c.Users, u)
		}
	}
	if removed == nil {
		return notice(c.summary.String() + " Nothing removed")
	}
	c.list("Removed Coordinators (sub accounts not listed)...", removed)
	return m.commit(&c)
}

// coordinatorsOf names those of the account, and of the accounts above it.
func coordinatorsOf(c *cluster.Cluster, account string) (names []string) {
	for _, u := range c.Users {
		if c.Coordinates(u, account) {
			names = append(names, u.Name)
		}
	}
	return names
}

// coordinatedBy names the user's accounts, and all below them.
func coordinatedBy(c *cluster.Cluster, u cluster.User) (names []string) {
	for _, account := range c.Accounts {
		if u.Coordinates != nil && c.Coordinates(u, account.Name) {
			names = append(names, account.Name)
		}
	}
	return names
}
