package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
)

// nodeGroup is a [[nodes]] table.
type nodeGroup struct {
	names []string
	Node
}

// accountEntry is an [[accounts]] table.
type accountEntry struct {
	Account
	groups []string
}

// userEntry is a [[users]] table.
type userEntry struct {
	names, accounts           []string
	defaultAccount, partition string
	Terms
	origin *value
}

func newNodeGroup() *nodeGroup            { return &nodeGroup{Node: NewNode("")} }
func (d *draft) newPartition() *Partition { return new(d.NewPartition("")) }
func newQOS() *QOS                        { return new(NewQOS("")) }
func newAccountEntry() *accountEntry      { return &accountEntry{Account: NewAccount("", "")} }
func newUserEntry() *userEntry            { return &userEntry{Terms: Terms{Shares: 1}} }

// entryID tells an entry from those of every list.
type entryID struct {
	kind reflect.Type
	key  string
}

func idOf(e keyed) entryID { return entryID{reflect.TypeOf(e), e.key()} }

// declare adds to list an entry that was read from table.
func declare[T keyed](d *draft, list *[]T, item T, table *value) error {
	if first := d.origins[idOf(item)]; first != nil {
		return table.at("name").blame(fmt.Errorf("%s is %w", item.key(), repeated(first)))
	}
	d.origins[idOf(item)] = table
	*list = append(*list, item)
	return nil
}

func (d *draft) addNodes(group *nodeGroup, table *value) error {
	if len(group.names) == 0 || len(d.Nodes)+len(group.names) > maxNodes {
		return table.at("names").blame(fmt.Errorf("a cluster has from 1 to %d nodes", maxNodes))
	}
	for _, group.Name = range group.names {
		if err := declare(d, &d.Nodes, group.Node, table); err != nil {
			return err
		}
	}
	return nil
}

func (d *draft) addPartition(p *Partition, table *value) error {
	if first := d.DefaultPartition(); p.Default && first != nil {
		return table.at("default").blame(fmt.Errorf("%s is the default partition already", first.Name))
	}
	return declare(d, &d.Partitions, *p, table)
}

func (d *draft) addQOS(q *QOS, table *value) error {
	q.Description = cmp.Or(q.Description, NewQOS(q.Name).Description)
	return declare(d, &d.QOS, *q, table)
}

func (d *draft) addAccount(a *accountEntry, table *value) error {
	if a.Name == RootAccount && a.Parent == RootAccount {
		a.Parent = ""
	}
	usual := NewAccount(a.Name, a.Parent)
	a.Description, a.Organization = cmp.Or(a.Description, usual.Description), cmp.Or(a.Organization, usual.Organization)
	for _, group := range a.groups {
		members := newUserEntry()
		members.names, members.accounts, members.origin = []string{GroupPrefix + group}, []string{a.Name}, table
		d.users = append(d.users, members)
	}
	return declare(d, &d.Accounts, a.Account, table)
}

func (d *draft) addUser(u *userEntry, table *value) error {
	if u.defaultAccount != "" && u.accounts != nil && !slices.Contains(u.accounts, u.defaultAccount) {
		return table.at("default_account").blame(errors.New("it is not among the user's accounts"))
	}
	u.origin = table
	d.users = append(d.users, u)
	return nil
}

func (d *draft) addReservation(r *Reservation, table *value) error {
	return declare(d, &d.Reservations, *r, table)
}
