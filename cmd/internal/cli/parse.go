package cli

import (
	"cmp"
	"errors"
	"strings"

	"sloop/compat/getopt"
)

// Syntax is how a command whose settings are a T reads its command line.
type Syntax[T any] struct {
	Options []getopt.Option[T]
	Order   getopt.Order
	Manual  func() *getopt.Manual
	// Status is the exit status after a mistake, where that is not 1.
	Status int
	// NoHint leaves out the line that points to --help, as sacct does.
	NoHint bool
}

// Verbatim is an error that is printed as it is, without "NAME: error: ".
type Verbatim string

func (v Verbatim) Error() string { return string(v) }

// Parse sets the call's options and returns its operands. If done is set, the
// user has had the help, the version or an error, and the command returns status.
func (s *Syntax[T]) Parse(c *Call, into *T) (operands []string, status int, done bool) {
	operands, err := getopt.Parse(s.Options, s.Order, c.Args, into)
	if err != nil {
		return nil, s.Report(c, err), true
	}
	return operands, 0, false
}

// Report answers an error from parsing, or a request for help, and returns the
// exit status. Each line of a row's own error is a message of its own.
func (s *Syntax[T]) Report(c *Call, err error) int {
	switch listing, listed := errors.AsType[getopt.Listing](err); {
	case listed:
		c.Printf("%s", listing)
	case errors.Is(err, getopt.ErrHelp):
		c.Printf("%s", s.Manual().Help(c.Name))
	case errors.Is(err, getopt.ErrUsage):
		c.Printf("%s", s.Manual().Usage(c.Name))
	case errors.Is(err, getopt.ErrVersion):
		c.Printf("slurm %s\n", SlurmVersion())
	default:
		s.complain(c, err)
		return cmp.Or(s.Status, 1)
	}
	return 0
}

func (s *Syntax[T]) complain(c *Call, err error) {
	if _, ok := errors.AsType[*getopt.SyntaxError](err); ok {
		c.Infof("%v", err)
		if !s.NoHint {
			c.Sayf(`Try "%s --help" for more information`, c.Name)
		}
		return
	}
	if _, ok := errors.AsType[Verbatim](err); ok {
		c.Sayf("%v", err)
		return
	}
	for line := range strings.SplitSeq(err.Error(), "\n") {
		c.Errorf("%s", line)
	}
}
