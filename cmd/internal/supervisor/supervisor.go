// Package supervisor is the way in to the processes that run a job.
package supervisor

import (
	"errors"

	"sloop/cmd/internal/cli"
	"sloop/compat/job"
	"sloop/runner/tree"
	"sloop/runner/view"
	"sloop/spool/layout"
	"sloop/spool/supervise"
	"sloop/spool/wire"
)

// Command runs jobs for a dispatcher.
var Command = &cli.Command{Name: wire.SupervisorName, Summary: "run one job at a time", Run: run}

// Errand works on a job's files for its supervisor.
var Errand = &cli.Command{Name: supervise.ErrandName, Summary: "handle a job's files as its owner", Run: runErrand}

func run(call *cli.Call) int {
	if len(call.Args) != 2 {
		return call.Fail("", errors.New("only a dispatcher starts this"))
	}
	tree.Name(call.Name)
	if err := supervise.Run(layout.Spool(call.Args[0]), job.SupervisorID(call.Args[1])); err != nil {
		return call.Fail("", err)
	}
	return 0
}

func runErrand(call *cli.Call) int {
	var status int
	var err error
	if len(call.Args) == 1 {
		status, err = view.Serve(call.Args[0])
	} else {
		err = supervise.RunErrand()
	}
	if err != nil {
		return call.Fail("", err)
	}
	return status
}
