package cluster

import (
	"slices"

	"sloop/compat/accounting"
	"sloop/compat/job"
	"sloop/compat/queue"
)

// QueueSite is the cluster as a listing of the queue needs to know it. The
// administrator sees hidden partitions without asking.
func (c *Cluster) QueueSite(now job.Time, administrator bool) queue.Site {
	site := queue.Site{
		Now:         now,
		Cluster:     c.Name,
		HasNode:     func(name string) bool { return c.Open || c.Node(name) != nil },
		Association: c.AssociationID,
		Tier: func(name string) int {
			if partition := c.Partition(name); partition != nil {
				return partition.PriorityTier
			}
			return 0
		},
	}
	for _, partition := range c.Partitions {
		if partition.Hidden && !administrator {
			site.Hidden = append(site.Hidden, partition.Name)
		}
	}
	return site
}

// AssociationID numbers the association that a job is charged to, or is 0 if
// there is none any more. Slurm numbers the root account, then its user, then the
// other accounts, then the other users' associations from the last one given.
func (c *Cluster) AssociationID(j *job.Job) int {
	if j.Account == RootAccount && j.UID == 0 {
		return 2
	}
	id, anyones := len(c.Accounts)+1, 0
	for _, a := range slices.Backward(c.Associations) {
		if a.Account == RootAccount && a.User == "root" {
			continue
		}
		switch id++; {
		case a.Account != j.Account:
		case a.User == j.User:
			return id
		case a.User == AnyUser:
			anyones = id
		}
	}
	return anyones
}

// AccountingSite is the cluster as a report on history needs to know it.
func (c *Cluster) AccountingSite() *accounting.Site {
	site := &accounting.Site{Cluster: c.Name, Association: c.AssociationID}
	for _, qos := range c.QOS {
		site.QOS = append(site.QOS, qos.Name)
	}
	for _, reservation := range c.Reservations {
		site.Reservations = append(site.Reservations, reservation.Name)
	}
	return site
}
