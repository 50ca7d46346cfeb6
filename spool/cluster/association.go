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
			if matches(a.User) && !slices.ContainsFunc(found, func(b Association) bool { return b.Account == a.Account && b.Partition == a.Partition }) {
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
// the default account if account is empty, whatever the partition.
func (c *Cluster) Association(user string, groups []string, account string) (Association, bool) {
	return c.AssociationIn("", user, groups, account)
}

// AssociationIn is Association for a job in a partition, where one that is confined
// to that partition goes first. Where the list of accounts is open, any account is
// allowed, on the terms of the default one.
func (c *Cluster) AssociationIn(partition, user string, groups []string, account string) (Association, bool) {
	held := c.AssociationsOf(user, groups)
	if len(held) == 0 {
		return Association{}, false
	}
	usual := held[slices.IndexFunc(held, func(a Association) bool { return a.Default })]
	account = cmp.Or(account, usual.Account)
	for _, confinedTo := range [...]string{partition, ""} {
		if i := slices.IndexFunc(held, func(a Association) bool { return a.Account == account && a.Partition == confinedTo }); i >= 0 {
			held[i].Default = account == usual.Account
			return held[i], true
		}
	}
	if !c.AnyAccount {
		return Association{}, false
	}
	usual.Account, usual.Partition, usual.Default = account, "", false
	return usual, true
}

// Confines reports whether the user may have an association with the account that
// holds only in the partition.
func (c *Cluster) Confines(partition, user, account string) bool {
	return partition != "" && slices.ContainsFunc(c.Associations, func(a Association) bool {
		return a.Partition == partition && a.Account == account && (a.User == user || a.IsCollective())
	})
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

// Lineage is the path to an association from the root account, as Slurm spells it.
func (c *Cluster) Lineage(a Association) string {
	path := "/"
	for _, account := range slices.Backward(c.Chain(a.Account)) {
		if account.Name != RootAccount {
			path += account.Name + "/"
		}
	}
	if a.User != "" {
		path += "0-" + a.User + "/"
	}
	if a.Partition != "" {
		path += a.Partition + "/"
	}
	return path
}

// Inherit fills in what terms leaves unset from the named account and those above
// it. For an association a, that is c.Inherit(a.Terms, a.Account). Shares and the
// Group limits are not inherited: they hold at the level that sets them.
func (c *Cluster) Inherit(terms Terms, account string) Terms {
	for _, above := range c.Chain(account) {
		if terms.QOS == nil {
			terms.inheritQOS(above.Terms)
		}
		terms.Priority = cmp.Or(terms.Priority, above.Priority)
		terms.MinPriorityThreshold = cmp.Or(terms.MinPriorityThreshold, above.MinPriorityThreshold)
		terms.DefaultQOS = cmp.Or(terms.DefaultQOS, above.DefaultQOS)
		terms.MaxWall = cmp.Or(terms.MaxWall, above.MaxWall)
		terms.MaxJobs = cmp.Or(terms.MaxJobs, above.MaxJobs)
		terms.MaxJobsAccrue = cmp.Or(terms.MaxJobsAccrue, above.MaxJobsAccrue)
		terms.MaxSubmitJobs = cmp.Or(terms.MaxSubmitJobs, above.MaxSubmitJobs)
		terms.MaxTRESPerJob = terms.MaxTRESPerJob.over(above.MaxTRESPerJob)
		terms.MaxTRESMinutes = terms.MaxTRESMinutes.over(above.MaxTRESMinutes)
		terms.MaxTRESPerNode = terms.MaxTRESPerNode.over(above.MaxTRESPerNode)
	}
	return terms
}

// inheritQOS takes the list of the terms above or, if they have none either, the
// additions and removals that t does not overrule.
func (t *Terms) inheritQOS(above Terms) {
	if above.QOS != nil {
		t.QOS = above.QOS
		if t.AddedQOS != nil || t.RemovedQOS != nil {
			t.QOS = append(Without(above.QOS, slices.Concat(t.AddedQOS, t.RemovedQOS)), t.AddedQOS...)
		}
		return
	}
	decided := slices.Concat(t.AddedQOS, t.RemovedQOS)
	t.AddedQOS = slices.Concat(t.AddedQOS, Without(above.AddedQOS, decided))
	t.RemovedQOS = slices.Concat(t.RemovedQOS, Without(above.RemovedQOS, decided))
}

// Without returns a copy of names that lacks the unwanted ones. It is nil only if names is.
func Without(names, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(unwanted, name) })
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

// OpenTo reports whether the user may charge any account, and has been granted none
// in particular. No list of the user's accounts is then complete.
func (c *Cluster) OpenTo(user string) bool {
	return c.AnyAccount && !slices.ContainsFunc(c.Associations, func(a Association) bool {
		return (a.User == user || a.IsCollective()) && a.Account != usualAccount && a.Account != RootAccount
	})
}
