package report

import (
	"bufio"
	"bytes"
	"strings"
)

// Grid is a table of sacct, sacctmgr, sshare, sstat or sreport.
type Grid[Row any] struct {
	Columns []Column[Row]
	Style
}

// Style is how a Grid is printed.
type Style struct {
	Parsable Parsable
	// Delimiter stands between parsable values. Empty means "|".
	Delimiter string
	// NoDelimiter runs parsable values together, as an empty --delimiter does.
	NoDelimiter bool
	NoHeader    bool
	// Terminal escapes the control characters in values.
	Terminal bool
}

// Parsable is the choice between aligned columns, -p and -P.
type Parsable uint8

// The choices.
const (
	Aligned Parsable = iota
	// Terminated follows each value with the delimiter, as -p does.
	Terminated
	// Separated puts the delimiter between values, as -P does.
	Separated
)

// UnknownFieldError is a name in a Grid's format that no field has.
type UnknownFieldError string

func (name UnknownFieldError) Error() string {
	return `Invalid field requested: "` + string(name) + `"`
}

// ParseColumns reads a format such as "JobID,JobName%-20", in which names may be
// shortened. A field that is named twice has the last width given in both places.
// The error is an UnknownFieldError.
func (t Table[Row]) ParseColumns(format string) ([]Column[Row], error) {
	var columns []Column[Row]
	sized := map[*Field[Row]]Column[Row]{}
	for item := range strings.SplitSeq(format, ",") {
		item = strings.TrimLeft(item, " \t\n")
		if item == "" {
			continue
		}
		name, _, _ := strings.Cut(item, "%")
		field := t.ByPrefix(name)
		if field == nil {
			return nil, UnknownFieldError(name)
		}
		column := field.Column(item)
		columns = append(columns, column)
		if name != item {
			sized[field] = column
		}
	}
	for i := range columns {
		if column, ok := sized[columns[i].Field]; ok {
			columns[i] = column
		}
	}
	return columns, nil
}

// Column lays the field out as a Grid's item such as "name%-20" asks, or at its
// default width if the item has no percent sign.
func (f *Field[Row]) Column(item string) Column[Row] {
	width := f.Width
	if _, text, sized := strings.Cut(item, "%"); sized {
		width, _ = cutInteger(text)
	}
	return Column[Row]{Field: f, Width: max(width, -width), Right: width >= 0}
}

// WriteHeader writes the headings and the rule under them, unless NoHeader is set.
func (g *Grid[Row]) WriteHeader(out *bufio.Writer) {
	if g.NoHeader {
		return
	}
	for i, column := range g.Columns {
		out.Write(g.finish(append(out.AvailableBuffer(), column.Field.Title()...), 0, i, Clip))
	}
	out.WriteByte('\n')
	if g.Parsable != Aligned {
		return
	}
	for _, column := range g.Columns {
		out.WriteString(strings.Repeat("-", column.Width) + " ")
	}
	out.WriteByte('\n')
}

// WriteRow writes the line for row, and returns the first error that out met.
func (g *Grid[Row]) WriteRow(out *bufio.Writer, row Row) error {
	b := out.AvailableBuffer()
	for i := range g.Columns {
		field := g.Columns[i].Field
		b = drain(out, g.finish(field.value(b, row, g.Terminal), len(b), i, field.Fit))
	}
	_, err := out.Write(append(b, '\n'))
	return err
}

// finish turns the value in b[start:] into the cell of column i.
func (g *Grid[Row]) finish(b []byte, start, i int, fit Fit) []byte {
	switch {
	case g.Parsable == Separated && i == len(g.Columns)-1, g.Parsable != Aligned && g.NoDelimiter:
		return b
	case g.Parsable != Aligned && g.Delimiter == "":
		return append(b, '|')
	case g.Parsable != Aligned:
		return append(b, g.Delimiter...)
	}
	column := &g.Columns[i]
	switch {
	case len(b)-start <= column.Width || fit == Spill || fit == Overflow:
	case fit == Blot && bytes.ContainsAny(b[start:], "0123456789"):
		b = append(b[:start], strings.Repeat("#", column.Width)...)
	case fit == Cut && column.Width > 0:
		b = append(b[:start+column.Width-1], '+')
	default:
		b = column.clip(b, start)
	}
	return append(column.justify(b, start), ' ')
}
