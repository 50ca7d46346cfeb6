package finding

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"sloop/compat/script"
)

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
	if sought := i.statement.Sought; sought != nil && i.Status != 0 && !slices.Contains(sought, i.Status) {
		return i.statement.Otherwise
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
