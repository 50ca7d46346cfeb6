package scontrol

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"sloop/compat/hostlist"
	"sloop/spool/cluster"
	"sloop/spool/sched"
)

// expand reads a host list. It prints the detail of an error, which is a complaint.
func (s *session) expand(list string) ([]string, error) {
	names, err := hostlist.Expand(list)
	if err == nil {
		return names, nil
	}
	if detail := hostlist.DetailLine(err); detail != "" {
		s.call.Errorf("%s", strings.TrimSpace(detail))
	}
	return nil, complaint("%v", err)
}

// showHostnames reports a missing or bad list and still succeeds, as Slurm does.
func (s *session) showHostnames(args []string) error {
	list, given := os.LookupEnv("SLURM_NODELIST")
	if len(args) > 0 {
		list, given = args[0], true
	}
	if !given {
		s.call.Errorf("host list is empty")
		return nil
	}
	names, err := s.expand(list)
	if err != nil {
		s.call.Sayf("%v", err)
	}
	for _, name := range names {
		s.call.Printf("%s\n", name)
	}
	return nil
}

func (s *session) showHostlist(args []string) error { return s.fold(args, hostlist.Compress) }

func (s *session) showSortedHostlist(args []string) error {
	return s.fold(args, hostlist.CompressSorted)
}

func (s *session) fold(args []string, compress func([]string) string) error {
	if len(args) == 0 {
		s.fail(complaint("invalid encode argument"))
		return s.help(nil)
	}
	list := args[0]
	if strings.HasPrefix(list, "/") {
		text, err := os.ReadFile(list)
		if err != nil {
			return complaint("Can not open %s", list)
		}
		list = strings.ReplaceAll(strings.TrimPrefix(string(text), "\ufeff"), "\r", "")
	}
	names, err := s.expand(list)
	if err == nil {
		s.call.Printf("%s\n", compress(names))
	}
	return err
}

// showAliases lists every node for the real host, and a pretend node for itself.
func (s *session) showAliases(args []string) error {
	state, err := s.cluster()
	if err != nil {
		return err
	}
	var names []string
	for _, node := range state.Cluster.Nodes {
		if len(args) == 0 || args[0] == state.Cluster.Host.Name || args[0] == node.Name {
			names = append(names, node.Name)
		}
	}
	if slices.SortFunc(names, hostlist.Compare); names != nil {
		s.call.Printf("%s\n", strings.Join(names, " "))
	}
	return nil
}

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
