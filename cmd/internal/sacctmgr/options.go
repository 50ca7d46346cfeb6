package sacctmgr

import (
	"slices"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/dump"
	"sloop/compat/getopt"
	"sloop/compat/report"
	"sloop/spool/accounts"
	"sloop/spool/cluster"
)

type options struct {
	style                                 report.Style
	format                                dump.Format
	immediate, readOnly, withAssociations bool
}

var optionTable = []getopt.Option[options]{
	{Long: "autocomplete", Arg: "PREFIX", Hidden: true},
	{Long: "help", Short: 'h'},
	{Long: "usage"},
	{Long: "immediate", Short: 'i', Help: "make changes without asking", Set: func(o *options, _ string) error { o.immediate = true; return nil }},
	{Long: "noheader", Short: 'n', Help: "leave out the headings", Set: func(o *options, _ string) error { o.style.NoHeader = true; return nil }},
	{Long: "oneliner", Short: 'o', Help: "print each record on one line", Support: getopt.Ignores, Why: "each record takes one line already"},
	{Long: "parsable", Short: 'p', Help: "end each value with |", Set: func(o *options, _ string) error { o.style.Parsable = report.Terminated; return nil }},
	{Long: "parsable2", Short: 'P', Help: "put | between values", Set: func(o *options, _ string) error { o.style.Parsable = report.Separated; return nil }},
	{Long: "quiet", Short: 'Q', Help: "print less", Support: getopt.Ignores, Why: "Slurm prints the same with it"},
	{Long: "readonly", Short: 'r', Help: "refuse to change anything", Set: func(o *options, _ string) error { o.readOnly = true; return nil }},
	{Long: "associations", Short: 's', Help: "show associations too, as withassoc does", Set: func(o *options, _ string) error { o.withAssociations = true; return nil }},
	{Long: "verbose", Short: 'v', Help: "log more", Support: getopt.Ignores, Why: "there is no database traffic to log"},
	{Long: "version", Short: 'V'},
	{Long: "json", Arg: "PARSER", Optional: true, Help: dump.JSONHelp, Set: func(o *options, v string) error { return o.format.SetJSON(v) }},
	{Long: "yaml", Arg: "PARSER", Optional: true, Help: dump.YAMLHelp, Set: func(o *options, v string) error { return o.format.SetYAML(v) }},
}

var syntax = cli.Syntax[options]{Options: optionTable, Manual: manual}

func manual() *getopt.Manual {
	const show, where = "[NAME,...] [where CONDITION...] [format=FIELD,...]", "[where] NAME,... [CONDITION...]"
	keys := func(table accounts.Settings) (names []string) {
		for _, s := range table {
			names = append(names, s.Word.String()+"=")
		}
		return names
	}
	var r accounts.Reader
	qos, terms := keys(r.QOSSettings(&cluster.QOS{})), keys(r.TermSettings(&cluster.Terms{}, nil))
	account := slices.Concat(terms, keys(accounts.NoteSettings(&cluster.Account{})), []string{"Parent="})
	user := slices.Concat(terms, []string{"Account=", "DefaultAccount=", "AdminLevel=", "Partition=", "WCKey=", "DefaultWCKey="})
	return &getopt.Manual{
		Synopsis: []string{"[OPTION]... [SUBCOMMAND]"},
		Description: "Show and change accounts, the users who may charge them, and QOS. Without a subcommand, read one from each line of the input.\n\n" +
			"A change is durable and lies over cluster.toml, field by field. Set a limit to -1 to lift it. " +
			"The user * stands for everyone who is not named, and @GROUP for the members of a Unix group.",
		Options: getopt.Rows(optionTable),
		Subcommands: []getopt.Subcommand{
			{Name: "show account", Args: show, Help: "list accounts", Operand: getopt.Accounts, Keys: []string{"withassoc", "format="}},
			{Name: "show association", Args: "[where CONDITION...] [tree] [format=FIELD,...]", Help: "list who may charge what, and on which terms", Keys: []string{"user=", "account=", "qos=", "tree", "format="}},
			{Name: "show cluster", Help: "show the cluster and the terms that all inherit"},
			{Name: "show config", Help: "show the settings of accounting"},
			{Name: "show problem", Help: "list accounts without users, and users whom the host does not know"},
			{Name: "show qos", Args: show, Help: "list QOS", Operand: getopt.QOSes, Keys: []string{"format="}},
			{Name: "show reservation", Help: "list reservations"},
			{Name: "show tres", Help: "list the resources that are counted"},
			{Name: "show user", Args: show, Help: "list users", Operand: getopt.Users, Keys: []string{"withassoc", "format="}},
			{Name: "show wckey", Args: show, Help: "list users' workload keys"},
			{Name: "add account", Args: "NAME,... [SETTING...]", Help: "create accounts", Keys: account},
			{Name: "add cluster", Args: "NAME,...", Help: "note further names under which accounts and users may be added"},
			{Name: "add coordinator", Args: "USER,... Account=NAME,...", Help: "let users administer accounts", Operand: getopt.Users, Keys: []string{"Account="}},
			{Name: "add qos", Args: "NAME,... [SETTING...]", Help: "create QOS", Keys: qos},
			{Name: "add user", Args: "NAME,... Account=NAME,... [SETTING...]", Help: "let users charge accounts", Operand: getopt.Users, Keys: user},
			{Name: "modify account", Args: where + " set SETTING...", Help: "change accounts", Operand: getopt.Accounts, Keys: account},
			{Name: "modify cluster", Args: "NAME set SETTING...", Help: "change the terms that all inherit", Keys: terms},
			{Name: "modify qos", Args: where + " set SETTING...", Help: "change QOS", Operand: getopt.QOSes, Keys: qos},
			{Name: "modify user", Args: where + " set SETTING...", Help: "change users' terms or default account", Operand: getopt.Users, Keys: user},
			{Name: "delete account", Args: where, Help: "delete accounts, with all below them", Operand: getopt.Accounts},
			{Name: "delete cluster", Args: "NAME,...", Help: "forget such names"},
			{Name: "delete coordinator", Args: "[USER,...] [Account=NAME,...]", Help: "take that away", Operand: getopt.Users, Keys: []string{"Account="}},
			{Name: "delete qos", Args: where, Help: "delete QOS", Operand: getopt.QOSes},
			{Name: "delete user", Args: where, Help: "take users out of one account or all", Operand: getopt.Users},
			{Name: "dump", Args: "CLUSTER [File=FILE]", Help: "write the QOS, accounts and users to a file", Keys: []string{"File="}},
			{Name: "load", Args: "FILE", Help: "add and change what such a file has", Operand: getopt.Files},
			{Name: "ping", Help: "check that the dispatcher answers"},
			{Name: "reconfigure", Help: "read cluster.toml again"},
		},
		Fields: fieldTable().Manual(),
		Examples: []getopt.Example{
			{Command: "sacctmgr show assoc user=$USER format=account,qos", Help: "See what you may charge."},
			{Command: "sacctmgr -i modify qos normal set MaxJobsPerUser=2", Help: "Let each user run two jobs at once."},
		},
	}
}
