// Package filter runs a site's submit filter: a program that may refuse or rewrite each
// new job, as Slurm's job_submit plug-ins do. docs/twins.md describes what it reads and writes.
package filter

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"sloop/compat/job"
	"sloop/compat/message"
	"sloop/spool/layout"
)

// Bounds on one run of the program.
const (
	patience  = 10 * time.Second
	maxOutput = 64 << 10
)

// Program is a site's filter.
type Program struct {
	Path string
	// Spool is the queue that the program's own squeue or sacctmgr must find.
	Spool layout.Spool
	// Config is the file that describes that queue's cluster.
	Config string
}

// Run puts each component of a job to the program, and changes it as that says. It returns what the
// program has to tell the user, with or without a refusal. A filter that fails refuses the job.
func Run(program Program, owner job.Owner, components []job.Request, script []byte) (messages []string, err error) {
	for i := range components {
		said, err := runOne(program, owner, &components[i], script, patience)
		for _, line := range said {
			if len(components) > 1 {
				line = fmt.Sprint(i, ": ", line)
			}
			messages = append(messages, line)
		}
		if err != nil {
			return messages, err
		}
	}
	return messages, nil
}

// Told puts a filter's messages ahead of the details of any refusal that follows, as Slurm does.
func Told(err error, messages []string) error {
	code, refused := errors.AsType[job.Code](err)
	if !refused || len(messages) == 0 {
		return err
	}
	if refusal, ok := errors.AsType[*job.Refusal](err); ok {
		messages = slices.Concat(messages, refusal.Details)
	}
	return job.Refuse(code, messages...)
}

func runOne(program Program, owner job.Owner, r *job.Request, script []byte, limit time.Duration) (messages []string, err error) {
	fields := fieldsOf(r, owner)
	answer, said, err := ask(program, fields, script, limit)
	messages = lines(said)
	failed := func(format string, args ...any) ([]string, error) {
		return append(messages, "the submit filter "+program.Path+" "+fmt.Sprintf(format, args...)), job.ErrUnspecified
	}
	exit, _ := errors.AsType[*exec.ExitError](err)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return failed("gave no answer in %v", limit)
	case exit != nil && exit.Exited():
		return messages, refusalIn(answer)
	case err != nil:
		return failed("failed: %s", message.Strerror(err))
	}
	for _, line := range lines(answer) {
		name, value, assigns := strings.Cut(line, "=")
		at := slices.IndexFunc(fields, func(f field) bool { return strings.EqualFold(f.name, name) })
		if !assigns || at < 0 || fields[at].set == nil {
			return failed("printed %.80q, which sets nothing that it may set", line)
		}
		if fields[at].set(value) != nil {
			return failed("printed %.80q, which is not a value of %s", line, name)
		}
	}
	if err := r.Validate(); err != nil {
		return failed("made a job that cannot be queued: %v", err)
	}
	return messages, nil
}

func ask(program Program, fields []field, script []byte, limit time.Duration) (answer, said string, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	var stdout, stderr bounded
	command := exec.CommandContext(ctx, program.Path)
	command.Dir, command.Stdin, command.Stdout, command.Stderr = "/", bytes.NewReader(script), &stdout, &stderr
	command.Env = program.Spool.SiteEntries(program.Config)
	for _, f := range fields {
		// A value that the program prints back must not become a second order.
		command.Env = append(command.Env, "JOB_"+strings.ToUpper(f.name)+"="+strings.Join(lines(f.value), " "))
	}
	command.SysProcAttr, command.WaitDelay = &syscall.SysProcAttr{Setpgid: true}, time.Second
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	// A program may leave a child behind that holds its output open.
	err = command.Run()
	if errors.Is(err, exec.ErrWaitDelay) {
		err = nil
	}
	if err != nil && ctx.Err() != nil {
		err = ctx.Err()
	}
	return string(stdout), string(stderr), err
}

// refusalIn is the error that a filter which refuses a job has named, if any.
func refusalIn(answer string) job.Code {
	for _, line := range lines(answer) {
		if text, named := strings.CutPrefix(line, "error="); named && text != "" {
			return job.Code(text)
		}
	}
	return job.ErrUnspecified
}

func lines(text string) []string {
	return strings.FieldsFunc(text, func(c rune) bool { return c == '\n' || c == '\r' })
}

// bounded is output that may not pass maxOutput.
type bounded []byte

func (b *bounded) Write(text []byte) (int, error) {
	if len(*b)+len(text) > maxOutput {
		return 0, fmt.Errorf("it printed more than %d bytes", maxOutput)
	}
	*b = append(*b, text...)
	return len(text), nil
}
