package shell

import (
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// mostCalls is how often the body of one function is listed.
const mostCalls = 8

// walker goes through a script in the order in which a shell would.
type walker struct {
	script    *Script
	variables map[string]variable
	// assignments counts the places that set each variable.
	assignments map[string]int
	functions   map[string]*function
	subshells   int
	// era counts the commands so far that may have changed any variable.
	era int
	// outputs are the files that the enclosing compound commands are sent to.
	outputs []Word
}

type variable struct {
	value Word
	// elements is nil but for an array that is spelt out.
	elements []Word
	era      int
}

type function struct {
	body    *syntax.Stmt
	calls   int
	running bool
}

func newWalker(s *Script) *walker {
	w := &walker{script: s, variables: map[string]variable{}, assignments: map[string]int{}, functions: map[string]*function{}}
	for node := range syntax.Preorder(s.file) {
		if assign, ok := node.(*syntax.Assign); ok && assign.Name != nil && !assign.Naked {
			w.assignments[assign.Name.Value]++
		}
	}
	return w
}

func (w *walker) walkScript() {
	w.stmts(w.script.file.Stmts, Context{Decides: true})
	for _, name := range slices.Sorted(maps.Keys(w.functions)) {
		if f := w.functions[name]; f.calls == 0 {
			w.call(f, Context{Deferred: true, Branch: true})
		}
	}
}

func (w *walker) subshell(at Context) Context {
	w.subshells++
	at.Shell = w.subshells
	return at
}

// stmts walks a list, whose status is that of its last statement.
func (w *walker) stmts(stmts []*syntax.Stmt, at Context) {
	for i, stmt := range stmts {
		here := at
		if i+1 < len(stmts) {
			here.Decides, here.PipedTo = readsStatus(stmts[i+1]), ""
		}
		w.stmt(stmt, here)
	}
}

// readsStatus reports whether a statement begins by looking at $?, or is a bare exit.
func readsStatus(stmt *syntax.Stmt) bool {
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok && len(call.Args) == 1 && call.Args[0].Lit() == "exit" {
		return true
	}
	const reach = 32
	seen := 0
	for node := range syntax.Preorder(stmt) {
		if p, ok := node.(*syntax.ParamExp); ok && p.Param != nil && p.Param.Value == "?" {
			return true
		}
		seen++
		if seen == reach {
			break
		}
	}
	return false
}

func (w *walker) stmt(stmt *syntax.Stmt, at Context) {
	if stmt.Background {
		started := &Background{Line: int(stmt.Pos().Line()), Shell: at.Shell, Repeated: at.Repeated}
		at = w.subshell(at)
		at.Background, at.Decides = started, false
	}
	c := &Command{Line: int(stmt.Pos().Line()), Context: at, Outputs: slices.Clip(w.outputs)}
	w.redirect(c, stmt.Redirs)
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok {
		w.simple(c, call)
		return
	}
	outer := w.outputs
	w.outputs = c.Outputs[max(0, len(c.Outputs)-2):] // for the output and the errors
	w.compound(c, stmt.Cmd)
	w.outputs = outer
	if len(stmt.Redirs) > 0 {
		// The files are named, whatever the commands are.
		w.listSyntax(&Command{Line: c.Line, Context: c.Context, Inputs: c.Inputs, Outputs: c.Outputs}, ":", nil)
	}
}

func (w *walker) redirect(c *Command, redirects []*syntax.Redirect) {
	for _, r := range redirects {
		target := w.word(r.Word, c.Context)
		switch r.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			c.Inputs = append(c.Inputs, w.word(r.Hdoc, c.Context))
		case syntax.RdrIn, syntax.WordHdoc, syntax.RdrInOut:
			c.Inputs = append(c.Inputs, target)
		case syntax.DplIn:
		case syntax.DplOut:
			continue
		default:
			c.Outputs = append(c.Outputs, target)
			continue
		}
		if r.N == nil || r.N.Value == "0" {
			c.SharesInput = 0
		}
	}
}

// listSyntax lists a part of the shell's own syntax as a command.
func (w *walker) listSyntax(c *Command, name string, words []Word) {
	c.Words = append([]Word{{Text: name, Line: c.Line}}, words...)
	w.script.Commands = append(w.script.Commands, c)
}

func (w *walker) compound(c *Command, cmd syntax.Command) {
	at := c.Context
	branch := at
	branch.Branch = true
	switch cmd := cmd.(type) {
	case *syntax.Block:
		w.stmts(cmd.Stmts, at)
	case *syntax.Subshell:
		w.stmts(cmd.Stmts, w.subshell(at))
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			w.stmt(cmd.Stmt, at)
		}
	case *syntax.BinaryCmd:
		w.binary(cmd, at)
	case *syntax.IfClause:
		for test := at; cmd != nil; cmd, test = cmd.Else, branch {
			test.Decides, test.PipedTo = true, ""
			w.stmts(cmd.Cond, test)
			w.stmts(cmd.Then, branch)
		}
	case *syntax.CaseClause:
		w.listSyntax(c, "case", []Word{w.word(cmd.Word, at)})
		for _, item := range cmd.Items {
			w.stmts(item.Stmts, branch)
		}
	case *syntax.WhileClause:
		w.while(cmd, at)
	case *syntax.ForClause:
		w.loop(c, cmd)
	case *syntax.FuncDecl:
		if cmd.Name != nil && cmd.Body != nil {
			w.functions[cmd.Name.Value] = &function{body: cmd.Body}
			w.script.Functions[cmd.Name.Value] = true
		}
	case *syntax.DeclClause:
		w.listSyntax(c, cmd.Variant.Value, w.assign(cmd.Args, at))
	case *syntax.TestClause:
		w.listSyntax(c, "[[", w.test(cmd.X, at))
		w.noteTests(c)
	case *syntax.ArithmCmd:
		w.listSyntax(c, "((", []Word{w.arithmetic(cmd.X, at)})
	case *syntax.LetClause:
		var words []Word
		for _, expr := range cmd.Exprs {
			words = append(words, w.arithmetic(expr, at))
		}
		w.listSyntax(c, "let", words)
	}
}

func (w *walker) binary(cmd *syntax.BinaryCmd, at Context) {
	left, right := at, at
	if cmd.Op == syntax.AndStmt || cmd.Op == syntax.OrStmt {
		left.Decides, left.PipedTo, right.Branch = !isTrue(cmd.Y), "", true
	} else {
		left, right = w.subshell(left), w.subshell(right)
		right.SharesInput = 0
		if call, ok := cmd.Y.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 && left.PipedTo == "" {
			left.PipedTo = Word{Text: call.Args[0].Lit()}.Base()
		}
	}
	w.stmt(cmd.X, left)
	w.stmt(cmd.Y, right)
}

func isTrue(stmt *syntax.Stmt) bool {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) == 1 && among(call.Args[0].Lit(), "true :")
}

func (w *walker) while(cmd *syntax.WhileClause, at Context) {
	at.Repeated = true
	test := at
	// The mark shows which of the condition's commands read the loop's own input.
	test.Decides, test.PipedTo, test.SharesInput = true, "", int(cmd.Pos().Line())
	first := len(w.script.Commands)
	w.stmts(cmd.Cond, test)
	outer := at.SharesInput
	for _, c := range w.script.Commands[first:] {
		if c.SharesInput == 0 {
			continue
		}
		otherFile := slices.ContainsFunc(c.Args(), func(arg Word) bool { return strings.HasPrefix(arg.Text, "-") && strings.Contains(arg.Text, "u") })
		if c.Is("read") && !otherFile {
			at.SharesInput = test.SharesInput
		}
		c.SharesInput = outer
	}
	w.stmts(cmd.Do, at)
}

func (w *walker) loop(c *Command, cmd *syntax.ForClause) {
	at := c.Context
	switch head := cmd.Loop.(type) {
	case *syntax.WordIter:
		items := w.fields(head.Items, at)
		w.listSyntax(c, "for", items)
		var all Word
		for _, item := range items {
			all.append(Word{Reads: item.Reads})
		}
		w.forget(head.Name.Value, all)
	case *syntax.CStyleLoop:
		w.listSyntax(c, "for", []Word{w.arithmetic(head.Init, at), w.arithmetic(head.Cond, at), w.arithmetic(head.Post, at)})
	}
	at.Repeated = true
	w.stmts(cmd.Do, at)
}

func (w *walker) test(expr syntax.TestExpr, at Context) []Word {
	switch expr := expr.(type) {
	case *syntax.Word:
		return []Word{w.word(expr, at)}
	case *syntax.ParenTest:
		return w.test(expr.X, at)
	case *syntax.UnaryTest:
		return append([]Word{{Text: expr.Op.String()}}, w.test(expr.X, at)...)
	case *syntax.BinaryTest:
		return append(append(w.test(expr.X, at), Word{Text: expr.Op.String()}), w.test(expr.Y, at)...)
	}
	return nil
}

// noteTests finds the variables whose presence a test asks about: with -z, -n or -v, against "", or alone.
func (w *walker) noteTests(c *Command) {
	words := slices.DeleteFunc(slices.Clone(c.Args()), func(word Word) bool { return among(word.Text, "! ]") })
	text := func(i int) string {
		if i < 0 || i >= len(words) {
			return "&&"
		}
		return words[i].Text
	}
	const joints, equals = "&& || -a -o", "= == !="
	for i, word := range words {
		before, after := text(i-1), text(i+1)
		if before == "-v" {
			w.script.Tests[word.Text] = true
		}
		// The other side is empty, or is the x of "x$NAME" = x.
		bare := func(other string) bool {
			return other == "" || len(word.Reads) > 0 && word.Text == other+"${"+word.Reads[0].Name+"}"
		}
		if among(before, "-z -n") || among(before, joints) && among(after, joints) ||
			among(after, equals) && bare(text(i+2)) || among(before, equals) && bare(text(i-2)) {
			for _, reading := range word.Reads {
				w.script.Tests[reading.Name] = true
			}
		}
	}
}

func (w *walker) simple(c *Command, call *syntax.CallExpr) {
	if len(call.Args) == 0 {
		w.assign(call.Assigns, c.Context)
		return
	}
	for _, assign := range call.Assigns {
		c.Env = append(c.Env, entry(assign, w.word(assign.Value, c.Context)))
	}
	c.Words = w.fields(call.Args, c.Context)
	if len(c.Words) == 0 {
		return
	}
	f := w.functions[c.Words[0].Text]
	c.Function = f != nil
	if f == nil {
		c.unwrap()
	}
	w.script.Commands = append(w.script.Commands, c)
	switch {
	case f != nil:
		w.call(f, c.Context)
	case c.MayChangeAnything() && len(c.Args()) > 0 && !strings.HasPrefix(c.Args()[0].Text, "/"):
		// A file of the site's knows nothing of the script's variables.
		w.era++
	case c.Is("[ test"):
		w.noteTests(c)
	case c.Is("read mapfile readarray getopts unset") || c.Is("printf") && c.Has("-v"):
		for _, name := range c.Operands() {
			w.forget(name.Text, Word{})
		}
	}
}

func (w *walker) call(f *function, at Context) {
	if f.running || f.calls == mostCalls {
		return
	}
	f.calls++
	f.running = true
	w.stmt(f.body, at)
	f.running = false
}

// entry is an assignment as one word.
func entry(assign *syntax.Assign, value Word) Word {
	word := Word{Text: assign.Name.Value + "=", Line: int(assign.Pos().Line())}
	word.append(value)
	return word
}

// assign carries out assignments, and returns them as NAME=value.
func (w *walker) assign(assigns []*syntax.Assign, at Context) (entries []Word) {
	for _, assign := range assigns {
		v := variable{value: w.word(assign.Value, at), era: w.era}
		if assign.Name == nil {
			entries = append(entries, v.value)
			continue
		}
		name := assign.Name.Value
		if assign.Naked {
			entries = append(entries, entry(assign, w.variable(name, int(assign.Pos().Line()))))
			continue
		}
		if assign.Array != nil {
			v.value = Word{Text: Unknown, Open: true}
			for _, element := range assign.Array.Elems {
				if element.Value != nil {
					v.elements = append(v.elements, w.fields([]*syntax.Word{element.Value}, at)...)
				}
			}
			for _, element := range v.elements {
				v.value.append(Word{Reads: element.Reads})
			}
			if len(v.elements) > mostFields {
				v.elements = nil
			}
		}
		entries = append(entries, entry(assign, v.value))
		w.script.Assignments = append(w.script.Assignments, entries[len(entries)-1])
		// Which of several assignments holds is known only on the script's main line.
		uncertain := w.assignments[name] > 1 && (at.Branch || at.Repeated || at.Shell != 0)
		if uncertain || assign.Append || assign.Index != nil {
			v.value.append(Word{Reads: w.variables[name].value.Reads})
			w.forget(name, v.value)
		} else {
			w.script.Sets[name], w.variables[name] = true, v
		}
	}
	return entries
}

// forget gives a variable a value of which only the sources are known.
func (w *walker) forget(name string, sources Word) {
	w.script.Sets[name] = true
	w.variables[name] = variable{value: Word{Text: "${" + name + "}", Open: true, Reads: sources.Reads}}
}
