package scancel

import (
	"fmt"
	"os"
	"strings"
	"syscall"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/lookup"
	"sloop/compat/getopt"
	"sloop/compat/job"
	"sloop/compat/unit"
)

type settings struct {
	filter
	signal                      syscall.Signal
	batch, full, stepsOnly      bool
	interactive, quiet, verbose bool
	clusters, adminComment      string
}

const oneCluster = "there is one cluster"

var options = []getopt.Option[settings]{
	{Long: "autocomplete", Arg: "PREFIX", Hidden: true},
	{Long: "account", Short: 'A', Arg: "ACCOUNT", Env: "SCANCEL_ACCOUNT", Complete: getopt.Accounts,
		Help: "only jobs charged to this account",
		Set:  func(s *settings, v string) error { s.account = strings.ToLower(v); return nil }},
	{Long: "admin-comment", Arg: "TEXT", Help: "leave an administrator's comment on the jobs",
		Set: func(s *settings, v string) error { s.adminComment = v; return nil }},
	{Long: "batch", Short: 'b', Help: "signal the batch shell alone",
		Set: func(s *settings, _ string) error { s.batch = true; return nil }},
	{Long: "ctld", Help: "have the controller do the work", Support: getopt.Ignores, Why: "it always does"},
	{Long: "cron", Short: 'c', Help: "also cancel jobs made by scrontab", Support: getopt.Ignores, Why: "they are cancelled without it"},
	{Long: "full", Short: 'f', Help: "signal the batch shell and its children as well as the steps",
		Set: func(s *settings, _ string) error { s.full = true; return nil }},
	{Long: "help"},
	{Long: "hurry", Short: 'H', Help: "skip the staging out of burst buffers", Support: getopt.Ignores, Why: "there are no burst buffers"},
	{Long: "interactive", Short: 'i', Help: "ask about each job",
		Set: func(s *settings, _ string) error { s.interactive = true; return nil }},
	{Long: "clusters", Aliases: []string{"cluster"}, Short: 'M', Arg: "NAMES", Env: "SLURM_CLUSTERS", Help: "the cluster to act on",
		Set: func(s *settings, v string) error { s.clusters = v; return nil }},
	{Long: "me", Help: "only your own jobs",
		Set: func(s *settings, _ string) error { return s.setUser(fmt.Sprint(lookup.Me())) }},
	{Long: "name", Aliases: []string{"jobname"}, Short: 'n', Arg: "NAME", Env: "SCANCEL_NAME", Complete: getopt.JobNames,
		Help: "only jobs of this name",
		Set:  func(s *settings, v string) error { s.name = &v; return nil }},
	{Long: "nodelist", Short: 'w', Arg: "NODES", Complete: getopt.Nodes,
		Help: "only jobs on any of these nodes, or on those in this file", Set: (*settings).setNodes},
	{Long: "partition", Short: 'p', Arg: "PARTITION", Env: "SCANCEL_PARTITION", Complete: getopt.Partitions,
		Help: "only jobs in this partition",
		Set:  func(s *settings, v string) error { s.partition = v; return nil }},
	{Long: "qos", Short: 'q', Arg: "QOS", Env: "SCANCEL_QOS", Complete: getopt.QOSes, Help: "only jobs with this QOS",
		Set: func(s *settings, v string) error { s.qos = strings.ToLower(v); return nil }},
	{Long: "quiet", Short: 'Q', Help: "say nothing of jobs that have ended",
		Set: func(s *settings, _ string) error { s.quiet, s.verbose = true, false; return nil }},
	{Long: "reservation", Short: 'R', Arg: "NAME", Complete: getopt.Reservations, Help: "only jobs in this reservation",
		Set: func(s *settings, v string) error { s.reservation = v; return nil }},
	{Long: "sibling", Arg: "CLUSTER", Help: "remove a federated job's sibling", Support: getopt.Ignores, Why: oneCluster},
	{Long: "signal", Short: 's', Arg: "SIGNAL", Complete: getopt.Signals,
		Help: "send this signal, and do not cancel", Set: (*settings).setSignal},
	{Long: "state", Short: 't', Arg: "STATE", Choices: []string{"PENDING", "RUNNING", "SUSPENDED"},
		Help: "only jobs in this state",
		Set:  func(s *settings, v string) error { return s.setState(v, "Invalid job state specified") }},
	{Long: "usage"},
	{Long: "user", Short: 'u', Arg: "USER", Env: "SCANCEL_USER", Complete: getopt.Users,
		Help: "only jobs of this user", Set: (*settings).setUser},
	{Long: "verbose", Short: 'v', Help: "say what is done, and which jobs had already ended",
		Set: func(s *settings, _ string) error { s.verbose, s.quiet = !s.quiet, false; return nil }},
	{Long: "version", Short: 'V'},
	{Long: "wckey", Arg: "KEY", Env: "SCANCEL_WCKEY", Help: "only jobs with this workload key",
		Set: func(s *settings, v string) error { s.wckey = v; return nil }},
}

var syntax = cli.Syntax[settings]{Options: options, Manual: manual}

func manual() *getopt.Manual {
	return &getopt.Manual{
		Synopsis: []string{"[OPTION]... [JOB[_TASKS][.STEP]]..."},
		Description: "Cancel or signal jobs, array tasks and steps, named by id or chosen by filters that must all match.\n\n" +
			"A cancelled job gets SIGCONT and SIGTERM, and SIGKILL once the cluster's kill_wait has passed.",
		Options: getopt.Rows(options),
		Operand: getopt.Jobs,
		Environment: []getopt.Variable{
			{Name: "SCANCEL_BATCH", Help: "true stands for --batch"},
			{Name: "SCANCEL_FULL", Help: "true stands for --full"},
			{Name: "SCANCEL_INTERACTIVE", Help: "true stands for --interactive"},
			{Name: "SCANCEL_STATE", Help: "the default of --state"},
			{Name: "SCANCEL_VERBOSE", Help: "true stands for --verbose"},
		},
		Examples: []getopt.Example{
			{Command: "scancel '12_[4-9]'", Help: "Cancel six tasks of an array."},
			{Command: "scancel --me --state=PENDING", Help: "Cancel your jobs that have not started."},
			{Command: "scancel --batch --signal=USR1 12", Help: "Signal the script of job 12."},
		},
	}
}

// readEnvironment takes the defaults that variables give. A switch with an odd
// value is reported and passed over.
func (s *settings) readEnvironment(call *cli.Call) error {
	for _, v := range []struct {
		name string
		into *bool
	}{
		{"SCANCEL_BATCH", &s.batch}, {"SCANCEL_FULL", &s.full},
		{"SCANCEL_INTERACTIVE", &s.interactive}, {"SCANCEL_VERBOSE", &s.verbose},
	} {
		switch value, set := os.LookupEnv(v.name); strings.ToLower(value) {
		case "true", "t":
			*v.into = true
		case "false", "f":
		default:
			if set {
				call.Errorf("Unrecognized %s value: %s", v.name, value)
			}
		}
	}
	if value, set := os.LookupEnv("SCANCEL_STATE"); set {
		if err := s.setState(value, "Unrecognized SCANCEL_STATE value"); err != nil {
			return err
		}
	}
	return getopt.ApplyEnv(options, s, os.LookupEnv)
}

func (s *settings) setState(text, complaint string) error {
	var ok bool
	s.state, ok = job.ParseState(text)
	if !ok {
		return cli.Verbatim(complaint + ": " + text + "\nValid job states are PENDING, RUNNING, and SUSPENDED")
	}
	return nil
}

func (s *settings) setSignal(text string) error {
	var ok bool
	s.signal, ok = unit.ParseSignal(text)
	if !ok || s.signal <= 0 {
		return cli.Verbatim("Unknown job signal: " + text)
	}
	return nil
}

func (s *settings) setUser(name string) error {
	uid, ok := lookup.User(name)
	if !ok {
		return fmt.Errorf("Invalid user name: %s", name)
	}
	s.user, s.uid = name, &uid
	return nil
}
