// Package directive owns the reading of a batch script: whether sbatch takes it
// at all, and the words of its #SBATCH, #PBS and #BSUB lines.
package directive

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
)

// MaxScript is the size, in bytes, of the largest script that Slurm takes.
const MaxScript = 4 << 20

// Each line of these errors is a message of Slurm's.
var (
	ErrEmpty     = errors.New("Batch script is empty!")
	ErrBlank     = errors.New("Batch script contains only whitespace!")
	ErrNoShebang = errors.New("This does not look like a batch script.  The first\n" +
		"line must start with #! followed by the path to an interpreter.\nFor instance: #!/bin/sh")
	ErrNUL = errors.New("The Slurm controller does not allow scripts that\ncontain a NULL character '\\0'.")
	ErrDOS = errors.New("Batch script contains DOS line breaks (\\r\\n)\ninstead of expected UNIX line breaks (\\n).")
)

const blanks = " \t\n\v\f\r"

// Validate returns the reason, if there is one, why sbatch refuses script.
func Validate(script []byte) error {
	switch {
	case len(script) == 0:
		return ErrEmpty
	case len(bytes.TrimLeft(script, blanks)) == 0:
		return ErrBlank
	case !bytes.HasPrefix(script, []byte("#!")):
		return ErrNoShebang
	case bytes.IndexByte(script, 0) >= 0:
		return ErrNUL
	case bytes.Contains(script, []byte("\r\n")):
		return ErrDOS
	}
	return nil
}

// ByteOrderMark is what some editors put at the start of UTF-8 text.
const ByteOrderMark = "\ufeff"

// EndsLinesWithCR reports whether script has lines as old Macs wrote them, which Slurm takes for one.
func EndsLinesWithCR(script []byte) bool {
	script = bytes.TrimSpace(script)
	return !bytes.Contains(script, []byte("\n")) && bytes.Contains(script, []byte("\r"))
}

// Marker begins a directive, in the first column.
type Marker string

// The markers. Slurm is an old spelling of Sbatch.
const (
	Sbatch Marker = "#SBATCH"
	Slurm  Marker = "#SLURM"
	PBS    Marker = "#PBS"
	BSUB   Marker = "#BSUB"
)

// Line is one directive.
type Line struct {
	// Number counts the script's lines from 1.
	Number int
	Marker Marker
	Words  []string
}

// Error is a directive that cannot be split into words.
type Error struct {
	Line    int
	Problem string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Problem) }

// foreignReach is how many commands may precede a #PBS or #BSUB line.
const foreignReach = 100

// Read returns the #SBATCH lines ahead of the script's first command. Its error is an *Error.
func Read(script []byte) ([]Line, error) { return read(script, 0, Sbatch, Slurm) }

// ReadForeign returns the #BSUB lines or, if there are none, the #PBS lines. They may also follow commands.
func ReadForeign(script []byte) ([]Line, error) {
	lines, err := read(script, foreignReach, BSUB)
	if lines == nil && err == nil {
		return read(script, foreignReach, PBS)
	}
	return lines, err
}

// IsCommand reports whether a line of a script is neither blank nor a comment.
func IsCommand(line []byte) bool {
	line = bytes.TrimLeft(line, blanks)
	return len(line) > 0 && line[0] != '#'
}

func read(script []byte, commands int, markers ...Marker) (lines []Line, err error) {
	number := 0
	for text := range bytes.Lines(script) {
		number++
		if IsCommand(text) {
			commands--
			if commands < 0 {
				break
			}
		}
		for _, marker := range markers {
			if rest, ok := bytes.CutPrefix(text, []byte(marker)); ok {
				words, problem := split(strings.TrimLeft(strings.TrimSuffix(string(rest), "\n"), blanks))
				if problem != "" {
					return lines, &Error{number, problem}
				}
				lines = append(lines, Line{number, marker, words})
			}
		}
	}
	return lines, nil
}

// split divides a line much as a shell would, and expands nothing. An empty
// word, as an empty pair of quotes is, ends the line.
func split(line string) (words []string, problem string) {
	for {
		start := strings.TrimLeft(line, blanks)
		if strings.HasPrefix(start, ":") {
			return nil, "Unexpected `:` in [" + line + "]"
		}
		word, rest, open := cutWord(start)
		switch {
		case open != 0:
			return nil, "Unmatched `" + string(rune(open)) + "` in [" + line + "]"
		case word == "":
			return words, ""
		}
		words, line = append(words, word), rest
	}
}

// cutWord takes the first word off text, and also returns a quote that was left open.
func cutWord(text string) (word, rest string, quote byte) {
	var b []byte
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quote == 0 && strings.IndexByte(blanks+"#", c) >= 0:
			return string(b), text[i:], 0
		case c == '\\':
			// As in Slurm, a tab cannot be escaped.
			if i+1 < len(text) && (quote != 0 || text[i+1] != '\t') {
				i++
				b = append(b, text[i])
			}
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		default:
			b = append(b, c)
		}
	}
	return string(b), "", quote
}

// Quote writes a word, which has no newline, so that a directive gives it back unchanged.
func Quote(word string) string {
	if !strings.ContainsAny(word, blanks+`#"'\`) && !strings.HasPrefix(word, ":") {
		return word
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(word) + `"`
}
