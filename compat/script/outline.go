package script

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Fate is what a script does with the exit status of a statement.
type Fate uint8

// The fates.
const (
	// Dropped is the usual one: the script goes on, whatever the status.
	Dropped Fate = iota
	// Tested is by if, while, !, && or ||, by a use of $? that decides something, or by wait.
	Tested
	// Printed is a use of $? that only shows it.
	Printed
	// Returned becomes the status of a function, and Final that of the script.
	Returned
	Final
	// Logged is lost in a pipeline that goes on only to tee, and Piped in any other.
	Logged
	Piped
	// Background is lost as nothing waits for that very process.
	Background
	// Substituted is lost in a $(...) that is part of another command.
	Substituted
)

// Hidden reports whether even set -e would not notice a failure.
func (f Fate) Hidden() bool { return f >= Logged }

// Outline lists the statements of a script.
type Outline struct {
	// Statements are in the order of the text, each ahead of those inside it.
	Statements []*Statement
	Lines      []string
	// Functions has the names that the script defines.
	Functions map[string]bool
	// Err is why the rest of the text could not be read, if it could not.
	Err error

	// decisive counts how often the script reads each variable other than to print it.
	decisive map[string]int
	// sought has the status of each test that only looks for one in a variable.
	sought map[string][]int
	// handedOn has the text that may be run or read later: what is in single quotes, or printed alone.
	handedOn []string
	// checkers has the functions that begin by reading the status of the command before them.
	checkers map[string]bool
	// awaits is set if a wait names a process.
	awaits bool
}

// NewOutline reads as much of text as it can.
func NewOutline(text []byte) *Outline {
	file, err := Parse(text)
	o := &Outline{
		Lines: strings.Split(string(text), "\n"), Err: err,
		Functions: map[string]bool{}, decisive: map[string]int{}, sought: map[string][]int{}, checkers: map[string]bool{},
	}
	o.survey(file)
	last := Final
	if err != nil {
		last = Dropped
	}
	o.list(file.Stmts, place{fate: last})
	return o
}

// survey gathers what the fate of a statement may depend on from anywhere in the script.
func (o *Outline) survey(file *syntax.File) {
	var leftSide *syntax.Stmt // is judged with the whole of its && or ||
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.FuncDecl:
			if node.Name != nil {
				first := opening(node.Body)
				o.Functions[node.Name.Value], o.checkers[node.Name.Value] = true, first != nil && reads(first, "?")
			}
		case *syntax.CallExpr:
			o.awaits = o.awaits || len(node.Args) > 1 && node.Args[0].Lit() == "wait"
			if prints(node) && len(node.Args) == 2 && len(Pieces(node.Args[1])) == 1 {
				o.handedOn = append(o.handedOn, Source(node.Args[1]))
			}
			return !prints(node)
		case *syntax.SglQuoted:
			o.handedOn = append(o.handedOn, node.Value)
		case *syntax.BinaryCmd:
			leftSide = node.X
		case *syntax.Stmt:
			if name, status := seeks(node); status != 0 && node != leftSide {
				o.sought[name] = append(o.sought[name], status)
			}
		case *syntax.Lit: // the name in an expansion, or in arithmetic
			o.decisive[node.Value]++
		case *syntax.Assign:
			return !reads(node, "?", "PIPESTATUS")
		}
		return true
	})
}

func prints(call *syntax.CallExpr) bool {
	return len(call.Args) > 0 && (call.Args[0].Lit() == "echo" || call.Args[0].Lit() == "printf")
}

func onlyPrints(stmts []*syntax.Stmt) bool {
	return !slices.ContainsFunc(stmts, func(stmt *syntax.Stmt) bool {
		call, simple := stmt.Cmd.(*syntax.CallExpr)
		return !simple || !prints(call)
	})
}

// place is what a statement takes from those around it.
type place struct {
	fate     Fate
	function string
	// next is the statement that runs after this one, where that is plain.
	next *syntax.Stmt
	// pipeline has the members of the pipeline that the statement is one of.
	pipeline []*syntax.Stmt
	chain    *Chain
	// otherwise is what the fate would be without its test.
	otherwise Fate
}

// list gives the last statement the place of the whole list.
func (o *Outline) list(stmts []*syntax.Stmt, at place) {
	for i, stmt := range stmts {
		own := place{fate: at.fate, function: at.function, next: at.next}
		if i+1 < len(stmts) {
			own.next = stmts[i+1]
			own.fate = o.fateBefore(own.next)
			if looksWhereItIs(stmt, own.next) {
				own.fate = Tested
			}
		} else {
			own.chain = at.chain
		}
		o.statement(stmt, own)
	}
}

// looksWhereItIs reports whether stmt is a cd, and next a test of $PWD.
func looksWhereItIs(stmt, next *syntax.Stmt) bool {
	if (&Statement{Stmt: stmt}).Program() != "cd" {
		return false
	}
	first, ok := opening(next).(syntax.Command)
	return ok && slices.Contains([]string{"[", "[[", "test"}, (&Statement{Stmt: &syntax.Stmt{Cmd: first}}).Program()) && reads(first, "PWD")
}

// fateBefore is that of a status which next may read.
func (o *Outline) fateBefore(next *syntax.Stmt) Fate {
	fate := Dropped
	visit := func(node syntax.Node) bool {
		use := Dropped
		switch node := node.(type) {
		case *syntax.CallExpr:
			if prints(node) {
				use = Printed
			}
		case *syntax.Assign:
			if node.Name != nil && o.decisive[node.Name.Value] == 0 {
				use = Printed
			}
		case *syntax.ParamExp:
			use = Tested
		}
		if use != Dropped && fate != Tested && reads(node, "?", "PIPESTATUS") {
			fate = use
		}
		return use == Dropped
	}
	first := opening(next)
	if call, ok := first.(*syntax.CallExpr); ok && len(call.Args) > 0 {
		name := call.Args[0].Lit()
		if len(call.Args) == 1 && (name == "exit" || name == "return") || o.checkers[name] {
			return Tested
		}
	}
	if first != nil {
		syntax.Walk(first, visit)
	}
	return fate
}

// soughtBy returns the only failures that next, or the variable in which it keeps $?, is tested for.
func (o *Outline) soughtBy(next *syntax.Stmt) []int {
	if name, status := seeks(next); name == "?" || name == "PIPESTATUS" {
		return []int{status}
	}
	call, ok := next.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) > 0 || len(call.Assigns) != 1 || !reads(call, "?") {
		return nil
	}
	// A trap or an eval may read the variable too, and the caller of a function that prints it.
	name := call.Assigns[0].Name.Value
	if len(o.sought[name]) != o.decisive[name] || slices.ContainsFunc(o.handedOn, func(text string) bool {
		return strings.Contains(text, "$"+name) || strings.Contains(text, "${"+name)
	}) {
		return nil
	}
	return o.sought[name]
}

// seeks reads a statement such as "if [ $? -eq 124 ]; then ...; fi", which acts on one failure and at most prints on any other.
func seeks(stmt *syntax.Stmt) (variable string, status int) {
	test := Statement{Stmt: &syntax.Stmt{}}
	switch cmd := stmt.Cmd.(type) {
	case *syntax.IfClause:
		if len(cmd.Cond) == 1 && (cmd.Else == nil || cmd.Else.Cond == nil && onlyPrints(cmd.Else.Then)) {
			test.Stmt = cmd.Cond[0]
		}
	case *syntax.BinaryCmd:
		for ok := true; ok && cmd.Op == syntax.AndStmt; cmd, ok = cmd.X.Cmd.(*syntax.BinaryCmd) {
			test.Stmt = cmd.X
		}
	}
	if test.Negated || !slices.Contains([]string{"[", "[[", "((", "test"}, test.Program()) {
		return "", 0
	}
	words := strings.FieldsFunc(strings.TrimPrefix(test.Text(), "test "), func(r rune) bool { return strings.ContainsRune(` []()"'${}`, r) })
	if len(words) == 4 && words[0] == "PIPESTATUS" {
		words = slices.Delete(words, 1, 2)
	}
	if len(words) != 3 || !slices.Contains([]string{"-eq", "=", "=="}, words[1]) {
		return "", 0
	}
	status, err := strconv.Atoi(words[2])
	if err != nil || status == 0 {
		return "", 0
	}
	return words[0], status
}

// opening is the part of a statement that is evaluated first.
func opening(stmt *syntax.Stmt) syntax.Node {
	first := func(stmts []*syntax.Stmt) syntax.Node {
		if len(stmts) == 0 {
			return nil
		}
		return opening(stmts[0])
	}
	switch cmd := stmt.Cmd.(type) {
	case *syntax.IfClause:
		return first(cmd.Cond)
	case *syntax.WhileClause:
		return first(cmd.Cond)
	case *syntax.Block:
		return first(cmd.Stmts)
	case *syntax.Subshell:
		return first(cmd.Stmts)
	case *syntax.BinaryCmd:
		return opening(cmd.X)
	case *syntax.CaseClause:
		return cmd.Word
	case *syntax.ForClause:
		return cmd.Loop
	case *syntax.FuncDecl, nil:
		return nil
	}
	return stmt.Cmd
}

// reads reports whether node expands one of the variables.
func reads(node syntax.Node, names ...string) (found bool) {
	syntax.Walk(node, func(node syntax.Node) bool {
		if p, ok := node.(*syntax.ParamExp); ok && p.Param != nil {
			found = found || slices.Contains(names, p.Param.Value)
		}
		return !found
	})
	return found
}

func (o *Outline) statement(stmt *syntax.Stmt, at place) {
	switch {
	case stmt.Negated:
		at.fate, at.chain = Tested, nil
	case stmt.Background && o.awaits && (at.next == nil || reads(at.next, "!")):
		at.fate = Tested
	case stmt.Background:
		at.fate = Background
	}
	s := &Statement{Stmt: stmt, Fate: at.fate, Function: at.function, Next: at.next, Pipeline: at.pipeline, Chain: at.chain}
	// A function's status may be its answer.
	if at.fate == Tested && at.next != nil && !stmt.Negated && !stmt.Background && !o.Functions[s.Program()] {
		s.Sought, s.Otherwise = o.soughtBy(at.next), at.otherwise
	}
	s.First, s.Last = int(stmt.Pos().Line()), int(stmt.Pos().Line())
	if stmt.Cmd != nil {
		s.Last = int(stmt.Cmd.End().Line())
	}
	o.Statements = append(o.Statements, s)
	at.pipeline = nil
	o.inside(stmt, at)
}

func (o *Outline) inside(stmt *syntax.Stmt, at place) {
	with := func(fate Fate) place { return place{fate: fate, function: at.function} }
	for _, redirect := range stmt.Redirs {
		o.substitutions(redirect, with(Substituted))
	}
	switch cmd := stmt.Cmd.(type) {
	case nil:
	case *syntax.Block:
		o.list(cmd.Stmts, at)
	case *syntax.Subshell:
		o.list(cmd.Stmts, at)
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			o.statement(cmd.Stmt, at)
		}
	case *syntax.FuncDecl:
		if cmd.Name != nil {
			o.statement(cmd.Body, place{fate: Returned, function: cmd.Name.Value})
		}
	case *syntax.IfClause:
		for branch := cmd; branch != nil; branch = branch.Else {
			o.list(branch.Cond, with(Tested))
			o.list(branch.Then, at)
		}
	case *syntax.CaseClause:
		o.substitutions(cmd.Word, with(Substituted))
		for _, item := range cmd.Items {
			o.list(item.Stmts, at)
		}
	case *syntax.WhileClause:
		o.list(cmd.Cond, with(Tested))
		if len(cmd.Cond) > 0 && o.fateBefore(cmd.Cond[0]) == Tested {
			o.list(cmd.Do, with(Tested))
		} else {
			o.list(cmd.Do, with(Dropped))
		}
	case *syntax.ForClause:
		o.substitutions(cmd.Loop, with(Substituted))
		o.list(cmd.Do, with(Dropped))
	case *syntax.BinaryCmd:
		o.binary(stmt, cmd, at)
	case *syntax.CallExpr:
		if len(cmd.Args) == 0 { // an assignment has the status of its $(...)
			o.substitutions(cmd, at)
		} else {
			o.substitutions(cmd, with(Substituted))
		}
	default:
		o.substitutions(cmd, with(Substituted))
	}
}

// longestChain bounds how far a Chain looks ahead.
const longestChain = 16

func (o *Outline) binary(stmt *syntax.Stmt, cmd *syntax.BinaryCmd, at place) {
	if cmd.Op == syntax.AndStmt || cmd.Op == syntax.OrStmt {
		left := place{fate: Tested, function: at.function}
		switch {
		case cmd.Op == syntax.OrStmt:
		case at.chain != nil:
			left.chain = &Chain{append([]*syntax.Stmt{cmd.Y}, at.chain.Skipped[:min(len(at.chain.Skipped), longestChain)]...), at.chain.Fate}
		case at.fate != Tested:
			left.chain = &Chain{[]*syntax.Stmt{cmd.Y}, at.fate}
		}
		o.statement(cmd.X, left)
		o.statement(cmd.Y, at)
		return
	}
	members := pipelineOf(stmt, nil)
	// With pipefail or PIPESTATUS, a test of the pipeline is one of each member.
	tested := at.fate == Tested || at.next != nil && reads(at.next, "PIPESTATUS")
	for i, member := range members {
		own := place{fate: Logged, function: at.function, pipeline: members}
		for _, later := range members[i+1:] {
			if (&Statement{Stmt: later}).Program() != "tee" {
				own.fate = Piped
			}
		}
		if tested {
			if i < len(members)-1 {
				own.otherwise = own.fate
			}
			own.fate, own.chain, own.next = Tested, at.chain, at.next
		} else if i == len(members)-1 {
			own.fate, own.next = at.fate, at.next
		}
		o.statement(member, own)
	}
}

func pipelineOf(stmt *syntax.Stmt, members []*syntax.Stmt) []*syntax.Stmt {
	if cmd, ok := stmt.Cmd.(*syntax.BinaryCmd); ok && (cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll) {
		return pipelineOf(cmd.Y, pipelineOf(cmd.X, members))
	}
	return append(members, stmt)
}

// substitutions lists the statements in each $(...) and <(...) under node.
func (o *Outline) substitutions(node syntax.Node, at place) {
	syntax.Walk(node, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CmdSubst:
			o.list(node.Stmts, at)
		case *syntax.ProcSubst:
			o.list(node.Stmts, place{fate: Substituted, function: at.function})
		default:
			return true
		}
		return false
	})
}
