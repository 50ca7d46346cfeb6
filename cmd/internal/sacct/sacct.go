// Package sacct is the command that shows history. It prints each record as it
// arrives, so its memory does not grow with the report.
package sacct

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/lookup"
	"sloop/compat/accounting"
	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/compat/report"
	"sloop/spool/wire"
)

// Command is sacct.
var Command = &cli.Command{Name: "sacct", Summary: "show the history of jobs and what they used", Run: run, Manual: manual}

var syntax = cli.Syntax[settings]{Options: options, Manual: manual, NoHint: true}

const (
	formatVariable = "SACCT_FORMAT"

	defaultFormat = "JobID,JobName,Partition,Account,AllocCPUS,State,ExitCode"
	briefFormat   = "JobID,State,ExitCode,"
	longFormat    = "JobID,JobIDRaw,JobName,Partition," + accounting.PeakFormat + "NTasks,AllocCPUS,Elapsed,State,ExitCode," +
		"AveCPUFreq,ReqCPUFreqMin,ReqCPUFreqMax,ReqCPUFreqGov,ReqMem,ConsumedEnergy," + accounting.DiskFormat +
		"ReqTRES,AllocTRES," + accounting.InputFormat +
		"TRESUsageOutMax,TRESUsageOutMaxNode,TRESUsageOutMaxTask,TRESUsageOutAve,TRESUsageOutTot"
)

func run(call *cli.Call) int {
	var s settings
	operands, status, done := syntax.Parse(call, &s)
	if done {
		return status
	}
	if s.topic != nil {
		report.WriteNames(call.Out, s.topic, s.topicWidth, 80/s.topicWidth, " ")
		return 0
	}
	if err := s.report(call, operands); err != nil {
		return syntax.Report(call, err)
	}
	return 0
}

func (s *settings) report(call *cli.Call, operands []string) error {
	if err := s.complete(call, operands); err != nil {
		return err
	}
	client, err := wire.NewClient()
	if err != nil {
		return err
	}
	source := &history{settings: s, Site: lookup.NewSite(client), client: client}
	s.view.Site = source.Accounting
	if err := source.checkQOS(); err != nil {
		return err
	}
	if s.dump.Wanted() {
		return source.printDocument(call)
	}
	if s.script || s.environment {
		return source.each(func(row accounting.Row) error { return s.printPayload(call, client, row.Job) })
	}
	columns, err := accounting.Fields().ParseColumns(s.chosenFormat())
	if err != nil {
		return err
	}
	if slices.ContainsFunc(columns, func(c report.Column[accounting.Row]) bool { return c.Field.Fit == report.Blot }) {
		s.view.Dates = call.DateFormat()
	}
	grid := report.Grid[accounting.Row]{Columns: columns, Style: s.style}
	grid.WriteHeader(call.Out)
	return source.each(func(row accounting.Row) error { return grid.WriteRow(call.Out, row) })
}

// complete checks the options against each other, and fills in their defaults.
func (s *settings) complete(call *cli.Call, operands []string) error {
	now := cli.Now()
	s.Prepare(now)
	switch {
	case s.script && s.environment:
		return fatalf("Options --batch-script and --env-vars are mutually exclusive")
	case s.script && s.Refs == nil:
		return fatalf("When requesting job scripts you must also request specific jobs with the '-j' option.")
	case s.environment && s.Refs == nil:
		return fatalf("When requesting job environment you must also request specific jobs with the '-j' option.")
	case s.Window.Start > s.Window.End:
		const layout = "2006-01-02T15:04:05"
		return fmt.Errorf("Start time (%s) requested is after end time (%s).",
			formatTime(s.Window.Start, now, layout), formatTime(s.Window.End, now, layout))
	case s.completion:
		return cli.Verbatim("Slurm job completion is disabled")
	case len(operands) > 0:
		return errors.New("Unknown arguments:\n " + strings.Join(operands, "\n "))
	}
	if s.Users == nil && !s.allUsers && s.Refs == nil && lookup.Me() != 0 {
		s.Users = []job.UID{lookup.Me()}
	}
	s.LoneComponent = s.wholeHet == job.No
	s.Allocations = s.Allocations || s.script || s.environment
	s.view.Now = job.TimeOf(now)
	s.view.Tasks = jobtext.ParseTaskLimit(os.LookupEnv(jobtext.TaskLimitVariable))
	if s.truncate {
		s.view.Truncate = &s.Window
	}
	if s.verbose {
		s.describeWindow(call, now)
	}
	return nil
}

func (s *settings) describeWindow(call *cli.Call, now time.Time) {
	const layout = "Mon Jan 02 15:04:05 2006"
	start, states := "Epoch 0", "Eligible"
	if s.Window.Start != 0 {
		start = formatTime(s.Window.Start, now, layout)
	}
	for i, state := range s.States {
		if states += "," + string(state); i == 0 {
			states = string(state)
		}
	}
	call.Infof("Jobs %s in the time window from %s to %s", states, start, formatTime(s.Window.End, now, layout))
}

func formatTime(moment job.Time, now time.Time, layout string) string {
	return moment.Time().In(now.Location()).Format(layout)
}

func (s *settings) chosenFormat() string {
	format := s.format
	if s.brief {
		format += briefFormat
	}
	if s.long {
		format += longFormat
	}
	// Slurm reads no further than an empty item.
	format, _, _ = strings.Cut(cmp.Or(format, os.Getenv(formatVariable), defaultFormat), ",,")
	return format
}

// printPayload prints a job's script or its environment.
func (s *settings) printPayload(call *cli.Call, client *wire.Client, j *job.Job) error {
	payload, err := wire.Script.Do(client, &job.Ref{ID: j.ID, Exact: true})
	if _, refused := errors.AsType[*job.Refusal](err); refused {
		payload = &job.Payload{}
	} else if err != nil {
		return err
	}
	heading, text := "Batch Script for %s\n%s\n", string(payload.Script)
	if s.environment {
		heading = "Environment used for %s (must be batch to display)\n%s\n"
		text = strings.ReplaceAll(string(payload.Environment), "\x00", "\n")
	}
	if !s.style.NoHeader {
		call.Printf(heading, jobtext.AppendID(nil, j, s.view.Tasks), strings.Repeat("-", 80))
	}
	call.Out.WriteString(cmp.Or(text, "NONE\n"))
	return nil
}
