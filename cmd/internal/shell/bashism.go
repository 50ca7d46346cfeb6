package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// FirstBashism finds the first thing in the script that bash has and dash lacks. Its line is 0 if there is none.
func (s *Script) FirstBashism() (line int, what string) {
	for node := range syntax.Preorder(s.file) {
		if what := bashism(node); what != "" {
			return int(node.Pos().Line()), what
		}
	}
	return 0, ""
}

func bashism(node syntax.Node) string {
	switch node := node.(type) {
	case *syntax.CallExpr:
		return bashBuiltin(node.Args)
	case *syntax.DeclClause:
		if among(node.Variant.Value, "declare typeset") {
			return node.Variant.Value
		}
	case *syntax.TestClause:
		return "[[ ]]"
	case *syntax.ArithmCmd, *syntax.CStyleLoop:
		return "(( ))"
	case *syntax.LetClause:
		return "let"
	case *syntax.ProcSubst:
		return "process substitution"
	case *syntax.FuncDecl:
		return when(node.RsrvWord, "keyword function")
	case *syntax.BinaryCmd:
		return when(node.Op == syntax.PipeAll, "|&")
	case *syntax.Redirect:
		return when(node.Op == syntax.RdrAll || node.Op == syntax.AppAll || node.Op == syntax.WordHdoc, node.Op.String())
	case *syntax.Assign:
		if node.Append {
			return "+="
		}
		return when(node.Array != nil || node.Index != nil, "arrays")
	case *syntax.ParamExp:
		return bashExpansion(node)
	case *syntax.WordIter:
		return when(slices.ContainsFunc(node.Items, hasBraces), "brace expansion")
	}
	return ""
}

func when(condition bool, what string) string {
	if condition {
		return what
	}
	return ""
}

func hasBraces(word *syntax.Word) bool {
	braced := *word
	return syntax.SplitBraces(&braced) && slices.ContainsFunc(braced.Parts, func(part syntax.WordPart) bool {
		_, ok := part.(*syntax.BraceExp)
		return ok
	})
}

func bashExpansion(p *syntax.ParamExp) string {
	switch {
	case p.Index != nil:
		return "arrays"
	case p.Slice != nil:
		return "${NAME:offset}"
	case p.Repl != nil:
		return "${NAME/old/new}"
	case p.Excl:
		return "${!NAME}"
	case p.Exp != nil && strings.ContainsAny(p.Exp.Op.String(), "^,@"):
		return "${NAME" + p.Exp.Op.String() + "}"
	case p.Param != nil && among(p.Param.Value, "RANDOM PIPESTATUS BASH_SOURCE"):
		return "$" + p.Param.Value
	}
	return ""
}

func bashBuiltin(args []*syntax.Word) string {
	if len(args) == 0 {
		return ""
	}
	name := args[0].Lit()
	if among(name, "source pushd popd shopt mapfile readarray disown") {
		return name
	}
	for _, arg := range args[1:] {
		switch text := arg.Lit(); {
		case name == "set" && text == "pipefail":
			return "pipefail before 0.5.12"
		case among(name, "[ test") && text == "==":
			return "== in a test"
		case name == "trap" && (text == "ERR" || strings.HasPrefix(text, "SIG")):
			return "trap on " + text
		case hasBraces(arg):
			return "brace expansion"
		}
	}
	return ""
}
