// Package slurmrestd is the command line of the REST server. The server itself is
// package restserver, in the other binary, which this process becomes.
package slurmrestd

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"sloop/cmd/internal/cli"
	"sloop/compat/getopt"
	"sloop/spool/layout"
)

// Command is slurmrestd.
var Command = &cli.Command{Name: "slurmrestd", Summary: "serve Slurm's REST API", Run: run, Manual: manual}

// Settings are what the command line says.
type Settings struct {
	// Addresses are HOST:PORT or unix:PATH.
	Addresses []string
	// Methods, Versions and Parts are the plugins that are on, by their short names.
	Methods, Versions, Parts []string
	Connections              int
	Verbose                  bool
}

// The ways in which a client proves who it is.
const (
	ByToken  = "jwt"
	BySocket = "local"
)

const usualConnections = 1024

// plugins is one of Slurm's lists of them.
type plugins struct {
	kind, prefix string
	names        []string
}

var (
	methods  = plugins{"REST authentication", "rest_auth/", []string{BySocket, ByToken}}
	versions = plugins{"data_parser", "data_parser/", []string{"v0.0.42", "v0.0.43", "v0.0.44", "v0.0.45"}}
	parts    = plugins{"OpenAPI", "openapi/", []string{"slurmctld", "slurmdbd", "util"}}
)

func (p *plugins) choose(chosen *[]string, list string) error {
	if list == "list" {
		return getopt.Listing("Possible " + p.kind + " plugins:\n" + p.prefix + strings.Join(p.names, "\n"+p.prefix) + "\n")
	}
	*chosen = nil
	for name := range strings.SplitSeq(list, ",") {
		name = strings.TrimPrefix(name, p.prefix)
		if name == "latest" && p == &versions {
			name = p.names[len(p.names)-1]
		}
		if !slices.Contains(p.names, name) {
			return fmt.Errorf("there is no plugin %s%s: choose from %s", p.prefix, name, strings.Join(p.names, ", "))
		}
		*chosen = append(*chosen, name)
	}
	return nil
}

const asCaller = "each request is carried out as the user who makes it"

var options = []getopt.Option[Settings]{
	{Short: 'a', Arg: "METHODS", Env: "SLURMRESTD_AUTH_TYPES", Help: "accept only these of rest_auth/jwt and rest_auth/local",
		Set: func(s *Settings, v string) error { return methods.choose(&s.Methods, v) }},
	{Short: 'd', Arg: "VERSIONS", Env: "SLURMRESTD_DATA_PARSER_PLUGINS", Help: "serve only these of v0.0.42 to v0.0.45",
		Set: func(s *Settings, v string) error { return versions.choose(&s.Versions, v) }},
	{Short: 'f', Arg: "FILE", Help: "read this slurm.conf", Support: getopt.Ignores, Why: "the cluster is that of the other commands"},
	{Short: 'g', Arg: "GROUP", Help: "run under this group", Support: getopt.Ignores, Why: asCaller},
	{Long: "help", Short: 'h'},
	{Long: "max-connections", Arg: "N", Env: "SLURMRESTD_MAX_CONNECTIONS", Help: "hold at most this many connections at each address, and not 1024",
		Set: setConnections},
	{Short: 's', Arg: "PARTS", Env: "SLURMRESTD_OPENAPI_PLUGINS", Help: "serve only these of slurmctld, slurmdbd and util",
		Set: func(s *Settings, v string) error { return parts.choose(&s.Parts, v) }},
	{Short: 't', Arg: "N", Help: "use this many threads", Support: getopt.Ignores, Why: "each request has a process"},
	{Short: 'u', Arg: "USER", Help: "run as this user", Support: getopt.Ignores, Why: asCaller},
	{Short: 'v', Help: "log each request", Set: func(s *Settings, _ string) error { s.Verbose = true; return nil }},
	{Long: "version", Short: 'V'},
}

func setConnections(s *Settings, text string) (err error) {
	if s.Connections, err = strconv.Atoi(text); err != nil || s.Connections < 1 {
		return fmt.Errorf("--max-connections takes a number from 1 up, not %q", text)
	}
	return nil
}

var syntax = cli.Syntax[Settings]{Options: options, Manual: manual}

func manual() *getopt.Manual {
	return &getopt.Manual{
		Synopsis: []string{"[OPTION]... {[HOST]:PORT | unix:PATH}..."},
		Description: "Serve Slurm's REST API, v0.0.42 to v0.0.45, for the queue that the other commands use. " +
			"Without an address, take those in SLURMRESTD_LISTEN. Port 0 is any that is free, and the log names it.\n\n" +
			"A client sends a token from `scontrol token`, or on a Unix socket may be known by that. " +
			"For the service, run it as root: each request is carried out by a process of the user who makes it.",
		Options:  getopt.Rows(options),
		Examples: []getopt.Example{{Command: "slurmrestd localhost:6820", Help: "Serve this machine's own clients."}},
	}
}

// Parse reads the call's arguments, as cli.Syntax.Parse does.
func Parse(call *cli.Call) (s *Settings, status int, done bool) {
	s = &Settings{Methods: methods.names, Versions: versions.names, Parts: parts.names}
	if err := getopt.ApplyEnv(options, s, os.LookupEnv); err != nil {
		return nil, syntax.Report(call, err), true
	}
	if s.Addresses, status, done = syntax.Parse(call, s); done {
		return nil, status, true
	}
	if len(s.Addresses) == 0 {
		s.Addresses = strings.FieldsFunc(os.Getenv("SLURMRESTD_LISTEN"), func(r rune) bool { return r == ',' })
	}
	if len(s.Addresses) == 0 {
		return nil, syntax.Report(call, errors.New("give an address to listen at, such as localhost:6820 or unix:PATH")), true
	}
	s.Connections = cmp.Or(s.Connections, usualConnections)
	return s, 0, false
}

func run(call *cli.Call) int {
	if _, status, done := Parse(call); done {
		return status
	}
	path, err := layout.Sibling(layout.NetBinary)
	if err == nil {
		err = syscall.Exec(path, append([]string{"slurmrestd"}, call.Args...), os.Environ())
	}
	return call.Fail("", err)
}
