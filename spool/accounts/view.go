package accounts

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"sloop/spool/cluster"
)

// View is the accounts of a cluster, with the host's users behind them.
type View struct {
	Cluster *cluster.Cluster
	Host    Host
}

func (v *View) Reader() Reader { return Reader{cluster: v.Cluster} }

// echoer is the reader of settings that are to be shown back.
func (v *View) echoer() Reader { return Reader{cluster: v.Cluster, keepsRemoved: true} }

// impliedAssociations returns what users of the host may charge in c, where * or a group has a part in that.
func (v *View) impliedAssociations(c *cluster.Cluster, names ...string) []cluster.Association {
	if !slices.ContainsFunc(c.Associations, cluster.Association.IsCollective) {
		return nil
	}
	var found []cluster.Association
	for _, name := range names {
		if groups := v.Host.Groups(name); len(groups) > 0 {
			found = append(found, c.AssociationsOf(name, groups)...)
		}
	}
	return found
}

// Charged returns the undeclared accounts that the users' jobs have named, which
// an open list accepts.
func (v *View) Charged(users []string) (found []cluster.Association, err error) {
	if !v.Cluster.AnyAccount {
		return nil, nil
	}
	charges, err := v.Host.Charges(users)
	for _, charge := range charges {
		if a, ok := v.Cluster.Association(charge.User, nil, charge.Account); ok {
			found = append(found, a)
		}
	}
	return found, err
}

// Associations returns those that meet the query's conditions.
func (v *View) Associations(q *Query, also ...cluster.Association) []Association {
	c := v.Cluster
	return slices.DeleteFunc(Tree(c, append(v.impliedAssociations(c, q.Users...), also...)), func(a Association) bool {
		terms, parent := a.Inherited(c), a.Above
		if a.User != "" {
			parent = ""
		}
		wanted := q.Users.Allows(a.User) && v.IsHere(q) && q.partitions.Allows(a.Partition) && q.parents.Allows(parent) &&
			(q.Accounts.Allows(a.Account) || q.withSubAccounts && isBelow(c, a.Account, q.Accounts)) &&
			(q.qos == nil || slices.ContainsFunc(terms.QOS, q.qos.Allows)) && q.defaultQOS.Allows(terms.DefaultQOS) &&
			q.IDs.Allows(strconv.Itoa(a.ID)) && (a.Default || !q.onlyDefaults)
		return !wanted
	})
}

// IsHere reports whether the query is about this cluster. The open one answers to any name.
func (v *View) IsHere(q *Query) bool { return v.Cluster.Open || q.clusters.Allows(v.Cluster.Name) }

// Member is a user, with the associations of theirs that a query found.
type Member struct {
	cluster.User
	// Usual is the default association, if the user has one.
	Usual        Association
	Associations []Association
}

// Members returns the users who meet the query's conditions on users, by name.
func (v *View) Members(q *Query, also ...cluster.Association) []Member {
	byName := map[string]*Member{}
	entry := func(name string) *Member {
		if byName[name] == nil {
			byName[name] = &Member{User: v.Cluster.User(name)}
		}
		return byName[name]
	}
	for _, u := range v.Cluster.Users {
		entry(u.Name)
	}
	for _, a := range v.Associations(&Query{Users: q.Users}, also...) {
		if u := entry(a.User); a.Default && (!a.implied || !u.Usual.Default) {
			u.Usual = a
		}
	}
	for _, a := range v.Associations(q, also...) {
		u := entry(a.User)
		u.Associations = append(u.Associations, a)
	}
	var members []Member
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		if u := byName[name]; name != "" && q.Users.Allows(name) && q.defaultAccounts.Allows(u.Usual.Account) && q.allowsLevel(u.Level) {
			members = append(members, *u)
		}
	}
	return members
}

// accountsInTree returns the accounts that meet the query's conditions, each before those below it.
func (v *View) accountsInTree(q *Query, also ...cluster.Association) []*cluster.Account {
	var found []*cluster.Account
	for _, a := range Tree(v.Cluster, also) {
		if a.User != "" || !q.parents.Allows(a.Above) {
			continue
		}
		if account := v.Cluster.Account(a.Account); q.allowsAccount(account) {
			found = append(found, account)
		}
	}
	return found
}

// Accounts is accountsInTree with the detached ones, by name.
func (v *View) Accounts(q *Query, also ...cluster.Association) []*cluster.Account {
	found := v.accountsInTree(q, also...)
	for _, account := range v.Cluster.Detached {
		if q.parents == nil && q.allowsAccount(&account) {
			found = append(found, &account)
		}
	}
	slices.SortFunc(found, func(a, b *cluster.Account) int { return strings.Compare(a.Name, b.Name) })
	return found
}

// Qualities returns the QOS that meet the query's conditions: by id or, if it names them, by name.
func (v *View) Qualities(q *Query) []cluster.QOS {
	var found []cluster.QOS
	for i, qos := range v.Cluster.QOS {
		if q.Names.Allows(qos.Name) && q.Descriptions.Allows(qos.Description) && q.IDs.Allows(strconv.Itoa(i+1)) && q.preemptModes.Allows(PreemptMode(qos)) {
			found = append(found, qos)
		}
	}
	if q.Names != nil {
		slices.SortFunc(found, func(a, b cluster.QOS) int { return strings.Compare(a.Name, b.Name) })
	}
	return found
}

func PreemptMode(qos cluster.QOS) string { return cmp.Or(string(qos.PreemptMode), "cluster") }

// Association is a node of the tree of accounts. As in Slurm, an account has one
// of its own, whose User is empty.
type Association struct {
	cluster.Association
	// Above is the account that it hangs from, and is empty for the root.
	Above string
	// implied is set where the user has it only through * or a group, or by an open list.
	implied bool
}

// identity tells an association from all others.
type identity struct{ account, user, partition string }

func identify(a cluster.Association) identity { return identity{a.Account, a.User, a.Partition} }

func (a Association) Inherited(c *cluster.Cluster) cluster.Terms { return c.Inherit(a.Terms, a.Above) }

// isBelow reports whether an account is one of some accounts, or anywhere under one.
func isBelow(c *cluster.Cluster, account string, accounts filter) bool {
	return slices.ContainsFunc(c.Chain(account), func(above *cluster.Account) bool { return accounts.Allows(above.Name) })
}

// Tree lists every association depth first, with an account's users ahead of its
// sub-accounts. The implied ones appear among them.
func Tree(c *cluster.Cluster, implied []cluster.Association) []Association {
	children := map[string][]Association{}
	seen := map[identity]bool{}
	add := func(a Association) {
		if id := identify(a.Association); !seen[id] {
			seen[id], children[a.Above] = true, append(children[a.Above], a)
		}
	}
	addAccount := func(a cluster.Account) {
		add(Association{Association: cluster.Association{ID: a.ID, Account: a.Name, Terms: a.Terms}, Above: a.Parent})
	}
	for _, a := range c.Accounts {
		addAccount(a)
	}
	for i, a := range slices.Concat(c.Associations, implied) {
		if !seen[identity{account: a.Account}] {
			addAccount(*c.Account(a.Account))
		}
		add(Association{a, a.Account, i >= len(c.Associations)})
	}
	var all []Association
	var walk func(account string)
	walk = func(account string) {
		slices.SortFunc(children[account], func(a, b Association) int {
			return cmp.Or(cmp.Compare(min(len(b.User), 1), min(len(a.User), 1)), cmp.Compare(a.User, b.User), cmp.Compare(a.Account, b.Account), cmp.Compare(a.Partition, b.Partition))
		})
		for _, a := range children[account] {
			all = append(all, a)
			if a.User == "" {
				walk(a.Account)
			}
		}
	}
	walk("")
	return all
}
