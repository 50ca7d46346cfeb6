package option

import (
	"fmt"
	"slices"
	"strings"
)

// Level is the word that Slurm puts between a command's name and a message.
type Level string

// The levels.
const (
	Info    Level = ""
	Warning Level = "warning: "
	Failure Level = "error: "
	Fatal   Level = "fatal: "
	// Bare messages lack the command's name too, and Output goes to standard output.
	Bare   Level = "bare"
	Output Level = "output"
	// Detail is Info that only --verbose shows.
	Detail Level = "detail"
)

// Message is a line for the user.
type Message struct {
	Level Level
	Text  string
}

// Error is a mistake in the options, with Slurm's lines and exit status for it.
type Error struct {
	Messages []Message
	Status   int
}

func (e *Error) Error() string {
	lines := make([]string, len(e.Messages))
	for i, message := range e.Messages {
		lines[i] = message.Text
	}
	return strings.Join(lines, "\n")
}

// after puts a line ahead of e's.
func (e *Error) after(level Level, format string, args ...any) *Error {
	e.Messages = slices.Insert(e.Messages, 0, Message{level, fmt.Sprintf(format, args...)})
	return e
}

// BadValueStatus is the exit status for most values and spellings that Slurm cannot read.
const BadValueStatus = 255

// rejected is the error for a value that cannot be read.
func rejected(format string, args ...any) *Error {
	return (&Error{Status: BadValueStatus}).after(Failure, format, args...)
}

func invalid(long string) *Error { return rejected("Invalid --%s specification", long) }

// failed is the error for values that can be read and not used.
func failed(format string, args ...any) *Error {
	return (&Error{Status: 1}).after(Failure, format, args...)
}

func fatal(format string, args ...any) *Error {
	return (&Error{Status: 1}).after(Fatal, format, args...)
}

// listing ends the command with text on standard output.
func listing(status int, text string) *Error {
	return &Error{Status: status, Messages: []Message{{Output, text}}}
}

func (o *Options) say(level Level, format string, args ...any) {
	o.Messages = append(o.Messages, Message{level, fmt.Sprintf(format, args...)})
}

// Silences reports whether --quiet, or the lack of --verbose, keeps back the messages of a level.
// Only sbatch has heeded --quiet by the time of its warnings.
func (o *Options) Silences(level Level) bool {
	return o.Quiet && (level == Info || level == Warning && o.caller.Command == Sbatch) || level == Detail && o.Verbose == 0
}
