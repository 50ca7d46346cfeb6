// Package filename owns the patterns of --output, --error and --input, such as
// "%x-%j.out", and the paths that they come to for a job or a task.
package filename

import (
	"strconv"
	"strings"

	"sloop/compat/job"
)

// Null is the path of a stream that is thrown away, or empty.
const Null = "/dev/null"

const (
	// noArrayTask is what %a gives a script outside an array.
	noArrayTask = 4294967294
	// maxWidth is the most digits that a number is padded to.
	maxWidth = 10
)

// Subject is the task that a pattern is expanded for.
type Subject struct {
	Job  *job.Job
	Step job.StepID
	// Node is the node's name, and NodeIndex its place among the step's nodes.
	Node      string
	NodeIndex int
	Rank      int
}

// Batch is the subject of j's script. A job that has not started has no node,
// which Slurm shows as "(null)".
func Batch(j *job.Job) Subject {
	subject := Subject{Job: j, Step: job.BatchStep, Node: "(null)"}
	if j.Allocation != nil && len(j.Allocation.Shares) > 0 {
		subject.Node = j.Allocation.Shares[0].Node
	}
	return subject
}

// Streams names the three standard streams.
type Streams struct{ Stdin, Stdout, Stderr string }

// Patterns returns the patterns of a batch job, with the defaults filled in.
func Patterns(j *job.Job) Streams {
	streams := Streams{Stdin: orNull(j.Stdin), Stdout: orNull(j.Stdout), Stderr: orNull(j.Stderr)}
	switch {
	case j.Stdout != "":
	case j.ArrayID != 0:
		streams.Stdout = "slurm-%A_%a.out"
	default:
		streams.Stdout = "slurm-%j.out"
	}
	if j.Stderr == "" {
		streams.Stderr = streams.Stdout
	}
	return streams
}

func orNull(pattern string) string {
	if pattern == "" || strings.EqualFold(pattern, "none") {
		return Null
	}
	return pattern
}

// Paths returns the absolute paths of a batch job's streams.
func Paths(j *job.Job) Streams {
	subject, patterns := Batch(j), Patterns(j)
	return Streams{
		Stdin:  Under(j.WorkDir, subject.Expand(patterns.Stdin)),
		Stdout: Under(j.WorkDir, subject.Expand(patterns.Stdout)),
		Stderr: Under(j.WorkDir, subject.Expand(patterns.Stderr)),
	}
}

// Under puts a relative name under dir. Like Slurm, it does not tidy the result.
func Under(dir, name string) string {
	if strings.HasPrefix(name, "/") {
		return name
	}
	return strings.TrimSuffix(dir, "/") + "/" + name
}

// Literal returns a pattern that expands to path, whatever that holds.
func Literal(path string) string {
	if strings.Contains(path, `\`) {
		return strings.ReplaceAll(path, `\`, `\\`)
	}
	return strings.ReplaceAll(path, "%", "%%")
}

// Expand fills in pattern. A backslash anywhere turns all replacement off.
func (s Subject) Expand(pattern string) string {
	if strings.Contains(pattern, `\`) {
		return unescape(pattern)
	}
	var name strings.Builder
	for {
		before, field, rest, found := nextField(pattern)
		if !found && name.Len() == 0 {
			return before
		}
		name.WriteString(before)
		if !found {
			return name.String()
		}
		name.WriteString(s.value(field))
		pattern = rest
	}
}

// PerTask reports whether pattern can name different files for the tasks of a step.
func PerTask(pattern string) bool {
	for found := !strings.Contains(pattern, `\`); found; {
		var f field
		_, f, pattern, found = nextField(pattern)
		if f.letter == 't' || f.letter == 'n' || f.letter == 'N' {
			return true
		}
	}
	return false
}

// field is a percent sign, an optional width and a letter, which is 0 at the
// end of the pattern.
type field struct {
	text   string
	width  int
	letter byte
}

func nextField(pattern string) (before string, f field, rest string, found bool) {
	before, after, found := strings.Cut(pattern, "%")
	if !found {
		return before, f, "", false
	}
	rest = strings.TrimLeft(after, "0123456789")
	for _, digit := range after[:len(after)-len(rest)] {
		f.width = min(10*f.width+int(digit-'0'), maxWidth)
	}
	if rest != "" {
		f.letter, rest = rest[0], rest[1:]
	}
	f.text = pattern[len(before) : len(pattern)-len(rest)]
	return before, f, rest, true
}

func (s Subject) value(f field) string {
	switch known := s.Job.Slurm.HasPattern(f.letter); {
	case !known && f.width > 0:
		return f.text[1:]
	case !known:
		return f.text
	}
	task, inArray := s.Job.ArrayTask()
	if !inArray && !s.Step.Numbered() {
		task = noArrayTask
	}
	switch f.letter {
	case 'A':
		if s.Job.ArrayID != 0 {
			return f.pad(uint32(s.Job.ArrayID))
		}
		return f.pad(uint32(s.Job.ID))
	case 'a':
		return f.pad(task)
	case 'b':
		return f.pad(task % 10)
	case 'J':
		if s.Step.Numbered() {
			return f.pad(uint32(s.Job.ID)) + "." + s.Step.String()
		}
		return f.pad(uint32(s.Job.ID))
	case 'j':
		return f.pad(uint32(s.Job.ID))
	case 'N':
		short, _, _ := strings.Cut(s.Node, ".")
		return short
	case 'n':
		return f.pad(uint32(s.NodeIndex))
	case 'r':
		return f.pad(uint32(s.Job.Restarts))
	case 'S':
		return job.SLUID(s.Job.ID, s.Job.Restarts)
	case 's':
		if s.Step.Numbered() {
			return f.pad(uint32(s.Step))
		}
		return s.Step.String()
	case 't':
		return f.pad(uint32(s.Rank))
	case 'u':
		return s.Job.User
	case 'x':
		return s.Job.Name
	}
	if f.text == "%%" || f.text == "%" {
		return f.text[1:]
	}
	return f.text
}

func (f field) pad(number uint32) string {
	digits := strconv.FormatUint(uint64(number), 10)
	return strings.Repeat("0", max(0, f.width-len(digits))) + digits
}

// unescape drops each backslash, and keeps what follows it.
func unescape(pattern string) string {
	name := make([]byte, 0, len(pattern))
	for i := 0; i < len(pattern); i++ {
		if pattern[i] == '\\' {
			i++
			if i == len(pattern) {
				break
			}
		}
		name = append(name, pattern[i])
	}
	return string(name)
}
