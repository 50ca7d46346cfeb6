// Package shell reads a shell script without running it, and lists the commands
// that it would run, in their order, with what can be known of their words.
//
// It follows variables whose values the script spells out, and calls of the
// script's own functions. It opens no file, so what is sourced stays unknown.
package shell

import (
	"bytes"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"sloop/compat/script"
)

// Script is what a script would do.
type Script struct {
	Interpreter script.Interpreter
	Commands    []*Command
	// Assignments are those that stay in force, as NAME=value.
	Assignments []Word
	// Sets has the variables that the script gives a value, anywhere.
	Sets map[string]bool
	// Functions has the names of its functions.
	Functions map[string]bool
	// Tests has the variables of which it asks whether they are set, or which it gives a default.
	Tests map[string]bool
	// OpenDocument is the line of a here-document that only the end of the file ends, or 0.
	OpenDocument int

	file *syntax.File
}

// ErrOtherLanguage is for a script that is not bash's or sh's, and cannot be read as if it were.
var ErrOtherLanguage = errors.New("it is not a bash script")

// Error is the reason why a script's commands cannot be listed.
type Error struct {
	Line    int
	Problem string
	// Refused is set where bash cannot read the script either.
	Refused bool
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Problem) }

// Read parses a script. Its error is ErrOtherLanguage or an *Error.
func Read(text []byte) (*Script, error) {
	s := &Script{Interpreter: script.InterpreterOf(text), Sets: map[string]bool{}, Tests: map[string]bool{}, Functions: map[string]bool{}}
	// On most clusters sh is bash.
	bash := s.Interpreter.Name == "bash" || s.Interpreter.POSIX()
	if !s.Interpreter.Bourne() {
		return nil, ErrOtherLanguage
	}
	file, err := script.Parse(text)
	mistake := describe(err)
	if word, unclosed := strings.CutPrefix(mistake.Problem, "unclosed here-document "); unclosed {
		// bash ends it with the file.
		s.OpenDocument = mistake.Line
		file, err = script.Parse(slices.Concat(text, []byte("\n"+strings.Trim(word, "`")+"\n")))
	}
	switch {
	case err != nil && !bash:
		return nil, ErrOtherLanguage
	case err != nil:
		mistake.Refused = !errors.Is(err, script.ErrTooDeep) && !bashTakes(text)
		return nil, &mistake
	}
	s.file = file
	newWalker(s).walkScript()
	return s, nil
}

func describe(err error) Error {
	if foreign, ok := errors.AsType[syntax.LangError](err); ok {
		return Error{Line: max(1, int(foreign.Pos.Line())), Problem: "bash has no " + foreign.Feature}
	}
	if mistake, ok := errors.AsType[syntax.ParseError](err); ok {
		return Error{Line: max(1, int(mistake.Pos.Line())), Problem: mistake.Text}
	}
	return Error{Line: 1, Problem: script.ErrTooDeep.Error()}
}

// bashTakes has bash read a script without running it. The parser is the stricter of the two:
// it takes for arithmetic what may be nested subshells or the key of an array.
func bashTakes(text []byte) bool {
	bash := exec.Command("bash", "--norc", "-n", "-O", "extglob")
	bash.Stdin, bash.Env = bytes.NewReader(text), []string{}
	return bash.Run() == nil
}

// Spans gives the first and last lines of each command or pipeline that has several, under each of its lines.
func (s *Script) Spans() map[int][2]int {
	spans := map[int][2]int{}
	syntax.Walk(s.file, func(node syntax.Node) bool {
		stmt, ok := node.(*syntax.Stmt)
		if !ok || !isSimple(stmt) {
			return true
		}
		first, last := int(stmt.Pos().Line()), int(stmt.Cmd.End().Line())
		for _, redirect := range stmt.Redirs {
			last = max(last, int(redirect.Word.End().Line()))
		}
		for line := first; line <= last && first < last; line++ {
			spans[line] = [2]int{first, last}
		}
		return false
	})
	return spans
}

func isSimple(stmt *syntax.Stmt) bool {
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CallExpr, *syntax.DeclClause:
		return true
	case *syntax.TimeClause:
		return cmd.Stmt != nil && isSimple(cmd.Stmt)
	case *syntax.BinaryCmd:
		return isSimple(cmd.Y) && isSimple(cmd.X)
	}
	return false
}
