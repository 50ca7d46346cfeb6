package scontrol

import (
	"os"
	"slices"
	"strings"

	"sloop/compat/hostlist"
	"sloop/compat/setting"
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
	return nil, setting.Complainf("%v", err)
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
		s.fail(setting.Complainf("invalid encode argument"))
		return s.help(nil)
	}
	list := args[0]
	if strings.HasPrefix(list, "/") {
		text, err := os.ReadFile(list)
		if err != nil {
			return setting.Complainf("Can not open %s", list)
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
	slices.SortFunc(names, hostlist.Compare)
	if names != nil {
		s.call.Printf("%s\n", strings.Join(names, " "))
	}
	return nil
}
