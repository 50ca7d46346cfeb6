package getopt

import (
	"errors"
	"strings"
)

// Order tells where the options of a command line end.
type Order uint8

// The orders.
const (
	// Permute takes options anywhere before "--".
	Permute Order = iota
	// StopAtOperand leaves all that follows the first operand alone.
	StopAtOperand
)

// Parsing stops with one of these at --help, --usage and --version.
var (
	ErrHelp    = errors.New("help was asked for")
	ErrUsage   = errors.New("the usage was asked for")
	ErrVersion = errors.New("the version was asked for")
)

// Listing is the answer to --autocomplete, which stops the parsing and goes to standard output.
type Listing string

func (l Listing) Error() string { return string(l) }

// Request returns the error that stops the parsing at a row that asks about the command itself, or else nil.
func Request[T any](table []Option[T], row int, value string) error {
	switch table[row].Long {
	case "help":
		return ErrHelp
	case "usage":
		return ErrUsage
	case "version":
		return ErrVersion
	case "autocomplete":
		return listOptions(table, value)
	}
	return nil
}

func listOptions[T any](table []Option[T], prefix string) (lines Listing) {
	for _, o := range table {
		if word := "--" + o.Long; o.Long != "" && !o.Exact && strings.HasPrefix(word, prefix) {
			if o.Arg != "" && !o.Optional {
				word += "="
			}
			lines += Listing(word + "\n")
		}
	}
	return lines + "\n"
}

// SyntaxError is a command line that does not fit the table. Its text is
// glibc's, without the command's name.
type SyntaxError struct {
	// Word is the argument at fault.
	Word    string
	Message string
}

func (e *SyntaxError) Error() string { return e.Message }

// Parse sets the options in args from left to right, and returns the operands.
// It stops at the first error: a *SyntaxError, one of Request's, or a row's.
func Parse[T any](table []Option[T], order Order, args []string, into *T) (operands []string, err error) {
	return Scan(table, order, args, func(row int, value string) error {
		if set := table[row].Set; set != nil {
			return set(into, value)
		}
		return Request(table, row, value)
	})
}
