package cli

import (
	"fmt"

	"sloop/compat/getopt"
)

var bareOptions = []getopt.Option[struct{}]{{Long: "help"}, {Long: "usage"}}

// BareManual describes a command that takes no arguments.
func BareManual(description string) *getopt.Manual {
	return &getopt.Manual{Synopsis: []string{""}, Description: description, Options: bareOptions}
}

// RunBare runs such a command, and returns its exit status.
func RunBare(c *Call, manual func() *getopt.Manual, run func(*Call) error) int {
	syntax := Syntax[struct{}]{Options: bareOptions, Manual: manual}
	operands, status, done := syntax.Parse(c, &struct{}{})
	if done {
		return status
	}
	if len(operands) > 0 {
		return c.Fail("", fmt.Errorf("unexpected argument %q", operands[0]))
	}
	if err := run(c); err != nil {
		return c.Fail("", err)
	}
	return 0
}
