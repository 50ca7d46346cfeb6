// Package scancel is the command that cancels or signals jobs and steps.
package scancel

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"

	"sloop/cmd/internal/cli"
	"sloop/compat/job"
	"sloop/compat/jobtext"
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

func run(call *cli.Call) int {
	c := &canceller{call: call}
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
			case strings.HasPrefix(text, "s"):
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
	if c.client, err = wire.NewClient(); err != nil {
		return err
	}
	if err := c.call.CheckClusters(c.client, c.clusters); err != nil {
		return err
	}
	// Only a plain cancellation goes straight to the dispatcher, which is why
	// Slurm passes over an unknown job there and reports it everywhere else.
	if c.isSet() || c.interactive || c.batch || c.signal != 0 || slices.ContainsFunc(refs, namesStep) {
		if refs, err = c.choose(refs); err != nil || len(refs) == 0 {
			return err
		}
	}
	if c.adminComment != "" {
		if done, err := c.comment(refs); !done {
			return err
		}
	}
	c.announce(refs)
	cli.OutliveOwnJob()
	outcomes, err := wire.Act.Do(c.client, c.action(refs))
	if err != nil {
		return err
	}
	for _, failure := range outcomes.Failures {
		c.report(refs[failure.Target], failure.Code)
	}
	return nil
}

func namesStep(ref job.Ref) bool { return ref.Step != nil }

// choose looks the targets up among the live jobs, and keeps those that the
// filter and the user agree to. With no targets, every live job is one.
func (c *canceller) choose(refs []job.Ref) ([]job.Ref, error) {
	query := &wire.JobFilter{Refs: refs, Unfinished: true}
	if len(refs) == 0 && c.uid != nil {
		query.UIDs = []job.UID{*c.uid}
	}
	jobs, err := wire.Jobs.All(c.client, query)
	if err != nil {
		return nil, err
	}
	jobs = slices.DeleteFunc(jobs, func(j *job.Job) bool { return j.State.Ended() })
	candidates := c.candidates(refs, jobs)
	if len(candidates) == 0 && c.verbose && c.isSet() {
		c.call.Errorf("No active jobs match ALL job filters, including: %s", &c.filter)
	}
	answers := bufio.NewReader(os.Stdin)
	var chosen []job.Ref
	for _, candidate := range candidates {
		if !c.interactive || c.confirm(answers, candidate) {
			chosen = append(chosen, candidate.ref)
		}
	}
	return chosen, nil
}

// candidate is a record, and the part of it that would be cancelled.
type candidate struct {
	job *job.Job
	ref job.Ref
}

func (c *canceller) candidates(refs []job.Ref, jobs []*job.Job) []candidate {
	var found []candidate
	add := func(j *job.Job, asked job.Ref) {
		if !c.matches(j) {
			return
		}
		ref := j.Ref()
		if asked.HetOffset == nil && j.HetID != 0 {
			ref = job.Ref{ID: j.ID}
		}
		if asked.Tasks != nil {
			ref.Tasks, _ = j.ArrayTasks.Split(asked.Tasks)
		}
		if ref.Step = asked.Step; asked.Tasks == nil || !c.interactive && !c.verbose {
			found = append(found, candidate{j, ref})
			return
		}
		for index := range ref.Tasks.All() {
			found = append(found, candidate{j, job.Ref{ID: ref.ID, Tasks: job.Single(index), Step: ref.Step}})
		}
	}
	families := map[job.ID][]*job.Job{}
	for _, j := range jobs {
		// The first component of a heterogeneous job stands for the rest.
		if len(refs) == 0 && (j.HetID == 0 || j.HetID == j.ID) {
			add(j, job.Ref{})
		}
		if families[j.Family()] = append(families[j.Family()], j); j.ID != j.Family() {
			families[j.ID] = append(families[j.ID], j)
		}
	}
	for _, ref := range refs {
		known := false
		for _, j := range families[ref.ID] {
			if ref.Matches(j) && (j.HetID == 0 || ref.HetOffset != nil || j.ID == ref.ID) {
				known = true
				add(j, ref)
			}
		}
		if !known {
			if c.status = 1; !c.quiet {
				c.complain(ref, ref.String(), job.ErrInvalidJobID)
			}
		}
	}
	return found
}

// confirm asks until it hears yes or no. The end of the input is a no.
func (c *canceller) confirm(answers *bufio.Reader, candidate candidate) bool {
	kind := "job"
	if namesStep(candidate.ref) {
		kind = "step"
	}
	for {
		c.call.Printf("Cancel %s_id=%s name=%s partition=%s [y/n]? ", kind, candidate.ref, candidate.job.Name, jobtext.Partitions(candidate.job))
		c.call.Out.Flush()
		line, err := answers.ReadString('\n')
		switch line = strings.ToLower(line); {
		case strings.HasPrefix(line, "y"):
			return true
		case strings.HasPrefix(line, "n") || err != nil:
			return false
		}
	}
}

// comment leaves the administrator's comment, and reports whether that was allowed.
func (c *canceller) comment(refs []job.Ref) (bool, error) {
	outcomes, err := wire.Update.Do(c.client, &wire.Change{Targets: refs, Patch: job.Patch{AdminComment: &c.adminComment}})
	if err != nil {
		return false, err
	}
	for _, failure := range outcomes.Failures {
		if failure.Code == job.ErrAccessDenied || failure.Code == job.ErrInvalidUser {
			c.call.Errorf("%s", job.ErrInvalidUser)
			c.status = job.ErrInvalidUser.Status()
			return false, nil
		}
	}
	return true, nil
}

// cancels tells a cancellation from a signal. KILL is a cancellation, unless it
// is aimed at the batch shell.
func (s *settings) cancels() bool { return !s.batch && (s.signal == 0 || s.signal == syscall.SIGKILL) }

func (c *canceller) action(refs []job.Ref) *wire.Action {
	action := &wire.Action{Verb: wire.Signal, Targets: refs, Signal: c.signal}
	switch {
	case c.cancels():
		return &wire.Action{Verb: wire.Cancel, Targets: refs, Signal: c.signal}
	case c.batch:
		action.Reach = wire.ToBatch
	case c.full:
		action.Reach = wire.ToAll
	}
	if action.Signal == 0 {
		action.Signal = syscall.SIGKILL
	}
	return action
}

func (c *canceller) announce(refs []job.Ref) {
	if !c.verbose {
		return
	}
	for _, ref := range refs {
		kind := "job"
		if namesStep(ref) {
			kind = "step"
		}
		if c.signal == 0 || c.signal == syscall.SIGKILL {
			c.call.Infof("Terminating %s %s", kind, ref)
		} else {
			c.call.Infof("Signal %d to %s %s", c.signal, kind, ref)
		}
	}
}

// report tells of a refusal. That a job is gone is no failure to cancel it.
func (c *canceller) report(ref job.Ref, code job.Code) {
	gone := code == job.ErrAlreadyDone || code == job.ErrInvalidJobID
	name := ref.String()
	switch {
	case namesStep(ref) && code == job.ErrAlreadyDone:
		return
	case namesStep(ref):
		name, _, _ = strings.Cut(name, ".")
	case gone && c.cancels():
		if c.verbose {
			c.complain(ref, name, code)
		}
		return
	}
	c.complain(ref, name, code)
	c.status = max(c.status, code.Status())
}

func (c *canceller) complain(ref job.Ref, name string, code job.Code) {
	kind := "job"
	if namesStep(ref) {
		kind = "job step"
	}
	c.call.Errorf("Kill job error on %s id %s: %s", kind, name, code)
}
