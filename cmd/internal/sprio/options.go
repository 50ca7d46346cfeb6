package sprio

import (
	"errors"
	"os"

	"sloop/cmd/internal/cli"
	"sloop/compat/getopt"
)

type settings struct {
	jobs, users, partitions, format, sort, clusters            string
	noHeader, long, normalised, weights, listFields, wantsJobs bool
}

const noFederation = "there is no federation"

var options = []getopt.Option[settings]{
	{Long: "autocomplete", Arg: "PREFIX", Hidden: true},
	{Long: "noheader", Short: 'h', Help: "leave out the headings", Set: func(s *settings, _ string) error { s.noHeader = true; return nil }},
	{Long: "jobs", Short: 'j', Arg: "LIST", Optional: true, Help: "show only these jobs", Complete: getopt.Jobs, Set: func(s *settings, v string) error {
		s.jobs, s.wantsJobs = v, true
		return nil
	}},
	{Long: "long", Short: 'l', Help: "show every factor", Set: func(s *settings, _ string) error { s.long = true; return nil }},
	{Long: "cluster", Short: 'M', Aliases: []string{"clusters"}, Arg: "NAME", Env: "SLURM_CLUSTERS", Help: "ask this cluster", Set: func(s *settings, v string) error { s.clusters = v; return nil }},
	{Long: "norm", Short: 'n', Help: "show the factors from 0 to 1, without their weights", Set: func(s *settings, _ string) error { s.normalised = true; return nil }},
	{Long: "format", Short: 'o', Arg: "FORMAT", Env: "SPRIO_FORMAT", Help: "lay out each line, with %[[.]WIDTH]LETTER for a field", Set: func(s *settings, v string) error { s.format = v; return nil }},
	{Long: "sort", Short: 'S', Arg: "LETTERS", Help: "sort by these fields, each reversed by a minus", Set: func(s *settings, v string) error { s.sort = v; return nil }},
	{Long: "partition", Short: 'p', Arg: "LIST", Help: "show only these partitions", Complete: getopt.Partitions, Set: func(s *settings, v string) error { s.partitions = v; return nil }},
	{Long: "user", Short: 'u', Aliases: []string{"users"}, Arg: "LIST", Help: "show only these users' jobs", Complete: getopt.Users, Set: func(s *settings, v string) error { s.users = v; return nil }},
	{Long: "verbose", Short: 'v', Help: "log more", Support: getopt.Ignores, Why: "there is nothing more to log"},
	{Long: "version", Short: 'V'},
	{Long: "weights", Short: 'w', Help: "show the weights, not the jobs", Set: func(s *settings, _ string) error { s.weights = true; return nil }},
	{Long: "federation", Help: "show the whole federation", Support: getopt.Ignores, Why: noFederation},
	{Long: "help"},
	{Long: "helpformat", Help: "list the fields of --format", Set: func(s *settings, _ string) error { s.listFields = true; return nil }},
	{Long: "local", Help: "show only this cluster", Support: getopt.Ignores, Why: noFederation},
	{Long: "sib", Aliases: []string{"sibling"}, Help: "show the jobs' siblings on other clusters", Support: getopt.Ignores, Why: noFederation},
	{Long: "usage"},
}

var syntax = cli.Syntax[settings]{Options: options, Manual: manual}

func (s *settings) read(call *cli.Call) error {
	if err := getopt.ApplyEnv(options, s, os.LookupEnv); err != nil {
		return err
	}
	operands, err := getopt.Parse(options, getopt.Permute, call.Args, s)
	if err != nil {
		return err
	}
	if s.long && s.format != "" && !s.listFields {
		return cli.Verbatim("sprio: fatal: Options -o(--format) and -l(--long) are mutually exclusive. Please remove one and retry.")
	}
	if s.wantsJobs && s.jobs == "" && len(operands) > 0 {
		s.jobs, operands = operands[0], operands[1:]
	}
	if len(operands) > 0 {
		call.Printf("%s", manual().Usage(call.Name))
		return errors.New("Unrecognized option: " + operands[0])
	}
	return nil
}

func manual() *getopt.Manual {
	return &getopt.Manual{
		Synopsis: []string{"[OPTION]..."},
		Description: "Show what makes up the priority of each job that waits for nothing but its turn.\n\n" +
			"A priority is the sum of six factors, each from 0 to 1 and multiplied by its weight in cluster.toml, less the job's nice value.",
		Options:  getopt.Rows(options),
		Fields:   fields().Manual(),
		Examples: []getopt.Example{{Command: "sprio -l -S -y", Help: "See every factor, with the first job in line at the top."}},
	}
}
