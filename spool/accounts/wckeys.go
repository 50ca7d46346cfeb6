package accounts

import (
	"cmp"
	"fmt"
	"slices"

	"sloop/compat/clause"
	"sloop/spool/cluster"
)

// The words for workload keys.
const (
	WCKeyWord        clause.Keyword = "W|CKeys"
	DefaultWCKeyWord clause.Keyword = "DefaultW|CKey"
)

// OfWCKeys has the conditions of `show wckey`.
func (q *Query) OfWCKeys() Subject {
	return Subject{[]condition{{"N|ames " + WCKeyWord, &q.wckeys}, {"U|sers", &q.Users}, {"C|lusters", &q.clusters}}, useSet, 0}
}

// WCKeys lists those that meet the query's conditions, by name and user.
func (v *View) WCKeys(q *Query) []cluster.WCKey {
	keys := slices.DeleteFunc(slices.Clone(v.Cluster.WCKeys), func(k cluster.WCKey) bool {
		return !v.IsHere(q) || !q.wckeys.Allows(k.Name) || !q.Users.Allows(k.User)
	})
	slices.SortFunc(keys, func(a, b cluster.WCKey) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.User, b.User)) })
	return keys
}

// grantWCKeys gives each user the keys that they lack, and describes those. A user's first is their default.
func (d *decision) grantWCKeys(c *change, users, names []string, usual string) (lines string) {
	for _, user := range users {
		held := d.Cluster.WCKeysOf(user)
		for _, name := range names {
			if slices.ContainsFunc(held, func(k cluster.WCKey) bool { return k.Name == name }) {
				continue
			}
			c.WCKeys = append(c.WCKeys, cluster.WCKey{User: user, Name: name, Default: held == nil && name == cmp.Or(usual, names[0])})
			lines = cmp.Or(lines, " Wckey(s)\n") + fmt.Sprintf("  C = %-10s W = %-10s U = %-9s\n", d.Cluster.Name, name, user)
		}
	}
	return lines
}

// preferWCKey makes a key the default of the users, unless some lack it. It has a line for each of those.
func (d *decision) preferWCKey(c *change, users []Member, name string) (outsiders string) {
	var revised []cluster.WCKey
	for _, u := range users {
		keys := d.Cluster.WCKeysOf(u.Name)
		if !slices.ContainsFunc(keys, func(k cluster.WCKey) bool { return k.Name == name }) {
			outsiders += fmt.Sprintf("  U = %s C = %s\n", u.Name, d.Cluster.Name)
		}
		for _, k := range keys {
			k.Default = k.Name == name
			revised = append(revised, k)
		}
	}
	if outsiders == "" {
		c.WCKeys = revised
	}
	return outsiders
}

func (d *decision) deleteWCKeys(q *Query) error {
	var c change
	c.DeleteWCKeys = d.WCKeys(q)
	if len(c.DeleteWCKeys) == 0 {
		return notice(nothingDeleted)
	}
	c.sayf(" Deleting user WCKeys...\n")
	for _, k := range c.DeleteWCKeys {
		c.sayf("  C = %-10s W = %-20s U = %-9s\n", d.Cluster.Name, k.Name, k.User)
	}
	return d.commit(&c)
}
