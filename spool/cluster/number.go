package cluster

import (
	"cmp"
	"slices"
)

// AssociationNumber is the id of a user's association, or of an account's own if
// user is empty, or 0. The association that is confined to the partition goes first.
func (c *Cluster) AssociationNumber(account, user, partition string) int {
	if user == "" {
		return cmp.Or(find(c.Accounts, account), &Account{}).ID
	}
	for _, holder := range [...]string{user, AnyUser} {
		for _, confinedTo := range [...]string{partition, ""} {
			if i := slices.IndexFunc(c.Associations, func(a Association) bool {
				return a.User == holder && a.Account == account && a.Partition == confinedTo
			}); i >= 0 {
				return c.Associations[i].ID
			}
		}
	}
	return 0
}

// rootAssociationID follows the root account's 1, whether or not root is a user here.
const rootAssociationID = 2

// number gives the next free id to each account and association that has none, or
// another's. As in a new Slurm database, the accounts come first, then their users.
func (c *Cluster) number() {
	last, taken := c.lastID(), map[int]bool{0: true}
	claim := func(id *int) {
		if taken[*id] {
			last++
			*id = last
		}
		taken[*id] = true
	}
	for i := range c.Accounts {
		if c.Accounts[i].Name == RootAccount {
			c.Accounts[i].ID = 1
		}
		claim(&c.Accounts[i].ID)
	}
	var unnumbered []*Association
	for i := range c.Associations {
		a := &c.Associations[i]
		if a.ID == 0 && a.User == RootUser && a.Account == RootAccount {
			a.ID = rootAssociationID
		}
		if a.ID == 0 {
			unnumbered = append(unnumbered, a)
		} else {
			claim(&a.ID)
		}
	}
	slices.SortStableFunc(unnumbered, func(a, b *Association) int {
		return cmp.Or(cmp.Compare(a.Account, b.Account), cmp.Compare(a.User, b.User))
	})
	for _, a := range unnumbered {
		claim(&a.ID)
	}
}

func (c *Cluster) lastID() int {
	last := rootAssociationID
	for _, a := range c.Accounts {
		last = max(last, a.ID)
	}
	for _, a := range c.Associations {
		last = max(last, a.ID)
	}
	return last
}

// numbered returns edits in which each account and association has the id that it
// has in c or, if it is new, the next after last, and the last id given.
func (e Edits) numbered(c *Cluster, last int) (*Edits, int) {
	last = max(last, c.lastID())
	e.Accounts, e.Associations = slices.Clone(e.Accounts), slices.Clone(e.Associations)
	accounts, associations := indexOf(c.Accounts), indexOf(c.Associations)
	for i, a := range e.Accounts {
		if at, known := accounts[a.key()]; known {
			e.Accounts[i].ID = c.Accounts[at].ID
		} else {
			last++
			e.Accounts[i].ID = last
		}
	}
	for i, a := range e.Associations {
		if at, known := associations[a.key()]; known {
			e.Associations[i].ID = c.Associations[at].ID
		} else {
			last++
			e.Associations[i].ID = last
		}
	}
	return &e, last
}

// QOSNumber is the id of a QOS, which is its place in the list, or 0.
func (c *Cluster) QOSNumber(name string) int {
	return 1 + slices.IndexFunc(c.QOS, func(q QOS) bool { return q.Name == name })
}

// TRESNumber is the id of one of TrackedTRES, or 0.
func (c *Cluster) TRESNumber(name string) int {
	const builtIn, firstSiteID = 8, 1001
	i := slices.Index(c.TrackedTRES(), name)
	if i >= builtIn {
		return firstSiteID + i - builtIn
	}
	return i + 1
}
