package offline

import (
	"slices"

	"sloop/compat/job"
	"sloop/spool/cluster"
)

func names[T any](items []T, name func(T) string) []string {
	list := make([]string, len(items))
	for i, item := range items {
		list[i] = name(item)
	}
	return list
}

// Partitions names the cluster's partitions.
func Partitions(c *cluster.Cluster) []string {
	return names(c.Partitions, func(p cluster.Partition) string { return p.Name })
}

// Nodes names the cluster's nodes.
func Nodes(c *cluster.Cluster) []string {
	return names(c.Nodes, func(n cluster.Node) string { return n.Name })
}

// Accounts names the cluster's accounts.
func Accounts(c *cluster.Cluster) []string {
	return names(c.Accounts, func(a cluster.Account) string { return a.Name })
}

// MyAccounts names the accounts that this user may charge.
func MyAccounts(c *cluster.Cluster) []string {
	return names(c.AssociationsOf(Me().User, MyGroups()), func(a cluster.Association) string { return a.Account })
}

// QOSes names the cluster's qualities of service.
func QOSes(c *cluster.Cluster) []string {
	return names(c.QOS, func(q cluster.QOS) string { return q.Name })
}

// Reservations names the cluster's reservations.
func Reservations(c *cluster.Cluster) []string {
	return names(c.Reservations, func(r cluster.Reservation) string { return r.Name })
}

// Licenses names the cluster's licences.
func Licenses(c *cluster.Cluster) []string {
	return names(c.Licenses, func(l job.License) string { return l.Name })
}

// Features names the features of the cluster's nodes.
func Features(c *cluster.Cluster) []string {
	var features []string
	for _, node := range c.Nodes {
		features = append(features, node.Features...)
	}
	slices.Sort(features)
	return slices.Compact(features)
}
