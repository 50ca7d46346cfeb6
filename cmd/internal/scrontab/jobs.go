package scrontab

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/submit"
	"sloop/compat/cron"
	"sloop/compat/job"
	"sloop/compat/option"
	"sloop/spool/wire"
)

// replace queues the new table's jobs before it stores the table, so that a refusal changes nothing.
func (t *table) replace(text string) error {
	entries, err := cron.ReadTable(text)
	if err != nil {
		t.call.Errorf("%v", err)
		return cli.Verbatim("There are errors in your crontab.")
	}
	var queued []job.ID
	for _, e := range entries {
		id, err := t.submit(&e)
		if err != nil {
			return errors.Join(refusal(&e, err), t.cancel(queued))
		}
		queued = append(queued, id)
	}
	if _, err := wire.Crontab.Do(t.client, &wire.Table{UID: t.owner.UID, Text: text, Replace: true, Jobs: queued}); err != nil {
		return errors.Join(err, t.cancel(queued))
	}
	return nil
}

func (t *table) cancel(ids []job.ID) error {
	if ids == nil {
		return nil
	}
	action := &wire.Action{Verb: wire.Cancel}
	for _, id := range ids {
		action.Targets = append(action.Targets, job.Ref{ID: id})
	}
	_, err := wire.Act.Do(t.client, action)
	return err
}

func refusal(e *cron.Entry, err error) error {
	text := fmt.Sprintf("There was an issue with the job submission on lines %d-%d\nThe error code return was: %v", e.First, e.Last, err)
	if refusal, ok := errors.AsType[*job.Refusal](err); ok && len(refusal.Details) > 0 {
		text += "\nThe error message was: " + strings.Join(refusal.Details, "\n")
	}
	return cli.Verbatim(text)
}

func (t *table) submit(e *cron.Entry) (job.ID, error) {
	caller, err := submit.NewCaller(option.Sbatch, nil)
	if err != nil {
		return 0, err
	}
	// Nothing of this moment goes with a job that may run for years.
	caller.Dir, caller.Environment, caller.Line = cmp.Or(os.Getenv("HOME"), "/"), nil, ""
	header := "#!/bin/sh\n#SBATCH --export=NONE\n"
	for _, options := range e.Options {
		header += "#SBATCH " + options + "\n"
	}
	components, err := option.NewParser(caller).ReadBatch(option.Script{Name: "crontab", Text: []byte(header)}, []option.Part{{}})
	if err != nil {
		return 0, err
	}
	o := components[0]
	o.Cron, o.CronLine = e.Schedule.String(), e.Last
	if !o.Given("job-name") {
		o.Name = cmp.Or(strings.Fields(e.Command + " scrontab")...)
	}
	submission, err := submit.NewSubmission(components)
	if err != nil {
		return 0, err
	}
	environment, login, err := option.BatchEnvironment(components)
	if err != nil {
		return 0, err
	}
	submission.Payload = &job.Payload{
		Script: []byte(e.Script()), Environment: job.PackEnvironment(environment), LoginEnvironment: login,
		Umask: submit.Umask(), Limits: submit.Limits(o), Nice: wire.Niceness(),
	}
	receipt, err := submit.Send(t.client, submission)
	if err != nil {
		return 0, err
	}
	submit.Mention(t.call, o, receipt)
	return receipt.ID, nil
}
