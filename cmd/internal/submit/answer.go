package submit

import (
	"cmp"
	"errors"
	"os"
	"strconv"

	"golang.org/x/term"

	"sloop/cmd/internal/cli"
	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/option"
	"sloop/compat/unit"
	"sloop/spool/wire"
)

// ListOptions prints the options in effect, if --verbose is among them.
func ListOptions(c *cli.Call, o *option.Options) {
	if o.Verbose == 0 {
		return
	}
	const rule = "-------------------- --------------------"
	c.Infof("defined options")
	c.Infof(rule)
	for _, use := range o.Uses() {
		c.Infof("%-20s: %s", use.Long, shownValue(c, o, use))
	}
	c.Infof(rule)
	c.Infof("end of defined options")
}

func shownValue(c *cli.Call, o *option.Options, use option.Use) string {
	switch use.Long {
	case "time":
		return unit.Limit(o.TimeLimit)
	case "time-min":
		return unit.Limit(o.TimeMin)
	case "mem", "mem-per-cpu", "mem-per-gpu":
		if o.Memory%1024 == 0 {
			return unit.WholeMemory(o.Memory)
		}
		return strconv.FormatInt(int64(o.Memory), 10)
	case "begin":
		return c.DateFormat().Format(o.Begin)
	case "deadline":
		return c.DateFormat().Format(o.Deadline)
	case "chdir":
		return o.WorkDir
	case "verbose":
		return strconv.Itoa(o.Verbose)
	case "exclusive", "requeue":
		return cmp.Or(use.Value, use.Long)
	}
	return cmp.Or(use.Value, "set")
}

// Mention prints what a receipt has to say. Adaptations are told only to a
// terminal, because tools merge standard error into the text that they parse.
func Mention(c *cli.Call, o *option.Options, receipt *wire.Receipt) {
	for _, warning := range receipt.Warnings {
		c.Infof("%s", warning)
	}
	if len(receipt.Adaptations) > 0 && !o.Quiet && term.IsTerminal(int(os.Stderr.Fd())) {
		for _, adaptation := range receipt.Adaptations {
			c.Infof("note: %s", adaptation.Text)
		}
	}
}

// AnswerTest prints the outcome of --test-only, and returns the exit status.
func AnswerTest(c *cli.Call, o *option.Options, receipt *wire.Receipt, err error) int {
	if err != nil {
		if refusal, ok := errors.AsType[*job.Refusal](err); ok {
			for _, detail := range refusal.Details {
				c.Errorf("%s", detail)
			}
		}
		c.Sayf("allocation failure: %v", err)
		return 1
	}
	if e := receipt.Estimate; e != nil && !o.Quiet {
		c.Infof("Job %d to start at %s a using %d processors on nodes %s in partition %s",
			receipt.ID, c.DateFormat().Format(e.Start), e.CPUs, hostlist.Compress(e.Nodes), e.Partition)
	}
	return 0
}

// FailureStatus is the exit status for a job that is refused: 1, or SLURM_EXIT_ERROR.
func FailureStatus() int {
	if status, err := strconv.Atoi(os.Getenv("SLURM_EXIT_ERROR")); err == nil && status != 0 {
		return status
	}
	return 1
}
