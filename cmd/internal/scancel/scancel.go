// Package scancel is the command that cancels or signals jobs and steps.
package scancel

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall"

	"sloop/cmd/internal/cli"
	"sloop/compat/job"
	"sloop/spool/wire"
)

// Command is scancel.
var Command = &cli.Command{Name: "scancel", Summary: "cancel or signal jobs and steps", Run: run, Manual: manual}

// canceller is one run of the command.
type canceller struct {
	settings
	call   *cli.Call
	client *wire.Client
	status int
}

func run(call *cli.Call) int { return Run(call, false) }

// Run is the command. For slurmrestd, stepsOnly spares the batch shell even from a cancellation.
func Run(call *cli.Call, stepsOnly bool) int {
	c := &canceller{call: call}
	c.stepsOnly = stepsOnly
	if err := c.readEnvironment(call); err != nil {
		return syntax.Report(call, err)
	}
	operands, status, done := syntax.Parse(call, &c.settings)
	if done {
		return status
	}
	refs, err := parseTargets(operands)
	if err == nil && len(refs) == 0 && !c.isSet() {
		err = errors.New("No job identification provided")
	}
	if err == nil {
		err = c.cancel(refs)
	}
	if err != nil {
		return syntax.Report(call, err)
	}
	return c.status
}

// parseTargets reads operands such as "12", "12_[1,3],13" and "12.0".
func parseTargets(operands []string) ([]job.Ref, error) {
	var refs []job.Ref
	for _, operand := range operands {
		rest := operand
		for _, text := range job.SplitRefs(operand) {
			ref, err := job.ParseRef(text)
			switch {
			case err != nil && strings.HasPrefix(text, "s"):
				return nil, fmt.Errorf("Invalid SLUID %s", rest)
			case err != nil || ref.Step != nil && !ref.Step.Numbered():
				return nil, fmt.Errorf("Invalid job id %s", rest)
			}
			refs, rest = append(refs, ref), strings.TrimPrefix(rest, text+",")
		}
	}
	return refs, nil
}

func (c *canceller) cancel(refs []job.Ref) (err error) {
	c.client, err = wire.NewClient()
	if err != nil {
		return err
	}
	if err := c.call.CheckClusters(c.client, c.clusters); err != nil {
		return err
	}
	// Only a plain cancellation goes straight to the dispatcher, which is why
	// Slurm passes over an unknown job there and reports it everywhere else.
	if c.isSet() || c.interactive || c.batch || c.signal != 0 || slices.ContainsFunc(refs, namesStep) {
		refs, err = c.choose(refs)
		if err != nil || len(refs) == 0 {
			return err
		}
	}
	if c.adminComment != "" {
		if done, err := c.comment(refs); !done {
			return err
		}
	}
	cli.OutliveOwnJob()
	outcomes, err := wire.Act.Do(c.client, c.action(refs))
	if err == nil {
		c.reportAll(refs, outcomes.Failures)
	}
	return err
}

func namesStep(ref job.Ref) bool { return ref.Step != nil }

// comment leaves the administrator's comment, and reports whether that was allowed.
func (c *canceller) comment(refs []job.Ref) (bool, error) {
	outcomes, err := wire.Update.Do(c.client, &wire.Change{Targets: refs, Patch: job.Patch{AdminComment: &c.adminComment}})
	if err != nil {
		return false, err
	}
	for _, failure := range outcomes.Failures {
		if failure.Code == job.ErrAccessDenied || failure.Code == job.ErrInvalidUser {
			c.call.Errorf("%s", job.ErrInvalidUser)
			c.status = exitStatus(job.ErrInvalidUser)
			return false, nil
		}
	}
	return true, nil
}

// cancels tells a cancellation from a signal. KILL is a cancellation, unless it
// is aimed at the batch shell or at the steps.
func (s *settings) cancels() bool {
	return !s.batch && !s.stepsOnly && (s.signal == 0 || s.signal == syscall.SIGKILL)
}

func (c *canceller) action(refs []job.Ref) *wire.Action {
	action := &wire.Action{Verb: wire.Signal, Targets: refs, Signal: c.signal}
	switch {
	case c.cancels():
		return &wire.Action{Verb: wire.Cancel, Targets: refs, Signal: c.signal}
	case c.full:
		action.Reach = wire.ToAll
	case c.batch:
		action.Reach = wire.ToBatch
	}
	if action.Signal == 0 {
		action.Signal = syscall.SIGKILL
	}
	return action
}
