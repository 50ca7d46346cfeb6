package submit

import (
	"errors"
	"os"
	"strconv"

	"golang.org/x/term"

	"sloop/cmd/internal/cli"
	"sloop/compat/getopt"
	"sloop/compat/option"
	"sloop/spool/wire"
)

// Say prints the messages that the components have gathered, once.
func Say(c *cli.Call, components ...*option.Options) {
	for _, o := range components {
		for _, line := range o.Messages {
			if !o.Silences(line.Level) {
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
	case option.Detail:
		c.Infof("%s", line.Text)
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

// Mention prints what a receipt has to say.
func Mention(c *cli.Call, o *option.Options, receipt *wire.Receipt) {
	if o.Quiet {
		return
	}
	for _, line := range receipt.Messages {
		c.Infof("%s", line)
	}
	for _, adaptation := range receipt.Adaptations {
		Note(c, adaptation.Text)
	}
}

// Note says what Slurm would not, and so only to a terminal: tools merge
// standard error into the text that they parse.
func Note(c *cli.Call, text string) {
	if term.IsTerminal(int(os.Stderr.Fd())) {
		c.Infof("note: %s", text)
	}
}

// FailureStatus is the exit status for a job that is refused: 1, or SLURM_EXIT_ERROR.
func FailureStatus() int {
	if status, err := strconv.Atoi(os.Getenv("SLURM_EXIT_ERROR")); err == nil && status != 0 {
		return status
	}
	return 1
}
