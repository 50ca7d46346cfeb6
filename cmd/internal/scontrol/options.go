package scontrol

import (
	"fmt"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/dump"
	"sloop/cmd/internal/lookup"
	"sloop/compat/getopt"
	"sloop/compat/unit"
)

type flags struct {
	all, details, oneLine, quiet bool
	clusters                     string
	dump                         dump.Format
}

const oneCluster = "there is one cluster"

var options = []getopt.Option[flags]{
	{Long: "autocomplete", Arg: "PREFIX", Hidden: true},
	{Long: "all", Short: 'a', Env: "SCONTROL_ALL", Help: "show hidden partitions too",
		Set: func(s *flags, _ string) error { s.all = true; return nil }},
	{Long: "clusters", Aliases: []string{"cluster"}, Short: 'M', Arg: "NAME", Env: "SLURM_CLUSTERS", Help: "the cluster to act on",
		Set: func(s *flags, v string) error { s.clusters = v; return nil }},
	{Long: "details", Short: 'd', Help: "show the CPUs, memory and devices in use",
		Set: func(s *flags, _ string) error { s.details = true; return nil }},
	{Long: "federation", Help: "show the jobs of the whole federation", Support: getopt.Ignores, Why: oneCluster},
	{Long: "future", Short: 'F', Help: "show nodes that are yet to be added", Support: getopt.Ignores, Why: "no node is in the state FUTURE"},
	{Long: "help", Short: 'h'},
	{Long: "hide", Help: "leave hidden partitions out, which is the default",
		Set: func(s *flags, _ string) error { s.all, s.details = false, false; return nil }},
	{Long: "json", Arg: "VERSION", Optional: true, Help: dump.JSONHelp,
		Set: func(s *flags, v string) error { return s.dump.SetJSON(v) }},
	{Long: "local", Help: "show this cluster only", Support: getopt.Ignores, Why: oneCluster},
	{Long: "oneliner", Short: 'o', Help: "show each record on one line",
		Set: func(s *flags, _ string) error { s.oneLine = true; return nil }},
	{Long: "quiet", Short: 'Q', Help: "fail without saying why",
		Set: func(s *flags, _ string) error { s.quiet = true; return nil }},
	{Long: "sibling", Help: "show the siblings of federated jobs", Support: getopt.Ignores, Why: oneCluster},
	{Long: "uid", Short: 'u', Arg: "USER", Help: "update a job as another user", Support: getopt.Ignores,
		Why: "a command acts as whoever runs it; use sudo -u", Set: checkUser},
	{Long: "usage"},
	{Long: "verbose", Short: 'v', Help: "say why a command fails, which is the default",
		Set: func(s *flags, _ string) error { s.quiet = false; return nil }},
	{Long: "version", Short: 'V'},
	{Long: "yaml", Arg: "VERSION", Optional: true, Help: dump.YAMLHelp,
		Set: func(s *flags, v string) error { return s.dump.SetYAML(v) }},
}

func syntax() *cli.Syntax[flags] { return &cli.Syntax[flags]{Options: options, Manual: manual} }

func manual() *getopt.Manual {
	m := &getopt.Manual{
		Synopsis: []string{"[OPTION]... [COMMAND]"},
		Description: "Show and change jobs, nodes, partitions and reservations.\n\n" +
			"Commands and keys may be shortened, and written in any case. Without a command, they are read from standard input. " +
			"Changes to nodes, partitions and reservations are kept in the spool, on top of cluster.toml.",
		Options: getopt.Rows(options),
		Environment: []getopt.Variable{
			{Name: "SLURM_NODELIST", Help: "the list that show hostnames expands if given none"},
			{Name: unit.TimeFormatVariable, Help: "how dates are shown: standard, relative, or a pattern for strftime"},
		},
		Examples: []getopt.Example{
			{Command: "scontrol show hostnames \"$SLURM_JOB_NODELIST\"", Help: "List a job's nodes, one to a line."},
			{Command: "scontrol update job=12 TimeLimit+=30", Help: "Give a job half an hour more."},
			{Command: "scontrol update node=gpu1 State=DRAIN Reason=drivers", Help: "Start no more jobs on a node."},
		},
	}
	describe := func(prefix string, c command) {
		if c.help != "" {
			m.Subcommands = append(m.Subcommands, getopt.Subcommand{
				Name: prefix + c.Name, Args: c.args, Help: c.help, Operand: c.operand, Keys: c.keys(),
			})
		}
	}
	for _, c := range entities() {
		describe("show ", c)
	}
	for _, c := range commands() {
		describe("", c)
	}
	describeSubjects := func(prefix string, subjects []subject) {
		for _, subject := range subjects {
			describe(prefix, subject.command)
		}
	}
	describeSubjects("update ", updatable())
	describeSubjects("create ", creatable())
	describeSubjects("delete ", deletable())
	return m
}

func checkUser(_ *flags, name string) error {
	if _, ok := lookup.User(name); !ok {
		return fmt.Errorf("--uid=\"%s\" invalid", name)
	}
	return nil
}
