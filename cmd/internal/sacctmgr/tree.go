package sacctmgr

import (
	"cmp"
	"slices"

	"sloop/spool/cluster"
)

// association is a node of the tree of accounts. As in Slurm, an account has one
// of its own, whose User is empty.
type association struct {
	cluster.Association
	// above is the account that it hangs from, and is empty for the root.
	above string
	// implied is set where the user has it only through * or a group, or by an open list.
	implied bool
}

// identity tells an association from all others.
type identity struct{ account, user, partition string }

func identify(a cluster.Association) identity { return identity{a.Account, a.User, a.Partition} }

func (a association) inherited(c *cluster.Cluster) cluster.Terms { return c.Inherit(a.Terms, a.above) }

// isBelow reports whether an account is one of some accounts, or anywhere under one.
func isBelow(c *cluster.Cluster, account string, accounts filter) bool {
	return slices.ContainsFunc(c.Chain(account), func(above *cluster.Account) bool { return accounts.allows(above.Name) })
}

// tree lists every association depth first, with an account's users ahead of its
// sub-accounts. The implied ones appear among them.
func tree(c *cluster.Cluster, implied []cluster.Association) []association {
	children := map[string][]association{}
	seen := map[identity]bool{}
	add := func(a association) {
		if id := identify(a.Association); !seen[id] {
			seen[id], children[a.above] = true, append(children[a.above], a)
		}
	}
	addAccount := func(a cluster.Account) {
		add(association{Association: cluster.Association{ID: a.ID, Account: a.Name, Terms: a.Terms}, above: a.Parent})
	}
	for _, a := range c.Accounts {
		addAccount(a)
	}
	for i, a := range slices.Concat(c.Associations, implied) {
		if !seen[identity{account: a.Account}] {
			addAccount(*c.Account(a.Account))
		}
		add(association{a, a.Account, i >= len(c.Associations)})
	}
	var all []association
	var walk func(account string)
	walk = func(account string) {
		slices.SortFunc(children[account], func(a, b association) int {
			return cmp.Or(cmp.Compare(min(len(b.User), 1), min(len(a.User), 1)), cmp.Compare(a.User, b.User), cmp.Compare(a.Account, b.Account), cmp.Compare(a.Partition, b.Partition))
		})
		for _, a := range children[account] {
			if all = append(all, a); a.User == "" {
				walk(a.Account)
			}
		}
	}
	walk("")
	return all
}
