// Package squeue is the command that lists the queue. It turns its options into
// a queue.Query, which the dispatcher answers with the text to print.
package squeue

import (
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"sloop/cmd/internal/cli"
	"sloop/compat/getopt"
	"sloop/compat/job"
	"sloop/compat/queue"
	"sloop/spool/wire"
)

// Command is squeue.
var Command = &cli.Command{Name: "squeue", Summary: "list the jobs that wait or run", Run: run, Manual: manual}

var syntax = cli.Syntax[settings]{Options: options, Manual: manual}

func run(call *cli.Call) int {
	var s settings
	if err := getopt.ApplyEnv(options, &s, os.LookupEnv); err != nil {
		return syntax.Report(call, err)
	}
	s.inherited = s.traits
	operands, status, done := syntax.Parse(call, &s)
	if done {
		return status
	}
	if s.topic != none {
		s.printTopic(call)
		return 0
	}
	if stray := s.takeOperand(call, operands); len(stray) > 0 {
		call.Errorf("Unrecognized option: %s", stray[0])
		syntax.Report(call, getopt.ErrUsage)
		return 1
	}
	s.Nothing = s.Nothing || slices.ContainsFunc(call.Args, isEmptyList)
	if err := s.complete(call); err != nil {
		return syntax.Report(call, err)
	}
	if s.verbosity > 0 {
		s.printSettings(call)
	}
	client, err := wire.NewClient()
	if err != nil {
		return call.Fail("", err)
	}
	return s.print(call, client)
}

// isEmptyList spots what the rows of -j and -s cannot tell from no list at all.
func isEmptyList(arg string) bool {
	return slices.Contains([]string{"--job=", "--jobs=", "--step=", "--steps="}, arg)
}

// takeOperand uses the first operand as the list of -j or -s, and returns the rest.
func (s *settings) takeOperand(call *cli.Call, operands []string) []string {
	switch {
	case len(operands) > 0 && s.listsJobs:
		s.jobs = &operands[0]
	case len(operands) > 0 && s.Steps:
		s.steps = &operands[0]
	default:
		return operands
	}
	// A document shows the arguments as getopt leaves them, with the operand last.
	at := slices.Index(call.Args, operands[0])
	call.Args = slices.Concat(call.Args[:at], call.Args[at+1:], operands[:1])
	return operands[1:]
}

// print prints a document or a listing, and returns the exit status.
func (s *settings) print(call *cli.Call, client *wire.Client) int {
	var heading string
	if s.clusters != nil {
		if err := call.CheckClusters(client, *s.clusters); err != nil {
			return syntax.Report(call, err)
		}
		state, err := wire.Cluster.Do(client, &wire.None{})
		if err != nil {
			return fail(call, err)
		}
		heading = "CLUSTER: " + state.Cluster.Name + "\n"
	}
	layout := s.prepare(call)
	if s.dump.Wanted() {
		if err := s.printDocument(call, client, layout); err != nil {
			return fail(call, err)
		}
		return 0
	}
	s.Terminal = call.OnTerminal()
	call.AllowControls()
	return s.watch(call, client, layout, heading)
}

// watch prints the listing once, or under --iterate until it is interrupted.
func (s *settings) watch(call *cli.Call, client *wire.Client, layout *queue.Layout, heading string) int {
	for {
		if !s.NoHeader && (s.long || s.verbosity > 0 || s.interval > 0) {
			call.Printf("%s\n", cli.Stamp(cli.Now()))
		}
		if !s.NoHeader {
			call.Out.WriteString(heading)
		}
		if err := wire.Listing.Copy(client, &s.Query, call.Out); err != nil {
			if status := fail(call, err); s.interval == 0 || !errors.Is(err, job.ErrInvalidJobID) {
				return status
			}
		} else if !s.checkOrder(call, layout) {
			return 1
		}
		if s.interval == 0 {
			return 0
		}
		call.Printf("\n")
		if call.Out.Flush() != nil {
			return 1
		}
		time.Sleep(s.interval.Duration())
	}
}

// prepare reports mistakes in the format, and adds to the query what it takes
// to print dates if there are any to print.
func (s *settings) prepare(call *cli.Call) *queue.Layout {
	layout, kind := s.Layout(), "job"
	if s.Steps {
		kind = "job step"
	}
	for _, name := range layout.BadFields {
		call.Errorf("Invalid %s format specification: %s", kind, name)
	}
	if layout.ShowsDates() {
		s.TimeFormat, s.Zone = call.DateSettings()
	}
	return layout
}

// checkOrder reports bad keys, which Slurm finds only once it has jobs to sort.
func (s *settings) checkOrder(call *cli.Call, layout *queue.Layout) (ok bool) {
	for range strings.Count(s.Sort, "b") {
		call.Infof("Invalid sort specification: b")
	}
	if layout.BadKeys != nil {
		call.Errorf("Invalid sort specification: %s", layout.BadKeys[len(layout.BadKeys)-1])
	}
	return layout.BadKeys == nil
}

func fail(call *cli.Call, err error) int {
	if errors.Is(err, job.ErrInvalidJobID) {
		call.Sayf("slurm_load_jobs error: %v", err)
		return 1
	}
	return call.Fail("", err)
}
