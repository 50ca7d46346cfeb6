package submit

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strconv"

	"golang.org/x/term"

	"sloop/cmd/internal/cli"
	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/option"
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
		c.Infof("%-20s: %s", use.Long, o.Shown(use, c.DateFormat()))
	}
	c.Infof(rule)
	c.Infof("end of defined options")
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

// testEach tests the components of a heterogeneous job one by one, as Slurm
// does. Their sum has no partition.
func testEach(client *wire.Client, submission wire.Submission) (*wire.Receipt, error) {
	sum := &wire.Receipt{Estimate: &wire.Estimate{}}
	for _, component := range submission.Components {
		submission.Components = []job.Request{component}
		receipt, err := Send(client, &submission)
		if err != nil {
			return nil, err
		}
		sum.ID, sum.Cluster = cmp.Or(sum.ID, receipt.ID), receipt.Cluster
		total, part := sum.Estimate, receipt.Estimate
		total.Start, total.CPUs = max(total.Start, part.Start), total.CPUs+part.CPUs
		total.Nodes = slices.Compact(slices.SortedFunc(slices.Values(append(total.Nodes, part.Nodes...)), hostlist.Compare))
	}
	return sum, nil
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
	e := receipt.Estimate
	start, nodes := c.DateFormat().Format(e.Start), hostlist.Compress(e.Nodes)
	if o.Text("clusters") != "" {
		start += " on cluster " + receipt.Cluster
	}
	switch {
	case o.Quiet:
	case e.Partition == "":
		c.Infof("Job %d to start at %s using %d processors on %s", receipt.ID, start, e.CPUs, nodes)
	default:
		c.Infof("Job %d to start at %s a using %d processors on nodes %s in partition %s", receipt.ID, start, e.CPUs, nodes, e.Partition)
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
