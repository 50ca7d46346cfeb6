package cluster

import (
	"slices"
	"strings"
)

func (n Node) key() string        { return n.Name }
func (p Partition) key() string   { return p.Name }
func (r Reservation) key() string { return r.Name }
func (q QOS) key() string         { return q.Name }
func (a Account) key() string     { return a.Name }

func (a Association) key() string {
	if a.Partition != "" {
		return a.User + "/" + a.Account + "/" + a.Partition
	}
	return a.User + "/" + a.Account
}

// keyed is an entry of one of the cluster's lists.
type keyed interface{ key() string }

// find returns a pointer into list, or nil.
func find[T keyed](list []T, key string) *T {
	for i := range list {
		if list[i].key() == key {
			return &list[i]
		}
	}
	return nil
}

func keysOf[T keyed](list []T) []string {
	keys := make([]string, len(list))
	for i, item := range list {
		keys[i] = item.key()
	}
	return keys
}

// indexOf maps each key to its place in list.
func indexOf[T keyed](list []T) map[string]int {
	index := make(map[string]int, len(list))
	for i, item := range list {
		index[item.key()] = i
	}
	return index
}

// Node returns the node of that name, or nil.
func (c *Cluster) Node(name string) *Node { return find(c.Nodes, name) }

// Reservation returns the reservation of that name, or nil.
func (c *Cluster) Reservation(name string) *Reservation { return find(c.Reservations, name) }

// DefaultPartition returns the partition of jobs that name none, or nil.
func (c *Cluster) DefaultPartition() *Partition {
	i := slices.IndexFunc(c.Partitions, func(p Partition) bool { return p.Default })
	if i < 0 {
		return nil
	}
	return &c.Partitions[i]
}

// Partition returns the partition of that name, or nil. Where the list is open,
// an unknown name gets a copy of the default partition under that name.
func (c *Cluster) Partition(name string) *Partition {
	if p := find(c.Partitions, name); p != nil || !c.AnyPartition || name == "" {
		return p
	}
	model := c.DefaultPartition()
	if model == nil {
		return nil
	}
	twin := *model
	twin.Name, twin.Default = name, false
	return &twin
}

// FindQOS returns the QOS of that name, or nil. Where the list is open, an
// unknown name gets a copy of the normal QOS under that name.
func (c *Cluster) FindQOS(name string) *QOS {
	if q := find(c.QOS, name); q != nil || !c.AnyQOS || name == "" {
		return q
	}
	model := find(c.QOS, NormalQOS)
	if model == nil {
		return nil
	}
	twin := *model
	twin.Name = name
	return &twin
}

// Account returns the account of that name, or nil. Where the list is open, an
// unknown name gets an account directly under the root, with no terms of its own.
func (c *Cluster) Account(name string) *Account {
	if a := find(c.Accounts, name); a != nil || !c.AnyAccount || name == "" {
		return a
	}
	return new(NewAccount(name, ""))
}

// HasPartition reports whether the name is declared, as opposed to only accepted.
func (c *Cluster) HasPartition(name string) bool { return find(c.Partitions, name) != nil }

// HasQOS reports whether the name is declared, as opposed to only accepted.
func (c *Cluster) HasQOS(name string) bool { return find(c.QOS, name) != nil }

// HasAccount reports whether the name is declared, as opposed to only accepted.
func (c *Cluster) HasAccount(name string) bool { return find(c.Accounts, name) != nil }

// AllAccounts lists those in the tree, and then the detached ones.
func (c *Cluster) AllAccounts() []Account { return slices.Concat(c.Accounts, c.Detached) }

// SpelledQOS is a declared QOS's own name, however it was typed, and any other as it is.
func (c *Cluster) SpelledQOS(typed string) string {
	if name := strings.ToLower(typed); c.HasQOS(name) {
		return name
	}
	return typed
}
