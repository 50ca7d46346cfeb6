// Package scontrol is the command that shows and changes jobs, nodes, partitions
// and reservations.
package scontrol

import (
	"errors"
	"fmt"
	"os"
	"time"

	"sloop/cmd/internal/cli"
	"sloop/compat/getopt"
	"sloop/compat/job"
	"sloop/compat/setting"
	"sloop/compat/unit"
	"sloop/spool/wire"
)

// Command is scontrol.
var Command = &cli.Command{Name: "scontrol", Summary: "show and change jobs, nodes, partitions and reservations", Run: run, Manual: manual}

// session is one run of the command, which may be of many lines.
type session struct {
	flags
	call   *cli.Call
	client *wire.Client
	// word is the current command as it was typed, for messages.
	word   string
	status int
	dates  *unit.DateFormat
	over   bool
}

// errReported fails a command that has already said why.
var errReported = errors.New("failed")

func run(call *cli.Call) int {
	s := &session{call: call}
	if err := getopt.ApplyEnv(options, &s.flags, os.LookupEnv); err != nil {
		return syntax().Report(call, err)
	}
	words, status, done := syntax().Parse(call, &s.flags)
	if done {
		return status
	}
	var err error
	s.client, err = wire.NewClient()
	if err == nil {
		err = call.CheckClusters(s.client, s.clusters)
	}
	switch {
	case err != nil:
		return syntax().Report(call, err)
	case len(words) > 0:
		s.do(words)
	default:
		s.converse()
	}
	return s.status
}

func (s *session) do(words []string) {
	s.word = words[0]
	if err := s.perform(words[1:]); err != nil {
		s.fail(err)
	}
}

func (s *session) perform(args []string) error {
	c, ok := setting.Find(commands(), s.word)
	switch {
	case !ok:
		s.call.Sayf("invalid keyword: %s", s.word)
		return errReported
	case c.run == nil:
		return fmt.Errorf("%s is not supported: %s", c.Name, c.lack)
	case len(args) < c.least:
		return setting.Complainf("too few arguments for keyword:%s", s.word)
	case len(args) > c.most:
		return s.tooMany()
	}
	return c.run(s, args)
}

func (s *session) tooMany() error {
	return setting.Complainf("too many arguments for keyword:%s", s.word)
}

// fail reports an error and sets the exit status. --quiet silences complaints.
func (s *session) fail(err error) {
	s.status = 1
	if _, complaint := errors.AsType[setting.Complaint](err); complaint {
		err = cli.Verbatim(err.Error())
	}
	if _, bare := errors.AsType[cli.Verbatim](err); !errors.Is(err, errReported) && (!bare || !s.quiet) {
		syntax().Report(s.call, err)
	}
}

// explain prints the lines that come ahead of a refusal.
func (s *session) explain(refusal *job.Refusal) {
	for _, detail := range refusal.Details {
		s.call.Errorf("%s", detail)
	}
}

// missing says on standard output that something was not found, and fails. A
// document just leaves it out.
func (s *session) missing(format string, args ...any) error {
	if s.dump.Wanted() {
		return nil
	}
	if !s.quiet {
		s.call.Printf(format+"\n", args...)
	}
	return errReported
}

func (s *session) cluster() (*wire.ClusterState, error) {
	return wire.Cluster.Do(s.client, &wire.None{})
}

func now() job.Time { return job.TimeOf(time.Now()) }
