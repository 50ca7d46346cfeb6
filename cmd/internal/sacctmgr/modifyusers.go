package sacctmgr

import (
	"fmt"
	"slices"
	"strings"

	"sloop/cmd/internal/clause"
	"sloop/spool/cluster"
)

// revision is what `modify user` sets.
type revision struct {
	// personal is set by any setting of the user's own: the default account or the level.
	personal       bool
	defaultAccount string
	level          *cluster.AdminLevel
	terms          []clause.Clause
}

func readRevision(clauses []clause.Clause) revision {
	count := len(clauses)
	r := revision{defaultAccount: last(takeNames(&clauses, defaultAccountWord)), level: takeLevel(&clauses)}
	r.personal, r.terms = len(clauses) < count, clauses
	return r
}

// suits reports whether the query has conditions on what r changes, unless it has none at all.
func (r revision) suits(q *query) bool {
	onUsers, onAssociations := q.defaultAccounts != nil || q.adminLevels != nil, q.onAssociations || q.clusters != nil
	return q.users != nil || !q.narrowed || (!r.personal || onUsers) && (len(r.terms) == 0 || onAssociations)
}

func (m *manager) modifyUsers(q *query, clauses []clause.Clause) error {
	if done, err := m.resetUsage(q, &clauses, m.payingUsers); done {
		return err
	}
	r := readRevision(clauses)
	if err := m.reader().termSettings(&cluster.Terms{}, nil).apply(r.terms...); err != nil {
		return err
	}
	if !r.suits(q) {
		return errConditions
	}
	var c change
	members := m.members(q.onUsersAlone())
	if r.personal {
		q.accounts = nil // Slurm takes them for default accounts, and then passes over those
		m.reviseUsers(&c, members, &r)
	}
	var modified []string
	chosen := map[identity]bool{}
	for _, a := range m.associations(q) {
		if a.User != "" && len(r.terms) > 0 {
			chosen[identify(a.Association)], modified = true, append(modified, m.describe(a.Association, wide))
		}
	}
	for _, u := range members {
		if err := m.reviseAssociations(&c, u, r.defaultAccount, chosen, r.terms); err != nil {
			return err
		}
	}
	if len(r.terms) == 0 {
		return m.conclude(&c, "", nil)
	}
	return m.conclude(&c, userTermsHeading, modified)
}

// reviseUsers sets the users' level. If any of them lacks the new default account, it
// fails and takes that account out of r, whose terms are still set.
func (m *manager) reviseUsers(c *change, users []member, r *revision) {
	if outsiders := m.outsiders(users, r.defaultAccount); outsiders != nil {
		c.sayf(" %s\n Can't modify because these users aren't associated with new default account '%s'...\n%s",
			usersHeading, r.defaultAccount, strings.Join(outsiders, ""))
		r.defaultAccount, m.status = "", 1
		return
	}
	var names []string
	for _, u := range users {
		if r.level != nil {
			u.Level = *r.level
			c.Users = append(c.Users, u.User)
		}
		if r.level != nil || r.defaultAccount != "" {
			names = append(names, u.Name)
		}
	}
	c.outcome(usersHeading, names)
}

// outsiders has a line for each user who lacks the account, if one is named.
func (m *manager) outsiders(users []member, account string) (lines []string) {
	for _, u := range users {
		if account != "" && !slices.ContainsFunc(u.associations, func(a association) bool { return a.Account == account }) {
			lines = append(lines, fmt.Sprintf("  U = %s C = %s\n", u.Name, m.cluster.Name))
		}
	}
	return lines
}

// reviseAssociations gives a user a new default account, unless usual is empty, and
// new terms in the chosen associations. What the user had through * or a group comes
// under their own name, as * then no longer stands for them.
func (m *manager) reviseAssociations(c *change, u member, usual string, chosen map[identity]bool, clauses []clause.Clause) error {
	if usual == "" && !slices.ContainsFunc(u.associations, func(a association) bool { return chosen[identify(a.Association)] }) {
		return nil
	}
	for _, a := range u.associations {
		isChosen := chosen[identify(a.Association)]
		if isChosen {
			if err := m.reader().termSettings(&a.Terms, nil).apply(clauses...); err != nil {
				return err
			}
		}
		if usual != "" {
			a.Default = a.Account == usual
		}
		if isChosen || usual != "" || a.implied {
			c.Associations = append(c.Associations, a.Association)
		}
	}
	return nil
}
