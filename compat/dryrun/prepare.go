package dryrun

import (
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"sloop/compat/script"
)

// Preparation returns the shell code that readies the stand-ins for a command.
// It calls the functions of the shell's stub.sh with the command's own words.
// Fate is what the script does with its status.
func Preparation(command string, fate script.Fate) string {
	s := script.ParseStatement(command)
	var code shellCode
	code.redirections(s.Stmt)
	simple, ok := s.Cmd.(*syntax.CallExpr)
	if !ok || len(simple.Args) == 0 {
		return code.String()
	}
	words := simple.Args
	switch name := script.Literal(words[0]); {
	case name == "source" || name == ".":
		code.call("sloop_source", words[1:min(2, len(words))]...)
	case RoleOf(name) == Searcher && (fate == script.Tested || fate == script.Returned):
		code.call("sloop_answering", words[0])
	case RoleOf(name) == Searcher:
		code.call("sloop_forgiving", words[0])
	case name == "type" || name == "hash" || name == "command" && len(words) > 2 && strings.EqualFold(script.Literal(words[1]), "-v"):
		code.call("sloop_program", words[len(words)-1])
	case name == "exec" || name == "command":
		if len(words) > 1 && !strings.HasPrefix(script.Literal(words[1]), "-") && !slices.Contains([]string{"cd", "echo", "pushd"}, script.Literal(words[1])) {
			code.WriteString("sloop_instead_of " + name + "\n")
		}
	default:
		// The first words may be variables that are empty.
		known := slices.IndexFunc(words, func(word *syntax.Word) bool { return script.Literal(word) != "" })
		if known < 0 {
			known = len(words) - 1
		}
		code.call("sloop_program", words[:known+1]...)
		if len(words) > 1 {
			code.call("[[ $SLOOP_STUB = all ]] || sloop_launcher", words...)
		}
	}
	return code.String()
}

// PreparationAhead returns the code for the redirections of a script's loops and blocks. It
// is run before every command, and acts at the one that comes ahead of each, by $sloop_line.
func PreparationAhead(outline *script.Outline) string {
	var code shellCode
	before := 0
	for _, s := range outline.Statements {
		if !s.Compound() {
			before = s.Last
		} else if len(s.Redirs) > 0 && before > 0 {
			fmt.Fprintf(&code, "if [[ $sloop_line = %d ]]; then :\n", before)
			code.redirections(s.Stmt)
			code.WriteString("fi\n")
		}
	}
	return code.String()
}

type shellCode struct{ strings.Builder }

// call passes the words, as far as they can be expanded ahead of time.
func (c *shellCode) call(function string, words ...*syntax.Word) {
	c.WriteString(function)
	for _, word := range words {
		if !repeatable(word) {
			break
		}
		c.WriteString(" " + script.Source(word))
	}
	c.WriteByte('\n')
}

func (c *shellCode) redirections(stmt *syntax.Stmt) {
	for _, redirect := range stmt.Redirs {
		switch redirect.Op {
		case syntax.RdrIn:
			c.call("sloop_input", redirect.Word)
		case syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll, syntax.RdrClob, syntax.DplOut:
			c.call("sloop_output", redirect.Word)
		}
	}
}

// repeatable reports whether expanding a word once more has no effect.
func repeatable(word *syntax.Word) bool {
	can := true
	syntax.Walk(word, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.ProcSubst:
			can = false
		case *syntax.ParamExp:
			can = can && (node.Exp == nil || !strings.ContainsAny(node.Exp.Op.String(), "=?"))
		case *syntax.UnaryArithm:
			can = can && node.Op != syntax.Inc && node.Op != syntax.Dec
		case *syntax.BinaryArithm:
			can = can && !strings.HasSuffix(node.Op.String(), "=")
		case *syntax.Stmt:
			s := &script.Statement{Stmt: node}
			can = can && (s.Compound() || slices.Contains(strings.Fields("basename cd date dirname echo hostname printf pwd readlink realpath which whoami"), s.Program()))
		}
		return can
	})
	return can
}
