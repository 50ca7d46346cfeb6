package finding

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"sloop/compat/job"
	"sloop/compat/script"
)

// Hazard is a way for a command to meet the wrong files: a path of its begins with a variable that is empty.
type Hazard struct {
	// Variable is that variable. It may be a number, or "" for a path that is all one $(...).
	Variable string
	// MustBeUnset is set where an empty value may be meant, as that of a prefix.
	MustBeUnset bool
	// Through, if set, is the variable that the command names, to which the script
	// gave Variable's value followed by Rest. Otherwise Rest follows Variable in the command.
	Through, Rest string
	// Target says that the path is all that a cd has, so that it shows in the command's arguments.
	Target bool
	// Carried says that the path stands elsewhere in the script, so that it counts only if an argument begins with Rest.
	Carried bool
}

// Hazards lists those of a command that a shell is about to run.
func (j *Judge) Hazards(e *Event) []Hazard {
	i := j.place(e)
	if i == nil {
		return nil
	}
	i.statement = i.outline.At(e.Line, e.Function, e.Command)
	if j.ignored(i) {
		return nil
	}
	said := script.ParseStatement(e.Command)
	found := hazards(said, i.outline)
	// Under a trap the shell knows only the program's name. And the place tells where a pipe leads.
	if s := i.statement; s != nil && (s.Program() == e.Command || s.Pipeline != nil && s.Text() == said.Text()) {
		found = hazards(s, i.outline)
	}
	return append(found, carried(said.Program(), i.statement == nil || i.statement.Program() != said.Program(), i.outline)...)
}

// Answer is the guard's, to a shell that has met a hazard or a directory that it cannot enter.
type Answer string

// The answers.
const (
	GoOn Answer = ""
	Stop Answer = "stop"
	// Astray lets the script go on, in the wrong directory, until it removes or moves something there.
	Astray Answer = "astray"
)

// Guard decides on an event. If it stops the job, it marks the event and returns the finding.
func (j *Judge) Guard(e *Event) (Answer, job.Finding) {
	i := j.place(e)
	if i == nil {
		return GoOn, job.Finding{}
	}
	i.command, i.statement = script.ParseStatement(e.Command), i.outline.At(e.Line, e.Function, e.Command)
	s := cmp.Or(i.statement, i.command)
	switch {
	case j.ignored(i):
		return GoOn, job.Finding{}
	case e.Kind != NoDirectory || e.Flags.Has(Stopped):
	case s.Chain != nil && (entersDirectory(s) || slices.ContainsFunc(s.Chain.Skipped, func(stmt *syntax.Stmt) bool {
		return entersDirectory(&script.Statement{Stmt: stmt})
	})):
		return Astray, job.Finding{}
	// What follows the last command of a function, or of a file that was sourced, is not known here.
	case s.Fate == script.Tested || s.Fate.Hidden() || j.callTested(i) || i.command.Program() == "mkdir":
		return GoOn, job.Finding{}
	}
	e.Flags = Stopped
	return Stop, j.describe(i, false)
}

func entersDirectory(s *script.Statement) bool { return s.Program() == "cd" || s.Program() == "pushd" }

// callTested reports whether the statement ends a function whose caller tests it.
func (j *Judge) callTested(i *incident) bool {
	outer := j.outline(i.Shell)
	if i.fate() != script.Returned || outer == nil {
		return false
	}
	return slices.ContainsFunc(outer.Statements, func(s *script.Statement) bool {
		return s.Program() == i.Function && s.Fate == script.Tested && s.First <= i.OuterLine && i.OuterLine <= s.Last
	})
}

// Consequence says what Slurm would have done where the guard has stopped a job.
func Consequence(e *Event) string {
	switch program := script.ParseStatement(e.Command).Program(); {
	case e.Kind == NoDirectory:
		return "Slurm would have gone on in " + e.Dir
	case e.Kind == Mirroring:
		return "Slurm would have deleted every file there that the source lacks"
	case program == "cd" || program == "pushd":
		return "Slurm would have gone on in another directory than the script means"
	}
	return "Slurm would have removed or moved whatever the rest of the path names"
}

// NeedsGuard reports whether a script has a command that the guard may have to stop.
func NeedsGuard(outline *script.Outline) bool {
	return slices.ContainsFunc(outline.Statements, func(s *script.Statement) bool {
		_, program := paths(s)
		return entersDirectory(s) && (s.Fate != script.Tested || s.Chain != nil) || hazards(s, outline) != nil ||
			program == "rsync" || program != "" && strings.Contains(s.Text(), "$") || s.Program() == "trap" && carried("rm", true, outline) != nil
	})
}

// listers print paths, which another command may then remove.
var listers = []string{"ls", "find", "echo", "printf", "realpath"}

// paths returns the words that say where a command goes, or what it removes or moves.
func paths(s *script.Statement) (words []*syntax.Word, program string) {
	all := s.Words()
	named := func(names ...string) func(*syntax.Word) bool {
		return func(word *syntax.Word) bool {
			text := script.Literal(word)
			return slices.Contains(names, text[strings.LastIndexByte(text, '/')+1:])
		}
	}
	program = s.Program()
	if slices.Contains(listers, program) && len(all) > 1 && slices.ContainsFunc(s.Pipeline, func(stmt *syntax.Stmt) bool {
		reader := &script.Statement{Stmt: stmt}
		return reader.Program() == "xargs" && slices.ContainsFunc(reader.Words(), named("rm", "mv"))
	}) {
		return all[1:], "rm"
	}
	if slices.Contains([]string{"srun", "mpirun", "mpiexec", "xargs", "timeout", "nice", "sudo", "env"}, program) {
		if at := slices.IndexFunc(all, named("rm", "mv", "rmdir", "find", "rsync")); at > 0 {
			all = all[at:]
			program = script.Literal(all[0])
			program = program[strings.LastIndexByte(program, '/')+1:]
		}
	}
	switch program {
	case "cd", "pushd", "rm", "rmdir", "mv":
	case "find":
		if !slices.ContainsFunc(all, named("-delete", "rm", "mv")) {
			return nil, ""
		}
		if at := slices.IndexFunc(all[1:], func(w *syntax.Word) bool { return len(script.Literal(w)) > 2 && script.Literal(w)[0] == '-' }); at >= 0 {
			all = all[:at+1]
		}
	case "rsync":
		if !slices.ContainsFunc(all, func(w *syntax.Word) bool {
			return strings.HasPrefix(script.Literal(w), "--del") || strings.HasPrefix(script.Literal(w), "--remove")
		}) {
			return nil, ""
		}
	default:
		return nil, ""
	}
	return all[1:], program
}

func hazards(s *script.Statement, outline *script.Outline) (found []Hazard) {
	words, program := paths(s)
	moves := program == "cd" || program == "pushd"
	for n, word := range words {
		pieces := script.Pieces(word)
		if len(pieces) == 0 || !pieces[0].Expansion || pieces[0].Variable == "@" || pieces[0].Variable == "*" {
			continue
		}
		name, last := pieces[0].Variable, n == len(words)-1
		switch rest := restOf(pieces); {
		case len(pieces) == 1 && moves && last:
			found = append(found, Hazard{Variable: name, Target: true})
		case name == "":
			continue
		case len(pieces) == 1:
			// Without its operand rm removes nothing, but mv takes another for the destination, and find looks here.
			if program == "mv" && last || program == "find" && len(words) == 1 {
				found = append(found, Hazard{Variable: name})
			}
		case rest != "":
			found = append(found, Hazard{Variable: name, Rest: rest, MustBeUnset: !strings.ContainsAny(rest[:1], "/*") || isOptional(name, rest, outline)})
		}
		found = append(found, through(name, outline)...)
	}
	return found
}

// carried returns the hazards that may reach a command from elsewhere: through a loop, an array or a
// function's arguments, or, if it has no place of its own, from the text of a trap.
func carried(program string, unplaced bool, outline *script.Outline) (found []Hazard) {
	const most = 64
	removes := program == "rm" || program == "mv"
	add := func(h Hazard) {
		if len(found) < most && !slices.Contains(found, h) {
			found = append(found, h)
		}
	}
	for _, s := range outline.Statements {
		var words []*syntax.Word
		for _, inner := range trapped(s) {
			switch own, name := paths(inner); {
			case removes:
				words = append(words, own...)
			case unplaced && name == program:
				for _, h := range hazards(inner, outline) {
					add(h)
				}
			}
		}
		if !removes {
			continue
		}
		for _, word := range append(words, handedOn(s, outline)...) {
			pieces := script.Pieces(word)
			if rest := restOf(pieces); strings.HasPrefix(rest, "/") && syntax.ValidName(pieces[0].Variable) {
				add(Hazard{Variable: pieces[0].Variable, Rest: rest, Carried: true, MustBeUnset: true})
			}
		}
	}
	return found
}

// trapped returns the statements in the text of a trap.
func trapped(s *script.Statement) []*script.Statement {
	words := s.Words()
	if s.Program() != "trap" || len(words) < 3 {
		return nil
	}
	text := script.Source(words[1])
	if len(words[1].Parts) == 1 && strings.ContainsAny(text[:1], `'"`) {
		text = strings.NewReplacer(`\"`, `"`, `\$`, "$").Replace(text[1 : len(text)-1])
	}
	return script.NewOutline([]byte(text)).Statements
}

// handedOn returns the words whose values a statement leaves for other commands.
func handedOn(s *script.Statement, outline *script.Outline) (words []*syntax.Word) {
	if loop, ok := s.Cmd.(*syntax.ForClause); ok {
		if list, ok := loop.Loop.(*syntax.WordIter); ok {
			return list.Items
		}
	}
	for _, assign := range assignsOf(s) {
		if assign.Value != nil {
			words = append(words, assign.Value)
		} else if assign.Array != nil {
			for _, element := range assign.Array.Elems {
				words = append(words, cmp.Or(element.Value, &syntax.Word{}))
			}
		}
	}
	if program := s.Program(); program == "" || outline.Functions[program] || slices.Contains(listers, program) && s.Fate != script.Dropped {
		words = append(words, s.Words()...)
	}
	return words
}

func assignsOf(s *script.Statement) []*syntax.Assign {
	switch cmd := s.Cmd.(type) {
	case *syntax.CallExpr:
		return cmd.Assigns
	case *syntax.DeclClause:
		return cmd.Args
	}
	return nil
}

// restOf is the text that follows the first piece, up to the next expansion.
func restOf(pieces []script.Piece) string {
	if len(pieces) < 2 {
		return ""
	}
	return pieces[1].Text
}

// isOptional reports whether the script itself makes a variable empty, as a prefix that it may not need.
func isOptional(name, rest string, outline *script.Outline) bool {
	return strings.Trim(rest, "/*") != "" && slices.ContainsFunc(assignments(name, outline), func(pieces []script.Piece) bool { return len(pieces) == 0 })
}

// through follows the assignments that lead to a variable back to those that its value begins with.
func through(name string, outline *script.Outline) (found []Hazard) {
	const most = 16
	pending, seen := []Hazard{{Variable: name}}, map[string]bool{name: true}
	for ; len(pending) > 0 && len(found) < most && syntax.ValidName(name); pending = pending[1:] {
		for _, pieces := range assignments(pending[0].Variable, outline) {
			if len(pieces) == 0 || !syntax.ValidName(pieces[0].Variable) || seen[pieces[0].Variable] {
				continue
			}
			h := Hazard{Variable: pieces[0].Variable, Through: name, Rest: restOf(pieces)}
			if len(pieces) == 1 || len(pieces) == 2 && h.Rest != "" {
				h.Rest += pending[0].Rest
			}
			seen[h.Variable] = true
			pending = append(pending, h)
			if strings.HasPrefix(h.Rest, "/") {
				h.MustBeUnset = isOptional(h.Variable, h.Rest, outline)
				found = append(found, h)
			}
		}
	}
	return found
}

// assignments returns the values that a script gives a variable.
func assignments(name string, outline *script.Outline) (values [][]script.Piece) {
	for _, s := range outline.Statements {
		for _, assign := range assignsOf(s) {
			switch {
			case assign.Name == nil || assign.Name.Value != name || assign.Naked || assign.Append || assign.Array != nil:
			case assign.Value == nil:
				values = append(values, nil)
			default:
				values = append(values, script.Pieces(assign.Value))
			}
		}
	}
	return values
}

// Code is the shell's test for the hazard, in a function whose arguments are the command's.
// It calls sloop_empty where the hazard is met, and is "" where the shell cannot tell.
func (h Hazard) Code() string {
	test := h.test()
	if test == "" {
		return ""
	}
	code := test + " && sloop_empty " + quote(h.Variable)
	if h.Carried {
		code = "for sloop_path; do " + code + "; done"
	}
	return code + "\n"
}

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func (h Hazard) test() string {
	empty := "-z ${" + h.Variable + "-}"
	if h.MustBeUnset {
		empty = "-z ${" + h.Variable + "+set}"
	}
	switch {
	case h.Target:
		return `[[ $# = 0 || -z ${*: -1} || ${*: -1} = -[-LP] ]]`
	case h.Carried:
		fixed := h.Rest[:strings.IndexAny(h.Rest+"*", "*?[{")]
		if fixed == "/" {
			return "[[ " + empty + " && ($sloop_path = //* || $sloop_path = /* && $sloop_path != /*/?*) ]]"
		}
		// $WORK/tmp is not what has led into /tmp.
		return "[[ " + empty + " && $sloop_path = " + quote(fixed) + "* && ${TMPDIR-}/ != " + quote(fixed) + "* && ${HOME-}/ != " + quote(fixed) + "* ]]"
	case h.Through != "":
		return "[[ " + empty + " && ${" + h.Through + "-} = " + quote(h.Rest) + "* ]]"
	case syntax.ValidName(h.Variable):
		return "[[ " + empty + " ]]"
	// The script's own arguments are out of reach, but the result shows.
	case h.Rest == "/*":
		return `[[ " $* " = *' /usr '* ]]`
	case strings.HasPrefix(h.Rest, "/"):
		fixed, _, glob := strings.Cut(h.Rest, "*")
		if !glob {
			fixed += " "
		}
		return `[[ " $* " = *` + quote(" "+fixed) + "* ]]"
	}
	return ""
}
