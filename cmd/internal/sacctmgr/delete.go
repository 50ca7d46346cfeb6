package sacctmgr

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"sloop/compat/job"
	"sloop/spool/cluster"
	"sloop/spool/wire"
)

func (m *manager) deletions() []entity {
	return []entity{
		{accountWord, deletion((*query).ofAccounts, m.deleteAccounts)},
		{qosWord, deletion((*query).ofQOS, m.deleteQOS)},
		{userWord, deletion((*query).ofUsers, m.deleteUsers)},
		{word: "Cl|usters Coo|rdinators Fed|erations R|esources"},
	}
}

func deletion(of func(*query) subject, remove func(*query) error) func([]string) error {
	return func(words []string) error {
		q := new(query)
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
			obstacles = append(obstacles, m.describeDefault(a, a.DefaultQOS))
		}
	}
	if obstacles != nil {
		return discarded("Associations listed below have these as their Default QOS.", obstacles,
			"Please either remove the qos' listed above from list and resubmit,\n or change the default qos to remove the qos.")
	}
	c.withdraw(m.cluster)
	c.list("Deleting QOS(s)...", c.DeleteQOS)
	if err := m.checkIdle(func(j *job.Job) bool { return slices.Contains(c.DeleteQOS, j.QOS) }); err != nil {
		return err
	}
	return m.commit(&c)
}

// withdraw takes the deleted QOS out of every list, so that a new QOS of the same name is granted to no one.
func (c *change) withdraw(from *cluster.Cluster) {
	prune := func(list *[]string) (changed bool) {
		kept := slices.DeleteFunc(slices.Clone(*list), filter(c.DeleteQOS).allows)
		changed, *list = len(kept) < len(*list), kept
		return changed
	}
	for _, a := range from.Accounts {
		if prune(&a.QOS) {
			c.Accounts = append(c.Accounts, a)
		}
	}
	for _, a := range from.Associations {
		if prune(&a.QOS) {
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
	var doomed []association
	for _, a := range tree(m.cluster, nil) {
		switch {
		case !a.below(m.cluster, names):
		case a.User == "":
			c.DeleteAccounts = append(c.DeleteAccounts, a.Account)
		default:
			doomed = append(doomed, a)
		}
	}
	c.list("Deleting accounts...", names)
	return m.deleteAssociations(&c, doomed, "Please either remove the accounts listed above from list and resubmit,\n"+
		" or change these users' default accounts to remove the account(s).")
}

func (m *manager) deleteUsers(q *query) error {
	var c change
	var doomed []association
	var names, described []string
	for _, u := range m.members(q) {
		names, doomed = append(names, u.name), append(doomed, u.associations...)
		for _, a := range u.associations {
			described = append(described, m.describe(a, narrow))
		}
	}
	if names == nil {
		return notice(nothingDeleted)
	}
	if q.accounts == nil && q.clusters == nil {
		c.list("Deleting users...", names)
	} else {
		c.list("Deleting user associations...", described)
		c.list("Deleting users (No Associations)...", slices.DeleteFunc(slices.Clone(names), func(name string) bool { return len(m.kept(name, doomed)) > 0 }))
	}
	for _, name := range names {
		c.Associations = append(c.Associations, m.kept(name, doomed)...)
	}
	return m.deleteAssociations(&c, doomed, "You must change the default account of these users or "+
		"remove the users completely from the affected clusters to allow these changes.")
}

// kept returns the user's associations that are not doomed.
func (m *manager) kept(user string, doomed []association) (kept []cluster.Association) {
	for _, a := range m.associations(&query{users: filter{user}}) {
		if !slices.ContainsFunc(doomed, func(d association) bool { return d.User == a.User && d.Account == a.Account }) {
			kept = append(kept, a.Association)
		}
	}
	return kept
}

func (m *manager) deleteAssociations(c *change, doomed []association, advice string) error {
	var obstacles []string
	gone := map[pair]bool{}
	for _, a := range doomed {
		if a.Default && len(m.kept(a.User, doomed)) > 0 {
			obstacles = append(obstacles, fmt.Sprintf("  C = %-15s A = %-10s U = %-9s", m.cluster.Name, a.Account, a.User))
		}
		c.DeleteAssociations, gone[a.pair()] = append(c.DeleteAssociations, a.Association), true
	}
	if err := m.checkIdle(func(j *job.Job) bool {
		return gone[pair{j.Account, j.User}] || slices.Contains(c.DeleteAccounts, j.Account)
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
		if slices.ContainsFunc(associationsOf(after, a.User), func(b cluster.Association) bool { return b.Account == a.Account }) {
			return trouble(fmt.Errorf("%s would still have the account %s, through * or a Unix group: "+
				"to keep them out, set MaxSubmitJobs=0", a.User, a.Account))
		}
	}
	return nil
}

// checkIdle refuses a deletion that would leave a job in the queue without its terms.
func (m *manager) checkIdle(affected func(*job.Job) bool) error {
	var active strings.Builder
	err := wire.Jobs.Each(m.client, &wire.JobFilter{Unfinished: true}, func(j *job.Job) error {
		if affected(j) {
			a := association{Association: cluster.Association{Account: j.Account, User: j.User}}
			fmt.Fprintf(&active, "\n  JobID = %-10s %s Q = %-9s", j.ID, m.describe(a, narrow), j.QOS)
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
