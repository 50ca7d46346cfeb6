package cluster

import (
	"cmp"
	"reflect"
	"slices"
)

// User holds what belongs to a user and to none of the user's associations. Most
// users need no such entry.
type User struct {
	Name  string
	Level AdminLevel
	// Coordinates names the accounts that the user administers, with all below them.
	Coordinates []string
}

func (u User) key() string { return u.Name }

// AdminLevel is how much of the whole cluster a user administers.
type AdminLevel uint8

// The levels. An Operator changes accounts, QOS and reservations. An Administrator
// also changes nodes and partitions.
const (
	NoAdmin AdminLevel = iota
	Operator
	Administrator
)

// String is Slurm's name for the level.
func (l AdminLevel) String() string {
	return [...]string{"None", "Operator", "Administrator"}[min(l, Administrator)]
}

// User returns the entry of that name, or else the default one.
func (c *Cluster) User(name string) User {
	u := *cmp.Or(find(c.Users, name), &User{Name: name})
	if name == RootUser {
		u.Level = Administrator
	}
	return u
}

// Governs reports whether the user administers the account, and so the jobs that charge it.
func (c *Cluster) Governs(user, account string) bool {
	u := find(c.Users, user)
	return u != nil && (u.Level != NoAdmin || c.Coordinates(*u, account))
}

// Coordinates reports whether u is a coordinator of the account or of one above it.
func (c *Cluster) Coordinates(u User, account string) bool {
	return slices.ContainsFunc(c.Chain(account), func(above *Account) bool { return slices.Contains(u.Coordinates, above.Name) })
}

// Permits reports whether a user other than the spool's owner may make the edits.
func (c *Cluster) Permits(user string, e *Edits) bool {
	u := c.User(user)
	switch u.Level {
	case Administrator:
		return true
	case Operator:
		return c.permitsOperator(e)
	}
	return u.Coordinates != nil && c.permitsCoordinator(u, e)
}

// isEmpty reports whether the edits change nothing.
func (e Edits) isEmpty() bool {
	for _, list := range reflect.ValueOf(e).Fields() {
		if list.Len() > 0 {
			return false
		}
	}
	return true
}

// withoutAccounts returns the edits of other things than accounts and associations.
func (e Edits) withoutAccounts() Edits {
	e.Accounts, e.DeleteAccounts, e.Associations, e.DeleteAssociations = nil, nil, nil, nil
	return e
}

// permitsOperator allows no change to anyone's level, and no deletion of an administrator.
func (c *Cluster) permitsOperator(e *Edits) bool {
	rest := e.withoutAccounts()
	rest.QOS, rest.DeleteQOS, rest.Reservations, rest.DeleteReservations = nil, nil, nil, nil
	rest.WCKeys, rest.DeleteWCKeys = nil, nil
	rest.Users = slices.DeleteFunc(slices.Clone(e.Users), func(put User) bool { return put.Level == c.User(put.Name).Level })
	rest.DeleteUsers = slices.DeleteFunc(slices.Clone(e.DeleteUsers), func(name string) bool { return c.User(name).Level <= Operator })
	return rest.isEmpty()
}

// permitsCoordinator allows changes below the coordinator's accounts, and none to
// their own terms, which bound all that is below.
func (c *Cluster) permitsCoordinator(u User, e *Edits) bool {
	if !e.withoutAccounts().isEmpty() {
		return false
	}
	var touched []string
	for _, a := range e.Accounts {
		if !a.Detached {
			touched = append(touched, a.Parent)
		}
	}
	for _, old := range c.AllAccounts() {
		if slices.Contains(e.DeleteAccounts, old.Name) || find(e.Accounts, old.Name) != nil {
			touched = append(touched, old.Parent)
		}
	}
	for _, a := range slices.Concat(e.Associations, e.DeleteAssociations) {
		touched = append(touched, a.Account)
	}
	return !slices.ContainsFunc(touched, func(account string) bool { return !c.Coordinates(u, account) })
}
