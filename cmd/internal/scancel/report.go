package scancel

import (
	"cmp"
	"strings"
	"syscall"

	"sloop/compat/job"
	"sloop/spool/wire"
)

// reportAll tells of each target in turn, and of its first failure.
func (c *canceller) reportAll(refs []job.Ref, failures []wire.Failure) {
	codes := make([]job.Code, len(refs))
	for _, failure := range failures {
		codes[failure.Target] = cmp.Or(codes[failure.Target], failure.Code)
	}
	for i, ref := range refs {
		if namesStep(ref) && codes[i] == job.ErrAlreadyDone {
			continue
		}
		if c.verbose {
			c.announce(ref)
		}
		if codes[i] != "" {
			c.report(ref, codes[i])
		}
	}
}

func kindOf(ref job.Ref) string {
	if namesStep(ref) {
		return "step"
	}
	return "job"
}

func (c *canceller) announce(ref job.Ref) {
	kind := kindOf(ref)
	switch {
	case namesStep(ref):
	case c.full:
		kind = "full job"
	case c.batch:
		kind = "batch job"
	}
	if c.signal == 0 || c.signal == syscall.SIGKILL {
		c.call.Infof("Terminating %s %s", kind, ref)
	} else {
		c.call.Infof("Signal %d to %s %s", c.signal, kind, ref)
	}
}

// report tells of a refusal. That a job is gone is no failure to cancel it.
func (c *canceller) report(ref job.Ref, code job.Code) {
	gone := code == job.ErrAlreadyDone || code == job.ErrInvalidJobID
	name := ref.String()
	switch {
	case namesStep(ref):
		name, _, _ = strings.Cut(name, ".")
	case gone && c.cancels():
		if c.verbose {
			c.complain(ref, name, code)
		}
		return
	}
	c.complain(ref, name, code)
	c.status = max(c.status, exitStatus(code))
}

func (c *canceller) complain(ref job.Ref, name string, code job.Code) {
	kind := "job"
	if namesStep(ref) {
		kind = "job step"
	}
	c.call.Errorf("Kill job error on %s id %s: %s", kind, name, code)
}

// exitStatus is the low byte of Slurm's number for a refusal.
func exitStatus(code job.Code) int {
	switch code {
	case job.ErrAccessDenied:
		return 210
	case job.ErrNoScript:
		return 217
	case job.ErrInvalidUser:
		return 218
	case job.ErrInvalidJobID:
		return 225
	case job.ErrAlreadyDone:
		return 229
	case job.ErrHetComponent:
		return 60
	}
	return 1
}
