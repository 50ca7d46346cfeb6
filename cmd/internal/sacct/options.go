package sacct

import (
	"sloop/cmd/internal/dump"
	"sloop/compat/accounting"
	"sloop/compat/getopt"
	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/compat/report"
	"sloop/compat/unit"
)

// settings is the command line.
type settings struct {
	accounting.Query
	dump dump.Format

	brief, long bool
	// clusters is nil for this one.
	clusters            job.Names
	nodeLists           []string
	allUsers            bool
	wholeHet            job.Choice
	verbose             bool
	script, environment bool
	completion          bool
	// topic lists what a --help option asked for, in columns of topicWidth.
	topic      []string
	topicWidth int
}

const federated = "there is no federation"

var options = []getopt.Option[settings]{
	{Long: "autocomplete", Arg: "PREFIX", Hidden: true},
	{Long: "allusers", Short: 'a', Help: "show every user's jobs, as is root's default",
		Set: func(s *settings, _ string) error { s.allUsers, s.Users = true, nil; return nil }},
	{Long: "accounts", Short: 'A', Arg: "LIST", Complete: getopt.Accounts, Help: "only jobs charged to these accounts",
		Set: func(s *settings, v string) error { return addItems(&s.Accounts, v) }},
	{Long: "allocations", Short: 'X', Help: "leave out steps",
		Set: func(s *settings, _ string) error { s.Allocations = true; return nil }},
	{Long: "array", Help: "give each waiting task of an array a row",
		Set: func(s *settings, _ string) error { s.EachTask = true; return nil }},
	{Long: "brief", Short: 'b', Help: "show id, state and exit code",
		Set: func(s *settings, _ string) error { s.brief = true; return nil }},
	{Long: "batch-script", Short: 'B', Help: "print the scripts of the jobs that -j names",
		Set: func(s *settings, _ string) error { s.script = true; return nil }},
	{Long: "completion", Short: 'c', Help: "read a job completion log", Support: getopt.Refuses, Why: "history is the only log",
		Set: func(s *settings, _ string) error { s.completion = true; return nil }},
	{Long: "constraints", Short: 'C', Arg: "LIST", Complete: getopt.Features, Help: "only jobs that asked for all these features",
		Set: func(s *settings, v string) error { return addItems(&s.Constraints, v) }},
	{Long: "delimiter", Arg: "TEXT", Help: "put this between the values of -p and -P, in place of a bar",
		Set: func(s *settings, v string) error { s.Style.Delimiter, s.Style.NoDelimiter = v, v == ""; return nil }},
	{Long: "duplicates", Short: 'D', Help: "show every attempt at a job that was requeued",
		Set: func(s *settings, _ string) error { s.Duplicates = true; return nil }},
	{Long: "federation", Help: "include the other clusters of a federation", Support: getopt.Ignores, Why: federated},
	{Long: "helpformat", Aliases: []string{"help-fields"}, Short: 'e', Help: "list the fields", Set: listFields},
	{Long: "helpreason", Help: "list the reasons", Set: listReasons},
	{Long: "helpstate", Help: "list the states", Set: listStates},
	{Long: "endtime", Short: 'E', Arg: "TIME", Help: "end of the time to cover; by default, now",
		Set: func(s *settings, v string) error { return setTime(&s.Window.End, v) }},
	{Long: "env-vars", Help: "print the environments of the jobs that -j names, where they are kept",
		Set: func(s *settings, _ string) error { s.environment = true; return nil }},
	{Long: "expand-patterns", Help: "fill in the patterns in the names of a job's files",
		Set: func(s *settings, _ string) error { s.ExpandPatterns = true; return nil }},
	{Long: "file", Short: 'f', Arg: "FILE", Complete: getopt.Files, Help: "read this job completion log",
		Support: getopt.Refuses, Why: "history is the only log", Set: setFile},
	{Long: "flags", Short: 'F', Arg: "LIST", Choices: flagNames, Help: "only jobs that were scheduled in one of these ways", Set: addFlags},
	{Long: "gid", Aliases: []string{"group"}, Short: 'g', Arg: "LIST", Help: "only these groups' jobs", Set: addGroups},
	{Long: "help", Short: 'h'},
	{Long: "local", Help: "leave out the other clusters of a federation", Support: getopt.Ignores, Why: federated},
	{Long: "name", Arg: "LIST", Complete: getopt.JobNames, Help: "only jobs with these names",
		Set: func(s *settings, v string) error { return addItems(&s.Names, v) }},
	{Long: "nnodes", Short: 'i', Arg: "MIN[-MAX]", Help: "only jobs that held this many nodes",
		Set: func(s *settings, v string) error { return setRange(&s.NodeCount, v, "node") }},
	{Long: "ncpus", Short: 'I', Arg: "MIN[-MAX]", Help: "only jobs that held this many CPUs",
		Set: func(s *settings, v string) error { return setRange(&s.CPUs, v, "cpu") }},
	{Long: "jobs", Short: 'j', Arg: "LIST", Complete: getopt.Jobs, Help: "only these jobs, array tasks or steps, however old", Set: addJobs},
	{Long: "timelimit-min", Short: 'k', Arg: "TIME", Help: "only jobs with this limit or, with -K, at least this",
		Set: func(s *settings, v string) error { return setLimit(&s.Limit.Min, v) }},
	{Long: "timelimit-max", Short: 'K', Arg: "TIME", Help: "with -k, only jobs with at most this limit",
		Set: func(s *settings, v string) error { return setLimit(&s.Limit.Max, v) }},
	{Long: "long", Short: 'l', Help: "show many fields of usage",
		Set: func(s *settings, _ string) error { s.long = true; return nil }},
	{Long: "allclusters", Short: 'L', Help: "show the jobs of all clusters, which is this one",
		Set: func(s *settings, _ string) error { s.clusters = []string{"all"}; return nil }},
	{Long: "clusters", Aliases: []string{"cluster"}, Short: 'M', Arg: "LIST", Help: "this cluster's name, or all",
		Set: func(s *settings, v string) error { return addItems(&s.clusters, v) }},
	{Long: "nodelist", Short: 'N', Arg: "HOSTS", Complete: getopt.Nodes, Help: "only jobs that ran on one of these nodes", Set: setNodes},
	{Long: "noconvert", Help: "show sizes in the units that they are kept in",
		Set: func(s *settings, _ string) error { s.Units.Unconverted = true; return nil }},
	{Long: "units", Arg: "UNIT", Choices: []string{"K", "M", "G", "T", "P"}, Help: "show sizes in this unit", Set: setUnits},
	{Long: "noheader", Short: 'n', Help: "print no header",
		Set: func(s *settings, _ string) error { s.Style.NoHeader = true; return nil }},
	{Long: "fields", Arg: "FIELDS", Hidden: true, Set: addFormat},
	{Long: "format", Short: 'o', Arg: "FIELDS", Complete: getopt.Fields, Help: "fields to show, each as NAME[%[-]WIDTH], or ALL", Set: addFormat},
	{Long: "parsable", Short: 'p', Help: "end each value with a bar, and cut none",
		Set: func(s *settings, _ string) error { s.Style.Parsable = report.Terminated; return nil }},
	{Long: "parsable2", Short: 'P', Help: "put a bar between values, and cut none",
		Set: func(s *settings, _ string) error { s.Style.Parsable = report.Separated; return nil }},
	{Long: "qos", Short: 'q', Arg: "LIST", Complete: getopt.QOSes, Help: "only jobs with one of these QOS",
		Set: func(s *settings, v string) error { return addItems(&s.QOS, v) }},
	{Long: "partition", Short: 'r', Arg: "LIST", Complete: getopt.Partitions, Help: "only jobs in these partitions",
		Set: func(s *settings, v string) error { return addItems(&s.Partitions, v) }},
	{Long: "reason", Short: 'R', Arg: "LIST", Help: "only jobs that last waited for one of these reasons", Set: addReasons},
	{Long: "state", Short: 's', Arg: "LIST", Complete: getopt.JobStates,
		Help: "only jobs that were in one of these states in the time covered, which by default is now", Set: addStates},
	{Long: "starttime", Short: 'S', Arg: "TIME", Help: "start of the time to cover; by default, midnight",
		Set: func(s *settings, v string) error { return setTime(&s.Window.Start, v) }},
	{Long: "truncate", Short: 'T', Help: "clip starts and ends to the time covered",
		Set: func(s *settings, _ string) error { s.Truncate = true; return nil }},
	{Short: 't', Hidden: true, Support: getopt.Ignores, Why: "it has no effect in Slurm either"},
	{Long: "uid", Arg: "LIST", Hidden: true, Set: addUsers},
	{Long: "use-local-uid", Help: "take users' numbers from this host", Support: getopt.Ignores, Why: "there is no other host"},
	{Long: "usage", Short: 'U'},
	{Long: "user", Short: 'u', Arg: "LIST", Complete: getopt.Users, Help: "only these users' jobs; by default, yours", Set: addUsers},
	{Long: "verbose", Short: 'v', Help: "say what time is covered",
		Set: func(s *settings, _ string) error { s.verbose = true; return nil }},
	{Long: "version", Short: 'V'},
	{Long: "wckeys", Short: 'W', Arg: "LIST", Help: "only jobs with one of these values of --wckey",
		Set: func(s *settings, v string) error { return addItems(&s.WCKeys, v) }},
	{Long: "whole-hetjob", Arg: "yes|no", Optional: true, Choices: []string{"yes", "no"},
		Help: "whether naming a component shows all of its heterogeneous job", Set: setWholeHet},
	{Long: "associations", Short: 'x', Arg: "LIST", Help: "only jobs charged to the associations with these numbers", Set: addAssociations},
	{Long: "json", Arg: "VERSION", Optional: true, Help: dump.JSONHelp,
		Set: func(s *settings, v string) error { return s.dump.SetJSON(v) }},
	{Long: "yaml", Arg: "VERSION", Optional: true, Help: dump.YAMLHelp,
		Set: func(s *settings, v string) error { return s.dump.SetYAML(v) }},
}

func manual() *getopt.Manual {
	return &getopt.Manual{
		Synopsis: []string{"[OPTION]..."},
		Description: "Show the history of jobs and their steps, with what they used.\n\n" +
			"By default, these are your jobs since midnight. A job is there as soon as it is submitted. " +
			"Usage is in the rows of the steps, once they have ended.",
		Options: getopt.Rows(options),
		Fields:  accounting.Fields().Manual(),
		Environment: []getopt.Variable{
			{Name: formatVariable, Help: "the default of --format"},
			{Name: unit.TimeFormatVariable, Help: "how dates are shown: standard, relative or a pattern for strftime"},
			{Name: jobtext.TaskLimitVariable, Help: "the longest list of array tasks to show, or 0 for all of it"},
		},
		Examples: []getopt.Example{
			{Command: "sacct -j 12 -o JobID,State,Elapsed,MaxRSS", Help: "Show how job 12 ended, and its peak memory."},
			{Command: "sacct -X -s FAILED -S now-1week -E now", Help: "List the jobs that failed in the last week."},
		},
	}
}
