package submit

import (
	"cmp"
	"errors"

	"sloop/cmd/internal/cli"
	"sloop/compat/getopt"
	"sloop/compat/job"
	"sloop/compat/option"
	"sloop/spool/contain"
	"sloop/spool/wire"
)

// NewSubmission completes the components as those of a new job, with the errors of option.Options.NewJob.
func NewSubmission(components []*option.Options) (*wire.Submission, error) {
	submission := &wire.Submission{}
	for _, o := range components {
		if err := o.NewJob(); err != nil {
			return nil, err
		}
		submission.Components = append(submission.Components, o.Request)
		submission.Adaptations = append(submission.Adaptations, o.Adaptations...)
		submission.TestOnly = submission.TestOnly || o.TestOnly
		submission.SiteRefusal = cmp.Or(submission.SiteRefusal, o.SiteRefusal)
		if o.OldOption != nil && submission.OldOptionRefusal == nil {
			submission.OldOptionRefusal = &job.Refusal{Code: job.Code(o.OldOption.Message)}
		}
	}
	return submission, nil
}

// Send submits a job. Where the cluster refuses an option of an older Slurm, the
// error is the *getopt.SyntaxError that today's would have, for Report.
func Send(client *wire.Client, submission *wire.Submission) (*wire.Receipt, error) {
	if submission.TestOnly && len(submission.Components) > 1 {
		return testEach(client, *submission)
	}
	survey(client.Spool, submission)
	receipt, err := wire.Submit.Do(client, submission)
	if old := submission.OldOptionRefusal; old != nil && errors.Is(err, old.Code) {
		return nil, &getopt.SyntaxError{Message: string(old.Code)}
	}
	if errors.Is(err, option.ErrFrequency) && submission.SiteRefusal != nil {
		return nil, option.BadFrequency(submission.SiteRefusal.Details[0])
	}
	return receipt, err
}

// CheckClusters checks --clusters. Its refusal has been reported, and only needs Report for its status.
func CheckClusters(c *cli.Call, client *wire.Client, o *option.Options) error {
	if !o.Given("clusters") {
		return nil
	}
	known, err := c.KnowsCluster(client, o.Text("clusters"))
	if err == nil && !known {
		return &option.Error{Status: 1}
	}
	return err
}

// CheckContainer checks the --container-* options, and drops them if they name no container.
func CheckContainer(c *cli.Call, o *option.Options) error {
	if o.Container != nil && !contain.Wanted(o.Container) {
		c.Errorf("pyxis: ignoring the --container-* options because neither --container-image nor --container-name is set")
		o.Container = nil
	}
	return contain.Check(o.Container, "")
}
