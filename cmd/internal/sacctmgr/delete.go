package sacctmgr

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"sloop/compat/job"
	"sloop/spool/cluster"
	"sloop/spool/sched"
	"sloop/spool/wire"
)

func (m *manager) deletions() []entity {
	return []entity{
		{accountWord, m.deletion((*query).ofAccounts, m.deleteAccounts)},
		{qosWord, m.deletion((*query).ofQOS, m.deleteQOS)},
		{userWord, m.deletion((*query).ofUsers, m.deleteUsers)},
		{coordinatorWord, m.deleteCoordinators},
		{word: "Cl|usters Fed|erations R|esources"},
	}
}

func (m *manager) deletion(of func(*query) subject, remove func(*query) error) func([]string) error {
	return func(words []string) error {
		q := &query{reader: m.reader()}
		if _, err := q.read(of(q), words); err != nil {
			return err
		}
		if !q.narrowed {
			return errors.New(" No conditions given to remove, not executing.")
		}
		return remove(q)
	}
}

const nothingDeleted = " Nothing deleted"

// discarded is a refusal that lists what stands in the way.
func discarded(heading string, obstacles []string, advice string) error {
	return fmt.Errorf(" %s\n%s\n %s\n Changes Discarded", heading, strings.Join(obstacles, "\n"), advice)
}

func (m *manager) deleteQOS(q *query) error {
	var c change
	for _, qos := range m.qualities(q) {
		c.DeleteQOS = append(c.DeleteQOS, qos.Name)
	}
	if c.DeleteQOS == nil {
		return notice(" " + nothingDeleted)
	}
	var obstacles []string
	for _, a := range tree(m.cluster, nil) {
		if slices.Contains(c.DeleteQOS, a.DefaultQOS) {
			obstacles = append(obstacles, m.describeDefault(a.Association, a.DefaultQOS))
		}
	}
	if obstacles != nil {
		return discarded("Associations listed below have these as their Default QOS.", obstacles,
			"Please either remove the qos' listed above from list and resubmit,\n or change the default qos to remove the qos.")
	}
	c.withdraw(m.cluster)
	c.list("Deleting QOS(s)...", c.DeleteQOS)
	if err := m.checkIdle(" ", func(j *job.Job) bool { return slices.Contains(c.DeleteQOS, j.QOS) }); err != nil {
		return err
	}
	return m.commit(&c)
}

// withdraw takes the deleted QOS out of every list, so that a new QOS of the same name is granted to no one.
func (c *change) withdraw(from *cluster.Cluster) {
	prune := func(lists ...*[]string) (changed bool) {
		for _, list := range lists {
			kept := edited(*list, nil, c.DeleteQOS)
			changed, *list = changed || len(kept) < len(*list), kept
		}
		return changed
	}
	for _, q := range from.QOS {
		if prune(&q.Preempts) && !slices.Contains(c.DeleteQOS, q.Name) {
			c.QOS = append(c.QOS, q)
		}
	}
	for _, a := range from.Accounts {
		if prune(&a.QOS, &a.AddedQOS, &a.RemovedQOS) {
			c.Accounts = append(c.Accounts, a)
		}
	}
	for _, a := range from.Associations {
		if prune(&a.QOS, &a.AddedQOS, &a.RemovedQOS) {
			c.Associations = append(c.Associations, a)
		}
	}
}

func (m *manager) deleteAccounts(q *query) error {
	var names []string
	for _, account := range m.accounts(q) {
		names = append(names, account.Name)
	}
	switch {
	case names == nil || !m.isHere(q):
		return notice(nothingDeleted)
	case slices.Contains(names, cluster.RootAccount):
		return errors.New(" You are not allowed to remove the root account.\n Use remove cluster instead.")
	}
	var c change
	if q.clusters == nil {
		c.DeleteAccounts = names
	}
	var doomed []association
	var leaving, described []string
	for _, a := range tree(m.cluster, nil) {
		if !isBelow(m.cluster, a.Account, names) {
			continue
		}
		if a.User != "" {
			doomed, described = append(doomed, a), append(described, m.describe(a.Association, narrow))
			continue
		}
		leaving, described = append(leaving, a.Account), append(described, m.describe(a.Association, 0)+" of "+a.above)
		if account := m.cluster.Account(a.Account); !slices.Contains(c.DeleteAccounts, a.Account) {
			c.Accounts = append(c.Accounts, cluster.Account{Name: a.Account, Description: account.Description, Organization: account.Organization, Detached: true})
		}
	}
	switch {
	case q.clusters == nil:
		c.list("Deleting accounts...", names)
	case described == nil:
		return notice(nothingDeleted)
	default:
		c.list("Deleting account associations...", described)
	}
	m.outlive(&c, leaving, doomed)
	return m.deleteAssociations(&c, doomed, "Please either remove the accounts listed above from list and resubmit,\n"+
		" or change these users' default accounts to remove the account(s).")
}

// outlive keeps the users who lose their last association with an account, and takes
// the deleted accounts from their coordinators.
func (m *manager) outlive(c *change, accounts []string, doomed []association) {
	for _, u := range m.members(&query{}) {
		kept := edited(u.Coordinates, nil, accounts)
		homeless := u.associations != nil && len(survivors(u, doomed)) == 0 && !u.associations[0].IsCollective()
		if homeless || len(kept) < len(u.Coordinates) {
			u.Coordinates = kept
			c.Users = append(c.Users, u.User)
		}
	}
}

func (m *manager) deleteUsers(q *query) error {
	var c change
	var doomed []association
	var gone, described []string
	byAssociation := q.onAssociations || q.clusters != nil
	chosen := m.members(q)
	for i, u := range m.members(q.onUsersAlone()) {
		theirs := chosen[i].associations
		kept := survivors(u, theirs)
		if doomed = append(doomed, theirs...); len(kept) == 0 && (theirs != nil || !byAssociation) {
			gone, c.DeleteUsers = append(gone, u.Name), append(c.DeleteUsers, m.entryOf(u.Name)...)
		}
		for _, a := range kept {
			if a.implied && theirs != nil {
				c.Associations = append(c.Associations, a.Association)
			}
		}
	}
	if len(doomed)+len(gone) == 0 {
		return notice(nothingDeleted)
	}
	slices.SortStableFunc(doomed, func(a, b association) int {
		return strings.Compare(m.cluster.Lineage(a.Association), m.cluster.Lineage(b.Association))
	})
	for _, a := range doomed {
		described = append(described, m.describe(a.Association, narrow))
	}
	if byAssociation {
		c.list("Deleting user associations...", described)
		c.list("Deleting users (No Associations)...", gone)
	} else {
		c.list("Deleting users...", gone)
	}
	return m.deleteAssociations(&c, doomed, "You must change the default account of these users or "+
		"remove the users completely from the affected clusters to allow these changes.")
}

// entryOf names the user if they have an entry of their own. Deleting one that is not
// there would ask for more rights than a coordinator has.
func (m *manager) entryOf(name string) []string {
	if slices.ContainsFunc(m.cluster.Users, func(u cluster.User) bool { return u.Name == name }) {
		return []string{name}
	}
	return nil
}

// survivors returns the user's associations that are not doomed.
func survivors(u member, doomed []association) []association {
	return slices.DeleteFunc(slices.Clone(u.associations), func(a association) bool {
		return slices.ContainsFunc(doomed, func(d association) bool { return identify(d.Association) == identify(a.Association) })
	})
}

// strandsUser reports whether a's user would be left with other accounts, and without their default one.
func (m *manager) strandsUser(a association, doomed []association) bool {
	if !a.Default {
		return false
	}
	kept := survivors(m.members(&query{users: filter{a.User}})[0], doomed)
	return len(kept) > 0 && !slices.ContainsFunc(kept, func(b association) bool { return b.Account == a.Account })
}

func (m *manager) deleteAssociations(c *change, doomed []association, advice string) error {
	var obstacles []string
	gone := map[identity]bool{}
	for _, a := range doomed {
		if m.strandsUser(a, doomed) {
			obstacles = append(obstacles, fmt.Sprintf("  C = %-15s A = %-10s U = %-9s", m.cluster.Name, a.Account, a.User))
		}
		c.DeleteAssociations, gone[identify(a.Association)] = append(c.DeleteAssociations, a.Association), true
	}
	if err := m.checkIdle("  ", func(j *job.Job) bool {
		payer := sched.PayerOf(m.cluster, j)
		return gone[identity{payer.Account, payer.User, payer.Partition}] || slices.Contains(c.DeleteAccounts, j.Account) ||
			slices.ContainsFunc(c.Accounts, func(a cluster.Account) bool { return a.Detached && a.Name == j.Account })
	}); err != nil {
		return err
	}
	if obstacles != nil {
		return discarded("Error with request: You can not remove the default account of a user", obstacles, advice)
	}
	if err := m.checkGone(c, doomed); err != nil {
		return err
	}
	return m.commit(c)
}

// checkGone refuses to delete what a user would have again at once, through * or a group.
func (m *manager) checkGone(c *change, doomed []association) error {
	after, err := m.preview(c)
	if err != nil {
		return err
	}
	for _, a := range doomed {
		if slices.ContainsFunc(impliedAssociations(after, a.User), func(b cluster.Association) bool { return identify(b) == identify(a.Association) }) {
			return trouble(fmt.Errorf("%s would still have the account %s, through * or a Unix group: "+
				"to keep them out, set MaxSubmitJobs=0", a.User, a.Account))
		}
	}
	return nil
}

// checkIdle refuses a deletion that would leave a job in the queue without its terms.
func (m *manager) checkIdle(indent string, affected func(*job.Job) bool) error {
	var active strings.Builder
	err := wire.Jobs.Each(m.client, &wire.JobFilter{Unfinished: true}, func(j *job.Job) error {
		if affected(j) {
			fmt.Fprintf(&active, "\n%sJobID = %-10s %s Q = %-9s", indent, j.ID, m.describe(cluster.NewAssociation(j.User, j.Account), narrow), j.QOS)
		}
		return nil
	})
	switch {
	case err != nil:
		return trouble(err)
	case active.Len() > 0:
		return errors.New(" Error with request: Job(s) active, cancel job(s) before remove" + active.String())
	}
	return nil
}
