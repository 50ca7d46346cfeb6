package sinfo

import (
	"fmt"
	"os"
	"strings"
	"time"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/dump"
	"sloop/compat/getopt"
	"sloop/compat/hostlist"
	"sloop/compat/unit"
)

type settings struct {
	all, dead, responding, exact bool
	long, perNode, summary       bool
	reasons, reservations        bool
	noHeader, verbose            bool
	// format is nil for a ready-made one, and has names where named is set.
	format *string
	named  bool
	sort   *string

	// partitions and nodes are nil where all are wanted.
	partitions []string
	nodes      map[string]bool
	states     *stateFilter

	clusters string
	interval time.Duration
	dump     dump.Format
	// list prints one of the lists that --helpformat and its kin ask for.
	list func(*cli.Call)
}

const oneCluster = "there is one cluster"

var options = []getopt.Option[settings]{
	{Long: "autocomplete", Arg: "PREFIX", Hidden: true},
	{Long: "all", Short: 'a', Help: "show hidden partitions too",
		Set: func(s *settings, _ string) error { s.all = true; return nil }},
	{Long: "dead", Short: 'd', Help: "only nodes that do not respond, of which there are never any",
		Set: func(s *settings, _ string) error { s.dead = true; return nil }},
	{Long: "exact", Short: 'e', Help: "give nodes of different sizes rows of their own",
		Set: func(s *settings, _ string) error { s.exact = true; return nil }},
	{Long: "federation", Help: "show every cluster of the federation", Support: getopt.Ignores, Why: oneCluster},
	{Long: "future", Short: 'F', Help: "show nodes that are yet to be added", Support: getopt.Ignores, Why: "no node is in the state FUTURE"},
	{Long: "help"},
	{Long: "helpformat", Help: "list the letters of --format",
		Set: func(s *settings, _ string) error { s.list = listLetters; return nil }},
	{Long: "helpFormat", Help: "list the names of --Format",
		Set: func(s *settings, _ string) error { s.list = listNames; return nil }},
	{Long: "helpstate", Help: "list the states of --states",
		Set: func(s *settings, _ string) error { s.list = listStates; return nil }},
	{Long: "hide", Help: "leave hidden partitions out, which is the default",
		Set: func(s *settings, _ string) error { s.all = false; return nil }},
	{Long: "iterate", Short: 'i', Arg: "SECONDS", Help: "report again at this interval", Set: (*settings).setInterval},
	{Long: "local", Help: "show this cluster only", Support: getopt.Ignores, Why: oneCluster},
	{Long: "long", Short: 'l', Help: "show more columns",
		Set: func(s *settings, _ string) error { s.long = true; return nil }},
	{Long: "clusters", Aliases: []string{"cluster"}, Short: 'M', Arg: "NAMES", Env: "SLURM_CLUSTERS", Help: "the cluster to report on",
		Set: func(s *settings, v string) error { s.clusters = v; return nil }},
	{Long: "nodes", Short: 'n', Arg: "NODES", Complete: getopt.Nodes, Help: "only these nodes", Set: (*settings).setNodes},
	{Long: "noconvert", Help: "leave sizes in their own units", Support: getopt.Ignores, Why: "sinfo never converts them"},
	{Long: "noheader", Short: 'h', Help: "leave out the header",
		Set: func(s *settings, _ string) error { s.noHeader = true; return nil }},
	{Long: "Node", Short: 'N', Help: "one row for each node in each partition",
		Set: func(s *settings, _ string) error { s.perNode = true; return nil }},
	{Long: "format", Short: 'o', Arg: "FORMAT", Help: "the columns, as %[[.]WIDTH]LETTER within any text",
		Set: func(s *settings, v string) error { s.format = &v; return nil }},
	{Long: "Format", Short: 'O', Arg: "FIELDS", Complete: getopt.Fields, Help: "the columns, as a list of NAME[:[.]WIDTH[SUFFIX]]",
		Set: func(s *settings, v string) error { s.format, s.named = &v, true; return nil }},
	{Long: "partition", Short: 'p', Arg: "NAMES", Complete: getopt.Partitions, Help: "only these partitions",
		Set: func(s *settings, v string) error { s.partitions = strings.Split(v, ","); return nil }},
	{Long: "responding", Short: 'r', Help: "only nodes that respond, which all do",
		Set: func(s *settings, _ string) error { s.responding = true; return nil }},
	{Long: "list-reasons", Short: 'R', Help: "say why nodes are down or drained",
		Set: func(s *settings, _ string) error { s.reasons = true; return nil }},
	{Long: "summarize", Short: 's', Help: "one row for each partition, with its nodes counted by state",
		Set: func(s *settings, _ string) error { s.summary = true; return nil }},
	{Long: "sort", Short: 'S', Arg: "KEYS", Env: "SINFO_SORT", Help: "sort by these format letters; a minus reverses one",
		Set: func(s *settings, v string) error { s.sort = &v; return nil }},
	{Long: "states", Short: 't', Arg: "STATES", Choices: stateNames[:],
		Help: "only nodes in one of these states, or in all if joined by & or +; ~ negates one",
		Set:  func(s *settings, v string) (err error) { s.states, err = parseStates(v); return err }},
	{Long: "reservation", Short: 'T', Help: "list the reservations",
		Set: func(s *settings, _ string) error { s.reservations = true; return nil }},
	{Long: "usage"},
	{Long: "verbose", Short: 'v', Help: "print the date above the report",
		Set: func(s *settings, _ string) error { s.verbose = true; return nil }},
	{Long: "version", Short: 'V'},
	{Long: "json", Arg: "VERSION", Optional: true, Help: dump.JSONHelp,
		Set: func(s *settings, v string) error { return s.dump.SetJSON(v) }},
	{Long: "yaml", Arg: "VERSION", Optional: true, Help: dump.YAMLHelp,
		Set: func(s *settings, v string) error { return s.dump.SetYAML(v) }},
}

var syntax = cli.Syntax[settings]{Options: options, Manual: manual}

func manual() *getopt.Manual {
	return &getopt.Manual{
		Synopsis: []string{"[OPTION]..."},
		Description: "Report on partitions and their nodes.\n\n" +
			"Nodes share a row where they agree in all that it shows. Sizes that differ are shown as the least, with a plus.",
		Options: getopt.Rows(options),
		Fields:  listedFields().Manual(),
		Environment: []getopt.Variable{
			{Name: "SINFO_ALL", Help: "stands for --all, if set"},
			{Name: "SINFO_FORMAT", Help: "the default of --format"},
			{Name: "SINFO_PARTITION", Help: "the default of --partition"},
			{Name: unit.TimeFormatVariable, Help: "how dates are shown: standard, relative, or a pattern for strftime"},
		},
		Examples: []getopt.Example{
			{Command: "sinfo -N -O NodeList,CPUsState,Gres,GresUsed", Help: "Show the CPUs and GPUs in use on each node."},
			{Command: "sinfo -R", Help: "Say why nodes are out of service."},
		},
	}
}

// finishEnvironment takes the defaults that an option of another name overrides.
func (s *settings) finishEnvironment() error {
	if s.all && s.partitions != nil {
		return errConflict("-a and -p")
	}
	if s.all || s.partitions != nil {
		return nil
	}
	_, s.all = os.LookupEnv("SINFO_ALL")
	if list, set := os.LookupEnv("SINFO_PARTITION"); set {
		s.partitions = strings.Split(list, ",")
		if s.all {
			return errConflict("SINFO_ALL and SINFO_PARTITION")
		}
	}
	return nil
}

func errConflict(what string) error {
	return fmt.Errorf("Conflicting options, %s, specified. Please choose one or the other.", what)
}

func (s *settings) setInterval(text string) error {
	seconds, _, _ := unit.LeadingInt(text)
	if seconds <= 0 || seconds >= 1<<31 {
		return fmt.Errorf("Error: invalid entry for --iterate=%s", text)
	}
	s.interval = time.Duration(seconds) * time.Second
	return nil
}

func (s *settings) setNodes(list string) (err error) {
	s.nodes, err = hostlist.Set(list)
	if err != nil {
		return fmt.Errorf("%s'%s' invalid entry for --nodes", hostlist.DetailLine(err), list)
	}
	return nil
}
