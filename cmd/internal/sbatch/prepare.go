package sbatch

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/submit"
	"sloop/compat/directive"
	"sloop/compat/job"
	"sloop/compat/option"
	"sloop/spool/wire"
)

// Batch is a batch job that is ready to be submitted.
type Batch struct {
	Script     option.Script
	Components []*option.Options
	Submission *wire.Submission
}

// Options are those of the first component, in which the script runs.
func (b *Batch) Options() *option.Options { return b.Components[0] }

// last has inherited the options that concern sbatch itself, wherever they were given.
func (b *Batch) last() *option.Options { return b.Components[len(b.Components)-1] }

// Prepare reads sbatch's arguments and the script that they name, and prints
// their warnings. The batch is never nil, so that it can Report the error.
func Prepare(c *cli.Call, args []string) (*Batch, error) {
	b := &Batch{}
	caller, err := submit.NewCaller(option.Sbatch, args)
	if err != nil {
		return b, err
	}
	parser := option.NewParser(caller)
	parts, err := parser.SplitBatch(args)
	if err != nil {
		return b, err
	}
	path, err := b.load(caller, parts)
	if err != nil {
		return b, failure(err)
	}
	header := b.Script
	if b.wrapped() {
		header.Text = nil
	}
	b.Components, err = parser.ReadBatch(header, parts)
	if err == nil {
		err = b.complete(path, caller.Dir)
	}
	submit.Say(c, b.Components...)
	for _, o := range b.Components {
		if err == nil {
			submit.ListOptions(c, o)
		}
	}
	return b, err
}

// failure gives each line of err as an error of sbatch's.
func failure(err error) error {
	mistake := &option.Error{Status: submit.FailureStatus()}
	for line := range strings.SplitSeq(err.Error(), "\n") {
		mistake.Messages = append(mistake.Messages, option.Message{Level: option.Failure, Text: line})
	}
	return mistake
}

const wrapHeader = "#!/bin/sh\n# This script was created by sbatch --wrap.\n\n"

// wrapped reports whether the script is made of a command, and so has no name and no directives.
func (b *Batch) wrapped() bool { return b.Script.Name == "" }

// load gets the script, and returns the path of its file if it has one.
func (b *Batch) load(caller *option.Caller, parts []option.Part) (path string, err error) {
	operands := parts[len(parts)-1].Operands
	command, wrapped := lastValue(parts, "wrap")
	_, external := lastValue(parts, "external")
	switch {
	case wrapped && external:
		return "", cli.Verbatim("--wrap option not permitted with --external option")
	case wrapped && len(operands) > 0:
		return "", cli.Verbatim("Script arguments not permitted with --wrap option")
	case wrapped || external:
		b.Script.Text = []byte(wrapHeader + command + "\n")
		return "", nil
	}
	file := os.Stdin
	if b.Script.Name = "stdin"; len(operands) > 0 {
		dir, _ := lastValue(parts, "chdir")
		b.Script.Name, path = filepath.Base(operands[0]), locate(caller, dir, operands[0])
		if file, err = os.Open(path); err != nil {
			return "", cli.Verbatim("Unable to open file " + path)
		}
		defer file.Close()
	}
	// One byte past the limit is enough to have the script refused. Slurm takes a directory for an empty file.
	if b.Script.Text, err = io.ReadAll(io.LimitReader(file, directive.MaxScript+1)); err != nil && !errors.Is(err, syscall.EISDIR) {
		return "", err
	}
	return path, directive.Validate(b.Script.Text)
}

func lastValue(parts []option.Part, long string) (value string, found bool) {
	for i := range parts {
		if v, ok := parts[i].Value(long); ok {
			value, found = v, true
		}
	}
	return value, found
}

// locate looks for a script in the job's directory and then on PATH. Failing
// that, or for a name that begins with a dot or a slash, it returns name.
func locate(caller *option.Caller, dir, name string) string {
	if strings.HasPrefix(name, ".") || filepath.IsAbs(name) {
		return name
	}
	if !filepath.IsAbs(dir) {
		dir = strings.TrimSuffix(caller.Dir+"/"+dir, "/")
	}
	for _, dir := range append([]string{dir}, filepath.SplitList(os.Getenv("PATH"))...) {
		if info, err := os.Stat(dir + "/" + name); err == nil && !info.IsDir() && dir != "" {
			return dir + "/" + name
		}
	}
	return name
}

func (b *Batch) complete(path, dir string) error {
	first := b.Options()
	for _, o := range b.Components {
		if o.Command = path; len(o.Operands) > 0 {
			o.Arguments = o.Operands[1:]
		}
		for _, pattern := range []*string{&o.Stdin, &o.Stdout, &o.Stderr} {
			if *pattern != "" && !filepath.IsAbs(*pattern) {
				*pattern = cmp.Or(o.WorkDir, dir) + "/" + *pattern // Slurm shows a doubled slash as it is.
			}
		}
		if b.wrapped() && !o.Given("job-name") {
			o.Name = "wrap"
		}
	}
	submission, err := submit.NewSubmission(b.Components)
	if err != nil {
		return err
	}
	environment, login, err := option.BatchEnvironment(b.Components)
	switch {
	case err != nil:
		return err
	case len(b.Script.Text) > directive.MaxScript:
		return job.Refuse(option.ErrTooLong)
	case len(b.Components) > 1 && (first.Array != nil || b.last().Array != nil):
		return job.Refuse(job.ErrInvalidArray)
	}
	umask := submit.Umask()
	if mask, err := strconv.ParseUint(first.Umask, 8, 9); err == nil {
		umask = uint32(mask)
	}
	submission.Payload = &job.Payload{
		Script: b.Script.Text, Environment: job.PackEnvironment(environment), LoginEnvironment: login,
		Umask: umask, Limits: submit.Limits(first),
	}
	b.Submission = submission
	return nil
}

// becomeUser takes on the ids that root gave with --uid and --gid, since the
// dispatcher believes nothing but the connection's.
func becomeUser(name, group string) error {
	if name == "" && group == "" {
		return nil
	}
	uid, gid := "0", "0"
	if name != "" {
		account, err := user.Lookup(name)
		if err != nil {
			if account, err = user.LookupId(name); err != nil {
				return failure(cli.Verbatim("Invalid --uid specification"))
			}
		}
		uid, gid = account.Uid, account.Gid
	}
	if found, err := user.LookupGroup(group); err == nil {
		gid = found.Gid
	} else if group != "" {
		gid = group
	}
	userID, _ := strconv.Atoi(uid)
	groupID, err := strconv.Atoi(gid)
	if err != nil {
		return failure(cli.Verbatim("Invalid --gid specification"))
	}
	if err := errors.Join(syscall.Setgroups([]int{groupID}), syscall.Setgid(groupID), syscall.Setuid(userID)); err != nil {
		return failure(fmt.Errorf("cannot become user %s: %w", uid, err))
	}
	return nil
}
