package finding

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"sloop/compat/script"
)

// ReadLog returns the complaints of shells that stand in a log. Each names its
// file and line, as "fit.sh: line 3: ", dash's "fit.sh: 3: " or zsh's "fit.sh:3: ".
// One of the C shell's names neither, and is put down to mainFile, like a program's word that it lacks a file.
func ReadLog(text, mainFile string) (events []Event) {
	const most = 200
	seen := map[string]bool{}
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		e, ok := complaint(line, mainFile)
		if !ok {
			e, ok = lack(line, mainFile)
		}
		if !ok && refusesActivation(line) {
			e, ok = Event{Kind: NotActivated, Status: 1, File: mainFile, Detail: line, Shell: Shell{File: mainFile}}, true
		}
		if ok && !seen[line] && len(events) < most {
			seen[line] = true
			events = append(events, e)
		}
	}
	return events
}

func complaint(line, mainFile string) (e Event, ok bool) {
	if name, found := strings.CutSuffix(line, ": Command not found."); found && !strings.Contains(name, " ") {
		return Event{Kind: Logged, File: mainFile, Detail: name + ": not found"}, true
	}
	if at := strings.Index(line, mainFile+":"); at > 0 && mainFile != "" { // after output that lacked its newline
		line = line[at:]
	}
	file, rest, _ := strings.Cut(line, ":")
	speaker := ""
	if name, after, _ := strings.Cut(rest, ":"); slices.Contains([]string{"cd", "pushd", "source", "."}, name) { // zsh puts these ahead of the line
		speaker, rest = name+": ", after
	}
	number, message, found := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(rest, " "), "line "), ": ")
	if !found || file == "" || len(number) > 7 {
		return e, false
	}
	n, err := strconv.Atoi(number)
	if err != nil {
		return e, false
	}
	if name, found := strings.CutPrefix(message, "command not found: "); found {
		message = name + ": not found"
	} else if name, found := strings.CutPrefix(message, "no such file or directory: "); found {
		message = speaker + name + ": " + noSuchFile
	}
	// Other programs write "FILE:3: " too, so in another file only what is missing counts.
	missing := strings.HasSuffix(message, "not found") || strings.HasSuffix(message, noSuchFile) || strings.Contains(message, "can't cd to")
	// The notice of a process's death begins with its id.
	notice := strings.HasPrefix(message, "warning:") || strings.HasPrefix(strings.TrimLeft(message, "0123456789"), " ")
	return Event{Kind: Logged, File: file, Line: n, Detail: message}, !notice && (file == mainFile || missing && strings.HasPrefix(rest, " "))
}

const noSuchFile = "No such file or directory"

// lack reads a line such as "cat: list.txt: No such file or directory".
func lack(line, mainFile string) (e Event, ok bool) {
	program, _, _ := strings.Cut(line, ": ")
	if !strings.Contains(line, noSuchFile) || program == line || strings.ContainsAny(program, " :") {
		return e, false
	}
	return Event{Kind: LackedFile, Status: 2, Flags: IsAbsent, File: mainFile, Detail: line, Shell: Shell{File: mainFile}}, true
}

// lackedFile places a program's complaint where the shell drops the status without a word, as in
// "for x in $(cat list)". It is nil if the script may have the same call where the shell does report it.
func (j *Judge) lackedFile(e Event, all []*incident) *incident {
	i := j.place(&e)
	if i == nil {
		return nil
	}
	program, message, _ := strings.Cut(e.Detail, ": ")
	best := 0
	for _, s := range i.outline.Statements {
		if s.Program() != path.Base(program) || s.Silenced() {
			continue
		}
		// Of two that are alike, the one that hides nothing is taken.
		if score := namesFile(s, message); score > best || score == best && score > 0 && !s.Fate.Hidden() {
			best, i.statement, i.command = score, s, s
		}
	}
	if best == 0 || !i.hides(i.statement) {
		return nil
	}
	e.Kind, e.Line = Logged, i.statement.First
	if at := slices.IndexFunc(all, func(other *incident) bool { return other.statement == i.statement }); at >= 0 {
		if all[at].cause == nil && all[at].Kind != Logged {
			all[at].cause = &e
		}
		return nil
	}
	return i
}

// hides reports whether a statement's status is lost, with nothing around it that tests its result.
func (i *incident) hides(s *script.Statement) bool {
	return s.Fate.Hidden() && !slices.ContainsFunc(i.outline.Statements, func(outer *script.Statement) bool {
		return outer.Fate == script.Tested && outer.Holds(s)
	})
}

// namesFile is how much of a file in the message one of the statement's arguments spells out, and 0 if none can name it.
func namesFile(s *script.Statement, message string) (best int) {
	spelt := func(word *syntax.Word) int {
		score := 1
		for _, piece := range script.Pieces(word) {
			for text := range strings.FieldsFuncSeq(piece.Text, func(r rune) bool { return strings.ContainsRune("*?~", r) }) {
				if !strings.Contains(message, text) {
					return 0
				}
				score += len(text)
			}
		}
		return score
	}
	for _, word := range s.Words()[1:] {
		best = max(best, spelt(word))
	}
	return best
}

// noActivate begins what the stand-in for conda's activate tells a shell that is not bash.
const noActivate = "sloop: there is no conda on PATH to activate "

// refusesActivation reports whether conda, or what stands in for its activate, says in a line that it has activated nothing.
func refusesActivation(line string) bool {
	return slices.ContainsFunc([]string{
		"CondaError: Run 'conda init' before 'conda activate'", "CommandNotFoundError: Your shell has not been properly configured to use 'conda activate'",
		"EnvironmentNameNotFound: ", noActivate,
	}, func(start string) bool { return strings.HasPrefix(line, start) })
}

// notActivated places such a line in a script for a shell that reports no failure itself.
// It is nil if the script tests an activation, as the line does not tell which one it is about.
func (j *Judge) notActivated(e Event) *incident {
	i := j.place(&e)
	if i == nil || len(i.outline.Lines) == 0 || !slices.Contains([]string{"zsh", "ksh"}, script.InterpreterOf([]byte(i.outline.Lines[0])).Name) {
		return nil
	}
	for _, s := range i.outline.Statements {
		words := s.Words()
		if len(words) < 2 || path.Base(script.Literal(words[1])) != "activate" {
			continue
		}
		if s.Fate == script.Tested {
			return nil
		}
		if i.statement == nil || len(words) > 2 && strings.HasSuffix(e.Detail, " "+script.Literal(words[2])) {
			i.statement, i.command = s, s
		}
	}
	if i.statement == nil {
		return nil
	}
	e.Kind, e.Line = Logged, i.statement.First
	if strings.HasPrefix(e.Detail, noActivate) {
		e.Detail = "activate: " + noSuchFile
	}
	return i
}
