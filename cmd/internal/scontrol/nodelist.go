package scontrol

import (
	"cmp"
	"slices"
	"strings"

	"sloop/compat/hostlist"
	"sloop/spool/cluster"
	"sloop/spool/sched"
)

// nodesIn returns copies of the nodes of a host list, or of all for "ALL". Along
// with an error it returns those that exist.
func nodesIn(c *cluster.Cluster, list string) ([]cluster.Node, error) {
	if strings.EqualFold(list, "ALL") {
		return slices.Clone(c.Nodes), nil
	}
	wanted, err := hostlist.Set(list)
	nodes := slices.DeleteFunc(slices.Clone(c.Nodes), func(n cluster.Node) bool { return !wanted[n.Name] })
	if err != nil || len(nodes) < len(wanted) {
		return nodes, sched.ErrInvalidNodeName
	}
	return nodes, nil
}

// editedNodes is what a setting makes of a list of nodes. It replaces the list, or
// else has a sign of its own or one before each item, as in "Nodes=+a[1-2],-b".
func editedNodes(c *cluster.Cluster, nodes []string, v setting) ([]string, error) {
	items := []string{v.value}
	if strings.ContainsAny(v.value[:min(1, len(v.value))], "+-") {
		items = hostlist.Items(v.value)
	}
	for _, item := range items {
		sign, list := cutSign(item)
		named, err := nodesIn(c, list)
		if err != nil || sign == 0 && len(items) > 1 {
			return nil, sched.ErrInvalidNodeName
		}
		names := make([]string, len(named))
		for i, node := range named {
			names[i] = node.Name
		}
		nodes = edited(nodes, cmp.Or(sign, v.sign), names)
	}
	return nodes, nil
}
