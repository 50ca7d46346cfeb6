// Package seff is the command that says how well a job used what it asked for.
package seff

import (
	"time"

	"sloop/cmd/internal/cli"
	"sloop/compat/accounting"
	"sloop/compat/getopt"
	"sloop/compat/job"
	"sloop/spool/wire"
)

// Command is seff.
var Command = &cli.Command{Name: "seff", Summary: "say how well a job used its CPUs and memory", Run: run, Manual: manual}

var options = []getopt.Row{
	{Long: "help", Short: 'h'},
	{Long: "version", Short: 'v'},
	{Short: 'd', Help: "show the raw data", Support: getopt.Ignores, Why: "sacct shows it"},
}

var syntax = cli.Syntax[struct{}]{Options: options, Manual: manual}

func manual() *getopt.Manual {
	return &getopt.Manual{
		Synopsis: []string{"JOB"},
		Description: "Say how well a job used the CPUs and the memory that it held.\n\n" +
			"The memory is that of the step with the highest peak. The exit status is 2 if there is no such job.",
		Options:  options,
		Operand:  getopt.Jobs,
		Examples: []getopt.Example{{Command: "seff 12_3", Help: "Report on task 3 of array 12."}},
	}
}

func run(call *cli.Call) int {
	operands, status, done := syntax.Parse(call, &struct{}{})
	if done {
		return status
	}
	if len(operands) != 1 {
		syntax.Report(call, getopt.ErrUsage)
		return 1
	}
	client, err := wire.NewClient()
	if err != nil {
		return call.Fail("", err)
	}
	j, err := find(client, operands[0])
	if err != nil {
		return call.Fail("", err)
	}
	if j == nil {
		call.Sayf("Job not found.")
		return 2
	}
	state, err := wire.Cluster.Do(client, &wire.None{})
	if err != nil {
		return call.Fail("", err)
	}
	view := &accounting.View{Now: job.TimeOf(time.Now()), Site: state.Cluster.AccountingSite()}
	accounting.WriteEfficiency(call.Out, accounting.Row{Job: j, View: view})
	return 0
}

// find returns the one record that text names, or nil.
func find(client *wire.Client, text string) (*job.Job, error) {
	ref, err := job.ParseRef(text)
	if err != nil {
		return nil, nil //nolint:nilerr // no job has such an id
	}
	ref.Exact = true
	jobs, err := wire.History.All(client, &wire.HistoryFilter{Refs: []job.Ref{ref}, Steps: true, Accounted: true})
	if len(jobs) == 0 {
		return nil, err
	}
	return jobs[0], err
}
