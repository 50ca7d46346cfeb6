// Package salloc is the command that holds a job for as long as a command runs.
package salloc

import (
	"errors"
	"os"
	"path"
	"time"

	"sloop/cmd/internal/allocate"
	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/submit"
	"sloop/compat/getopt"
	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/message"
	"sloop/compat/option"
	"sloop/compat/sitepath"
	"sloop/runner/term"
	"sloop/spool/site"
	"sloop/spool/wire"
)

// Command is salloc.
var Command = &cli.Command{Name: "salloc", Summary: "hold a job while a command or a shell runs", Manual: manual, Run: submit.Noted(run)}

// longWait is the wait after which the bell rings unasked.
const longWait = 10 * time.Second

// session is one run of salloc.
type session struct {
	call *cli.Call
	// options are the first of components.
	options    *option.Options
	components []*option.Options
	signals    chan os.Signal
	held       *allocate.Held
	revoked    bool
	// siteDir is the working directory, where that exists only among the job's paths.
	siteDir string
}

func run(call *cli.Call, outcome *submit.Outcome) int {
	caller, err := submit.NewCaller(option.Salloc, call.Args)
	if err != nil {
		return call.Fail("", err)
	}
	adopted, err := submit.AdoptProfile(call, caller, "")
	if err != nil {
		return call.Fail("", err)
	}
	components, err := option.NewParser(caller).Parse(call.Args)
	submit.GiveProfile(adopted, components)
	submit.Say(call, components...)
	if err != nil {
		return submit.Report(call, manual, err)
	}
	s := &session{call: call, options: components[0], components: components, signals: make(chan os.Signal, 4)}
	submit.ListOptions(call, s.options)
	// The command follows the last component, and does not name the job.
	last := components[len(components)-1]
	command := last.Operands
	for _, o := range components {
		o.Operands = nil
	}
	if len(command) > 0 {
		last.Command = command[0]
	}
	if dir := s.options.WorkDir; dir != "" {
		err := os.Chdir(dir)
		if err != nil && path.IsAbs(dir) && site.IsLacking(sitepath.Top(dir)) {
			s.siteDir = dir
		} else if err != nil {
			call.Errorf("chdir(%s): %s", dir, message.Strerror(err))
			return 1
		}
	}
	if status := s.allocate(); s.held == nil {
		return status
	}
	outcome.Job = s.held.ID
	if last.NoShell {
		s.held.Detach()
		return 0
	}
	return s.runCommand(command)
}

// allocate sets s.held, or else returns the exit status.
func (s *session) allocate() int {
	submission, err := submit.NewSubmission(s.components)
	submit.Say(s.call, s.components...)
	if err != nil {
		return s.refused(err)
	}
	client, err := wire.NewClient()
	if err != nil {
		return s.refused(err)
	}
	allocate.CatchSignals(s.signals)
	request := allocate.Request{Call: s.call, Client: client, Options: s.options, Signals: s.signals, Heterogeneous: len(s.components) > 1}
	receipt, err := request.Submit(submission)
	if err != nil {
		return s.refused(err)
	}
	began := time.Now()
	s.held, err = request.Hold(receipt)
	if errors.Is(err, allocate.ErrInterrupted) {
		s.infof("Job aborted due to signal")
		s.infof("Job allocation %d has been revoked.", receipt.ID)
		return 1
	} else if err != nil {
		return s.refused(err)
	}
	s.announce(time.Since(began))
	return 0
}

func (s *session) refused(err error) int {
	switch {
	case allocate.IsMistake(err):
		return submit.Report(s.call, manual, err)
	case errors.Is(err, job.ErrInvalidGRES):
		s.call.Fail("", err)
	case errors.Is(err, allocate.ErrTimedOut), errors.Is(err, job.ErrNodesBusy), errors.Is(err, job.ErrNotTopPriority):
		s.call.Fail("Unable to allocate resources", err)
	default:
		s.call.Fail("Job submit/allocate failed", err)
	}
	return allocate.FailureStatus(err)
}

func (s *session) announce(waited time.Duration) {
	s.infof("Granted job allocation %d", s.held.ID)
	for _, component := range s.held.Components {
		s.infof("Nodes %s are ready for job", hostlist.Compress(job.NodeNames(component.Allocation.Shares)))
	}
	bell := s.options.Bell
	if _, err := term.Console(1).Size(); err == nil && (bell == job.Yes || bell == job.Unset && waited > longWait) {
		s.call.Printf("\a")
		s.call.Out.Flush()
	}
}

func (s *session) infof(format string, args ...any) {
	if !s.options.Quiet {
		s.call.Infof(format, args...)
	}
}

func manual() *getopt.Manual {
	return &getopt.Manual{
		Synopsis: []string{"[OPTION]... [: OPTION...]... [COMMAND [ARG]...]"},
		Description: "Get a job, and hold it for as long as a command runs.\n\n" +
			"The command runs beside salloc, with the job's variables, and starts steps in the job with srun. " +
			"Without a command, salloc starts your shell on the job's first node.",
		Options: option.Salloc.Rows(),
		Operand: getopt.Programs,
		Environment: []getopt.Variable{
			{Name: "SLURM_EXIT_ERROR", Help: "exit status for an error of salloc's own"},
			{Name: "SLURM_EXIT_IMMEDIATE", Help: "exit status when --immediate finds the resources busy"},
		},
		Examples: []getopt.Example{
			{Command: "salloc -n 4 --time=30", Help: "Get a shell with four CPUs for half an hour."},
			{Command: "salloc -N 2 mpirun ./solver", Help: "Run an MPI program on two nodes."},
		},
	}
}
