package submit

import (
	"cmp"
	"slices"

	"sloop/cmd/internal/cli"
	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/option"
	"sloop/compat/release"
	"sloop/spool/wire"
)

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
		sum.Messages = append(sum.Messages, receipt.Messages...)
		total, part := sum.Estimate, receipt.Estimate
		total.Start, total.CPUs = max(total.Start, part.Start), total.CPUs+part.CPUs
		total.Nodes = slices.Compact(slices.SortedFunc(slices.Values(append(total.Nodes, part.Nodes...)), hostlist.Compare))
	}
	return sum, nil
}

// AnswerTest prints the outcome of --test-only, and returns the exit status.
func AnswerTest(c *cli.Call, o *option.Options, receipt *wire.Receipt, err error) int {
	if err != nil {
		c.Explain(err)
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
	case !cli.SlurmVersion().Has(release.StrayWordInEstimate):
		c.Infof("Job %d to start at %s using %d processors on nodes %s in partition %s", receipt.ID, start, e.CPUs, nodes, e.Partition)
	default:
		c.Infof("Job %d to start at %s a using %d processors on nodes %s in partition %s", receipt.ID, start, e.CPUs, nodes, e.Partition)
	}
	return 0
}
