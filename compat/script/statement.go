package script

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Statement is a command, simple or compound, in its place.
type Statement struct {
	*syntax.Stmt
	// First and Last are its lines, without those of a here-document.
	First, Last int
	Fate        Fate
	// Function is the name of the one that it is in, if any.
	Function string
	// Next is the statement that runs after it, where that is plain.
	Next *syntax.Stmt
	// Pipeline has the members of the pipeline that it is one of.
	Pipeline []*syntax.Stmt
	// Chain is set where only an && tests it, so that its failure just skips what follows.
	Chain *Chain
	// Sought is set where it is tested only for these statuses, and Otherwise is then the fate of any other.
	Sought    []int
	Otherwise Fate
}

// Chain is a list of statements that && joins.
type Chain struct {
	// Skipped are those after the statement, and Fate is that of the whole list.
	Skipped []*syntax.Stmt
	Fate    Fate
}

// ParseStatement reads one command as bash shows it. What cannot be read has no words.
func ParseStatement(text string) *Statement {
	if file, _ := Parse([]byte(text + "\n")); len(file.Stmts) > 0 {
		return &Statement{Stmt: file.Stmts[0]}
	}
	head, _, _ := strings.Cut(text, "<<") // bash may leave a here-document out
	if file, _ := Parse([]byte(head)); len(file.Stmts) > 0 {
		return &Statement{Stmt: file.Stmts[0]}
	}
	return &Statement{Stmt: &syntax.Stmt{}}
}

// Compound reports whether the statement only holds others.
func (s *Statement) Compound() bool {
	switch s.Cmd.(type) {
	case *syntax.CallExpr, *syntax.DeclClause, *syntax.TestClause, *syntax.ArithmCmd, *syntax.LetClause, nil:
		return false
	}
	return true
}

// Silenced reports whether the statement throws its errors away, as one does that only probes.
func (s *Statement) Silenced() bool {
	return slices.ContainsFunc(s.Redirs, func(r *syntax.Redirect) bool { return r.Word != nil && Literal(r.Word) == "/dev/null" }) &&
		slices.ContainsFunc(s.Redirs, func(r *syntax.Redirect) bool {
			return r.Op == syntax.RdrAll || r.Op == syntax.DplOut || r.N != nil && r.N.Value == "2"
		})
}

// OnlyReported reports whether an "if" on $? follows, all of whose branches just print.
func (s *Statement) OnlyReported() bool {
	if s.Next == nil || !reads(s.Next, "?") {
		return false
	}
	clause, ok := s.Next.Cmd.(*syntax.IfClause)
	for branch := clause; ok && branch != nil; branch = branch.Else {
		ok = onlyPrints(branch.Then)
	}
	return ok
}

// Holds reports whether other is inside s.
func (s *Statement) Holds(other *Statement) bool {
	return s != other && !s.Pos().After(other.Pos()) && !other.End().After(s.End())
}

// Text is the command on one line and without its redirections, alike however it was laid out.
func (s *Statement) Text() string {
	if s.Cmd == nil {
		return ""
	}
	var text strings.Builder
	_ = syntax.NewPrinter(syntax.SingleLine(true)).Print(&text, s.Cmd) // a Builder takes all
	return strings.Join(strings.Fields(text.String()), " ")
}

// Words are those of a simple command, from its program on: a word such as
// command or nohup, which only runs the rest, is left out.
func (s *Statement) Words() []*syntax.Word {
	call, ok := s.Cmd.(*syntax.CallExpr)
	if !ok {
		return nil
	}
	words := call.Args
	for len(words) > 1 && slices.Contains([]string{"command", "builtin", "exec", "nohup", "time", "env", "sudo"}, path.Base(Literal(words[0]))) {
		if next := Literal(words[1]); strings.HasPrefix(next, "-") {
			break
		}
		words = words[1:]
	}
	return words
}

// Program is the base name of what the statement runs, "" where that is not
// spelt out, and the keyword of a test or of arithmetic.
func (s *Statement) Program() string {
	switch cmd := s.Cmd.(type) {
	case *syntax.TestClause:
		return "[["
	case *syntax.ArithmCmd:
		return "(("
	case *syntax.LetClause:
		return "let"
	case *syntax.DeclClause:
		return cmd.Variant.Value
	}
	if words := s.Words(); len(words) > 0 && Literal(words[0]) != "" {
		return path.Base(Literal(words[0]))
	}
	return ""
}

// Innermost is the simple command whose status a subshell, a pipeline or an assignment ends with.
func (s *Statement) Innermost() *Statement {
	var last []*syntax.Stmt
	switch cmd := s.Cmd.(type) {
	case *syntax.Subshell:
		last = cmd.Stmts
	case *syntax.Block:
		last = cmd.Stmts
	case *syntax.BinaryCmd:
		last = []*syntax.Stmt{cmd.Y}
	case *syntax.CallExpr:
		if len(cmd.Args) == 0 {
			syntax.Walk(cmd, func(node syntax.Node) bool {
				substitution, ok := node.(*syntax.CmdSubst)
				if ok {
					last = substitution.Stmts
				}
				return !ok
			})
		}
	}
	if len(last) == 0 {
		return s
	}
	return (&Statement{Stmt: last[len(last)-1]}).Innermost()
}

// Source is a word as the script has it.
func Source(word *syntax.Word) string {
	var text strings.Builder
	_ = syntax.NewPrinter().Print(&text, word) // a Builder takes all
	return text.String()
}

// Literal is the text of a word without its quotes, or "" if it has an expansion.
func Literal(word *syntax.Word) string {
	pieces := Pieces(word)
	if len(pieces) != 1 {
		return ""
	}
	return pieces[0].Text
}

// Piece is a stretch of a word: text, or else an expansion.
type Piece struct {
	Text string
	// Expansion is set for one, and Variable if it is just a variable's value.
	Expansion bool
	Variable  string
}

// Pieces takes a word apart, and drops its quotes.
func Pieces(word *syntax.Word) []Piece { return appendPieces(nil, word.Parts) }

func appendPieces(pieces []Piece, parts []syntax.WordPart) []Piece {
	text := func(text string) {
		if last := len(pieces) - 1; last >= 0 && !pieces[last].Expansion {
			pieces[last].Text += text
		} else if text != "" {
			pieces = append(pieces, Piece{Text: text})
		}
	}
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text(strings.ReplaceAll(part.Value, `\`, ""))
		case *syntax.SglQuoted:
			text(part.Value)
		case *syntax.DblQuoted:
			pieces = appendPieces(pieces, part.Parts)
		case *syntax.ParamExp:
			pieces = append(pieces, Piece{Expansion: true, Variable: variableOf(part)})
		default:
			pieces = append(pieces, Piece{Expansion: true})
		}
	}
	return pieces
}

// variableOf names the variable of an expansion that is empty whenever that variable is.
func variableOf(p *syntax.ParamExp) string {
	if p.Param == nil || p.Excl || p.Length || p.Index != nil {
		return ""
	}
	if p.Exp != nil {
		op := p.Exp.Op.String()
		if strings.ContainsAny(op, "?+") || strings.ContainsAny(op, "-=") && p.Exp.Word != nil && len(Pieces(p.Exp.Word)) > 0 {
			return ""
		}
	}
	return p.Param.Value
}

// At finds the statement that bash reports by its line, its function and its text.
// Bash's lines are a little off inside $(...), and after a function its text is
// that of the function's last command. A shell that lacks the text gives the program's name.
func (o *Outline) At(line int, function, text string) *Statement {
	var best *Statement
	bestScore := 0
	want := ParseStatement(text).Text()
	for _, s := range o.Statements {
		const near = 8
		if s.First > line+near {
			break
		}
		distance := max(s.First-line, line-s.Last, 0)
		_, subshell := s.Cmd.(*syntax.Subshell)
		if distance > near || s.Compound() && !subshell {
			continue
		}
		var score int
		switch {
		case s.Function != function:
			if distance > 0 || s.Text() != want {
				continue
			}
			score = 1
		case s.Text() == want:
			score = 4*near - 2*distance
		case distance > 0 || subshell:
			continue
		case o.Functions[s.Program()] || s.Program() == text:
			score = near
		default:
			score = 3
		}
		if s.Fate != Tested { // of two that are alike, a shell reports only this one
			score++
		}
		if score > bestScore {
			best, bestScore = s, score
		}
	}
	return best
}

// Running returns the statements that may have run a command line, by the words that they spell out.
func (o *Outline) Running(argv []string) []*Statement {
	var best []*Statement
	bestScore := 0
	for _, s := range o.Statements {
		switch score := s.likeness(argv); {
		case score > bestScore:
			best, bestScore = []*Statement{s}, score
		case score == bestScore && score > 0:
			best = append(best, s)
		}
	}
	return best
}

// likeness is how much of argv the statement spells out, or 0 if it cannot have run that.
func (s *Statement) likeness(argv []string) int {
	words := s.Words()
	at := slices.IndexFunc(words, func(word *syntax.Word) bool {
		pieces := Pieces(word)
		return len(pieces) > 0 && path.Base(pieces[len(pieces)-1].Text) == path.Base(argv[0])
	})
	// A variable may hold the command, with some of its options.
	inVariable := at < 0 && len(words) > 1 && Literal(words[0]) == ""
	if inVariable {
		at = 0
	}
	if at < 0 || at > 0 && prints(s.Cmd.(*syntax.CallExpr)) {
		return 0
	}
	rest, score := strings.ReplaceAll(strings.Join(argv[1:], " "), `\`, ""), 1
	for _, word := range words[at+1:] {
		for _, piece := range Pieces(word) {
			text := strings.ReplaceAll(piece.Text, `\`, "")
			_, after, found := strings.Cut(rest, text)
			switch {
			case found:
				rest, score = after, score+len(text)
			case !strings.ContainsAny(text, "*?[{~"):
				return 0
			}
		}
	}
	if inVariable {
		score--
	}
	return score
}
