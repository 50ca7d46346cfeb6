package squeue

import (
	"errors"
	"fmt"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/dump"
	"sloop/cmd/internal/lookup"
	"sloop/compat/getopt"
	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/compat/queue"
	"sloop/compat/unit"
)

// settings is the command line. A nil list was not given.
type settings struct {
	queue.Query
	// listsJobs is set by -j, whose list may be an operand.
	listsJobs                 bool
	jobs, steps, states, sort *string
	traits
	// inherited are the traits that variables gave.
	inherited       traits
	letters, fields *string
	clusters        *string
	// federation, local and sibling are only shown back.
	federation, local, sibling bool
	verbosity                  int
	long, start                bool
	interval                   job.Span
	dump                       dump.Format
	// topic is the list that a --help option asked for.
	topic topic
}

// traits are the lists that choose jobs by more than their ids and states.
type traits struct {
	users, accounts, licenses, names, partitions, qos, reserved *string
}

const federated = "there is no federation"

var options = []getopt.Option[settings]{
	{Long: "autocomplete", Arg: "PREFIX", Hidden: true},
	{Long: "accounts", Short: 'A', Arg: "LIST", Env: "SQUEUE_ACCOUNT", Complete: getopt.Accounts,
		Help: "only jobs charged to these accounts",
		Set:  func(s *settings, v string) error { s.accounts = &v; return nil }},
	{Long: "all", Short: 'a', Env: "SQUEUE_ALL", Help: "include the jobs of hidden partitions",
		Set: func(s *settings, _ string) error { s.Hidden = true; return nil }},
	{Long: "array", Short: 'r', Env: "SQUEUE_ARRAY", Help: "give each waiting task of an array a line",
		Set: func(s *settings, _ string) error { s.EachTask = true; return nil }},
	{Long: "expand-patterns", Help: "fill in the patterns in the names of a job's files",
		Set: func(s *settings, _ string) error { s.ExpandPatterns = true; return nil }},
	{Long: "Format", Short: 'O', Arg: "FIELDS", Complete: getopt.Fields,
		Help: "fields by name, each as NAME[:[.][WIDTH][SUFFIX]]", Set: setFields},
	{Long: "format", Short: 'o', Arg: "FORMAT", Help: "text with fields by letter, each as %[.][WIDTH]LETTER", Set: setLetters},
	{Long: "federation", Help: "include the other clusters of a federation", Support: getopt.Ignores, Why: federated,
		Set: func(s *settings, _ string) error { s.federation = true; return nil }},
	{Long: "help"},
	{Long: "helpstate", Help: "list the states",
		Set: func(s *settings, _ string) error { s.topic = states; return nil }},
	{Long: "helpformat", Help: "list the letters of --format",
		Set: func(s *settings, _ string) error { s.topic = letters; return nil }},
	{Long: "helpFormat", Help: "list the fields of --Format",
		Set: func(s *settings, _ string) error { s.topic = fields; return nil }},
	{Long: "hide", Help: "leave out the jobs of hidden partitions, as is the default",
		Set: func(s *settings, _ string) error { s.Hidden = false; return nil }},
	{Long: "iterate", Short: 'i', Arg: "SECONDS", Help: "print again and again, this long apart", Set: setInterval},
	{Long: "jobs", Short: 'j', Arg: "LIST", Optional: true, Complete: getopt.Jobs,
		Help: "only these jobs or array tasks; the list may be an operand", Set: setJobs},
	{Long: "local", Help: "leave out the other clusters of a federation", Support: getopt.Ignores, Why: federated,
		Set: func(s *settings, _ string) error { s.local = true; return nil }},
	{Long: "long", Short: 'l', Help: "add the date, full states and time limits",
		Set: func(s *settings, _ string) error { s.long = true; return nil }},
	{Long: "licenses", Short: 'L', Arg: "LIST", Env: "SQUEUE_LICENSES", Complete: getopt.Licenses,
		Help: "only jobs that ask for one of these licences",
		Set:  func(s *settings, v string) error { s.licenses = &v; return nil }},
	{Long: "clusters", Aliases: []string{"cluster"}, Short: 'M', Arg: "LIST", Env: "SLURM_CLUSTERS",
		Help: "this cluster's name, or all",
		Set:  func(s *settings, v string) error { s.clusters = &v; return nil }},
	{Long: "me", Help: "only your jobs",
		Set: func(s *settings, _ string) error { s.users = new(fmt.Sprint(lookup.Me())); return nil }},
	{Long: "name", Short: 'n', Arg: "LIST", Env: "SQUEUE_NAMES", Complete: getopt.JobNames, Help: "only jobs with these names",
		Set: func(s *settings, v string) error { s.names = &v; return nil }},
	{Long: "noconvert", Help: "show sizes in megabytes",
		Set: func(s *settings, _ string) error { s.Unconverted = true; return nil }},
	{Long: "node", Arg: "HOSTS", Hidden: true, Set: setNodes},
	{Long: "nodes", Arg: "HOSTS", Hidden: true, Set: setNodes},
	{Long: "nodelist", Short: 'w', Arg: "HOSTS", Complete: getopt.Nodes, Help: "only jobs on one of these nodes", Set: setNodes},
	{Long: "noheader", Short: 'h', Help: "print no header",
		Set: func(s *settings, _ string) error { s.NoHeader = true; return nil }},
	{Long: "notme", Help: "only other users' jobs",
		Set: func(s *settings, _ string) error { s.NotUser = new(lookup.Me()); return nil }},
	{Long: "only-job-state", Help: "show nothing of a job but its id and state",
		Set: func(s *settings, _ string) error { s.OnlyState = true; return nil }},
	{Long: "partitions", Short: 'p', Arg: "LIST", Env: "SQUEUE_PARTITION", Complete: getopt.Partitions,
		Help: "only jobs in these partitions",
		Set:  func(s *settings, v string) error { s.partitions, s.Hidden = &v, true; return nil }},
	{Long: "priority", Short: 'P', Env: "SQUEUE_PRIORITY", Help: "give a job a line for each partition that it waits in",
		Set: func(s *settings, _ string) error { s.EachPartition = true; return nil }},
	{Long: "qos", Short: 'q', Arg: "LIST", Env: "SQUEUE_QOS", Complete: getopt.QOSes, Help: "only jobs with one of these QOS",
		Set: func(s *settings, v string) error { s.qos = &v; return nil }},
	{Long: "reservation", Short: 'R', Arg: "LIST", Complete: getopt.Reservations,
		Help: "only jobs in these reservations", Set: setReservations},
	{Short: 'U', Arg: "LIST", Hidden: true, Set: setReservations},
	{Long: "running-over", Arg: "TIME", Help: "only jobs that have been running for at least this long",
		Set: func(s *settings, v string) error { return setSpan(&s.RunningOver, v) }},
	{Long: "running-under", Arg: "TIME", Help: "only jobs that have been running for less than this",
		Set: func(s *settings, v string) error { return setSpan(&s.RunningUnder, v) }},
	{Long: "sibling", Aliases: []string{"sib"}, Help: "include a job's copies on other clusters", Support: getopt.Ignores, Why: federated,
		Set: func(s *settings, _ string) error { s.sibling = true; return nil }},
	{Long: "sort", Short: 'S', Arg: "KEYS", Env: "SQUEUE_SORT", Help: "letters of --format to sort by; a minus reverses one",
		Set: func(s *settings, v string) error { s.sort = &v; return nil }},
	{Long: "start", Help: "show when waiting jobs are expected to start",
		Set: func(s *settings, _ string) error { s.start = true; return nil }},
	{Long: "steps", Short: 's', Arg: "LIST", Optional: true, Help: "list running steps, or only these, as JOB.STEP", Set: setSteps},
	{Long: "states", Short: 't', Arg: "LIST", Env: "SQUEUE_STATES", Complete: getopt.JobStates,
		Help: "only jobs in these states, or all",
		Set:  func(s *settings, v string) error { s.states = &v; return nil }},
	{Long: "usage"},
	{Long: "user", Aliases: []string{"users"}, Short: 'u', Arg: "LIST", Env: "SQUEUE_USERS", Complete: getopt.Users,
		Help: "only these users' jobs",
		Set:  func(s *settings, v string) error { s.users = &v; return nil }},
	{Long: "verbose", Short: 'v', Help: "print the settings and the date ahead of the listing",
		Set: func(s *settings, _ string) error { s.verbosity, s.CountRecords = s.verbosity+1, true; return nil }},
	{Long: "version", Short: 'V'},
	{Long: "json", Arg: "VERSION", Optional: true, Help: dump.JSONHelp,
		Set: func(s *settings, v string) error { return s.dump.SetJSON(v) }},
	{Long: "yaml", Arg: "VERSION", Optional: true, Help: dump.YAMLHelp,
		Set: func(s *settings, v string) error { return s.dump.SetYAML(v) }},
}

func setFields(s *settings, format string) error {
	if s.letters != nil {
		return errors.New("-O (--Format) is incompatible with -o (--format)")
	}
	s.fields = &format
	return nil
}

func setLetters(s *settings, format string) error {
	if s.fields != nil {
		return errors.New("-o (--format) is incompatible with -O (--Format)")
	}
	s.letters = &format
	return nil
}

func setInterval(s *settings, text string) error {
	seconds, _, _ := unit.LeadingInt(text)
	if seconds <= 0 {
		return cli.Verbatim("squeue: error: --iterate=" + text + "\n")
	}
	s.interval = job.Span(min(seconds, 1<<31)) * job.Second
	return nil
}

func setJobs(s *settings, list string) error {
	s.listsJobs = true
	if list != "" {
		s.jobs = &list
	}
	return nil
}

func setSteps(s *settings, list string) error {
	s.Steps = true
	if list != "" {
		s.steps = &list
	}
	return nil
}

func setNodes(s *settings, list string) (err error) {
	s.Nodes, err = hostlist.Expand(list)
	if err != nil {
		return fmt.Errorf("'%s' invalid entry for --nodelist", list)
	}
	s.Nothing = len(s.Nodes) == 0
	return nil
}

func setReservations(s *settings, list string) error {
	s.reserved = &list
	return nil
}

func setSpan(span *job.Span, text string) error {
	var ok bool
	*span, ok = unit.ParseSpan(text)
	if !ok || *span == 0 {
		return fatal("Invalid time limit specification")
	}
	return nil
}

func fatal(message string) error { return cli.Fatalf("squeue", "%s", message) }

func manual() *getopt.Manual {
	return &getopt.Manual{
		Synopsis: []string{"[OPTION]..."},
		Description: "List the jobs that wait or run, or their steps.\n\n" +
			"A job that has ended is listed under --states for a few minutes more, and by sacct for good. " +
			"The default order is by partition, state and falling priority.",
		Options: getopt.Rows(options),
		Fields:  queue.JobFields().Manual(),
		Environment: []getopt.Variable{
			{Name: lettersVariable, Help: "the default of --format"},
			{Name: fieldsVariable, Help: "the default of --Format"},
			{Name: unit.TimeFormatVariable, Help: "how dates are shown: standard, relative or a pattern for strftime"},
			{Name: jobtext.TaskLimitVariable, Help: "the longest list of array tasks to show, or 0 for all of it"},
		},
		Examples: []getopt.Example{
			{Command: "squeue --me", Help: "List your jobs."},
			{Command: "squeue --start", Help: "Show when the waiting jobs should start."},
			{Command: "squeue -h -j 12 -o %T", Help: "Print the state of job 12, for a script to read."},
		},
	}
}
