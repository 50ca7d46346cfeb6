package sacctmgr

import (
	"cmp"
	"maps"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"sloop/cmd/internal/lookup"
	"sloop/compat/job"
	"sloop/spool/cluster"
	"sloop/spool/wire"
)

// impliedAssociations returns what users of the host may charge, where * or a group has a part in that.
func impliedAssociations(c *cluster.Cluster, names ...string) []cluster.Association {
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
// an open list accepts.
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
	seen := map[identity]bool{}
	err := wire.History.Each(m.client, &filter, func(j *job.Job) error {
		if id := (identity{account: j.Account, user: j.User}); !seen[id] && j.Account != "" {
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
	return slices.DeleteFunc(tree(c, append(impliedAssociations(c, q.users...), also...)), func(a association) bool {
		terms, parent := a.inherited(c), a.above
		if a.User != "" {
			parent = ""
		}
		wanted := q.users.allows(a.User) && m.isHere(q) && q.partitions.allows(a.Partition) && q.parents.allows(parent) &&
			(q.accounts.allows(a.Account) || q.withSubAccounts && isBelow(c, a.Account, q.accounts)) &&
			(q.qos == nil || slices.ContainsFunc(terms.QOS, q.qos.allows)) && q.defaultQOS.allows(terms.DefaultQOS) &&
			q.ids.allows(strconv.Itoa(a.ID)) && (a.Default || !q.onlyDefaults)
		return !wanted
	})
}

// isHere reports whether the query is about this cluster. The open one answers to any name.
func (m *manager) isHere(q *query) bool { return m.cluster.Open || q.clusters.allows(m.cluster.Name) }

// member is a user, with the associations of theirs that a query found.
type member struct {
	cluster.User
	// usual is the default association, if the user has one.
	usual        association
	associations []association
}

// members returns the users who meet the query's conditions on users, by name.
func (m *manager) members(q *query, also ...cluster.Association) []member {
	byName := map[string]*member{}
	entry := func(name string) *member {
		if byName[name] == nil {
			byName[name] = &member{User: m.cluster.User(name)}
		}
		return byName[name]
	}
	for _, u := range m.cluster.Users {
		entry(u.Name)
	}
	for _, a := range m.associations(&query{users: q.users}, also...) {
		if u := entry(a.User); a.Default && (!a.implied || !u.usual.Default) {
			u.usual = a
		}
	}
	for _, a := range m.associations(q, also...) {
		u := entry(a.User)
		u.associations = append(u.associations, a)
	}
	var members []member
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		if u := byName[name]; name != "" && q.users.allows(name) && q.defaultAccounts.allows(u.usual.Account) && q.allowsLevel(u.Level) {
			members = append(members, *u)
		}
	}
	return members
}

// accountsInTree returns the accounts that meet the query's conditions, each before those below it.
func (m *manager) accountsInTree(q *query, also ...cluster.Association) []*cluster.Account {
	var found []*cluster.Account
	for _, a := range tree(m.cluster, also) {
		if a.User != "" || !q.parents.allows(a.above) {
			continue
		}
		if account := m.cluster.Account(a.Account); q.allowsAccount(account) {
			found = append(found, account)
		}
	}
	return found
}

// accounts is accountsInTree with the detached ones, by name.
func (m *manager) accounts(q *query, also ...cluster.Association) []*cluster.Account {
	found := m.accountsInTree(q, also...)
	for _, account := range m.cluster.Detached {
		if q.parents == nil && q.allowsAccount(&account) {
			found = append(found, &account)
		}
	}
	slices.SortFunc(found, func(a, b *cluster.Account) int { return strings.Compare(a.Name, b.Name) })
	return found
}

// qualities returns the QOS that meet the query's conditions: by id or, if it names them, by name.
func (m *manager) qualities(q *query) []cluster.QOS {
	var found []cluster.QOS
	for i, qos := range m.cluster.QOS {
		if q.names.allows(qos.Name) && q.descriptions.allows(qos.Description) && q.ids.allows(strconv.Itoa(i+1)) && q.preemptModes.allows(preemptMode(qos)) {
			found = append(found, qos)
		}
	}
	if q.names != nil {
		slices.SortFunc(found, func(a, b cluster.QOS) int { return strings.Compare(a.Name, b.Name) })
	}
	return found
}

func preemptMode(qos cluster.QOS) string { return cmp.Or(string(qos.PreemptMode), "cluster") }
