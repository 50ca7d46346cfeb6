package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Word is a word of a command, as far as it can be expanded.
type Word struct {
	// Text has no quotes. A variable whose value is not known stands in it as
	// ${NAME}, and any other expansion as Unknown.
	Text string
	// Open is set where Text has such a part.
	Open bool
	// Reads are the variables from outside the script that go into it, directly or through others.
	Reads []Reading
	Line  int
}

// Reading is the place where a variable is expanded.
type Reading struct {
	Name string
	Line int
}

// Unknown stands for a part of a word that only running the script would tell.
const Unknown = "$(...)"

// The bounds on a word, which a script could otherwise double on each line.
const (
	longestWord  = 8192
	mostReadings = 64
	mostFields   = 32
)

// Base is what follows the word's last slash.
func (w Word) Base() string { return w.Text[strings.LastIndexByte(w.Text, '/')+1:] }

// Reading finds where the first of the variables, which spaces part, went into w.
func (w Word) Reading(names string) (Reading, bool) {
	for _, reading := range w.Reads {
		if among(reading.Name, names) {
			return reading, true
		}
	}
	return Reading{}, false
}

func (w *Word) append(part Word) {
	if len(w.Text)+len(part.Text) > longestWord {
		part.Text, part.Open = "", true
	}
	w.Text, w.Open = w.Text+part.Text, w.Open || part.Open
	for _, reading := range part.Reads {
		if len(w.Reads) < mostReadings && !slices.ContainsFunc(w.Reads, func(r Reading) bool { return r.Name == reading.Name }) {
			w.Reads = append(slices.Clip(w.Reads), reading)
		}
	}
}

// IsName reports whether a variable can have text for its name.
func IsName(text string) bool { return syntax.ValidName(text) }

// Texts returns the text of each word.
func Texts(words []Word) []string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = word.Text
	}
	return texts
}

// fields expands words as the shell does a command's, splitting the values of unquoted variables.
func (w *walker) fields(words []*syntax.Word, at Context) (fields []Word) {
	for _, word := range words {
		if len(word.Parts) == 0 {
			continue
		}
		value := w.word(word, at)
		if list, ok := w.list(word); ok {
			fields = append(fields, list...)
		} else if _, alone := word.Parts[0].(*syntax.ParamExp); alone && len(word.Parts) == 1 {
			fields = append(fields, split(value)...)
		} else {
			fields = append(fields, value)
		}
	}
	return fields
}

func split(value Word) (fields []Word) {
	for text := range strings.FieldsSeq(value.Text) {
		if len(fields) == mostFields {
			return append(fields, Word{Text: Unknown, Open: true, Reads: value.Reads, Line: value.Line})
		}
		field := Word{Text: text, Open: value.Open && strings.Contains(text, "$"), Line: value.Line}
		if field.Open {
			field.Reads = value.Reads
		}
		fields = append(fields, field)
	}
	return fields
}

// list expands "${NAME[@]}", where that is an array that the script spells out.
func (w *walker) list(word *syntax.Word) ([]Word, bool) {
	parts := word.Parts
	if quoted, ok := parts[0].(*syntax.DblQuoted); ok && len(parts) == 1 {
		parts = quoted.Parts
	}
	if len(parts) != 1 {
		return nil, false
	}
	p, ok := parts[0].(*syntax.ParamExp)
	if !ok || p.Param == nil || !plain(p) {
		return nil, false
	}
	index, ok := p.Index.(*syntax.Word)
	v := w.variables[p.Param.Value]
	return v.elements, ok && index.Lit() == "@" && v.elements != nil && v.era == w.era
}

// word expands a word without splitting it, and lists the commands inside it.
func (w *walker) word(word *syntax.Word, at Context) Word {
	if word == nil || len(word.Parts) == 0 {
		return Word{}
	}
	value := w.parts(word.Parts, false, at)
	value.Line = int(word.Pos().Line())
	return value
}

func (w *walker) parts(parts []syntax.WordPart, quoted bool, at Context) (value Word) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			value.append(Word{Text: unescape(part.Value, quoted)})
		case *syntax.SglQuoted:
			value.append(Word{Text: part.Value})
		case *syntax.DblQuoted:
			value.append(w.parts(part.Parts, true, at))
		case *syntax.ParamExp:
			value.append(w.parameter(part, at))
		case *syntax.CmdSubst:
			value.append(w.substitution(part.Stmts, at))
		case *syntax.ProcSubst:
			value.append(w.substitution(part.Stmts, at))
		case *syntax.ArithmExp:
			value.append(w.arithmetic(part.X, at))
		default:
			value.append(Word{Text: Unknown, Open: true})
		}
	}
	return value
}

func unescape(text string, quoted bool) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var b strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (!quoted || strings.IndexByte("$`\"\\", text[i+1]) >= 0) {
			i++
		}
		b.WriteByte(text[i])
	}
	return b.String()
}

// plain reports whether an expansion leaves the value as it is.
func plain(p *syntax.ParamExp) bool {
	return !p.Excl && !p.Length && p.Slice == nil && p.Repl == nil && p.Exp == nil
}

func (w *walker) parameter(p *syntax.ParamExp, at Context) Word {
	value := Word{Text: Unknown, Open: true}
	if p.Param == nil {
		return value
	}
	name := p.Param.Value
	own := w.variable(name, int(p.Pos().Line()))
	value.Reads = own.Reads
	var inner []Word
	if p.Index != nil {
		inner = append(inner, w.arithmetic(p.Index, at))
	}
	if p.Repl != nil {
		inner = append(inner, w.word(p.Repl.Orig, at), w.word(p.Repl.With, at))
	}
	if p.Exp != nil {
		inner = append(inner, w.word(p.Exp.Word, at))
	}
	switch {
	case p.Exp != nil && strings.ContainsAny(p.Exp.Op.String(), "-=?+"):
		w.script.Tests[name] = true
		if p.Exp.Op != syntax.AlternateUnset && p.Exp.Op != syntax.AlternateUnsetOrNull && own.Text != "" {
			return own
		}
	case plain(p) && p.Index == nil:
		return own
	}
	for _, part := range inner {
		value.append(Word{Reads: part.Reads})
	}
	return value
}

// variable is the value of a variable that is read on a line.
func (w *walker) variable(name string, line int) Word {
	if v, set := w.variables[name]; set {
		if v.era != w.era && !v.value.Open {
			return Word{Text: "${" + name + "}", Open: true}
		}
		return v.value
	}
	return Word{Text: "${" + name + "}", Open: true, Reads: []Reading{{name, line}}}
}

// substitution lists the commands of a $(...), and returns what they may print.
func (w *walker) substitution(stmts []*syntax.Stmt, at Context) Word {
	at = w.subshell(at)
	at.Captured, at.Decides, at.PipedTo = true, false, ""
	first := len(w.script.Commands)
	w.stmts(stmts, at)
	value := Word{Text: Unknown, Open: true}
	for _, c := range w.script.Commands[first:min(first+mostReadings, len(w.script.Commands))] {
		for _, word := range c.Words {
			value.append(Word{Reads: word.Reads})
		}
		if c.Is("mktemp") {
			value.Text = temporaryName(c)
		}
	}
	return value
}

// temporaryName stands for what mktemp prints, under the directory that it uses.
func temporaryName(c *Command) string {
	dir := "${TMPDIR}"
	for _, operand := range c.Operands() {
		if strings.Contains(operand.Text, "/") || operand.Open || !c.Has("-t --tmpdir") {
			dir = operand.Text
			break
		}
	}
	for _, word := range c.Args() {
		if named, ok := strings.CutPrefix(word.Text, "--tmpdir="); ok {
			dir = named
		}
	}
	return dir + "/tmp." + strconv.Itoa(c.Line)
}

// arithmetic works out sums and products of known numbers.
func (w *walker) arithmetic(expr syntax.ArithmExpr, at Context) Word {
	value := Word{Text: Unknown, Open: true}
	switch expr := expr.(type) {
	case *syntax.Word:
		if name := expr.Lit(); syntax.ValidName(name) {
			return w.variable(name, int(expr.Pos().Line()))
		}
		return w.word(expr, at)
	case *syntax.ParenArithm:
		return w.arithmetic(expr.X, at)
	case *syntax.UnaryArithm:
		value.Reads = w.arithmetic(expr.X, at).Reads
		if expr.Op == syntax.Inc || expr.Op == syntax.Dec {
			w.assignArithmetic(expr.X, value)
		}
	case *syntax.BinaryArithm:
		x, y := w.arithmetic(expr.X, at), w.arithmetic(expr.Y, at)
		value.append(Word{Reads: slices.Concat(x.Reads, y.Reads)})
		if op := expr.Op.String(); strings.HasSuffix(op, "=") && !among(op, "== != <= >=") {
			w.assignArithmetic(expr.X, value)
		} else if n, ok := calculate(x.Text, expr.Op, y.Text); ok {
			return Word{Text: strconv.FormatInt(n, 10)}
		}
	}
	return value
}

func (w *walker) assignArithmetic(target syntax.ArithmExpr, value Word) {
	if name, ok := target.(*syntax.Word); ok {
		w.forget(name.Lit(), value)
	}
}

func calculate(left string, op syntax.BinAritOperator, right string) (int64, bool) {
	x, errX := strconv.ParseInt(left, 0, 32)
	y, errY := strconv.ParseInt(right, 0, 32)
	switch {
	case errX != nil || errY != nil:
	case op == syntax.Add:
		return x + y, true
	case op == syntax.Sub:
		return x - y, true
	case op == syntax.Mul:
		return x * y, true
	case op == syntax.Quo && y != 0:
		return x / y, true
	}
	return 0, false
}
