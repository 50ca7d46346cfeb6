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
	"sloop/compat/jobtext"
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
	s.grid.Columns, err = accounting.StatFields().ParseColumns(accounting.TrimFormat(cmp.Or(s.format, defaultFormat)))
	if err != nil {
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
	if len(jobs) == 0 {
		call.Errorf("couldn't get steps for JobId=%s", ref.ID)
		return nil
	}
	var running []accounting.Row
	for _, j := range jobs {
		if !covers(ref, j) {
			continue
		}
		steps, err := measure(client, j)
		if err != nil {
			call.Errorf("%s: %v", j.Label(), err)
		}
		for _, step := range steps {
			if ref.Step == nil || step.ID == *ref.Step {
				running = append(running, accounting.Row{Job: j, Step: step, View: &s.view})
			}
		}
	}
	switch {
	case running == nil && ref.Step != nil:
		call.Errorf("StepId=%s not found running.", job.Ref{ID: ref.ID, Step: ref.Step})
	case running == nil:
		call.Errorf("No steps running for JobId=%s", ref.ID)
	case ref.Step == nil && !s.allSteps:
		running = slices.DeleteFunc(running, func(r accounting.Row) bool { return !r.Step.ID.Numbered() })
		running = running[:min(1, len(running))]
	}
	for _, row := range running {
		if err := s.grid.WriteRow(call.Out, row); err != nil {
			return err
		}
	}
	return nil
}

// covers reports whether sstat looks at a job that ref matches. A bare number is a
// raw id, which stands for a whole array only where no step follows it.
func covers(ref job.Ref, j *job.Job) bool {
	return j.ID == ref.ID || ref.Tasks != nil || ref.HetOffset != nil || j.ArrayID != 0 && ref.Step == nil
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
	slices.SortFunc(measurement.Steps, jobtext.CompareSteps)
	return measurement.Steps, nil
}
