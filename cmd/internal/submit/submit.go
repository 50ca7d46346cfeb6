// Package submit owns what sbatch, salloc and srun share around their options:
// facts of the calling process, and the printing of what the options have to say.
package submit

import (
	"errors"
	"io"
	"os"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"sloop/cmd/internal/cli"
	"sloop/compat/getopt"
	"sloop/compat/job"
	"sloop/compat/message"
	"sloop/compat/option"
	"sloop/spool/wire"
)

// NewCaller describes this process, as a call of command with args.
func NewCaller(command option.Command, args []string) (*option.Caller, error) {
	dir, err := syscall.Getwd()
	if err != nil {
		return nil, errors.New("getcwd failed: " + message.Strerror(err))
	}
	host, err := os.Hostname()
	if err != nil {
		return nil, err
	}
	session, err := unix.Getsid(0)
	program := command.String()
	if strings.HasSuffix(os.Args[0], "/"+program) {
		program = os.Args[0]
	}
	return &option.Caller{
		Command: command, Line: strings.Join(append([]string{program}, args...), " "), Environment: os.Environ(),
		Dir: dir, Host: host, Session: session, Root: os.Getuid() == 0, Now: cli.Now(), ReadFile: ReadFile,
	}, err
}

// ReadFile reads a file that an option names, which is refused if it has no end.
func ReadFile(path string) ([]byte, error) {
	const most = 64 << 20
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, most+1))
	if len(content) > most {
		return nil, syscall.EFBIG
	}
	return content, err
}

// Say prints the messages that the components have gathered, once.
func Say(c *cli.Call, components ...*option.Options) {
	for _, o := range components {
		for _, line := range o.Messages {
			if !o.Quiet || line.Level != option.Info {
				say(c, line)
			}
		}
		o.Messages = nil
	}
}

func say(c *cli.Call, line option.Message) {
	switch line.Level {
	case option.Bare:
		c.Sayf("%s", line.Text)
	case option.Output:
		c.Printf("%s", line.Text)
	default:
		c.Infof("%s%s", line.Level, line.Text)
	}
}

// Report answers an error of package option's, or a request for help, and returns the exit status.
func Report(c *cli.Call, manual func() *getopt.Manual, err error) int {
	if mistake, ok := errors.AsType[*option.Error](err); ok {
		for _, line := range mistake.Messages {
			say(c, line)
		}
		return mistake.Status
	}
	syntax := cli.Syntax[struct{}]{Manual: manual, Status: option.BadValueStatus}
	return syntax.Report(c, err)
}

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
	receipt, err := wire.Submit.Do(client, submission)
	if old := submission.OldOptionRefusal; old != nil && errors.Is(err, old.Code) {
		return nil, &getopt.SyntaxError{Message: string(old.Code)}
	}
	return receipt, err
}

// Umask is the mask that a job or a task inherits.
func Umask() uint32 {
	if mask, err := strconv.ParseUint(os.Getenv("SLURM_UMASK"), 8, 9); err == nil {
		return uint32(mask)
	}
	mask := syscall.Umask(0)
	syscall.Umask(mask)
	return uint32(mask)
}
