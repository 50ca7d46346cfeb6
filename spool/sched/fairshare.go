package sched

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"sloop/compat/job"
	"sloop/spool/cluster"
)

// Share is an account's or a user's standing under Fair Tree: a row of sshare.
type Share struct {
	// User is empty for an account. Partition is set where the association is confined to one.
	Account, User, Partition string
	// Depth is 0 for the root.
	Depth     int
	RawShares int
	// FromParent is set where the row has no share of its own. The rows below such
	// an account count as its siblings.
	FromParent bool
	// Used is the past usage, and NormUsage its part of all that was billed.
	Used      Balance
	NormUsage float64
	// NormShares and EffectiveUsage are parts of those of the row and its siblings.
	NormShares, EffectiveUsage float64
	// LevelFS is NormShares over EffectiveUsage, and infinite where nothing was used.
	LevelFS float64
	// FairShare is a user's rank, as a fraction: 1 for the first.
	FairShare float64
}

// shareNode is a Share in the tree of accounts.
type shareNode struct {
	Share
	below []*shareNode
}

// Shares returns the tree of accounts in depth-first order, each account's users ahead
// of its sub-accounts. A user who has an association only as one of many appears once
// they have a job, or if also is about them.
func Shares(v View, now job.Time, also ...job.Owner) []Share {
	root := shareTree(v, now, also)
	var rows []Share
	var list func(n *shareNode)
	list = func(n *shareNode) {
		rows = append(rows, n.Share)
		for _, below := range n.below {
			list(below)
		}
	}
	list(root)
	return rows
}

// members returns the usage of every association that is known to have a user.
func members(v View, now job.Time, also []job.Owner) map[Payer]Balance {
	c, all := v.Cluster, v.balances(now)
	maps.DeleteFunc(all, func(payer Payer, _ Balance) bool { return payer.QOS != "" })
	admit := func(account, user, partition string) {
		payer := Payer{Account: account, User: user, Partition: partition}
		if _, known := all[payer]; !known {
			all[payer] = Balance{}
		}
	}
	for _, a := range c.Associations {
		if !a.IsCollective() {
			admit(a.Account, a.User, a.Partition)
		}
	}
	for _, owner := range also {
		for _, a := range c.AssociationsOf(owner.User, v.groups(owner.UID)) {
			admit(a.Account, a.User, a.Partition)
		}
	}
	for m := range cmp.Or(v.Tally, &Tally{}).counts {
		if !c.Confines(m.partition, m.user, m.account) {
			m.partition = ""
		}
		admit(m.account, m.user, m.partition)
	}
	return all
}

func shareTree(v View, now job.Time, also []job.Owner) *shareNode {
	c := v.Cluster
	root := &shareNode{Share: Share{Account: cluster.RootAccount, RawShares: 1, NormShares: 1, EffectiveUsage: 1}}
	accounts := map[string]*shareNode{cluster.RootAccount: root}
	nodeOf := func(name string) *shareNode {
		if known := accounts[name]; known != nil {
			return known
		}
		for _, a := range slices.Backward(c.Chain(name)) {
			if above := accounts[a.Parent]; accounts[a.Name] == nil && above != nil {
				accounts[a.Name] = above.add(Share{Account: a.Name}, &a.Terms)
			}
		}
		return accounts[name]
	}
	for _, a := range c.Accounts {
		nodeOf(a.Name)
	}
	users, granted := 0, grantsOf(c)
	for payer, used := range members(v, now, also) {
		if above, terms := nodeOf(payer.Account), granted.termsOf(c, payer); above != nil && terms != nil {
			above.add(Share{Account: payer.Account, User: payer.User, Partition: payer.Partition, Used: used}, terms)
			users++
		}
	}
	root.addUp()
	root.normalise(root.billed())
	ranking := ranking{users: users, left: users}
	ranking.rank(root.rivals(), false)
	return root
}

// grants holds the terms of each association. Under cluster.AnyUser are those of the
// first that many users have in the account.
type grants map[Payer]*cluster.Terms

func grantsOf(c *cluster.Cluster) grants {
	g := make(grants, len(c.Associations))
	for i, a := range slices.Backward(c.Associations) {
		if a.IsCollective() {
			a.User = cluster.AnyUser
		}
		g[Payer{Account: a.Account, User: a.User, Partition: a.Partition}] = &c.Associations[i].Terms
	}
	return g
}

// termsOf is nil for an association that has been deleted.
func (g grants) termsOf(c *cluster.Cluster, p Payer) *cluster.Terms {
	terms := cmp.Or(g[p], g[Payer{Account: p.Account, User: cluster.AnyUser, Partition: p.Partition}])
	if terms == nil && c.AnyAccount {
		return &cluster.Terms{Shares: 1}
	}
	return terms
}

func (n *shareNode) add(s Share, terms *cluster.Terms) *shareNode {
	s.Depth, s.RawShares, s.FromParent = n.Depth+1, terms.Shares, terms.SharesFromParent
	below := &shareNode{Share: s}
	n.below = append(n.below, below)
	return below
}

func (n *shareNode) billed() float64 { return n.Used.Of("billing") }

// addUp puts the tree in order, and gives each account the usage of all below it.
func (n *shareNode) addUp() {
	slices.SortFunc(n.below, func(a, b *shareNode) int {
		if (a.User == "") != (b.User == "") {
			return cmp.Compare(b.User, a.User)
		}
		return cmp.Or(cmp.Compare(a.User, b.User), cmp.Compare(a.Account, b.Account), cmp.Compare(a.Partition, b.Partition))
	})
	if n.User == "" {
		n.Used.Others = map[string]float64{}
	}
	for _, below := range n.below {
		below.addUp()
		n.Used.Seconds += below.Used.Of("cpu")
		for resource, seconds := range below.Used.Others {
			if resource != surcharge {
				seconds = below.Used.Of(resource)
			}
			n.Used.Others[resource] += seconds
		}
	}
}

// passesOn reports whether n is an account that leaves its share to those below it.
func (n *shareNode) passesOn() bool { return n.FromParent && n.User == "" }

// rivals returns those that divide n's share among them.
func (n *shareNode) rivals() []*shareNode {
	var rivals []*shareNode
	for _, below := range n.below {
		if below.passesOn() {
			rivals = append(rivals, below.rivals()...)
		} else {
			rivals = append(rivals, below)
		}
	}
	return rivals
}

func (n *shareNode) normalise(allUsage float64) {
	shares := 0
	for _, rival := range n.rivals() {
		if !rival.FromParent {
			shares += rival.RawShares
		}
	}
	n.NormUsage = ratio(n.billed(), allUsage)
	n.divide(n.below, shares, allUsage)
}

// divide gives the rows their parts of n, whose rivals have so many shares in all.
func (n *shareNode) divide(rows []*shareNode, shares int, allUsage float64) {
	for _, row := range rows {
		row.NormUsage = ratio(row.billed(), allUsage)
		row.EffectiveUsage = ratio(row.billed(), n.billed())
		row.NormShares = ratio(float64(row.RawShares), float64(shares))
		if row.FromParent {
			row.NormShares = n.NormShares
		}
		if row.passesOn() {
			n.divide(row.below, shares, allUsage)
			continue
		}
		row.LevelFS = ratio(row.NormShares, row.EffectiveUsage)
		if row.FromParent || row.NormShares > 0 && row.EffectiveUsage == 0 {
			row.LevelFS = math.Inf(1)
		}
		row.normalise(allUsage)
	}
}

// ranking numbers the users from the best served by Fair Tree down.
type ranking struct{ users, left, current int }

// rank visits siblings by their LevelFS. Accounts that tie are merged, and users that
// tie share a rank. If tied is set, the first user ties with the one before.
func (r *ranking) rank(siblings []*shareNode, tied bool) {
	levels := map[float64][]*shareNode{}
	for _, n := range siblings {
		levels[n.LevelFS] = append(levels[n.LevelFS], n)
	}
	for _, level := range slices.Backward(slices.Sorted(maps.Keys(levels))) {
		var merged []*shareNode
		for _, n := range levels[level] {
			merged = append(merged, n.rivals()...)
			if n.User != "" {
				if !tied {
					r.current = r.left
				}
				n.FairShare, r.left, tied = float64(r.current)/float64(r.users), r.left-1, true
			}
		}
		r.rank(merged, tied)
		tied = false
	}
}

// standing caches what a job's priority owes to all other jobs.
type standing struct {
	// factors has every user's fair-share factor, as computed at one time.
	factors map[Payer]float64
	at      job.Time
	charges int
	accrual accrual
}

// standingLasts bounds how stale a standing may be, so that a flood of submissions
// does not rank all users once for each job.
const standingLasts = job.Second / 4

func (s *site) fairShareFactor(v View, j *job.Job, now job.Time) float64 {
	m, charges := PayerOf(v.Cluster, j), 0
	if v.Usage != nil {
		charges = v.Usage.charges
	}
	_, known := s.standing.factors[m]
	if age := now.Sub(s.standing.at); !known || age < 0 || age > standingLasts || charges != s.standing.charges {
		s.standing.factors, s.standing.at, s.standing.charges = map[Payer]float64{m: 1}, now, charges
		for _, row := range Shares(v, now, j.Owner) {
			s.standing.factors[Payer{Account: row.Account, User: row.User, Partition: row.Partition}] = row.FairShare
		}
	}
	return s.standing.factors[m]
}
