package sattach

import (
	"fmt"
	"strconv"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/relay"
	"sloop/compat/getopt"
)

type settings struct {
	labels, layout, terminal bool
	// reader is the one task that gets the input, and only has the one whose
	// output is shown, for each stream. Nil is all of them.
	reader *int
	only   [2]*int
}

var syntax = cli.Syntax[settings]{Options: options, Manual: manual}

var options = []getopt.Option[settings]{
	{Long: "autocomplete", Arg: "PREFIX", Hidden: true},
	{Long: "help", Short: 'h'},
	{Long: "label", Short: 'l', Help: "put the task's rank before each line",
		Set: func(s *settings, _ string) error { s.labels = true; return nil }},
	{Long: "quiet", Short: 'Q', Help: "print only errors", Support: getopt.Ignores, Why: "sattach prints nothing else of its own"},
	{Long: "usage", Short: 'u'},
	{Long: "verbose", Short: 'v', Help: "print more", Support: getopt.Ignores, Why: "there is nothing more to tell"},
	{Long: "version", Short: 'V'},
	{Long: "layout", Help: "print where the tasks are, and do not attach",
		Set: func(s *settings, _ string) error { s.layout = true; return nil }},
	{Long: "debugger-test", Hidden: true, Help: "test the interface for parallel debuggers", Support: getopt.Ignores, Why: "there is no such interface"},
	{Long: "input-filter", Arg: "RANK", Help: "send input to this task alone",
		Set: func(s *settings, v string) error { return setRank(&s.reader, "input-filter", v) }},
	{Long: "output-filter", Arg: "RANK", Help: "show the standard output of this task alone",
		Set: func(s *settings, v string) error { return setRank(&s.only[relay.Stdout], "output-filter", v) }},
	{Long: "error-filter", Arg: "RANK", Help: "show the standard error of this task alone",
		Set: func(s *settings, v string) error { return setRank(&s.only[relay.Stderr], "error-filter", v) }},
	{Long: "pty", Help: "pass keys on as they are typed, to a step that has a terminal",
		Set: func(s *settings, _ string) error { s.terminal = true; return nil }},
}

func setRank(into **int, option, text string) error {
	rank, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return fmt.Errorf("Invalid numeric value %q for %s.", text, option) //nolint:staticcheck // Slurm's words
	}
	*into = new(int(rank))
	return nil
}

func manual() *getopt.Manual {
	return &getopt.Manual{
		Synopsis: []string{"[OPTION]... JOB.STEP"},
		Description: "Join the streams of a running step.\n\n" +
			"sattach shows what the step's tasks wrote lately and all that they write from now on, " +
			"passes its own input to them, and ends with the step.",
		Options:  getopt.Rows(options),
		Operand:  getopt.Jobs,
		Examples: []getopt.Example{{Command: "sattach -l 12.0", Help: "Watch the first step of job 12."}},
	}
}
