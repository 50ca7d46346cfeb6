package finding

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"sloop/compat/job"
	"sloop/compat/script"
)

// Judge tells which events are findings.
type Judge struct {
	Main Script
	// Read returns the text of a script that is the user's own, and nil for one
	// that is part of some installed software, which answers for itself.
	Read func(file string) []byte
	// MapFix says how to provide a directory that is missing.
	MapFix func(dir string) string
	// Dry is set where programs were stood in for, and so have made none of their files.
	Dry bool

	outlines map[Shell]*script.Outline
}

// Script is the one that a job runs.
type Script struct {
	// Copy is the path that it runs under, and Name the user's name for it.
	Copy, Name string
	Text       []byte
	// Preamble counts the lines that sbatch put ahead of the user's.
	Preamble int
}

// shell is how events name the script. One with no copy is the text of a -c.
func (s Script) shell() Shell {
	if s.Copy == "" {
		return Shell{Text: string(s.Text)}
	}
	return Shell{File: s.Copy}
}

// ScriptOf describes a job's script.
func ScriptOf(j *job.Job, copyPath string, text []byte) Script {
	s := Script{Copy: copyPath, Name: cmp.Or(j.Command, "standard input"), Text: text}
	if j.Command == "" && strings.HasPrefix(string(text), job.WrapHeader) {
		s.Name, s.Preamble = "--wrap", strings.Count(job.WrapHeader, "\n")
	}
	return s
}

// Findings returns those among events, or nil.
func (j *Judge) Findings(events []Event) *job.Findings {
	incidents := j.incidents(events)
	var found *job.Findings
	for n, i := range incidents {
		switch ruling := j.rule(incidents, n); {
		case i.story().Kind == JobFailed:
			if ruling == excused {
				found = cmp.Or(found, &job.Findings{})
				found.Tested = append(found.Tested, i.story().job())
			}
		case ruling == counted || ruling == remarked:
			found = found.With(j.describe(i, ruling == remarked))
		}
	}
	return found
}

// Fate is that of the command that a shell is about to run. Where it cannot be found, it may be tested.
func (j *Judge) Fate(e *Event) script.Fate {
	if i := j.place(e); i != nil {
		if s := i.outline.At(e.Line, e.Function, e.Command); s != nil {
			return s.Fate
		}
	}
	return script.Tested
}

// Outline is that of a shell's script, and empty if that is not the user's.
func (j *Judge) Outline(shell Shell) *script.Outline {
	shell.File = strings.TrimSuffix(path.Clean(shell.File), ".")
	return cmp.Or(j.outline(shell), script.NewOutline(nil))
}

func (j *Judge) outline(file Shell) *script.Outline {
	file.Trapped = false
	outline, known := j.outlines[file]
	if known {
		return outline
	}
	switch file.File {
	case "":
		outline = script.NewOutline([]byte(file.Text))
	case j.Main.Copy:
		outline = script.NewOutline(j.Main.Text)
	default:
		if text := j.Read(file.File); text != nil {
			outline = script.NewOutline(text)
		}
	}
	if j.outlines == nil {
		j.outlines = map[Shell]*script.Outline{}
	}
	j.outlines[file] = outline
	return outline
}

// ruling is what an incident comes to.
type ruling uint8

const (
	counted ruling = iota
	remarked
	// excused is for a failure that the script has dealt with, and dismissed for one that is none, or is told elsewhere.
	excused
	dismissed
)

func (j *Judge) rule(all []*incident, n int) ruling {
	i := all[n]
	ruling := j.ruleAlone(i)
	if ruling != counted {
		return ruling
	}
	if j.handsOn(i) {
		// The caller's own incident shows whether it looked.
		at := slices.IndexFunc(all[n+1:], func(later *incident) bool { return j.follows(later, i) })
		if at < 0 {
			return excused
		}
		return j.ruleCaller(all, n+1+at)
	}
	// A subshell, a function or a script fails because of a command in it, which is told instead.
	if slices.ContainsFunc(all[:n], func(earlier *incident) bool {
		if earlier.Status != i.Status && earlier.Status != 0 || i.cause != nil || i.Kind != Failed && i.Kind != BackgroundFailed && i.Kind != PipelineFailed {
			return false
		}
		if earlier.statement != nil && i.statement != nil && earlier.file == i.file && i.statement.Holds(earlier.statement) {
			return earlier.fate() != script.Substituted
		}
		return j.handsOn(earlier) && j.follows(i, earlier) && j.ruleAlone(earlier) == counted
	}) {
		return dismissed
	}
	return counted
}

func (j *Judge) ruleCaller(all []*incident, n int) ruling {
	if ruling := j.ruleAlone(all[n]); ruling != counted || !j.handsOn(all[n]) {
		return ruling
	}
	return j.rule(all, n)
}

// follows reports whether later may be the call that inner has handed its status to.
func (j *Judge) follows(later, inner *incident) bool {
	if later.command == nil || later.Status == 0 || later.Status != inner.Status && inner.Status != 0 {
		return false
	}
	if later.statement == nil || later.statement.Program() == "" || later.statement.Compound() {
		return true
	}
	text := later.statement.Text()
	if inner.fate() == script.Returned || inner.file == later.file {
		return inner.statement != nil && strings.Contains(text, inner.statement.Function) || later.outline.Functions[later.statement.Program()]
	}
	return inner.file.File == "" || strings.Contains(text, path.Base(inner.file.File)) || strings.Contains(text, "$")
}

// handsOn reports whether the failure ends a function, a subshell or a called script, whose caller may test it.
func (j *Judge) handsOn(i *incident) bool {
	if i.Flags.Has(Stopped) || i.Kind == StepKilled {
		return false
	}
	ends := i.fate() == script.Final || i.Flags.Has(Exiting)
	if i.file.File == j.Main.Copy && i.Flags.Has(Exiting) && !i.Flags.Has(InSubshell) {
		return false
	}
	// Only a shell that is trapped would report the call.
	returns := i.fate() == script.Returned && (i.Shell.Trapped || slices.ContainsFunc(i.outline.Statements, func(s *script.Statement) bool {
		return s.Fate == script.Tested && s.Program() == i.statement.Function
	}))
	return returns || ends && i.file != j.Main.shell()
}

// ruleAlone is the ruling on an incident by its own statement.
func (j *Judge) ruleAlone(i *incident) ruling {
	story := i.story()
	kind := i.kind()
	missing := kind == job.MissingProgram || kind == job.MissingSource
	switch fate := i.fate(); {
	case i.Flags.Has(Stopped):
		return counted
	case i.mistaken:
		return dismissed
	case j.ignored(i):
		return excused
	case i.Kind == Logged && i.file == (Shell{}):
		return j.ruleOnStray(i)
	case story.Kind == ProcessKilled:
		return remarked
	case story.Kind == StepKilled:
		if i.statement != nil && i.statement.Next != nil && strings.Contains((&script.Statement{Stmt: i.statement.Next}).Text(), "$!") &&
			slices.ContainsFunc(i.outline.Statements, func(s *script.Statement) bool { return s.Program() == "kill" }) {
			return dismissed // the script has killed it, and not waited for it to go
		}
		return counted
	case kind == job.MissingProgram && strings.HasPrefix(story.Detail, "["): // a test that lacks its blanks is never true
		return counted
	case story.Kind == Logged && strings.HasPrefix(story.Detail, "[: "):
		return remarked
	case fate == script.Tested && !i.Flags.Has(Exiting):
		return excused
	case i.Flags.Has(Direct) && i.Shell.Trapped && (i.statement == nil || !fate.Hidden() && i.statement.Program() != i.argv()[0]):
		return excused // or else the shell would have reported it
	case i.Flags.Has(Exiting) && !i.Flags.Has(InSubshell) && i.Kind == Failed:
		return counted
	case j.Dry && i.lacksResult():
		return remarked
	case kind == job.FailedCommand && (harmless(i.command, i.Event) || fate == script.Piped && i.Kind != Failed && story.Kind != Logged && harmlessInPipe(i.statement)):
		return dismissed
	case kind == job.FailedCommand && (fate == script.Substituted && story.Kind != Logged || i.Kind == BackgroundFailed && i.Status > statusSignal && !crashed(i.Status)):
		return dismissed
	case fate == script.Printed && !missing && onPurpose(i.statement):
		return remarked
	}
	return counted
}

// lacksResult reports whether the shell has found no file, or no number.
func (i *incident) lacksResult() bool {
	story := i.story()
	return story.Kind == Logged && slices.ContainsFunc([]string{
		noSuchFile, "ambiguous redirect", "operand expected", "operator expected", "integer expression expected", "invalid number", "division by 0",
	}, func(words string) bool { return strings.Contains(story.Detail, words) })
}

// ruleOnStray is for the complaint of an sh -c, whose text is lost. A program may have
// run that to see what there is, so it counts only if the script itself names what is missing.
func (j *Judge) ruleOnStray(i *incident) ruling {
	subject, _ := i.complaint()
	for line := range strings.Lines(string(j.Main.Text)) {
		_, rest, named := strings.Cut(line, subject)
		if named && subject != "" && strings.Contains(line, "-c") && !strings.Contains(rest, "||") && !hasIgnore(line) {
			return counted
		}
	}
	return remarked
}

// crashed tells the signals that a program brings on itself from those that it is sent.
func crashed(status int) bool { return slices.Contains([]int{4, 6, 7, 8, 11}, status-statusSignal) }

// ignored reports whether a comment excuses the command, or the call that led to it.
func (j *Judge) ignored(i *incident) bool {
	if i.outline == nil {
		return false
	}
	if s := i.statement; s != nil {
		first, last := s.First, s.Last
		if len(s.Pipeline) > 0 {
			first, last = int(s.Pipeline[0].Pos().Line()), int(s.Pipeline[len(s.Pipeline)-1].End().Line())
		}
		if Excused(i.outline.Lines, first, last) {
			return true
		}
	} else if i.Line > 0 && Excused(i.outline.Lines, i.Line, i.Line) {
		return true
	}
	if outer := j.outline(i.Shell); outer != nil && i.OuterLine > 0 && Excused(outer.Lines, i.OuterLine, i.OuterLine) {
		return true
	}
	main := j.outline(j.Main.shell())
	return i.file.File != "" && i.file.File != j.Main.Copy && slices.ContainsFunc(main.Statements, func(s *script.Statement) bool {
		return !s.Compound() && Excused(main.Lines, s.First, s.Last) && strings.Contains(s.Text(), path.Base(i.file.File))
	})
}

// NeedsWatch reports whether a command of a script could fail without the script's failing.
func NeedsWatch(outline *script.Outline) bool {
	return outline.Err != nil || slices.ContainsFunc(outline.Statements, func(s *script.Statement) bool {
		return !s.Compound() && s.Fate != script.Final && (s.Fate != script.Tested || s.Sought != nil)
	})
}

// MayLeaveProcesses reports whether a script starts something in the background, and then does not wait.
func MayLeaveProcesses(outline *script.Outline) (may bool) {
	for _, s := range outline.Statements {
		may = s.Background || may && (s.Program() != "wait" || len(s.Words()) > 1)
	}
	return may
}
