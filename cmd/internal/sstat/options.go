package sstat

import (
	"slices"

	"sloop/cmd/internal/cli"
	"sloop/compat/accounting"
	"sloop/compat/getopt"
	"sloop/compat/job"
	"sloop/compat/report"
)

// settings is the command line.
type settings struct {
	refs                 []job.Ref
	format               string
	grid                 report.Grid[accounting.Row]
	view                 accounting.View
	allSteps, listFields bool
}

var options = []getopt.Option[settings]{
	{Long: "autocomplete", Arg: "PREFIX", Hidden: true},
	{Long: "allsteps", Short: 'a', Help: "show all of a job's steps, and not only the first that srun made",
		Set: func(s *settings, _ string) error { s.allSteps = true; return nil }},
	{Long: "helpformat", Short: 'e', Help: "list the fields",
		Set: func(s *settings, _ string) error { s.listFields = true; return nil }},
	{Long: "help", Short: 'h'},
	{Long: "jobs", Short: 'j', Arg: "LIST", Complete: getopt.Jobs, Help: "jobs or steps to show, as in 12 or 12.batch", Set: addJobs},
	{Long: "noheader", Short: 'n', Help: "print no header",
		Set: func(s *settings, _ string) error { s.grid.NoHeader = true; return nil }},
	{Long: "fields", Arg: "FIELDS", Hidden: true, Set: addFormat},
	{Long: "format", Short: 'o', Arg: "FIELDS", Complete: getopt.Fields, Help: "fields to show, each as NAME[%[-]WIDTH]", Set: addFormat},
	{Long: "noconvert", Help: "show sizes in bytes",
		Set: func(s *settings, _ string) error { s.view.Units.Unconverted = true; return nil }},
	{Long: "pidformat", Short: 'i', Help: "show the processes of each step",
		Set: func(s *settings, _ string) error { return addFormat(s, "JobID,Nodelist,Pids") }},
	{Long: "parsable", Short: 'p', Help: "end each value with a bar, and cut none",
		Set: func(s *settings, _ string) error { s.grid.Parsable = report.Terminated; return nil }},
	{Long: "parsable2", Short: 'P', Help: "put a bar between values, and cut none",
		Set: func(s *settings, _ string) error { s.grid.Parsable = report.Separated; return nil }},
	{Long: "usage"},
	{Long: "verbose", Short: 'v', Help: "say more", Support: getopt.Ignores, Why: "there is no more to say"},
	{Long: "version", Short: 'V'},
}

func addFormat(s *settings, fields string) error {
	s.format += fields + ","
	return nil
}

func addJobs(s *settings, list string) error {
	refs, err := accounting.ParseRefs(list)
	if err != nil {
		return cli.Fatalf("sstat", "%v", err)
	}
	for _, ref := range refs {
		if !slices.ContainsFunc(s.refs, func(known job.Ref) bool { return known.String() == ref.String() }) {
			s.refs = append(s.refs, ref)
		}
	}
	return nil
}

func manual() *getopt.Manual {
	return &getopt.Manual{
		Synopsis:    []string{"[OPTION]... -j JOB[.STEP]"},
		Description: "Show what the steps of a running job have used so far.\n\nFor steps that have ended, see sacct.",
		Options:     getopt.Rows(options),
		Operand:     getopt.Jobs,
		Fields:      accounting.StatFields().Manual(),
		Examples: []getopt.Example{
			{Command: "sstat -a -j 12 -o JobID,AveCPU,MaxRSS", Help: "Show the CPU time and the peak memory of job 12."},
		},
	}
}
