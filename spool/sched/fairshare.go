package sched

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"sloop/compat/job"
	"sloop/spool/cluster"
)

// Share is an account's or a user's standing under Fair Tree: a row of sshare.
type Share struct {
	// User is empty for an account.
	Account, User string
	// Depth is 0 for the root.
	Depth     int
	RawShares int
	// RawUsage is in CPU-seconds, and NormUsage is its part of the cluster's.
	RawUsage, NormUsage float64
	// NormShares and EffectiveUsage are parts of those of the row and its siblings.
	NormShares, EffectiveUsage float64
	// LevelFS is NormShares over EffectiveUsage, and infinite where nothing was used.
	LevelFS float64
	// FairShare is a user's rank, as a fraction: 1 for the first.
	FairShare float64
}

// member is a user in an account.
type member struct{ account, user string }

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

// usageByMember returns the usage of every association that is known to have a user.
func usageByMember(v View, now job.Time, also []job.Owner) map[member]float64 {
	c, usage := v.Cluster, map[member]float64{}
	for _, a := range c.Associations {
		if a.User != cluster.AnyUser && !strings.HasPrefix(a.User, cluster.GroupPrefix) {
			usage[member{a.Account, a.User}] = 0
		}
	}
	for _, owner := range also {
		for _, a := range c.AssociationsOf(owner.User, v.groups(owner.UID)) {
			usage[member{a.Account, owner.User}] = 0
		}
	}
	if v.Tally != nil {
		for h := range v.Tally.counts {
			usage[member{h.account, h.user}] = 0
		}
	}
	if v.Usage != nil {
		for account, users := range v.Usage.Accounts {
			for user, balance := range users {
				usage[member{account, user}] = balance.at(c, now)
			}
		}
	}
	for _, j := range v.Running {
		if j.Allocation != nil {
			usage[member{j.Account, j.User}] += cost(c, j, now)
		}
	}
	return usage
}

func shareTree(v View, now job.Time, also []job.Owner) *shareNode {
	c := v.Cluster
	root := &shareNode{Share: Share{Account: cluster.RootAccount, RawShares: 1, NormShares: 1, EffectiveUsage: 1}}
	accounts := map[string]*shareNode{cluster.RootAccount: root}
	nodeOf := func(name string) *shareNode {
		for _, a := range slices.Backward(c.Chain(name)) {
			if above := accounts[a.Parent]; accounts[a.Name] == nil && above != nil {
				accounts[a.Name] = above.add(Share{Account: a.Name, RawShares: a.Shares})
			}
		}
		return accounts[name]
	}
	for _, a := range c.Accounts {
		nodeOf(a.Name)
	}
	users := 0
	for m, used := range usageByMember(v, now, also) {
		if above := nodeOf(m.account); above != nil {
			above.add(Share{Account: m.account, User: m.user, RawShares: sharesOf(c, m), RawUsage: used})
			users++
		}
	}
	root.addUp()
	root.normalise(root.RawUsage)
	ranking := ranking{users: users, left: users}
	ranking.rank(root.below, false)
	return root
}

// sharesOf returns the shares of a user's own association, or else of the first that
// many users have in the account.
func sharesOf(c *cluster.Cluster, m member) int {
	shares := -1
	for _, a := range c.Associations {
		general := a.User == cluster.AnyUser || strings.HasPrefix(a.User, cluster.GroupPrefix)
		if a.Account == m.account && (a.User == m.user || general && shares < 0) {
			shares = a.Shares
		}
	}
	if shares < 0 {
		return 1
	}
	return shares
}

func (n *shareNode) add(s Share) *shareNode {
	s.Depth = n.Depth + 1
	below := &shareNode{Share: s}
	n.below = append(n.below, below)
	return below
}

// addUp puts the tree in order, and gives each account the usage of all below it.
func (n *shareNode) addUp() {
	slices.SortFunc(n.below, func(a, b *shareNode) int {
		if (a.User == "") != (b.User == "") {
			return cmp.Compare(b.User, a.User)
		}
		return cmp.Or(cmp.Compare(a.User, b.User), cmp.Compare(a.Account, b.Account))
	})
	for _, below := range n.below {
		below.addUp()
		n.RawUsage += below.RawUsage
	}
}

func (n *shareNode) normalise(allUsage float64) {
	n.NormUsage = ratio(n.RawUsage, allUsage)
	shares := 0
	for _, below := range n.below {
		shares += below.RawShares
	}
	for _, below := range n.below {
		below.NormShares = ratio(float64(below.RawShares), float64(shares))
		below.EffectiveUsage = ratio(below.RawUsage, n.RawUsage)
		if below.LevelFS = ratio(below.NormShares, below.EffectiveUsage); below.NormShares > 0 && below.EffectiveUsage == 0 {
			below.LevelFS = math.Inf(1)
		}
		below.normalise(allUsage)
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
			if merged = append(merged, n.below...); n.User != "" {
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

// standing is every user's fair-share factor, as computed at one time.
type standing struct {
	factors map[member]float64
	at      job.Time
	charges int
}

// standingLasts bounds how stale a standing may be, so that a flood of submissions
// does not rank all users once for each job.
const standingLasts = job.Second / 4

func (s *site) fairShareFactor(v View, j *job.Job, now job.Time) float64 {
	m, charges := member{j.Account, j.User}, 0
	if v.Usage != nil {
		charges = v.Usage.charges
	}
	_, known := s.standing.factors[m]
	if age := now.Sub(s.standing.at); !known || age < 0 || age > standingLasts || charges != s.standing.charges {
		s.standing = standing{factors: map[member]float64{m: 1}, at: now, charges: charges}
		for _, row := range Shares(v, now, j.Owner) {
			s.standing.factors[member{row.Account, row.User}] = row.FairShare
		}
	}
	return s.standing.factors[m]
}
