package sshare

import (
	"os/user"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/dump"
	"sloop/cmd/internal/lookup"
	"sloop/compat/clause"
	"sloop/compat/getopt"
	"sloop/compat/report"
)

type settings struct {
	accounts, users                             []string
	fields                                      []string
	document                                    dump.Format
	clusters                                    string
	style                                       report.Style
	all, usersOnly, long, partition, listFields bool
}

var options = []getopt.Option[settings]{
	{Long: "autocomplete", Arg: "PREFIX", Hidden: true},
	{Long: "accounts", Short: 'A', Arg: "LIST", Help: "show only these accounts", Complete: getopt.Accounts, Set: func(s *settings, v string) error {
		s.accounts = append(s.accounts, lookup.Items(strings.ToLower(v))...)
		return nil
	}},
	{Long: "all", Short: 'a', Help: "show every user", Set: func(s *settings, _ string) error { s.all = true; return nil }},
	{Long: "helpformat", Short: 'e', Help: "list the fields of --format", Set: func(s *settings, _ string) error { s.listFields = true; return nil }},
	{Long: "long", Short: 'l', Help: "show more fields", Set: func(s *settings, _ string) error { s.long = true; return nil }},
	{Long: "partition", Short: 'm', Help: "show the Partition field", Set: func(s *settings, _ string) error { s.partition = true; return nil }},
	{Long: "cluster", Short: 'M', Aliases: []string{"clusters"}, Arg: "NAME", Help: "ask this cluster", Set: func(s *settings, v string) error { s.clusters = v; return nil }},
	{Long: "noheader", Short: 'n', Help: "leave out the headings", Set: func(s *settings, _ string) error { s.style.NoHeader = true; return nil }},
	{Short: 'h', Help: "the same as --noheader", Set: func(s *settings, _ string) error { s.style.NoHeader = true; return nil }},
	{Long: "format", Short: 'o', Arg: "FIELDS", Help: "show these fields, each with an optional %WIDTH", Complete: getopt.Fields, Set: func(s *settings, v string) error {
		s.fields = clause.Distinct(append(s.fields, lookup.Items(v)...))
		return nil
	}},
	{Long: "parsable", Short: 'p', Help: "end each value with |", Set: func(s *settings, _ string) error { s.style.Parsable = report.Terminated; return nil }},
	{Long: "parsable2", Short: 'P', Help: "put | between values", Set: func(s *settings, _ string) error { s.style.Parsable = report.Separated; return nil }},
	{Long: "users", Short: 'u', Arg: "LIST", Help: "show these users, not yourself", Complete: getopt.Users, Set: func(s *settings, v string) error {
		if v == "-1" {
			s.all = true
			return nil
		}
		for _, name := range lookup.Items(v) {
			if entry, err := user.LookupId(name); err == nil {
				name = entry.Username
			}
			s.users = append(s.users, name)
		}
		return nil
	}},
	{Long: "Users", Short: 'U', Help: "leave out the accounts' own rows", Set: func(s *settings, _ string) error { s.usersOnly = true; return nil }},
	{Long: "verbose", Short: 'v', Help: "log more", Support: getopt.Ignores, Why: "there is nothing more to log"},
	{Long: "version", Short: 'V'},
	{Long: "help"},
	{Long: "usage"},
	{Long: "json", Arg: "PARSER", Optional: true, Help: dump.JSONHelp, Set: func(s *settings, v string) error { return s.document.SetJSON(v) }},
	{Long: "yaml", Arg: "PARSER", Optional: true, Help: dump.YAMLHelp, Set: func(s *settings, v string) error { return s.document.SetYAML(v) }},
}

var syntax = cli.Syntax[settings]{Options: options, Manual: manual}

func manual() *getopt.Manual {
	return &getopt.Manual{
		Synopsis: []string{"[OPTION]..."},
		Description: "Show the tree of accounts with each one's shares and past usage, and the fair-share factor that they give your jobs.\n\n" +
			"Usage is in CPU-seconds, fades with the cluster's half-life, and includes running jobs up to this moment. " +
			"The factor ranks the users as Slurm's Fair Tree does: 1 is first.",
		Options:  getopt.Rows(options),
		Fields:   fields().Manual(),
		Examples: []getopt.Example{{Command: "sshare -a", Help: "See where everyone stands."}},
	}
}
