package sbatch

import (
	"slices"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/profile"
	"sloop/cmd/internal/submit"
	"sloop/compat/directive"
	"sloop/compat/job"
	"sloop/compat/jobenv"
	"sloop/compat/option"
	"sloop/spool/wire"
)

// batch is a batch job that is ready to be submitted.
type batch struct {
	script     option.Script
	components []*option.Options
	submission *wire.Submission
	// profile is nil where the script has none.
	profile *profile.Profile
	// given is nil for the command's own job.
	given *Given
}

// first is the component in which the script runs.
func (b *batch) first() *option.Options { return b.components[0] }

// last has inherited the options that concern sbatch itself, wherever they were given.
func (b *batch) last() *option.Options { return b.components[len(b.components)-1] }

// prepare reads sbatch's arguments and the script that they name, and prints
// their warnings. The batch is never nil, so that it can report the error.
func prepare(c *cli.Call) (*batch, error) {
	b := &batch{}
	return b, b.prepare(c)
}

func (b *batch) prepare(c *cli.Call) error {
	caller, err := submit.NewCaller(option.Sbatch, c.Args)
	if err != nil {
		return err
	}
	parser := option.NewParser(caller)
	parts, err := parser.SplitBatch(c.Args)
	if err != nil {
		return err
	}
	path, err := b.load(caller, parts)
	b.mentionEncoding(c)
	if err != nil {
		return failure(err)
	}
	b.profile, err = submit.AdoptProfile(c, caller, path)
	if err != nil {
		return failure(err)
	}
	header := b.script
	if b.wrapped() {
		header.Text = nil
	}
	b.components, err = parser.ReadBatch(header, parts)
	for _, o := range b.components {
		submit.Say(c, o)
		if err == nil {
			submit.ListOptions(c, o)
		}
	}
	if err != nil {
		return err
	}
	if b.given != nil { // only now, as its variables give no options
		caller.Line, caller.Environment = "", b.given.environment(b.profile)
	}
	err = b.complete(path)
	submit.Say(c, b.components...)
	return err
}

// failure gives each line of err as an error of sbatch's.
func failure(err error) error {
	mistake := &option.Error{Status: submit.FailureStatus()}
	for line := range strings.SplitSeq(err.Error(), "\n") {
		mistake.Messages = append(mistake.Messages, option.Message{Level: option.Failure, Text: line})
	}
	return mistake
}

func (b *batch) complete(path string) error {
	first := b.first()
	for _, o := range b.components {
		o.Command = path
		if len(o.Operands) > 0 {
			// Slurm takes a colon for the end of a component, even among the script's arguments.
			o.Arguments = slices.DeleteFunc(slices.Clone(o.Operands[1:]), func(word string) bool { return word == ":" })
		}
		if b.given != nil {
			b.given.describe(o)
		} else if b.wrapped() && !o.Given("job-name") {
			o.Name = "wrap"
		}
	}
	submit.GiveProfile(b.profile, b.components)
	submission, err := submit.NewSubmission(b.components)
	if err != nil {
		return err
	}
	environment, login, err := option.BatchEnvironment(b.components)
	switch {
	case err != nil:
		return err
	case len(b.script.Text) > directive.MaxScript:
		return job.Refuse(job.ErrTooLong)
	case len(b.components) > 1 && b.last().Array != nil:
		return job.Refuse(job.ErrInvalidArray) // Slurm sees that before any component takes an id.
	}
	if b.profile != nil && !b.last().Export().All {
		// On the site, the login would set these even under --export=NONE.
		env := jobenv.NewEnv(b.profile.Entries())
		env.Add(environment...)
		environment = env.Entries()
	}
	umask := submit.Umask()
	if first.Umask != nil {
		umask = *first.Umask
	}
	submission.Payload = &job.Payload{
		Script: b.script.Text, Environment: job.PackEnvironment(environment), LoginEnvironment: login,
		Umask: umask, Limits: submit.Limits(first), Nice: wire.Niceness(),
	}
	b.submission = submission
	return nil
}
