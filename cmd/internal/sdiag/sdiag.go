// Package sdiag is the command that counts the day's jobs, for health checks and exporters.
package sdiag

import (
	_ "embed"
	"errors"
	"fmt"
	"time"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/dump"
	"sloop/compat/accounting"
	"sloop/compat/getopt"
	"sloop/compat/job"
	"sloop/spool/wire"
)

// Command is sdiag.
var Command = &cli.Command{Name: "sdiag", Summary: "count the jobs of today", Run: run, Manual: manual}

//go:embed report.txt
var report string

type settings struct {
	document dump.Format
	clusters string
}

const (
	noCalls   = "calls are not counted"
	noCounter = "the counts come from the jobs' records"
)

var options = []getopt.Option[settings]{
	{Long: "autocomplete", Arg: "PREFIX", Hidden: true},
	{Long: "all", Short: 'a', Help: "show everything, as without it", Set: func(*settings, string) error { return nil }},
	{Long: "help", Short: 'h'},
	{Long: "reset", Short: 'r', Help: "count from now on", Support: getopt.Refuses, Why: noCounter, Set: func(*settings, string) error {
		return errors.New("--reset is not supported: " + noCounter)
	}},
	{Long: "sort-by-id", Short: 'i', Help: "sort the calls by type and user", Support: getopt.Ignores, Why: noCalls},
	{Long: "cluster", Short: 'M', Aliases: []string{"clusters"}, Arg: "NAME", Help: "ask this cluster", Set: func(s *settings, v string) error { s.clusters = v; return nil }},
	{Long: "no-trunc", Help: "show long lists of calls whole", Support: getopt.Ignores, Why: noCalls},
	{Long: "sort-by-time", Short: 't', Help: "sort the calls by their total time", Support: getopt.Ignores, Why: noCalls},
	{Long: "sort-by-time2", Short: 'T', Help: "sort the calls by their mean time", Support: getopt.Ignores, Why: noCalls},
	{Long: "usage"},
	{Long: "version", Short: 'V'},
	{Long: "json", Arg: "PARSER", Optional: true, Help: dump.JSONHelp, Set: func(s *settings, v string) error { return s.document.SetJSON(v) }},
	{Long: "yaml", Arg: "PARSER", Optional: true, Help: dump.YAMLHelp, Set: func(s *settings, v string) error { return s.document.SetYAML(v) }},
}

var syntax = cli.Syntax[settings]{Options: options, Manual: manual}

func manual() *getopt.Manual {
	return &getopt.Manual{
		Synopsis: []string{"[OPTION]..."},
		Description: "Count the jobs that were submitted, started, completed and cancelled since midnight UTC, and those that wait or run now.\n\n" +
			"The figures on Slurm's threads, scheduling cycles and calls are there for the tools that read them, and are zero.",
		Options:  getopt.Rows(options),
		Examples: []getopt.Example{{Command: "sdiag --json | jq .statistics.jobs_pending", Help: "Feed a monitor."}},
	}
}

func run(call *cli.Call) int {
	var s settings
	if _, status, done := syntax.Parse(call, &s); done {
		return status
	}
	if err := s.print(call); err != nil {
		return syntax.Report(call, err)
	}
	return 0
}

func (s *settings) print(call *cli.Call) error {
	client, err := wire.NewClient()
	if err != nil {
		return err
	}
	if err := call.CheckClusters(client, s.clusters); err != nil {
		return err
	}
	now := time.Now()
	n := accounting.Statistics{Since: job.TimeOf(now.Truncate(24 * time.Hour)), Now: job.TimeOf(now)}
	if err := wire.History.Each(client, &wire.HistoryFilter{Since: n.Since, Duplicates: true}, func(j *job.Job) error { n.Add(j); return nil }); err != nil {
		return err
	}
	if !s.document.Wanted() {
		call.Printf(report, moment(n.Now), moment(n.Since), n.Submitted, n.Started, n.Completed, n.Cancelled, n.Pending, n.Running, n.Backfilled, n.HetBackfilled)
		return nil
	}
	state, err := wire.Cluster.Do(client, &wire.None{})
	if err == nil {
		s.document.Print(call, &state.Cluster, func(d *dump.Document) { d.Statistics(&n) })
	}
	return err
}

func moment(t job.Time) string {
	return fmt.Sprintf("%s (%d)", t.Time().Format("Mon Jan 02 15:04:05 2006"), t.Unix())
}
