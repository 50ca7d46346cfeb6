package accounts

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"sloop/compat/clause"
	"sloop/spool/cluster"
)

// readCoordinators reads the users and the accounts of `add` or `delete coordinator`.
func (d *decision) readCoordinators(words []string) (users, accounts []string, err error) {
	clauses := clausesOf(words)
	users = take(&clauses, func(c clause.Clause) bool { return c.Operator == clause.Bare || c.Is("N|ames U|sers") })
	accounts = takeNames(&clauses, AccountWord)
	if len(clauses) > 0 {
		err = errors.New(" Unknown condition: " + clauses[0].Text + useSet)
	}
	return d.hostNames(users), accounts, err
}

// checkKnown refuses each account and user that does not exist.
func (d *decision) checkKnown(users, accounts []string) (err error) {
	for _, name := range accounts {
		if !d.Cluster.HasAccount(name) {
			err = errors.Join(err, fmt.Errorf(" You specified a non-existent account '%s'.", name))
		}
	}
	for _, name := range users {
		if len(d.Members(&Query{Users: filter{name}})) == 0 {
			err = errors.Join(err, fmt.Errorf(" You specified a non-existent user '%s'.", name))
		}
	}
	return err
}

func (d *decision) addCoordinators(words []string) error {
	users, accounts, err := d.readCoordinators(words)
	switch {
	case err != nil:
		return err
	case users == nil:
		return errors.New(" You need to specify a user list here.")
	case accounts == nil:
		return errors.New(" You need to specify an account list here.")
	}
	if err := d.checkKnown(users, accounts); err != nil {
		return err
	}
	var c change
	for _, name := range users {
		u := d.Cluster.User(name)
		u.Coordinates = edited(u.Coordinates, accounts, nil)
		c.Users = append(c.Users, u)
	}
	c.list("Adding Coordinator User(s)", users)
	c.list("To Account(s) and all sub-accounts", accounts)
	return d.commit(&c)
}

func (d *decision) deleteCoordinators(words []string) error {
	users, accounts, err := d.readCoordinators(words)
	if err == nil && users == nil && accounts == nil {
		err = errors.New(" You need to specify a user list or account list here.")
	}
	err = cmp.Or(err, d.checkKnown(users, accounts))
	if err != nil {
		return err
	}
	var c change
	c.list("Removing Coordinators with user name", users)
	switch {
	case users == nil:
		c.list("Removing all users from Accounts", accounts)
	case accounts == nil:
		c.sayf(" From all accounts\n")
	default:
		c.list("From Account(s)", accounts)
	}
	var removed []string
	for _, u := range d.Cluster.Users {
		lost := slices.DeleteFunc(slices.Sorted(slices.Values(u.Coordinates)), func(account string) bool {
			return !filter(users).Allows(u.Name) || !filter(accounts).Allows(account)
		})
		for _, account := range lost {
			removed = append(removed, fmt.Sprintf("U = %-9s A = %-10s", u.Name, account))
		}
		u.Coordinates = edited(u.Coordinates, nil, lost)
		if len(lost) > 0 {
			c.Users = append(c.Users, u)
		}
	}
	if removed == nil {
		return notice(c.summary.String() + " Nothing removed")
	}
	c.list("Removed Coordinators (sub accounts not listed)...", removed)
	return d.commit(&c)
}

// CoordinatorsOf names those of the account, and of the accounts above it.
func CoordinatorsOf(c *cluster.Cluster, account string) (names []string) {
	for _, u := range c.Users {
		if c.Coordinates(u, account) {
			names = append(names, u.Name)
		}
	}
	return names
}

// CoordinatedBy names the user's accounts, and all below them.
func CoordinatedBy(c *cluster.Cluster, u cluster.User) (names []string) {
	for _, account := range c.Accounts {
		if u.Coordinates != nil && c.Coordinates(u, account.Name) {
			names = append(names, account.Name)
		}
	}
	return names
}
