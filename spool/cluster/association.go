package cluster

import (
	"cmp"
	"slices"
	"strings"
)

// AssociationsOf returns the associations of a user who is in the given Unix
// groups: those under the user's name and the groups' names or, if there are
// none, those of AnyUser. Each bears the user's name and only its own terms, and
// exactly one is the default.
func (c *Cluster) AssociationsOf(user string, groups []string) []Association {
	var found []Association
	collect := func(matches func(holder string) bool) {
		for _, a := range c.Associations {
			if matches(a.User) && !slices.ContainsFunc(found, func(b Association) bool { return b.Account == a.Account }) {
				a.User = user
				found = append(found, a)
			}
		}
	}
	collect(func(holder string) bool { return holder == user })
	collect(func(holder string) bool {
		group, isGroup := strings.CutPrefix(holder, GroupPrefix)
		return isGroup && slices.Contains(groups, group)
	})
	if len(found) == 0 {
		collect(func(holder string) bool { return holder == AnyUser })
	}
	first := max(0, slices.IndexFunc(found, func(a Association) bool { return a.Default }))
	for i := range found {
		found[i].Default = i == first
	}
	return found
}

// Association returns the association under which a user charges an account, or
// the default account if account is empty. Where the list of accounts is open,
// any account is allowed, on the terms of the default one.
func (c *Cluster) Association(user string, groups []string, account string) (Association, bool) {
	var usual Association
	for _, a := range c.AssociationsOf(user, groups) {
		if a.Account == account {
			return a, true
		}
		if a.Default {
			usual = a
		}
	}
	if !usual.Default || account != "" && !c.AnyAccount {
		return Association{}, false
	}
	if account != "" {
		usual.Account, usual.Default = account, false
	}
	return usual, true
}

// maxDepth bounds the levels of the tree of accounts.
const maxDepth = 32

// Chain returns the named account and those above it, ending with the root.
func (c *Cluster) Chain(account string) []*Account {
	var chain []*Account
	for a := c.Account(account); a != nil && len(chain) < maxDepth; a = c.Account(a.Parent) {
		chain = append(chain, a)
	}
	return chain
}

// Inherit fills in what terms leaves unset from the named account and those above
// it. For an association a, that is c.Inherit(a.Terms, a.Account). Shares and the
// Group limits are not inherited: they hold at the level that sets them.
func (c *Cluster) Inherit(terms Terms, account string) Terms {
	for _, above := range c.Chain(account) {
		if terms.QOS == nil {
			terms.QOS = above.QOS
		}
		terms.DefaultQOS = cmp.Or(terms.DefaultQOS, above.DefaultQOS)
		terms.MaxWall = cmp.Or(terms.MaxWall, above.MaxWall)
		terms.MaxJobs = cmp.Or(terms.MaxJobs, above.MaxJobs)
		terms.MaxSubmitJobs = cmp.Or(terms.MaxSubmitJobs, above.MaxSubmitJobs)
		terms.MaxTRESPerJob = terms.MaxTRESPerJob.over(above.MaxTRESPerJob)
		terms.MaxTRESMinutes = terms.MaxTRESMinutes.over(above.MaxTRESMinutes)
		terms.MaxTRESPerNode = terms.MaxTRESPerNode.over(above.MaxTRESPerNode)
	}
	return terms
}

// UsualQOS is the QOS of a job that names none, under inherited terms.
func (t Terms) UsualQOS() string {
	if t.DefaultQOS == "" && len(t.QOS) == 1 {
		return t.QOS[0]
	}
	return cmp.Or(t.DefaultQOS, NormalQOS)
}

// AllowsQOS reports whether a job under inherited terms may use the named QOS.
func (c *Cluster) AllowsQOS(terms Terms, name string) bool {
	return c.AnyQOS || slices.Contains(terms.QOS, name)
}

// AssociationNumber is the id of a user's association, or of an account's own if
// user is empty, or 0. As in a new Slurm database, the root account and root's
// association come first, then the other accounts, then their users.
func (c *Cluster) AssociationNumber(account, user string) int {
	if account == RootAccount && (user == "" || user == RootUser) {
		return 1 + min(len(user), 1)
	}
	if user == "" {
		if i := slices.IndexFunc(c.Accounts, func(a Account) bool { return a.Name == account }); i >= 0 {
			return i + 2
		}
		return 0
	}
	for _, holder := range []string{user, AnyUser} {
		if find(c.Associations, Association{User: holder, Account: account}.key()) == nil {
			continue
		}
		number := len(c.Accounts) + 2
		for _, a := range c.Associations {
			if a.key() != RootUser+"/"+RootAccount && cmp.Or(cmp.Compare(a.Account, account), cmp.Compare(a.User, holder)) < 0 {
				number++
			}
		}
		return number
	}
	return 0
}

// ImpliesAccounts reports whether no account has been declared, and any is accepted.
// A user's association then comes into being with the first job.
func (c *Cluster) ImpliesAccounts() bool {
	return c.Open && c.AnyAccount && !slices.ContainsFunc(c.Accounts, func(a Account) bool { return a.Name != RootAccount && a.Name != usualAccount })
}
