package finding

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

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

// incident is an event in its place.
type incident struct {
	*Event
	// file is where the command stands: a file, or the text of a -c.
	file    Shell
	outline *script.Outline
	// statement is nil where it could not be found. command is what the shell says that it ran.
	statement, command *script.Statement
	// candidates are the statements that a failure in the background may be that of.
	candidates []*script.Statement
	// cause is a closer account of the same failure.
	cause *Event
	// mistaken marks a report of the shell's that names the wrong command.
	mistaken bool
}

func (i *incident) fate() script.Fate {
	if i.statement == nil {
		return script.Dropped
	}
	if chain := i.statement.Chain; chain != nil && i.losesWork(chain) {
		return chain.Fate
	}
	if i.story().Kind == NotFound && !i.statement.Silenced() && i.statement.OnlyReported() {
		return script.Printed
	}
	return i.statement.Fate
}

// losesWork tells "train && echo done", where nothing deals with a failure, from a probe or a retry.
func (i *incident) losesWork(chain *script.Chain) bool {
	skipsOnly := func(programs ...string) bool {
		return !slices.ContainsFunc(chain.Skipped, func(stmt *syntax.Stmt) bool {
			s := (&script.Statement{Stmt: stmt}).Innermost()
			return len(s.Words()) > 0 && !slices.Contains(programs, s.Program())
		})
	}
	switch {
	case i.statement.Silenced() || onPurpose(i.statement) || skipsOnly("break", "continue", "return", "exit"):
		return false
	case i.statement.Program() == "cd" || i.statement.Program() == "pushd":
		return !skipsOnly("echo", "printf", "pwd", "ls", "rm", "cd", "popd")
	}
	return true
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

// story is the event that tells best what happened.
func (i *incident) story() *Event { return cmp.Or(i.cause, i.Event) }

// incidents places the events, and joins those that tell of one failure.
func (j *Judge) incidents(events []Event) (all []*incident) {
	var accounts, lacks []*Event
	for n := range events {
		switch e := &events[n]; e.Kind {
		case Failed, PipelineFailed:
			all = append(all, j.failures(e)...)
		case BackgroundFailed:
			all = append(all, j.backgroundFailure(e)...)
		case LackedFile:
			lacks = append(lacks, e)
		case NotActivated:
			if own := j.notActivated(*e); own != nil {
				all = append(all, own)
			}
		default:
			accounts = append(accounts, e)
			all = append(all, &incident{Event: e})
		}
	}
	for _, e := range accounts {
		at := slices.IndexFunc(all, func(i *incident) bool { return i.Event == e })
		if own := j.account(e, all); own != nil {
			all[at] = own
		} else {
			all = slices.Delete(all, at, at+1)
		}
	}
	for _, e := range lacks {
		if own := j.lackedFile(*e, all); own != nil {
			all = append(all, own)
		}
	}
	return all
}

// place finds the file that an event is about. It is nil for one that is not the user's.
func (j *Judge) place(e *Event) *incident {
	i := &incident{Event: e, file: Shell{File: e.Shell.File, Text: e.Shell.Text}}
	// Bash has such names for what it has not read from a file.
	inherited := e.File == "environment" || e.File == "main" || e.File == "bash"
	switch {
	case e.Kind == Logged && slices.Contains([]string{"sh", "dash", "bash", "zsh"}, path.Base(e.File)):
		return &incident{Event: e, outline: script.NewOutline(nil)}
	case e.File == "" || inherited:
	case path.IsAbs(e.File):
		i.file = Shell{File: e.File}
	case !strings.HasSuffix(path.Clean(e.Shell.File), "/"+path.Clean(e.File)):
		i.file = Shell{File: path.Join(e.Dir, e.File)}
	}
	if i.file.File != "" {
		i.file.File = path.Clean(i.file.File)
	}
	i.outline = j.outline(i.file)
	if i.outline == nil {
		return nil
	}
	if inherited && e.Shell.Text == "" {
		i.outline = script.NewOutline(nil)
	}
	return i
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

// failures has an incident for a command that failed, or for each member of a pipeline that did.
func (j *Judge) failures(e *Event) (found []*incident) {
	i := j.place(e)
	if i == nil {
		return nil
	}
	i.command = script.ParseStatement(e.Command)
	i.statement = i.outline.At(e.Line, e.Function, e.Command)
	if strings.Contains(e.Command, "sloop_") { // it is what ran before a redirection that failed, which the log tells of
		return nil
	}
	// The script's IFS parts them.
	statuses := strings.FieldsFunc("0 "+e.Detail, func(r rune) bool { return r < '0' || r > '9' })[1:]
	if s := i.statement; s == nil || len(statuses) < 2 || len(s.Pipeline) != len(statuses) || s.Pipeline[len(statuses)-1] != s.Stmt || s.Fate == script.Background {
		if e.Kind == PipelineFailed {
			return nil
		}
		return []*incident{i}
	}
	for _, s := range i.outline.Statements {
		at := slices.Index(i.statement.Pipeline, s.Stmt)
		if at < 0 || statuses[at] == "0" {
			continue
		}
		member := *e
		member.Status, _ = strconv.Atoi(statuses[at]) // the shell wrote a number
		if member.Status != e.Status {
			member.Kind = PipelineFailed
		}
		found = append(found, &incident{Event: &member, file: i.file, outline: i.outline, statement: s, command: s})
	}
	return found
}

// backgroundFailure finds the statement by its text, as the line is that of the wait.
// With no text, it may be any that was put in the background before.
func (j *Judge) backgroundFailure(e *Event) []*incident {
	i := j.place(e)
	if i == nil {
		return nil
	}
	i.command = script.ParseStatement(e.Command)
	text := i.command.Text()
	for _, s := range i.outline.Statements {
		switch {
		case s.First > e.Line && i.candidates != nil:
		case s.Program() == "wait" && len(s.Words()) == 1 && s.First < e.Line && s.Function == "":
			i.candidates = nil
		case s.Background && (s.Text() == text || text == "" && !harmless(s, e)):
			i.candidates = append(i.candidates, s)
		}
	}
	if len(i.candidates) == 0 && text == "" {
		return nil
	}
	if len(i.candidates) == 1 || len(i.candidates) > 1 && text != "" {
		i.statement, i.command = i.candidates[0], i.candidates[0]
	}
	return []*incident{i}
}

// account places an event that says why a command failed. Where the shell has
// reported that failure too, it becomes that incident's cause, and nil is returned.
func (j *Judge) account(e *Event, all []*incident) *incident {
	own := j.place(e)
	fromSlurm := slices.Contains([]EventKind{StepNotFound, StepFailed, StepKilled, StepRefused, SubmissionRefused, JobFailed, ProcessKilled}, e.Kind)
	if own == nil {
		if fromSlurm {
			return &incident{Event: e}
		}
		return nil
	}
	if e.Kind == ProcessKilled && e.Command == "" {
		return own.lastInBackground()
	}
	candidates := own.suspects(fromSlurm)
	if e.Kind == StepKilled || e.Kind == ProcessKilled {
		candidates = slices.DeleteFunc(candidates, func(s *script.Statement) bool { return !own.inBackground(s) })
	}
	for _, i := range all {
		if told := i.story(); own.file == (Shell{}) && (told.Kind == NotFound || told.Kind == NoDirectory) && strings.Contains(" "+e.Detail, " "+told.Detail+":") {
			return nil
		}
		if at := slices.IndexFunc(i.candidates, func(s *script.Statement) bool { return slices.Contains(candidates, s) }); at >= 0 && i.statement == nil {
			i.statement, i.command = i.candidates[at], i.candidates[at]
		}
		known := i.statement != nil && slices.Contains(candidates, i.statement)
		guessed := fromSlurm && len(candidates) == 0 && e.Flags.Has(Direct) && i.file == own.file && i.cause == nil
		switch {
		case i.command == nil || !known && !guessed || fromSlurm && i.Status != e.Status:
		case i.Flags.Has(Stopped):
			return nil
		case i.cause == nil && !e.Flags.Has(Stopped):
			i.cause = e
			return nil
		case !fromSlurm && !e.Flags.Has(Stopped):
			return nil
		default:
			own.statement = i.statement
		}
	}
	if own.statement == nil && len(candidates) > 0 {
		own.statement = slices.MaxFunc(candidates, func(a, b *script.Statement) int { return cmp.Compare(likelihood(a, e), likelihood(b, e)) })
	}
	own.command = cmp.Or(own.statement, script.ParseStatement(""))
	if own.command.Compound() && e.Kind == Logged {
		// Bash has put the failed redirection of a loop down to the command before it.
		for _, i := range all {
			if i.Kind == Failed && i.file == own.file && (i.statement == nil || i.statement.Next == own.statement.Stmt) {
				i.mistaken = true
			}
		}
	}
	return own
}

// lastInBackground is for a process that was killed before it could become its command.
func (i *incident) lastInBackground() *incident {
	for _, s := range i.outline.Statements {
		if s.Background {
			i.statement, i.command = s, s
		}
	}
	if i.statement == nil {
		return nil
	}
	if slices.ContainsFunc(i.outline.Statements, func(s *script.Statement) bool {
		return s.Program() == "srun" && (s == i.statement || i.statement.Holds(s))
	}) {
		i.Kind = StepKilled
	}
	return i
}

// likelihood orders statements that may have failed without the shell saying so.
func likelihood(s *script.Statement, e *Event) int {
	switch {
	case s.Fate.Hidden():
		return 3
	case s.Fate != script.Dropped && e.Shell.Trapped:
		return 2
	case s.Fate != script.Tested:
		return 1
	}
	return 0
}

// inBackground reports whether s, or a statement around it, ends with an &.
func (i *incident) inBackground(s *script.Statement) bool {
	return s.Background || s.Function != "" ||
		slices.ContainsFunc(i.outline.Statements, func(outer *script.Statement) bool { return outer.Background && outer.Holds(s) })
}

// suspects are the statements that an event may be about.
func (i *incident) suspects(fromSlurm bool) []*script.Statement {
	if fromSlurm {
		return i.outline.Running(i.argv())
	}
	if i.Command != "" && i.Kind != NotFound {
		if s := i.outline.At(i.Line, i.Function, i.Command); s != nil {
			return []*script.Statement{s}
		}
	}
	word, _, _ := strings.Cut(i.Detail, ": ")
	var named, unnamed, others []*script.Statement
	for _, s := range i.outline.Statements {
		const slack = 3 // bash's count is off inside a $(...) of several lines
		switch on := s.First <= i.Line && i.Line <= max(s.Last, int(s.End().Line())); {
		case s.Compound() && (len(s.Redirs) == 0 || i.Line != s.Last && i.Line != s.First):
		case s.Program() == path.Base(word) && (on || s.First <= i.Line && i.Line <= s.Last+slack && len(named) == 0):
			named = append(named, s)
			if on {
				named = slices.DeleteFunc(named, func(s *script.Statement) bool { return s.Last < i.Line })
			}
		case on && s.Program() == "" && len(s.Words()) > 0:
			unnamed = append(unnamed, s)
		case on:
			others = append(others, s)
		}
	}
	for _, list := range [][]*script.Statement{named, unnamed} {
		if list != nil {
			return list
		}
	}
	return others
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
		return !s.Compound() && s.Fate != script.Final && s.Fate != script.Tested
	})
}

// MayLeaveProcesses reports whether a script starts something in the background, and then does not wait.
func MayLeaveProcesses(outline *script.Outline) (may bool) {
	for _, s := range outline.Statements {
		may = s.Background || may && (s.Program() != "wait" || len(s.Words()) > 1)
	}
	return may
}
