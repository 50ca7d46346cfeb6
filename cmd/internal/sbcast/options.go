package sbcast

import (
	"strings"

	"sloop/cmd/internal/broadcast"
	"sloop/cmd/internal/cli"
	"sloop/compat/getopt"
	"sloop/spool/site"
)

type settings struct {
	call *cli.Call
	broadcast.Options
	job, nodes string
	libraries  bool
	excluded   string
	verbose    bool
	places     site.Places
}

const noNetwork = "nothing crosses a network"

var syntax = cli.Syntax[settings]{Options: options, Manual: manual}

var options = []getopt.Option[settings]{
	{Long: "autocomplete", Arg: "PREFIX", Hidden: true},
	{Long: "compress", Short: 'C', Arg: "LIBRARY", Optional: true, Env: "SBCAST_COMPRESS",
		Help: "compress the file on its way", Support: getopt.Ignores, Why: noNetwork, Set: (*settings).checkCompression},
	{Long: "exclude", Arg: "DIRS", Env: "SBCAST_EXCLUDE", Help: "leave the libraries under these directories out of --send-libs",
		Set: func(s *settings, v string) error { s.excluded = v; return nil }},
	{Long: "treewidth", Aliases: []string{"fanout"}, Short: 'F', Arg: "N", Env: "SBCAST_FANOUT",
		Help: "how many nodes each node passes the file to", Support: getopt.Ignores, Why: noNetwork},
	{Long: "force", Short: 'f', Env: "SBCAST_FORCE", Help: "replace the destination if it exists",
		Set: func(s *settings, _ string) error { s.Force = true; return nil }},
	{Long: "jobid", Short: 'j', Arg: "JOB[.STEP]", Complete: getopt.Jobs, Help: "the job, where it is not the enclosing one",
		Set: func(s *settings, v string) error { s.job = v; return nil }},
	{Long: "no-allocation", Short: 'Z', Help: "copy to nodes without a job", Support: getopt.Refuses, Why: "use cp",
		Set: func(*settings, string) error {
			return cli.Verbatim("sbcast: error: Received error in response to sbcast credential request: Invalid user id")
		}},
	{Long: "nodelist", Short: 'w', Arg: "NODES", Complete: getopt.Nodes, Help: "copy to only these of the job's nodes",
		Set: func(s *settings, v string) error { s.nodes = v; return nil }},
	{Long: "send-libs", Arg: "yes|no", Optional: true, Env: "SBCAST_SEND_LIBS", Choices: []string{"yes", "no"},
		Help: "also copy a program's shared libraries, to DESTINATION_libs", Set: (*settings).setLibraries},
	{Long: "preserve", Short: 'p', Env: "SBCAST_PRESERVE", Help: "keep the source's times",
		Set: func(s *settings, _ string) error { s.Preserve = true; return nil }},
	{Long: "size", Short: 's', Arg: "SIZE", Env: "SBCAST_SIZE", Help: "the size of each message", Support: getopt.Ignores, Why: noNetwork,
		Set: (*settings).checkSize},
	{Long: "timeout", Short: 't', Arg: "SECONDS", Env: "SBCAST_TIMEOUT", Help: "how long a message may take", Support: getopt.Ignores, Why: noNetwork},
	{Long: "verbose", Short: 'v', Help: "say what is copied where",
		Set: func(s *settings, _ string) error { s.verbose = true; return nil }},
	{Long: "version", Short: 'V'},
	{Long: "help"},
	{Long: "usage"},
}

func (s *settings) checkCompression(library string) error {
	if name := strings.ToLower(library); name != "" && name != "lz4" && name != "none" {
		s.call.Errorf("Compression type '%s' unknown, disabling compression support.", library)
	}
	return nil
}

func (s *settings) checkSize(text string) error {
	if unit := strings.TrimLeft(text, "0123456789"); len(unit) > 1 || !strings.Contains("kKmM", unit) {
		s.call.Sayf("size specification is invalid, ignored")
	}
	return nil
}

func (s *settings) setLibraries(value string) error {
	switch strings.ToLower(value) {
	case "", "yes", "y":
		s.libraries = true
	case "no", "n":
		s.libraries = false
	default:
		s.call.Errorf("Ignoring unrecognized --send-libs value '%s'", value)
	}
	return nil
}

func manual() *getopt.Manual {
	return &getopt.Manual{
		Synopsis: []string{"[OPTION]... SOURCE DESTINATION"},
		Description: "Copy a file to the nodes of a running job.\n\n" +
			"Each node gets a copy in its own TMPDIR. They share all other files, so there it is written once. " +
			"A copy is renamed into place when it is whole. " +
			"A destination that is the source itself is refused.",
		Options:  getopt.Rows(options),
		Operand:  getopt.Files,
		Examples: []getopt.Example{{Command: `sbcast data.bin "$TMPDIR/data.bin"`, Help: "Stage a file from a job script."}},
	}
}
