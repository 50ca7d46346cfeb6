package accounts

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sloop/compat/job"
	"sloop/spool/cluster"
	"sloop/spool/sched"
)

func (d *decision) deletions() []Entity {
	return []Entity{
		{AccountWord, d.deletion((*Query).OfAccounts, d.deleteAccounts)},
		{QOSWord, d.deletion((*Query).OfQOS, d.deleteQOS)},
		{UserWord, d.deletion((*Query).OfUsers, d.deleteUsers)},
		{CoordinatorWord, d.deleteCoordinators},
		{ClusterWord, d.deletion((*Query).OfClusters, d.deleteClusters)},
		{Word: "Fed|erations R|esources"},
	}
}

func (d *decision) deletion(of func(*Query) Subject, remove func(*Query) error) func([]string) error {
	return func(words []string) error {
		q := &Query{Reader: d.Reader()}
		if _, err := q.Read(of(q), words); err != nil {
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

func (d *decision) deleteQOS(q *Query) error {
	var c change
	for _, qos := range d.Qualities(q) {
		c.DeleteQOS = append(c.DeleteQOS, qos.Name)
	}
	if c.DeleteQOS == nil {
		return notice(" " + nothingDeleted)
	}
	var obstacles []string
	for _, a := range Tree(d.Cluster, nil) {
		if slices.Contains(c.DeleteQOS, a.DefaultQOS) {
			obstacles = append(obstacles, d.describeDefault(a.Association, a.DefaultQOS))
		}
	}
	if obstacles != nil {
		return discarded("Associations listed below have these as their Default QOS.", obstacles,
			"Please either remove the qos' listed above from list and resubmit,\n or change the default qos to remove the qos.")
	}
	c.withdraw(d.Cluster)
	c.list("Deleting QOS(s)...", c.DeleteQOS)
	if err := d.checkIdle(" ", func(j *job.Job) bool { return slices.Contains(c.DeleteQOS, j.QOS) }); err != nil {
		return err
	}
	return d.commit(&c)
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

func (d *decision) deleteAccounts(q *Query) error {
	var names []string
	for _, account := range d.Accounts(q) {
		names = append(names, account.Name)
	}
	switch {
	case names == nil || !d.IsHere(q):
		return notice(nothingDeleted)
	case slices.Contains(names, cluster.RootAccount):
		return errors.New(" You are not allowed to remove the root account.\n Use remove cluster instead.")
	}
	var c change
	if q.clusters == nil {
		c.DeleteAccounts = names
	}
	var removed []Association
	var leaving, described []string
	for _, a := range Tree(d.Cluster, nil) {
		if !isBelow(d.Cluster, a.Account, names) {
			continue
		}
		if a.User != "" {
			removed, described = append(removed, a), append(described, d.describe(a.Association, narrow))
			continue
		}
		leaving, described = append(leaving, a.Account), append(described, d.describe(a.Association, 0)+" of "+a.Above)
		if account := d.Cluster.Account(a.Account); !slices.Contains(c.DeleteAccounts, a.Account) {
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
	d.keepUsers(&c, leaving, removed)
	return d.deleteAssociations(&c, removed, "Please either remove the accounts listed above from list and resubmit,\n"+
		" or change these users' default accounts to remove the account(s).")
}

// keepUsers keeps the users who lose their last association with an account, and takes
// the deleted accounts from their coordinators.
func (d *decision) keepUsers(c *change, accounts []string, removed []Association) {
	for _, u := range d.Members(&Query{}) {
		kept := edited(u.Coordinates, nil, accounts)
		hasNoAccount := u.Associations != nil && len(remaining(u, removed)) == 0 && !u.Associations[0].IsCollective()
		if hasNoAccount || len(kept) < len(u.Coordinates) {
			u.Coordinates = kept
			c.Users = append(c.Users, u.User)
		}
	}
}

func (d *decision) deleteUsers(q *Query) error {
	if q.wckeys != nil {
		return d.deleteWCKeys(q)
	}
	var c change
	var removed []Association
	var gone, described []string
	byAssociation := q.OnAssociations || q.clusters != nil
	chosen := d.Members(q)
	for i, u := range d.Members(q.onUsersAlone()) {
		theirs := chosen[i].Associations
		kept := remaining(u, theirs)
		removed = append(removed, theirs...)
		if len(kept) == 0 && (theirs != nil || !byAssociation) {
			gone, c.DeleteUsers = append(gone, u.Name), append(c.DeleteUsers, d.entryOf(u.Name)...)
			c.DeleteWCKeys = append(c.DeleteWCKeys, d.Cluster.WCKeysOf(u.Name)...)
		}
		for _, a := range kept {
			if a.implied && theirs != nil {
				c.Associations = append(c.Associations, a.Association)
			}
		}
	}
	if len(removed)+len(gone) == 0 {
		return notice(nothingDeleted)
	}
	slices.SortStableFunc(removed, func(a, b Association) int {
		return strings.Compare(d.Cluster.Lineage(a.Association), d.Cluster.Lineage(b.Association))
	})
	for _, a := range removed {
		described = append(described, d.describe(a.Association, narrow))
	}
	if byAssociation {
		c.list("Deleting user associations...", described)
		c.list("Deleting users (No Associations)...", gone)
	} else {
		c.list("Deleting users...", gone)
	}
	return d.deleteAssociations(&c, removed, "You must change the default account of these users or "+
		"remove the users completely from the affected clusters to allow these changes.")
}

// entryOf names the user if they have an entry of their own. Deleting one that is not
// there would ask for more rights than a coordinator has.
func (d *decision) entryOf(name string) []string {
	if slices.ContainsFunc(d.Cluster.Users, func(u cluster.User) bool { return u.Name == name }) {
		return []string{name}
	}
	return nil
}

// remaining returns the user's associations that are not removed.
func remaining(u Member, removed []Association) []Association {
	return slices.DeleteFunc(slices.Clone(u.Associations), func(a Association) bool {
		return slices.ContainsFunc(removed, func(d Association) bool { return identify(d.Association) == identify(a.Association) })
	})
}

// keptByUser names the accounts that the users of the removed associations still have.
func (d *decision) keptByUser(removed []Association) map[string][]string {
	gone, holders := map[identity]bool{}, map[string]bool{}
	for _, a := range removed {
		gone[identify(a.Association)], holders[a.User] = true, true
	}
	kept := map[string][]string{}
	for _, a := range Tree(d.Cluster, d.impliedAssociations(d.Cluster, slices.Sorted(maps.Keys(holders))...)) {
		if !gone[identify(a.Association)] {
			kept[a.User] = append(kept[a.User], a.Account)
		}
	}
	return kept
}

// deleteAssociations refuses to leave a user with other accounts and without their default one.
func (d *decision) deleteAssociations(c *change, removed []Association, advice string) error {
	var obstacles []string
	gone := map[identity]bool{}
	kept := d.keptByUser(removed)
	for _, a := range removed {
		if a.Default && len(kept[a.User]) > 0 && !slices.Contains(kept[a.User], a.Account) {
			obstacles = append(obstacles, fmt.Sprintf("  C = %-15s A = %-10s U = %-9s", d.Cluster.Name, a.Account, a.User))
		}
		c.DeleteAssociations, gone[identify(a.Association)] = append(c.DeleteAssociations, a.Association), true
	}
	if err := d.checkIdle("  ", func(j *job.Job) bool {
		payer := sched.PayerOf(d.Cluster, j)
		return gone[identity{payer.Account, payer.User, payer.Partition}] || slices.Contains(c.DeleteAccounts, j.Account) ||
			slices.ContainsFunc(c.Accounts, func(a cluster.Account) bool { return a.Detached && a.Name == j.Account })
	}); err != nil {
		return err
	}
	if obstacles != nil {
		return discarded("Error with request: You can not remove the default account of a user", obstacles, advice)
	}
	if err := d.checkGone(c, removed); err != nil {
		return err
	}
	return d.commit(c)
}

// checkGone refuses to delete what a user would have again at once, through * or a group.
func (d *decision) checkGone(c *change, removed []Association) error {
	after, err := d.preview(c)
	if err != nil {
		return err
	}
	for _, a := range removed {
		if slices.ContainsFunc(d.impliedAssociations(after, a.User), func(b cluster.Association) bool { return identify(b) == identify(a.Association) }) {
			return AsError(fmt.Errorf("%s would still have the account %s, through * or a Unix group: "+
				"to keep them out, set MaxSubmitJobs=0", a.User, a.Account))
		}
	}
	return nil
}

// checkIdle refuses a deletion that would leave a job in the queue without its terms.
func (d *decision) checkIdle(indent string, affected func(*job.Job) bool) error {
	var active strings.Builder
	for _, j := range d.state.Unfinished() {
		if affected(j) {
			fmt.Fprintf(&active, "\n%sJobID = %-10s %s Q = %-9s", indent, j.ID, d.describe(cluster.NewAssociation(j.User, j.Account), narrow), j.QOS)
		}
	}
	if active.Len() > 0 {
		return errors.New(" Error with request: Job(s) active, cancel job(s) before remove" + active.String())
	}
	return nil
}
