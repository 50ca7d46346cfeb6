// Package cli owns what all commands share: how one is described and called,
// and how it reports an error.
package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"sloop/compat/getopt"
	"sloop/compat/job"
	"sloop/spool/wire"
)

// SlurmVersion is the version whose behaviour this command has.
var SlurmVersion = sync.OnceValue(wire.SlurmVersion)

// Command is one thing that the binary can be.
type Command struct {
	Name string
	// Summary is one line for listings.
	Summary string
	// Manual describes the command. The processes that sloop starts have none.
	Manual func() *getopt.Manual
	// Run returns the exit status.
	Run func(*Call) int
}

// Call is one run of a command.
type Call struct {
	// Name begins each message, as in "sbatch" or "sloop run".
	Name string
	// Args follow the command's name.
	Args []string
	// Out is flushed when the command returns, and before each message.
	Out *bufio.Writer
	Err io.Writer
	// Errors are the latest few messages that told of one.
	Errors []string
	// Embedder is set where the command runs within slurmrestd, and is the *dump.Reply that takes its document.
	Embedder any
	// stdout and stderr lie under those, where they are the process's own.
	stdout, stderr *stream
}

// Printf writes to standard output.
func (c *Call) Printf(format string, args ...any) { fmt.Fprintf(c.Out, format, args...) }

// Sayf writes a line to standard error.
func (c *Call) Sayf(format string, args ...any) {
	c.Out.Flush()
	line := fmt.Sprintf(format, args...)
	fmt.Fprintln(c.Err, line)
	said, own := strings.CutPrefix(line, c.Name+": ")
	for _, mark := range []string{"error: ", "fatal: ", "unrecognized option", "invalid option", "option "} {
		if own && strings.HasPrefix(said, mark) {
			const kept = 3
			c.Errors = append(c.Errors[max(0, len(c.Errors)-kept+1):], strings.TrimPrefix(strings.TrimPrefix(said, "error: "), "fatal: "))
		}
	}
}

// Infof writes "NAME: message" to standard error.
func (c *Call) Infof(format string, args ...any) { c.Sayf(c.Name+": "+format, args...) }

// Errorf writes "NAME: error: message" to standard error.
func (c *Call) Errorf(format string, args ...any) { c.Infof("error: "+format, args...) }

// Explain reports the details of a refusal, and nothing of any other error.
func (c *Call) Explain(err error) {
	if refusal, ok := errors.AsType[*job.Refusal](err); ok {
		for _, detail := range refusal.Details {
			c.Errorf("%s", detail)
		}
	}
}

// Fail reports err as "NAME: error: CONTEXT: err", after the details of a
// refusal, and returns 1. The context may be empty.
func (c *Call) Fail(context string, err error) int {
	c.Explain(err)
	if context != "" {
		context += ": "
	}
	c.Errorf("%s%v", context, err)
	return 1
}
