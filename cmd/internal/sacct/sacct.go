// Package sacct is the command that shows history. It turns its options into an
// accounting.Query, which the dispatcher answers with the text to print.
package sacct

import (
	"cmp"
	"errors"
	"fmt"
	"os"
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
	h := &history{settings: s, call: call, client: client}
	if err := h.consultCluster(); err != nil {
		return err
	}
	switch {
	case s.dump.Wanted():
		return h.printDocument()
	case s.script || s.environment:
		return h.each(func(r accounting.Row, _ []accounting.Row) error { return h.printPayload(r.Job) })
	}
	s.Style.Terminal = call.OnTerminal()
	call.AllowControls()
	return wire.Accounting.Copy(client, &s.Query, call.Out)
}

// complete checks the options against each other, and fills in their defaults.
func (s *settings) complete(call *cli.Call, operands []string) error {
	for range len(s.nodeLists) - 1 {
		call.Errorf("Already asked for nodes '%s'", s.nodeLists[0])
	}
	now := cli.Now()
	s.FillWindow(now)
	switch {
	case s.script && s.environment:
		return fatalf("Options --batch-script and --env-vars are mutually exclusive")
	case s.long && s.Format != "":
		return fatalf("Options -o(--format) and -l(--long) are mutually exclusive. Please remove one and retry.")
	case s.script && s.Refs == nil:
		return fatalf("When requesting job scripts you must also request specific jobs with the '-j' option.")
	case s.environment && s.Refs == nil:
		return fatalf("When requesting job environment you must also request specific jobs with the '-j' option.")
	case s.Window.Start > s.Window.End:
		dates := call.DateFormat()
		return fmt.Errorf("Start time (%s) requested is after end time (%s).", dates.Format(s.Window.Start), dates.Format(s.Window.End))
	case s.completion:
		return cli.Verbatim("Slurm job completion is disabled")
	}
	if err := s.chooseFormat(call); err != nil {
		return err
	}
	if len(operands) > 0 {
		return errors.New("Unknown arguments:\n " + strings.Join(operands, "\n "))
	}
	if s.Users == nil && !s.allUsers && s.Refs == nil && lookup.Me() != 0 {
		s.Users = []job.UID{lookup.Me()}
	}
	s.LoneComponent = s.wholeHet == job.No
	s.Allocations = s.Allocations || s.script || s.environment
	s.Tasks = jobtext.ParseTaskLimit(os.LookupEnv(jobtext.TaskLimitVariable))
	if s.verbose {
		s.describeWindow(call, now)
	}
	return nil
}

func (s *settings) describeWindow(call *cli.Call, now time.Time) {
	format := func(moment job.Time) string {
		if moment == 0 {
			return "Epoch 0"
		}
		return cli.Stamp(moment.Time().In(now.Location()))
	}
	states := make([]string, len(s.States))
	for i, state := range s.States {
		states[i] = string(state)
	}
	call.Infof("Jobs %s in the time window from %s to %s",
		cmp.Or(strings.Join(states, ","), "Eligible"), format(s.Window.Start), format(s.Window.End))
}

// chooseFormat settles the fields, and adds what it takes to print any dates.
func (s *settings) chooseFormat(call *cli.Call) error {
	if s.brief {
		s.Format += briefFormat
	}
	if s.long {
		s.Format += longFormat
	}
	if value, set := os.LookupEnv(formatVariable); s.Format == "" && set {
		s.Format = value
	} else if s.Format == "" {
		s.Format = defaultFormat
	}
	s.Format = accounting.TrimFormat(s.Format)
	grid, err := s.Grid()
	name, _ := errors.AsType[report.UnknownFieldError](err)
	for _, kind := range []string{"Alloc", "Req"} {
		if strings.EqualFold(string(name), kind+"GRES") {
			return fatalf("%sGRES has been removed, please use %[1]sTRES", kind)
		}
	}
	if accounting.ShowsDates(grid) {
		s.TimeFormat, s.Zone = call.DateSettings()
	}
	return err
}
