// Package script parses a shell script, and tells for each of its statements what
// becomes of that statement's exit status.
package script

import (
	"bytes"
	"errors"
	"io"
	"path"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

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

// Bourne reports whether the language is one that Parse reads, more or less.
func (i Interpreter) Bourne() bool {
	return i.POSIX() || i.Name == "bash" || i.Name == "zsh" || i.Name == "ksh"
}

// Has reports whether the #! line has a one-letter option. --login counts as l.
func (i Interpreter) Has(letter rune) bool {
	return slices.ContainsFunc(i.Options, func(option string) bool {
		if strings.HasSuffix(option, "-login") {
			return letter == 'l'
		}
		return strings.HasPrefix(option, "-") && !strings.HasPrefix(option, "--") && strings.ContainsRune(option, letter)
	})
}

// Inline returns the text that a command line gives to a shell with -c.
func Inline(argv []string) (text string, found bool) {
	shell := slices.IndexFunc(argv, func(arg string) bool { return Interpreter{Name: path.Base(arg)}.Bourne() })
	for at := shell + 1; shell >= 0 && at+1 < len(argv); at++ {
		switch option := argv[at]; {
		case strings.HasPrefix(option, "--"):
		case !strings.HasPrefix(option, "-") && !strings.HasPrefix(option, "+"):
			return "", false
		case strings.Contains(option, "c"):
			return argv[at+1], true
		case strings.HasSuffix(strings.ToLower(option), "o"): // it takes a name
			at++
		}
	}
	return "", false
}

// ErrTooDeep is for a script that is longer, or nests further, than can be followed.
var ErrTooDeep = errors.New("the script is too long, or nests too deeply")

// Parse reads text as bash does. It stops where a shell would: what follows an exit
// is never read, and is often notes or data. With an error, the file has the
// statements that came before it.
func Parse(text []byte) (*syntax.File, error) {
	// A shell takes any bytes, and the parser only UTF-8.
	text = bytes.ToValidUTF8(text, []byte("?"))
	file := &syntax.File{}
	if bytes.Count(text, []byte("\n")) > mostLines {
		return file, ErrTooDeep
	}
	for stmt, err := range syntax.NewParser().StmtsSeq(shallowReader{bytes.NewReader(text)}) {
		if err != nil {
			return file, err
		}
		if tooDeep(stmt) {
			return file, ErrTooDeep
		}
		file.Stmts = append(file.Stmts, stmt)
		if call, ok := stmt.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 && !stmt.Background {
			if name := call.Args[0].Lit(); name == "exit" || name == "exec" && len(call.Args) > 1 {
				break
			}
		}
	}
	return file, nil
}

// mostLines is as many as the parser can number.
const mostLines = 1<<18 - 2

// deepest bounds nesting, since a Go program cannot recover from the end of its stack.
// The parser also recurses for each line of a block of comments.
const deepest = 50_000

// shallowReader fails once the parser that calls it has recursed too far.
type shallowReader struct{ io.Reader }

func (r shallowReader) Read(p []byte) (int, error) {
	if runtime.Callers(deepest, make([]uintptr, 1)) > 0 {
		return 0, ErrTooDeep
	}
	return r.Reader.Read(p)
}

// tooDeep finds the chains of operators that the parser builds without recursion.
func tooDeep(stmt *syntax.Stmt) (deep bool) {
	depth := 0
	syntax.Walk(stmt, func(node syntax.Node) bool {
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
