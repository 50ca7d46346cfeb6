package report

import (
	"bufio"
	"slices"
	"strings"
)

// Template is a parsed format of squeue, sinfo or sprio.
type Template[Row any] struct {
	Prefix  string
	Columns []Column[Row]
	// Terminal escapes the control characters in values.
	Terminal bool
}

// Null is what C prints for a missing string. It is left out of a column on the
// left that is too narrow for it.
const Null = "(null)"

// Dialect says which of the widths "%#x" and "name:#" a command understands.
type Dialect uint8

// The dialects.
const (
	FixedWidths Dialect = iota
	AutoWidths
)

// ParseLetters reads a format such as "%.10i %j", or "%all". A letter that no
// field has is listed in unknown, and its piece of the format is kept as text.
func (t Table[Row]) ParseLetters(format string, dialect Dialect) (template *Template[Row], unknown []string) {
	if strings.EqualFold(format, "%all") {
		return t.all(), nil
	}
	prefix, rest, _ := strings.Cut(format, "%")
	template = &Template[Row]{Prefix: prefix}
	for piece := range strings.SplitSeq(rest, "%") {
		if piece == "" {
			continue
		}
		column, tail := cutJustification[Row](piece, dialect)
		column.Width, tail = cutDigits(tail)
		var letter byte
		if tail != "" {
			letter, column.Suffix = tail[0], tail[1:]
		}
		column.Field = t.ByLetter(letter)
		if column.Field == nil {
			column = Column[Row]{Suffix: "%" + piece}
			unknown = append(unknown, tail[:min(1, len(tail))])
		}
		template.Columns = append(template.Columns, column)
	}
	return template, unknown
}

// namedWidth is the width of a field that -O names without one.
const namedWidth = 20

// ParseNames reads a format such as "JobID:.10 ,Name". A name that no field has
// is listed in unknown, and only its suffix is kept.
func (t Table[Row]) ParseNames(format string, dialect Dialect) (template *Template[Row], unknown []string) {
	template = &Template[Row]{}
	for piece := range strings.SplitSeq(format, ",") {
		if piece == "" {
			continue
		}
		column := Column[Row]{Width: namedWidth}
		name, layout, sized := strings.Cut(piece, ":")
		if sized {
			column, layout = cutJustification[Row](layout, dialect)
			column.Width, column.Suffix = cutInteger(layout)
			if column.Width < 0 {
				column.Width, column.Suffix = 0, " "+column.Suffix
			}
		}
		column.Field = t.ByName(name)
		if column.Field == nil {
			unknown = append(unknown, name)
		}
		template.Columns = append(template.Columns, column)
	}
	return template, unknown
}

func cutJustification[Row any](text string, dialect Dialect) (column Column[Row], rest string) {
	rest, column.Right = strings.CutPrefix(text, ".")
	if dialect == AutoWidths {
		rest, column.Auto = strings.CutPrefix(rest, "#")
	}
	return column, rest
}

// all is every field that has a letter, between bars. Slurm leaves the bar out
// only after the last letter of the alphabet.
func (t Table[Row]) all() *Template[Row] {
	template := &Template[Row]{}
	for _, letter := range []byte("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ") {
		column := Column[Row]{Field: t.ByLetter(letter)}
		if letter != 'Z' {
			column.Suffix = "|"
		}
		if column.Field != nil {
			template.Columns = append(template.Columns, column)
		}
	}
	return template
}

// Uses reports whether the template shows the field of that name.
func (t *Template[Row]) Uses(name string) bool {
	return slices.ContainsFunc(t.Columns, func(c Column[Row]) bool { return c.Field != nil && c.Field.Name == name })
}

// Measure makes each Auto column as wide as its header and its values in rows.
func (t *Template[Row]) Measure(rows []Row) {
	var text []byte
	for i := range t.Columns {
		column := &t.Columns[i]
		if !column.Auto || column.Field == nil {
			continue
		}
		column.Width = len(column.Field.Title())
		for _, row := range rows {
			text = column.Field.Value(text[:0], row)
			column.Width = max(column.Width, len(text))
		}
	}
}

// WriteHeader writes the line of headings.
func (t *Template[Row]) WriteHeader(out *bufio.Writer) {
	out.WriteString(t.Prefix)
	for _, column := range t.Columns {
		if column.Field != nil {
			column.Right = column.Right && !column.Field.LeftHeader
			out.Write(column.fit(append(out.AvailableBuffer(), column.Field.Title()...), 0))
		}
		out.WriteString(column.Suffix)
	}
	out.WriteByte('\n')
}

// WriteRow writes the line for row, and returns the first error that out met.
func (t *Template[Row]) WriteRow(out *bufio.Writer, row Row) error {
	b := append(out.AvailableBuffer(), t.Prefix...)
	for i := range t.Columns {
		column := &t.Columns[i]
		if field := column.Field; field != nil {
			start := len(b)
			b = column.fit(field.value(b, row, t.Terminal), start)
		}
		b = drain(out, append(b, column.Suffix...))
	}
	_, err := out.Write(append(b, '\n'))
	return err
}

// fit turns the value in b[start:] into a Template's cell.
func (c *Column[Row]) fit(b []byte, start int) []byte {
	switch value := b[start:]; {
	case c.Width == 0 || len(value) <= c.Width:
	case c.Right && c.Field.Fit == Spill && '0' <= value[0] && value[0] <= '9':
	case c.Right && c.Field.Fit == OverflowValue && string(value) != c.Field.Title():
	case c.Right && c.Field.Fit == Overflow && (value[0] != '(' || string(value) == Null):
	case !c.Right && string(value) == Null:
		b = b[:start]
	default:
		b = c.clip(b, start)
	}
	return c.justify(b, start)
}
