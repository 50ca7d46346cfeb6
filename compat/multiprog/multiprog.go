// Package multiprog reads the file of srun --multi-prog, which gives each rank
// a command of its own.
package multiprog

import (
	"fmt"
	"strconv"
	"strings"

	"sloop/compat/job"
)

// MaxBytes is the size of the largest file that Slurm reads.
const MaxBytes = 60000

// File is a configuration, read but not yet checked against a number of tasks.
type File struct {
	name  string
	lines []line
}

type line struct {
	number int
	ranks  string
	words  []string
}

// Parse reads the text of the file called name.
func Parse(name, text string) (*File, error) {
	if len(text) > MaxBytes {
		return nil, job.Refuse(job.Code("Multi_prog config file " + name + " is too large"))
	}
	file := &File{name: name}
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n")
	number, pending := 0, ""
	for text := range strings.Lines(text + "\n\n") {
		number++
		text = strings.TrimSuffix(text, "\n")
		if head, continued := strings.CutSuffix(text, `\`); continued {
			pending += head + "''" // a backslash by itself is an empty word, as in Slurm
			continue
		}
		words := split(pending + text)
		pending = ""
		switch {
		case len(words) == 0 || strings.HasPrefix(words[0], "#"):
		case len(words) == 1:
			return nil, file.invalid(number)
		default:
			file.lines = append(file.lines, line{number, words[0], words[1:]})
		}
	}
	return file, nil
}

// mark stands in a word for the percent sign of %t and %o.
const mark = "\x00"

// split cuts a line at blanks. Single quotes and backslashes protect them, and
// percent signs: one that is not protected takes the next character with it.
func split(text string) []string {
	var words []string
	var word strings.Builder
	inWord, quoted := false, false
	for text = strings.ReplaceAll(text, mark, " "); text != ""; text = text[1:] {
		switch c, next := text[0], text[1:min(2, len(text))]; {
		case c == '\'':
			quoted = !quoted
		case quoted:
			word.WriteByte(c)
		case c == ' ' || c == '\t':
			if inWord {
				words = append(words, word.String())
				word.Reset()
			}
			inWord = false
			continue
		case c == '\\':
			word.WriteString(next)
			text = text[len(next):]
		case c == '%':
			if next == "t" || next == "o" {
				word.WriteString(mark + next)
			}
			text = text[len(next):]
		default:
			word.WriteByte(c)
		}
		inWord = true
	}
	if inWord {
		words = append(words, word.String())
	}
	return words
}

// Tasks is the number of tasks that the file implies: one more than its highest rank.
func (f *File) Tasks() int {
	tasks := 1
	for _, line := range f.lines {
		for item := range strings.SplitSeq(line.ranks, ",") {
			if _, last, ok := parseRange(item); ok {
				tasks = max(tasks, last+1)
			}
		}
	}
	return tasks
}

func parseRange(item string) (first, last int, ok bool) {
	firstText, lastText, ranged := strings.Cut(item, "-")
	if !ranged {
		lastText = firstText
	}
	low, lowErr := strconv.ParseUint(firstText, 10, 31)
	high, highErr := strconv.ParseUint(lastText, 10, 31)
	return int(low), int(high), lowErr == nil && highErr == nil
}

// Commands returns the command of each rank of a step.
func (f *File) Commands(tasks int) ([][]string, error) {
	commands := make([][]string, tasks)
	for i, line := range f.lines {
		if i > 0 && f.lines[i-1].ranks == "*" {
			return nil, f.invalid(line.number, "Task range specification with asterisk must be last")
		}
		if problem := line.assign(commands); problem != "" {
			return nil, f.invalid(line.number, problem)
		}
	}
	for rank, command := range commands {
		if command == nil {
			return nil, job.Refuse(job.Code(fmt.Sprintf("Configuration file %s invalid, no record for task id %d", f.name, rank)))
		}
	}
	return commands, nil
}

// assign fills in the commands of the line's ranks, or says what is wrong with them.
func (l line) assign(commands [][]string) (problem string) {
	if l.ranks == "*" {
		for rank, command := range commands {
			if command == nil {
				commands[rank] = l.expand(rank, rank)
			}
		}
		return ""
	}
	offset := 0
	for item := range strings.SplitSeq(l.ranks, ",") {
		first, last, ok := parseRange(item)
		switch {
		case !ok:
			return "Invalid task range specification (" + item + ")"
		case first > last:
			return fmt.Sprintf("Invalid task range, %d-%d", first, last)
		case last >= len(commands):
			return fmt.Sprintf("Invalid task id, %d >= ntasks", last)
		}
		for rank := first; rank <= last; rank++ {
			if commands[rank] != nil {
				return fmt.Sprintf("Duplicate record for task %d", rank)
			}
			commands[rank] = l.expand(rank, offset)
			offset++
		}
	}
	return ""
}

func (l line) expand(rank, offset int) []string {
	patterns := strings.NewReplacer(mark+"t", strconv.Itoa(rank), mark+"o", strconv.Itoa(offset))
	words := make([]string, len(l.words))
	for i, word := range l.words {
		words[i] = patterns.Replace(word)
	}
	return words
}

func (f *File) invalid(number int, details ...string) error {
	return job.Refuse(job.Code(fmt.Sprintf("Line %d of configuration file %s invalid", number, f.name)), details...)
}
