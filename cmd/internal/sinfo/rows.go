package sinfo

import (
	"slices"
	"strconv"

	"sloop/cmd/internal/nodeview"
	"sloop/compat/hostlist"
	"sloop/compat/report"
	"sloop/spool/cluster"
)

// row is a group of nodes that look alike. A partition with no node to show
// has a row with none.
type row struct {
	// partition is the first that gave the row a node, and rank its place in the cluster.
	partition *cluster.Partition
	rank      int
	// position is the row's place before it is sorted.
	position int
	nodes    []*nodeview.Node
}

func (r *row) names() []string {
	names := make([]string, len(r.nodes))
	for i, node := range r.nodes {
		names[i] = node.Name
	}
	slices.SortFunc(names, hostlist.Compare)
	return names
}

// shows reports whether the options select the partition.
func (s *settings) shows(p *cluster.Partition) bool {
	if s.partitions != nil {
		return slices.Contains(s.partitions, p.Name)
	}
	return s.all || !nodeview.Hidden(p)
}

// selects reports whether the options select the node.
func (s *settings) selects(node *nodeview.Node) bool {
	switch {
	case s.dead, s.nodes != nil && !s.nodes[node.Name]:
		return false
	case s.states != nil:
		return s.states.matches(node)
	}
	return !s.reasons || node.State.Unavailable() || node.State.Has(nodeview.Fail)
}

// grouping gathers nodes into rows.
type grouping struct {
	keys    []*report.Field[*row]
	rows    []*row
	byKey   map[string]*row
	members map[membership]bool
}

type membership struct {
	row  *row
	node *nodeview.Node
}

// group makes the rows of a report whose columns are those of the template.
func (s *settings) group(c *cluster.Cluster, nodes []*nodeview.Node, template *report.Template[*row]) []*row {
	g := grouping{keys: s.groupKeys(template), byKey: map[string]*row{}, members: map[membership]bool{}}
	members := map[*cluster.Partition][]*nodeview.Node{}
	for _, node := range nodes {
		if s.selects(node) {
			for _, p := range node.Partitions {
				members[p] = append(members[p], node)
			}
		}
	}
	// A partition that is named in the report has a row even with no nodes, and
	// those first rows come ahead of all others.
	first := map[*cluster.Partition]*row{}
	for rank := range c.Partitions {
		if p := &c.Partitions[rank]; s.shows(p) && !s.perNode && (template.Uses("Partition") || template.Uses("PartitionName")) {
			first[p] = &row{partition: p, rank: rank}
			g.rows = append(g.rows, first[p])
		}
	}
	for rank := range c.Partitions {
		p := &c.Partitions[rank]
		if !s.shows(p) {
			continue
		}
		for _, node := range members[p] {
			single := &row{partition: p, rank: rank, nodes: []*nodeview.Node{node}}
			switch {
			case s.perNode:
				g.rows = append(g.rows, single)
			case s.reasons: // partitions count for nothing, so any vacant row will do
				g.add(single, g.vacant())
			default:
				g.add(single, first[p])
			}
		}
	}
	return g.rows
}

// groupKeys returns the fields in which the nodes of a row must agree.
func (s *settings) groupKeys(template *report.Template[*row]) []*report.Field[*row] {
	var keys []*report.Field[*row]
	for _, column := range template.Columns {
		if column.Field != nil && s.splitsRows(column.Field.Name) {
			keys = append(keys, column.Field)
		}
	}
	if s.exact && template.Uses("CPUsState") {
		keys = append(keys, &field{Value: report.Number(func(r *row) int { return r.first().CPUs })})
	}
	return keys
}

func (g *grouping) vacant() *row {
	if i := slices.IndexFunc(g.rows, func(r *row) bool { return len(r.nodes) == 0 }); i >= 0 {
		return g.rows[i]
	}
	return nil
}

// add merges a row of one node into its like, or else into the vacant row.
func (g *grouping) add(single, vacant *row) {
	var key []byte
	for _, field := range g.keys {
		key = append(field.Value(key, single), 0)
	}
	like, node := g.byKey[string(key)], single.nodes[0]
	if like == nil {
		like = vacant
		if like == nil || len(like.nodes) > 0 {
			like = &row{partition: single.partition, rank: single.rank}
			g.rows = append(g.rows, like)
		}
		g.byKey[string(key)] = like
	}
	if member := (membership{like, node}); !g.members[member] {
		g.members[member] = true
		like.nodes = append(like.nodes, node)
	}
}

// splitsRows reports whether nodes that differ in the field get different rows.
func (s *settings) splitsRows(field string) bool {
	switch field {
	case "NodeList", "Nodes", "NodeAI", "NodeAIOT", "CPUsState":
		return false
	case "CPUs", "Sockets", "Cores", "Threads", "SocketCoreThread", "Memory", "Disk", "Weight":
		return s.exact
	case "Partition", "PartitionName", "Available", "Time", "DefaultTime", "Size", "PreemptMode",
		"PriorityTier", "PriorityJobFactor", "MaxCPUsPerNode", "AllocNodes", "Groups", "Root":
		return !s.reasons
	}
	return true
}

// first is the row's first node, or a blank one.
func (r *row) first() *node {
	if len(r.nodes) == 0 {
		return &node{Node: &cluster.Node{}}
	}
	return r.nodes[0]
}

func (r *row) least(get func(*node) int) int {
	least := get(r.first())
	for _, n := range r.nodes {
		least = min(least, get(n))
	}
	return least
}

// spread is the least value, with a plus if some node has more.
func (r *row) spread(get func(*node) int) string {
	least := r.least(get)
	if slices.ContainsFunc(r.nodes, func(n *node) bool { return get(n) > least }) {
		return strconv.Itoa(least) + "+"
	}
	return strconv.Itoa(least)
}
