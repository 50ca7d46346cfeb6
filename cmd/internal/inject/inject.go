// Package inject is `sloop inject`: a fault for a running job, on demand.
package inject

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"sloop/cmd/internal/cli"
	"sloop/compat/getopt"
	"sloop/compat/job"
	"sloop/spool/wire"
)

// Command is `sloop inject`.
var Command = &cli.Command{Name: "inject", Summary: "make a fault happen to a running job", Run: run, Manual: manual}

var faults = []getopt.Subcommand{
	{Name: string(wire.FaultTimeout), Args: "JOB...", Operand: getopt.Jobs, Help: "reach the time limit"},
	{Name: string(wire.FaultOOM), Args: "JOB...", Operand: getopt.Jobs, Help: "run out of memory"},
	{Name: string(wire.FaultPreempt), Args: "JOB...", Operand: getopt.Jobs, Help: "give way to another job"},
	{Name: string(wire.FaultNodeFail), Args: "JOB...", Operand: getopt.Jobs, Help: "lose a node"},
}

var options = []getopt.Option[struct{}]{{Long: "help", Short: 'h'}}

var syntax = cli.Syntax[struct{}]{Options: options, Manual: manual, Status: 2}

func manual() *getopt.Manual {
	return &getopt.Manual{
		Synopsis: []string{"FAULT JOB..."},
		Description: "Make a fault happen to running jobs now, with the signals, log lines, states and requeues of the real one.\n\n" +
			"For an array, it happens to each task that is running.",
		Options:     options,
		Subcommands: faults,
		Examples:    []getopt.Example{{Command: "sloop inject preempt 12", Help: "See whether job 12 resumes from its checkpoint."}},
	}
}

func run(call *cli.Call) int {
	operands, status, done := syntax.Parse(call, &struct{}{})
	if done {
		return status
	}
	action, err := parse(operands)
	if err != nil {
		return syntax.Report(call, err)
	}
	client, err := wire.NewClient()
	if err != nil {
		return call.Fail("", err)
	}
	outcomes, err := wire.Act.Do(client, action)
	if err != nil {
		return call.Fail("", err)
	}
	for _, failure := range outcomes.Failures {
		status = call.Fail("job "+cmp.Or(failure.Job, action.Targets[failure.Target].String()), failure.Code)
	}
	return status
}

func parse(operands []string) (*wire.Action, error) {
	if len(operands) < 2 || !slices.ContainsFunc(faults, func(f getopt.Subcommand) bool { return f.Name == operands[0] }) {
		return nil, errors.New("give a fault (timeout, oom, preempt or node-fail), then a job")
	}
	action := &wire.Action{Verb: wire.Inject, Fault: wire.Fault(operands[0])}
	for _, operand := range operands[1:] {
		for _, text := range job.SplitRefs(operand) {
			ref, err := job.ParseRef(text)
			if err != nil || ref.Step != nil {
				return nil, fmt.Errorf("%q is not a job's id", text)
			}
			action.Targets = append(action.Targets, ref)
		}
	}
	return action, nil
}
