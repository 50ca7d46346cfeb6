// Package sbatch is the command that queues a batch script.
package sbatch

import (
	"cmp"
	"errors"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/submit"
	"sloop/compat/getopt"
	"sloop/compat/job"
	"sloop/compat/option"
	"sloop/spool/wire"
)

// Command is sbatch.
var Command = &cli.Command{Name: "sbatch", Summary: "queue a batch script", Run: submit.Noted(run), Manual: manual}

func run(c *cli.Call, outcome *submit.Outcome) int {
	b, err := prepare(c)
	if err != nil {
		return b.report(c, err)
	}
	client, err := wire.NewClient()
	if err != nil {
		return c.Fail("", err)
	}
	outcome.Meant = b.first().TestOnly
	receipt, err := b.submit(c, client)
	switch o := b.first(); {
	case err != nil:
		return b.report(c, err)
	case o.TestOnly:
		return submit.AnswerTest(c, o, receipt, nil)
	default:
		announce(c, b.last(), receipt)
	}
	if !b.last().Wait {
		return 0
	}
	outcome.Job = receipt.ID
	return await(c, client, receipt.ID)
}

// submit queues the job as the user that --uid names, if any, and passes on
// what the cluster has to say of it.
func (b *batch) submit(c *cli.Call, client *wire.Client) (*wire.Receipt, error) {
	o := b.first()
	if err := becomeUser(o.Text("uid"), o.Text("gid")); err != nil {
		return nil, err
	}
	if err := submit.CheckClusters(c, client, o); err != nil {
		return nil, err
	}
	if err := submit.CheckContainer(c, o); err != nil {
		return nil, failure(err)
	}
	receipt, err := submit.Send(client, b.submission)
	if err == nil {
		submit.Mention(c, o, receipt)
	}
	return receipt, err
}

// report answers an error of prepare or submit, and returns the exit status.
func (b *batch) report(c *cli.Call, err error) int {
	_, mistaken := errors.AsType[*option.Error](err)
	_, misspelled := errors.AsType[*getopt.SyntaxError](err)
	switch {
	case mistaken || misspelled || len(b.components) == 0:
		return submit.Report(c, manual, err)
	case errors.Is(err, job.ErrInvalidGRES):
		c.Fail("", err)
	case b.last().TestOnly:
		return submit.AnswerTest(c, b.first(), nil, err)
	default:
		c.Fail("Batch job submission failed", err)
	}
	return submit.FailureStatus()
}

func announce(c *cli.Call, o *option.Options, receipt *wire.Receipt) {
	before, joint := "Submitted batch job ", " on cluster "
	if o.Parsable {
		before, joint = "", ";"
	}
	switch {
	case o.Quiet:
	case o.Text("clusters") != "":
		c.Printf("%s%d%s%s\n", before, receipt.ID, joint, receipt.Cluster)
	default:
		c.Printf("%s%d\n", before, receipt.ID)
	}
}

// await returns the exit code of the job's worst task, or 1 if a signal ended that.
func await(c *cli.Call, client *wire.Client, id job.ID) int {
	c.Out.Flush()
	end, err := wire.Await.Do(client, &wire.Wait{ID: id})
	if err != nil {
		return c.Fail("Job "+id.String()+" no longer found and exit code not found", err)
	}
	return cmp.Or(end.Exit.Code(), min(int(end.Exit.Signal()), 1))
}
