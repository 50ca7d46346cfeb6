package cluster

import (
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

// AssociationID numbers the association that a job is charged to.
func (c *Cluster) AssociationID(j *job.Job) int {
	return c.AssociationNumber(j.Account, j.User, SolePartition(j))
}

// SolePartition is the partition of a job that has just one, or else empty.
func SolePartition(j *job.Job) string {
	if len(j.Partitions) != 1 {
		return ""
	}
	return j.Partitions[0]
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
