// Package sstat is the command that shows what running steps have used so far.
// It asks each job's supervisor, which measures them there and then.
package sstat

import (
	"cmp"
	"errors"
	"slices"

	"sloop/cmd/internal/cli"
	"sloop/compat/accounting"
	"sloop/compat/job"
	"sloop/compat/report"
	"sloop/spool/wire"
)

// Command is sstat.
var Command = &cli.Command{Name: "sstat", Summary: "show what running steps have used so far", Run: run, Manual: manual}

var syntax = cli.Syntax[settings]{Options: options, Manual: manual, NoHint: true}

const defaultFormat = "JobID,AllocTRES," + accounting.PeakFormat +
	"NTasks,AveCPUFreq,ReqCPUFreqMin,ReqCPUFreqMax,ReqCPUFreqGov,ConsumedEnergy," + accounting.DiskFormat +
	accounting.InputFormat + "TRESUsageOutAve,TRESUsageOutMax,TRESUsageOutMaxNode,TRESUsageOutMaxTask," +
	"TRESUsageOutMin,TRESUsageOutMinNode,TRESUsageOutMinTask,TRESUsageOutTot"

func run(call *cli.Call) int {
	s := settings{view: accounting.View{Live: true}}
	operands, status, done := syntax.Parse(call, &s)
	if done {
		return status
	}
	if s.listFields {
		report.WriteNames(call.Out, accounting.StatFields().Names(), 19, 4, " ")
		return 0
	}
	if err := s.report(call, operands); err != nil {
		return syntax.Report(call, err)
	}
	return 0
}

func (s *settings) report(call *cli.Call, operands []string) error {
	if len(operands) > 0 {
		if err := addJobs(s, operands[0]); err != nil {
			return err
		}
	}
	var err error
	if s.grid.Columns, err = accounting.StatFields().ParseColumns(cmp.Or(s.format, defaultFormat)); err != nil {
		return err
	}
	if s.refs == nil {
		return errors.New("You didn't give me any jobs to stat.")
	}
	client, err := wire.NewClient()
	if err != nil {
		return err
	}
	s.grid.WriteHeader(call.Out)
	for _, ref := range s.refs {
		if err := s.reportJob(call, client, ref); err != nil {
			return err
		}
	}
	return nil
}

// reportJob prints the step that ref names, or else the job's first or all of them.
func (s *settings) reportJob(call *cli.Call, client *wire.Client, ref job.Ref) error {
	jobs, err := wire.Jobs.All(client, &wire.JobFilter{Refs: []job.Ref{ref}})
	if err != nil {
		return err
	}
	var rows []accounting.Row
	for _, j := range jobs {
		steps, err := measure(client, j)
		if err != nil {
			call.Errorf("%s: %v", j.Label(), err)
		}
		for _, step := range s.choose(steps, ref) {
			rows = append(rows, accounting.Row{Job: j, Step: step, View: &s.view})
		}
	}
	switch {
	case rows != nil:
	case len(jobs) == 0:
		call.Errorf("couldn't get steps for JobId=%s", ref.ID)
	case ref.Step != nil:
		call.Errorf("StepId=%s not found running.", ref)
	default:
		call.Errorf("No steps running for JobId=%s", ref.ID)
	}
	for _, row := range rows {
		if err := s.grid.WriteRow(call.Out, row); err != nil {
			return err
		}
	}
	return nil
}

func (s *settings) choose(steps []*job.Step, ref job.Ref) []*job.Step {
	switch {
	case ref.Step != nil:
		return slices.DeleteFunc(steps, func(step *job.Step) bool { return step.ID != *ref.Step })
	case s.allSteps:
		return steps
	}
	steps = slices.DeleteFunc(steps, func(step *job.Step) bool { return !step.ID.Numbered() })
	return steps[:min(1, len(steps))]
}

// measure returns the running steps of a job, the script first.
func measure(client *wire.Client, j *job.Job) ([]*job.Step, error) {
	if !j.Occupies() {
		return nil, nil
	}
	conn, err := client.Visit(j.Supervisor, &wire.Visit{Measure: j.ID})
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	var measurement wire.Measurement
	if err := wire.Receive(conn, &measurement); err != nil {
		return nil, err
	}
	if measurement.Refusal != nil {
		return nil, measurement.Refusal
	}
	slices.SortFunc(measurement.Steps, func(a, b *job.Step) int { return cmp.Compare(int32(a.ID), int32(b.ID)) })
	return measurement.Steps, nil
}
