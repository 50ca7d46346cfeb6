// Package sgather is the command that fetches a file from each node of a job.
package sgather

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"sloop/cmd/internal/allocate"
	"sloop/cmd/internal/cli"
	"sloop/compat/getopt"
	"sloop/compat/job"
	"sloop/compat/message"
	"sloop/runner/tidy"
	"sloop/spool/wire"
)

// Command is sgather.
var Command = &cli.Command{Name: "sgather", Summary: "fetch a file from each node of a job", Manual: manual, Run: run}

type settings struct {
	force, keep, preserve, recursive, verbose bool
}

const noNetwork = "nothing crosses a network"

var syntax = cli.Syntax[settings]{Options: options, Manual: manual}

var options = []getopt.Option[settings]{
	{Long: "compress", Short: 'C', Env: "SGATHER_COMPRESS", Help: "compress the file on its way", Support: getopt.Ignores, Why: noNetwork},
	{Long: "force", Short: 'f', Env: "SGATHER_FORCE", Help: "pass over a node that lacks the file",
		Set: func(s *settings, _ string) error { s.force = true; return nil }},
	{Long: "fanout", Short: 'F', Arg: "N", Env: "SGATHER_FANOUT", Help: "how many nodes send at once", Support: getopt.Ignores, Why: noNetwork},
	{Long: "keep", Short: 'k', Env: "SGATHER_KEEP", Help: "do not remove the source afterwards",
		Set: func(s *settings, _ string) error { s.keep = true; return nil }},
	{Long: "preserve", Short: 'p', Env: "SGATHER_PRESERVE", Help: "keep the source's times and modes",
		Set: func(s *settings, _ string) error { s.preserve = true; return nil }},
	{Long: "recursive", Short: 'r', Env: "SGATHER_RECURSIVE", Help: "fetch a directory",
		Set: func(s *settings, _ string) error { s.recursive = true; return nil }},
	{Long: "timeout", Short: 't', Arg: "SECONDS", Env: "SGATHER_TIMEOUT", Help: "how long a message may take", Support: getopt.Ignores, Why: noNetwork},
	{Long: "verbose", Short: 'v', Help: "say what is copied where",
		Set: func(s *settings, _ string) error { s.verbose = true; return nil }},
	{Long: "version", Short: 'V'},
	{Long: "help"},
	{Long: "usage"},
}

func manual() *getopt.Manual {
	return &getopt.Manual{
		Synopsis: []string{"[OPTION]... SOURCE DESTINATION"},
		Description: "Fetch a file from each node of the enclosing job, to DESTINATION.NODE.\n\n" +
			"Once every copy is made, the sources are removed. The nodes have a TMPDIR each, and share all other files.",
		Options:  getopt.Rows(options),
		Operand:  getopt.Files,
		Examples: []getopt.Example{{Command: `sgather "$TMPDIR/result" result`, Help: "Collect each node's result in a job script."}},
	}
}

func run(call *cli.Call) int {
	var s settings
	if err := getopt.ApplyEnv(options, &s, os.LookupEnv); err != nil {
		return syntax.Report(call, err)
	}
	names, status, done := syntax.Parse(call, &s)
	switch {
	case done:
		return status
	case len(names) != 2 || names[0] == "" || names[1] == "":
		call.Sayf("Need two file names\nTry \"sgather --help\" for more information")
		return 1
	}
	found, err := findJob()
	if err != nil {
		return call.Fail("", err)
	}
	sources := map[string]bool{}
	for _, node := range job.NodeNames(found.Record().Allocation.Shares) {
		source, destination := found.Places.ReachInput(names[0], node), found.Places.Maps.ResolveOutput(names[1]+"."+node)
		if s.verbose {
			call.Infof("%s:%s to %s", node, names[0], destination)
		}
		switch err := s.copy(call, source, destination); {
		case err == nil:
			sources[found.Places.Reach(names[0], node)] = true
		case !s.force || !errors.Is(err, fs.ErrNotExist):
			call.Errorf("%s:%s: %s", node, names[0], message.Strerror(err))
			status = 1
		}
	}
	if s.keep || status != 0 {
		return status
	}
	for source := range sources {
		if err := tidy.RemoveAll(filepath.Clean(source)); err != nil {
			status = call.Fail("", err)
		}
	}
	return status
}

func findJob() (*allocate.Job, error) {
	ref, err := allocate.ParseRef(os.Getenv("SLURM_JOB_ID"))
	if err != nil {
		return nil, errors.New("it runs only inside a job")
	}
	client, err := wire.NewClient()
	if err != nil {
		return nil, err
	}
	return allocate.Find(client, ref)
}

func (s *settings) copy(call *cli.Call, source, destination string) error {
	info, err := os.Stat(source)
	switch {
	case err != nil:
		return err
	case info.IsDir() && !s.recursive:
		return errors.New("it is a directory, which takes --recursive")
	}
	flags := "-RL"
	if s.preserve {
		flags += "p"
	}
	copier := exec.Command("cp", flags, "--", source, destination)
	copier.Stderr = call.Err
	return copier.Run()
}
