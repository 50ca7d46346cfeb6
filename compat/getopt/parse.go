package getopt

import (
	"errors"
	"strings"

	"github.com/spf13/pflag"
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

// Scan is Parse for a caller that sets the options itself: visit gets each one's
// index in the table, and its value.
func Scan[T any](table []Option[T], order Order, args []string, visit func(row int, value string) error) ([]string, error) {
	s := speller[T]{table: table, rest: args}
	syntaxErr := s.spellAll(order)

	// Only the rows in use are registered, which keeps a long table cheap.
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SetInterspersed(order == Permute)
	rows := make(map[string]int, len(s.used))
	for _, row := range s.used {
		name := table[row].name()
		if _, known := rows[name]; !known {
			rows[name] = row
			flags.String(name, "", "")
		}
	}
	err := flags.ParseAll(s.spelled, func(flag *pflag.Flag, value string) error {
		return visit(rows[flag.Name], value)
	})
	if err != nil {
		return nil, err
	}
	// getopt acts on the options that precede a mistake, so their errors come first.
	return flags.Args(), syntaxErr
}

// name is what pflag knows o by.
func (o *Option[T]) name() string {
	if o.Long != "" {
		return o.Long
	}
	return string(rune(o.Short))
}
