package sreport

import (
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/compat/getopt"
	"sloop/compat/report"
)

type settings struct {
	style                    report.Style
	clusters, tres, unitName string
	unit                     timeUnit
	byName                   bool
}

const (
	tresVariable = "SREPORT_TRES"
	oneCluster   = "there is one cluster"
)

var options = []getopt.Option[settings]{
	{Long: "autocomplete", Arg: "PREFIX", Hidden: true},
	{Long: "all_clusters", Short: 'a', Help: "report on every cluster", Support: getopt.Ignores, Why: oneCluster},
	{Long: "cluster", Short: 'M', Arg: "LIST", Help: "report on these clusters", Set: func(s *settings, v string) error { s.clusters = v; return nil }},
	{Long: "federation", Help: "report on the whole federation", Support: getopt.Ignores, Why: oneCluster},
	{Long: "help", Short: 'h'},
	{Long: "immediate", Help: "do not ask before a change", Support: getopt.Ignores, Why: "sreport changes nothing"},
	{Long: "local", Help: "report on this cluster only", Support: getopt.Ignores, Why: oneCluster},
	{Long: "noheader", Short: 'n', Help: "leave out the title and the headings", Set: func(s *settings, _ string) error { s.style.NoHeader = true; return nil }},
	{Long: "parsable", Short: 'p', Help: "end each value with |", Set: func(s *settings, _ string) error { s.style.Parsable = report.Terminated; return nil }},
	{Long: "parsable2", Short: 'P', Help: "put | between values", Set: func(s *settings, _ string) error { s.style.Parsable = report.Separated; return nil }},
	{Long: "quiet", Short: 'Q', Help: "print less", Support: getopt.Ignores, Why: "only the report is printed"},
	{Long: "sort", Help: "sort users by time", Support: getopt.Ignores, Why: "that is the default; -s takes the key"},
	{Short: 's', Arg: "KEY", Help: "sort users by time or by name", Choices: []string{"time", "name"}, Set: func(s *settings, v string) error {
		s.byName = strings.HasPrefix(strings.ToLower(v), "n")
		return nil
	}},
	{Short: 't', Arg: "UNIT", Help: "count in this unit, with Per for a percentage beside it", Choices: []string{"Seconds", "Minutes", "Hours", "Percent", "SecPer", "MinPer", "HourPer"}, Set: func(s *settings, v string) error {
		s.unitName = v
		return nil
	}},
	{Long: "tres", Short: 'T', Arg: "LIST", Env: tresVariable, Help: "count these resources, or ALL, not just CPUs", Set: func(s *settings, v string) error { s.tres = v; return nil }},
	{Long: "usage"},
	{Long: "verbose", Short: 'v', Help: "log more", Support: getopt.Ignores, Why: "there is nothing more to log"},
	{Long: "version", Short: 'V'},
}

var syntax = cli.Syntax[settings]{Options: options, Manual: manual}

func manual() *getopt.Manual {
	const period = "[Start=TIME] [End=TIME]"
	keys := func(more ...string) []string {
		return append([]string{"Start=", "End=", "Accounts=", "Users=", "Format="}, more...)
	}
	return &getopt.Manual{
		Synopsis: []string{"[OPTION]... [REPORT [CONDITION]...]"},
		Description: "Add up what jobs were allocated in a period of whole hours: by default, yesterday. Without a report, read one from each line of the input.\n\n" +
			"The sums include running jobs up to this moment, so Start=today End=now shows a job that has only just begun.",
		Options: getopt.Rows(options),
		Subcommands: []getopt.Subcommand{
			{Name: "cluster AccountUtilizationByUser", Args: period + " [Tree]", Help: "each account, and each user in it", Keys: keys("Tree")},
			{Name: "cluster AccountUtilizationByQOS", Args: period + " [Tree]", Help: "each account, by QOS", Keys: keys("Tree", "QOS=")},
			{Name: "cluster UserUtilizationByAccount", Args: period, Help: "each user in each account, the heaviest first", Keys: keys()},
			{Name: "cluster Utilization", Args: period, Help: "how much of the cluster was allocated, waited for and idle", Keys: []string{"Start=", "End=", "Format="}},
			{Name: "job SizesByAccount", Args: period + " [Grouping=N,...] [PrintJobCount] [FlatView]", Help: "usage by the number of CPUs in a job", Keys: keys("Grouping=", "Partitions=", "PrintJobCount", "FlatView", "AcctAsParent")},
			{Name: "reservation Utilization", Args: period + " [Names=NAME,...]", Help: "how much of each reservation that still exists was allocated", Keys: []string{"Start=", "End=", "Names=", "Format="}},
			{Name: "user TopUsage", Args: period + " [TopCount=N] [Group]", Help: "the heaviest users", Keys: keys("TopCount=", "Group")},
		},
		Fields:   new(reporter).newSheet(&query{}).clusterFields().Manual(),
		Examples: []getopt.Example{{Command: "sreport -t hours user top start=now-7days end=now", Help: "See who used most this week."}},
	}
}
