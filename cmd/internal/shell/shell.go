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
	"io"
	"os/exec"
	"path"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Script is what a script would do.
type Script struct {
	Interpreter Interpreter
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

// Interpreter is what a #! line says.
type Interpreter struct {
	// Name is the program's, as in "bash".
	Name    string
	Options []string
}

// InterpreterOf reads a script's first line. Without a #!, the script is taken for bash's.
func InterpreterOf(text []byte) Interpreter {
	first, _, _ := bytes.Cut(text, []byte("\n"))
	line, found := strings.CutPrefix(string(first), "#!")
	words := strings.Fields(line)
	if found && len(words) > 0 && path.Base(words[0]) == "env" {
		words = words[1:]
		for len(words) > 0 && (words[0][0] == '-' || strings.Contains(words[0], "=")) {
			words = words[1:]
		}
	}
	if !found || len(words) == 0 {
		return Interpreter{Name: "bash"}
	}
	return Interpreter{path.Base(words[0]), words[1:]}
}

// POSIX reports whether the script can count on no more than POSIX's shell.
func (i Interpreter) POSIX() bool { return i.Name == "sh" || i.Name == "dash" }

// Has reports whether the #! line has a one-letter option. --login counts as l.
func (i Interpreter) Has(letter rune) bool {
	return slices.ContainsFunc(i.Options, func(option string) bool {
		if strings.HasSuffix(option, "-login") {
			return letter == 'l'
		}
		return strings.HasPrefix(option, "-") && !strings.HasPrefix(option, "--") && strings.ContainsRune(option, letter)
	})
}

// ErrOtherLanguage is for a script that is not bash's or sh's, and cannot be read as if it were.
var ErrOtherLanguage = errors.New("it is not a bash script")

var errTooDeep = errors.New("it is too long or too deeply nested")

// Error is the reason why a script's commands cannot be listed.
type Error struct {
	Line    int
	Problem string
	// Refused is set where bash cannot read the script either.
	Refused bool
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Problem) }

// mostLines is as many as the parser can number.
const mostLines = 1<<18 - 2

// Read parses a script. Its error is ErrOtherLanguage or an *Error.
func Read(text []byte) (*Script, error) {
	s := &Script{Interpreter: InterpreterOf(text), Sets: map[string]bool{}, Tests: map[string]bool{}, Functions: map[string]bool{}}
	// On most clusters sh is bash.
	bash := s.Interpreter.Name == "bash" || s.Interpreter.POSIX()
	if !bash && s.Interpreter.Name != "zsh" && s.Interpreter.Name != "ksh" {
		return nil, ErrOtherLanguage
	}
	// A shell takes any bytes, and the parser only UTF-8.
	text = bytes.ToValidUTF8(text, []byte("?"))
	file, err := parse(text)
	mistake := describe(err)
	if word, unclosed := strings.CutPrefix(mistake.Problem, "unclosed here-document "); unclosed {
		// bash ends it with the file.
		s.OpenDocument = mistake.Line
		file, err = parse(slices.Concat(text, []byte("\n"+strings.Trim(word, "`")+"\n")))
	}
	switch {
	case err != nil && !bash:
		return nil, ErrOtherLanguage
	case err != nil:
		mistake.Refused = !errors.Is(err, errTooDeep) && !bashTakes(text)
		return nil, &mistake
	}
	s.file = file
	newWalker(s).walkScript()
	return s, nil
}

// parse stops where a shell would: what follows an exit is never read, and is often notes or data.
func parse(text []byte) (*syntax.File, error) {
	if bytes.Count(text, []byte("\n")) > mostLines {
		return nil, errTooDeep
	}
	file := &syntax.File{}
	for stmt, err := range syntax.NewParser().StmtsSeq(shallowReader{bytes.NewReader(text)}) {
		if err != nil {
			return nil, err
		}
		file.Stmts = append(file.Stmts, stmt)
		if call, ok := stmt.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 && !stmt.Background {
			if name := call.Args[0].Lit(); name == "exit" || name == "exec" && len(call.Args) > 1 {
				break
			}
		}
	}
	if tooDeep(file) {
		return nil, errTooDeep
	}
	return file, nil
}

func describe(err error) Error {
	if foreign, ok := errors.AsType[syntax.LangError](err); ok {
		return Error{Line: max(1, int(foreign.Pos.Line())), Problem: "bash has no " + foreign.Feature}
	}
	if mistake, ok := errors.AsType[syntax.ParseError](err); ok {
		return Error{Line: max(1, int(mistake.Pos.Line())), Problem: mistake.Text}
	}
	return Error{Line: 1, Problem: errTooDeep.Error()}
}

// bashTakes has bash read a script without running it. The parser is the stricter of the two:
// it takes for arithmetic what may be nested subshells or the key of an array.
func bashTakes(text []byte) bool {
	bash := exec.Command("bash", "--norc", "-n", "-O", "extglob")
	bash.Stdin, bash.Env = bytes.NewReader(text), []string{}
	return bash.Run() == nil
}

// deepest bounds nesting, since a Go program cannot recover from the end of its stack.
const deepest = 50_000

// shallowReader fails once the parser that calls it has recursed too far.
type shallowReader struct{ io.Reader }

func (r shallowReader) Read(p []byte) (int, error) {
	if runtime.Callers(deepest, make([]uintptr, 1)) > 0 {
		return 0, errTooDeep
	}
	return r.Reader.Read(p)
}

// tooDeep finds the chains of operators that the parser builds without recursion.
func tooDeep(file *syntax.File) (deep bool) {
	depth := 0
	syntax.Walk(file, func(node syntax.Node) bool {
		switch {
		case node == nil:
			depth--
		case depth == deepest:
			deep = true
			return false
		default:
			depth++
		}
		return true
	})
	return deep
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
