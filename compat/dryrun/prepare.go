package dryrun

import (
	"cmp"
	"fmt"
	"regexp"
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
	case name == "kill" && fate != script.Tested || name == "ulimit":
		code.call("sloop_lenient", words[0])
	case name == "trap" && len(words) == 3 && script.Literal(words[2]) == "DEBUG":
		code.WriteString("sloop_instead_of trap\n")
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
		if names := variablesOf(s.Stmt); RoleOf(name) == FileUtility && names != nil {
			code.WriteString("sloop_blank " + strings.Join(names, " ") + "\n")
		}
		if len(words) > 1 {
			code.call("[[ $SLOOP_STUB = all ]] || sloop_launcher", words...)
		}
	}
	return code.String()
}

// PreparationAhead returns the code for what a command's own text does not show, such as the redirections
// of loops and blocks. It is run before every command, and acts at the right one by $sloop_line.
func PreparationAhead(outline *script.Outline) string {
	var code shellCode
	code.trappedPrograms(outline)
	code.siteVariables(outline)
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

// trappedPrograms readies, once, what a trap may run: there bash does not tell a command's text.
func (c *shellCode) trappedPrograms(outline *script.Outline) {
	var trapped []*script.Statement
	for _, s := range outline.Statements {
		if words := s.Words(); s.Program() == "trap" && len(words) > 2 {
			var action strings.Builder
			if script.Literal(words[1]) == "--" {
				words = words[1:]
			}
			for _, piece := range script.Pieces(words[1]) {
				action.WriteString(cmp.Or(piece.Text, "$_"))
			}
			trapped = append(trapped, script.NewOutline([]byte(action.String())).Statements...)
		}
	}
	if trapped == nil {
		return
	}
	c.WriteString("if [[ -z ${sloop_trapped-} ]]; then sloop_trapped=yes\n")
	for _, s := range slices.Concat(trapped, slices.DeleteFunc(slices.Clone(outline.Statements), func(s *script.Statement) bool { return s.Function == "" })) {
		if words := s.Words(); len(words) > 0 && script.Literal(words[0]) != "" && !outline.Functions[script.Literal(words[0])] {
			c.call("sloop_program", words[0])
		}
	}
	c.WriteString("fi\n")
}

// siteVariables stands in for those that would end the script by being unset, as under set -u,
// where the script itself never sets them, so that a module or a missing file may have.
func (c *shellCode) siteVariables(outline *script.Outline) {
	text := strings.Join(outline.Lines, "\n")
	if !regexp.MustCompile(`(?m)(^#!.*|\bset( +[-+]?\w+)*) +-\w*u|nounset`).MatchString(text) {
		return
	}
	assigned := map[string]bool{}
	for _, match := range regexp.MustCompile(`\b(\w+)\+?=|\b(?:for|read|readarray|mapfile|getopts)((?: +[-:\w]+)+)`).FindAllStringSubmatch(text, -1) {
		for name := range strings.FieldsSeq(match[1] + match[2]) {
			assigned[name] = true
		}
	}
	for _, s := range outline.Statements {
		var calls []string
		if (s.Program() == "module" || s.Program() == "ml") && len(s.Words()) > 1 {
			calls = append(calls, "sloop_absent=yes")
		}
		if !s.Compound() {
			for _, name := range variablesOf(s.Stmt) {
				if !assigned[name] && !strings.HasPrefix(name, "SLURM") {
					calls = append(calls, "sloop_variable "+name)
				}
			}
		}
		if calls != nil {
			fmt.Fprintf(c, "if ((sloop_line >= %d && sloop_line <= %d)); then %s; fi\n", s.First, s.Last, strings.Join(calls, "; "))
		}
	}
}

// variablesOf names those that a statement reads with no default.
func variablesOf(stmt *syntax.Stmt) (names []string) {
	syntax.Walk(stmt, func(node syntax.Node) bool {
		if p, ok := node.(*syntax.ParamExp); ok && p.Param != nil && syntax.ValidName(p.Param.Value) && !slices.Contains(names, p.Param.Value) &&
			(p.Exp == nil || !strings.ContainsAny(p.Exp.Op.String(), "-+=")) {
			names = append(names, p.Param.Value)
		}
		return true
	})
	return names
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
