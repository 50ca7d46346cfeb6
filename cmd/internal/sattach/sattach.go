// Package sattach is the command that joins the streams of a running step.
package sattach

import (
	"cmp"
	"os"

	"sloop/cmd/internal/allocate"
	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/relay"
	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/runner/term"
	"sloop/spool/wire"
)

// Command is sattach.
var Command = &cli.Command{Name: "sattach", Summary: "join the streams of a running step", Manual: manual, Run: run}

func run(call *cli.Call) int {
	var s settings
	operands, status, done := syntax.Parse(call, &s)
	if done {
		return status
	}
	if len(operands) != 1 {
		return misused(call, "too many parameters")
	}
	ref, err := allocate.ParseRef(operands[0])
	switch {
	case err != nil:
		call.Infof("fatal: %v", err)
		return 1
	case ref.Step == nil:
		return misused(call, "Failed to parse stepid from command line options")
	case *ref.Step == job.BatchStep || *ref.Step == job.ExternStep:
		call.Errorf("Cannot be used with extern or batch steps")
		return 1
	}
	grant, link, err := attach(ref)
	if err != nil {
		return call.Fail("Could not get job step info", err)
	}
	defer link.Close()
	if s.layout {
		printLayout(call, grant)
		return 0
	}
	return s.follow(call, link, len(grant.Tasks))
}

func misused(call *cli.Call, problem string) int {
	call.Errorf("%s", problem)
	call.Printf("Usage: sattach [options] <jobid.stepid>\n")
	return 1
}

func attach(ref job.Ref) (*wire.StepGrant, *wire.Conn, error) {
	client, err := wire.NewClient()
	if err != nil {
		return nil, nil, err
	}
	found, err := allocate.Find(client, ref)
	if err != nil {
		return nil, nil, err
	}
	return found.Attach(*ref.Step)
}

func printLayout(call *cli.Call, grant *wire.StepGrant) {
	nodes := job.NodeNames(grant.Step.Shares)
	ranks := make([][]int, len(nodes))
	for rank, place := range grant.Tasks {
		ranks[place.Node] = append(ranks[place.Node], rank)
	}
	call.Printf("Job step layout:\n\t%d tasks, %d nodes (%s)\n\n", len(grant.Tasks), len(nodes), hostlist.Compress(nodes))
	for i, node := range nodes {
		call.Printf("\tNode %d (%s), %d task(s): ", i, node, len(ranks[i]))
		for _, rank := range ranks[i] {
			call.Printf("%d ", rank)
		}
		call.Printf("\n")
	}
}

// follow relays until the step ends, and returns the highest of its exit codes.
func (s *settings) follow(call *cli.Call, link *wire.Conn, tasks int) (status int) {
	if s.terminal {
		restore, _ := term.Console(0).Raw() // without a terminal, input is relayed as it is
		defer restore()
	}
	go s.forwardInput(link)
	sinks := [...]*relay.Sink{relay.Stdout: relay.NewSink(os.Stdout), relay.Stderr: relay.NewSink(os.Stderr)}
	for {
		var news relay.News
		if wire.Receive(link, &news) != nil {
			return status
		}
		if news.Exit != nil {
			status = max(status, report(call, news.Rank, *news.Exit))
		} else if only := cmp.Or(s.only[news.Stream], s.only[relay.Stdout]); only == nil || *only == news.Rank {
			if err := sinks[news.Stream].Print(s.label(news.Rank, tasks), news.Text); err != nil {
				return call.Fail("", err)
			}
		}
	}
}

func (s *settings) label(rank, tasks int) string {
	if !s.labels {
		return ""
	}
	return relay.Label(rank, tasks)
}

func report(call *cli.Call, rank int, exit job.Exit) int {
	if exit.Code() != 0 {
		call.Errorf("task %d exited with exit code %d", rank, exit.Code())
	}
	return exit.Code()
}

func (s *settings) forwardInput(link *wire.Conn) {
	keyboard := relay.NewKeyboard(os.Stdin)
	for {
		text := keyboard.Read()
		if wire.Send(link, &relay.Typed{Rank: s.reader, Text: text}) != nil || len(text) == 0 {
			return
		}
	}
}
