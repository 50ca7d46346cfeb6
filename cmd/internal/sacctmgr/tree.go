package sacctmgr

import (
	"cmp"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"sloop/cmd/internal/lookup"
	"sloop/compat/job"
	"sloop/spool/cluster"
	"sloop/spool/wire"
)

// association is a node of the tree of accounts. As in Slurm, an account has one
// of its own, whose User is empty.
type association struct {
	cluster.Association
	// above is the account that it hangs from, and is empty for the root.
	above string
}

// pair identifies an association.
type pair struct{ account, user string }

func (a association) pair() pair { return pair{a.Account, a.User} }

func (a association) inherited(c *cluster.Cluster) cluster.Terms { return c.Inherit(a.Terms, a.above) }

// below reports whether a is the account's own association, or anywhere under it.
func (a association) below(c *cluster.Cluster, accounts filter) bool {
	return slices.ContainsFunc(c.Chain(a.Account), func(above *cluster.Account) bool { return accounts.allows(above.Name) })
}

// tree lists every association depth first, with an account's users ahead of its
// sub-accounts. The named users appear with what they have through * or a group.
func tree(c *cluster.Cluster, named []cluster.Association) []association {
	children := map[string][]association{}
	seen := map[pair]bool{}
	add := func(a association) {
		if id := a.pair(); !seen[id] {
			seen[id], children[a.above] = true, append(children[a.above], a)
		}
	}
	addAccount := func(a cluster.Account) {
		add(association{cluster.Association{Account: a.Name, Terms: a.Terms}, a.Parent})
	}
	for _, a := range c.Accounts {
		addAccount(a)
	}
	for _, a := range slices.Concat(named, c.Associations) {
		addAccount(*c.Account(a.Account))
		add(association{a, a.Account})
	}
	var all []association
	var walk func(account string)
	walk = func(account string) {
		slices.SortFunc(children[account], func(a, b association) int {
			return cmp.Or(cmp.Compare(min(len(b.User), 1), min(len(a.User), 1)), cmp.Compare(a.User, b.User), cmp.Compare(a.Account, b.Account))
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

// associationsOf returns what users of the host may charge, where * or a group has a part in that.
func associationsOf(c *cluster.Cluster, names ...string) []cluster.Association {
	if !slices.ContainsFunc(c.Associations, cluster.Association.IsCollective) {
		return nil
	}
	var found []cluster.Association
	for _, name := range names {
		// Unlike a static binary, id(1) knows the users of LDAP and the like.
		if groups, err := exec.Command("id", "-Gn", "--", name).Output(); err == nil {
			found = append(found, c.AssociationsOf(name, strings.Fields(string(groups)))...)
		}
	}
	return found
}

// charged returns the undeclared accounts that the users' jobs have named, which
// an open list accepts. Workflow tools check what sacct shows against this.
func (m *manager) charged(names []string) ([]cluster.Association, error) {
	var filter wire.HistoryFilter
	for _, name := range names {
		if uid, ok := lookup.User(name); ok {
			filter.UIDs = append(filter.UIDs, uid)
		}
	}
	if !m.cluster.AnyAccount || len(names) > 0 && len(filter.UIDs) == 0 {
		return nil, nil
	}
	var found []cluster.Association
	seen := map[pair]bool{}
	err := wire.History.Each(m.client, &filter, func(j *job.Job) error {
		if id := (pair{j.Account, j.User}); !seen[id] && j.Account != "" {
			seen[id] = true
			if a, ok := m.cluster.Association(j.User, nil, j.Account); ok {
				found = append(found, a)
			}
		}
		return nil
	})
	return found, err
}

// associations returns those that meet the query's conditions.
func (m *manager) associations(q *query, also ...cluster.Association) []association {
	c := m.cluster
	return slices.DeleteFunc(tree(c, append(associationsOf(m.cluster, q.users...), also...)), func(a association) bool {
		terms, parent := a.inherited(c), a.above
		if a.User != "" {
			parent = ""
		}
		wanted := q.users.allows(a.User) && m.isHere(q) && q.partitions.allows("") && q.parents.allows(parent) &&
			(q.accounts.allows(a.Account) || q.withSubAccounts && a.below(c, q.accounts)) &&
			(q.qos == nil || slices.ContainsFunc(terms.QOS, q.qos.allows)) && q.defaultQOS.allows(terms.DefaultQOS) &&
			(q.ids == nil || q.ids.allows(strconv.Itoa(c.AssociationNumber(a.Account, a.User)))) && (a.Default || !q.onlyDefaults)
		return !wanted
	})
}

// isHere reports whether the query is about this cluster. The open one answers to any name.
func (m *manager) isHere(q *query) bool { return m.cluster.Open || q.clusters.allows(m.cluster.Name) }

// member is a user, with the associations of theirs that a query found.
type member struct {
	name, defaultAccount string
	associations         []association
}

func (u member) adminLevel() string {
	if u.name == cluster.RootUser {
		return "Administrator"
	}
	return "None"
}

// members returns the users who meet the query's conditions, by name.
func (m *manager) members(q *query, also ...cluster.Association) []member {
	defaults := map[string]string{}
	for _, a := range slices.Concat(m.cluster.Associations, also, associationsOf(m.cluster, q.users...)) {
		if a.Default {
			defaults[a.User] = a.Account
		}
	}
	found := m.associations(q, also...)
	slices.SortStableFunc(found, func(a, b association) int { return strings.Compare(a.User, b.User) })
	var members []member
	for _, a := range found {
		if len(members) == 0 || members[len(members)-1].name != a.User {
			members = append(members, member{name: a.User, defaultAccount: defaults[a.User]})
		}
		last := &members[len(members)-1]
		last.associations = append(last.associations, a)
	}
	return slices.DeleteFunc(members, func(u member) bool {
		return u.name == "" || !q.defaultAccounts.allows(u.defaultAccount) || !q.adminLevels.allows(u.adminLevel())
	})
}

// accounts returns those that meet the query's conditions on accounts, by name.
func (m *manager) accounts(q *query, also ...cluster.Association) []*cluster.Account {
	var found []*cluster.Account
	for _, a := range tree(m.cluster, also) {
		if a.User != "" || !q.accounts.allows(a.Account) || !q.parents.allows(a.above) {
			continue
		}
		if account := m.cluster.Account(a.Account); q.descriptions.allows(account.Description) && q.organizations.allows(account.Organization) {
			found = append(found, account)
		}
	}
	slices.SortFunc(found, func(a, b *cluster.Account) int { return strings.Compare(a.Name, b.Name) })
	return found
}

// qualities returns the QOS that meet the query's conditions.
func (m *manager) qualities(q *query) []cluster.QOS {
	var found []cluster.QOS
	for i, qos := range m.cluster.QOS {
		if q.names.allows(qos.Name) && q.descriptions.allows(qos.Description) && q.ids.allows(strconv.Itoa(i+1)) && q.preemptModes.allows(preemptMode(qos)) {
			found = append(found, qos)
		}
	}
	return found
}

func preemptMode(qos cluster.QOS) string { return cmp.Or(string(qos.PreemptMode), "cluster") }
