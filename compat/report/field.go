// Package report owns Slurm's two kinds of table, and the row that defines a
// field of either.
//
// A Template is the kind that squeue, sinfo and sprio print: fields set in free
// text, as in "%.10i %j" or "JobID:.10 ,Name". A Grid is the kind that the
// accounting commands print: columns under a rule of dashes, as in
// "JobID,JobName%-20", or joined by a delimiter.
package report

import (
	"cmp"
	"strings"

	"sloop/compat/getopt"
)

// Field is one thing that a report can show about a Row. It feeds the format
// parsers, sorting, the man pages, completion and the compatibility page.
type Field[Row any] struct {
	// Name is what -O or a Grid's format calls the field.
	Name string
	// OldName is one that earlier Slurms had, which is still taken but not listed.
	OldName string
	// Letter is what -o calls the field, or 0.
	Letter byte
	// Header heads the column. Name does where it is empty.
	Header string
	// Width is the default in a Grid. A negative one justifies to the left.
	Width int
	// Help says what the field shows, without a full stop.
	Help string
	// Inert marks a field that has no meaning on one machine, and so always
	// shows what Slurm shows when it has no value.
	Inert bool
	Fit   Fit
	// LeftHeader keeps a Template's heading on the left, wherever the values are.
	LeftHeader bool
	// Value appends the field's text to b.
	Value func(b []byte, row Row) []byte
	// Compare orders two rows, and is nil for a field that cannot be sorted by.
	Compare func(a, b Row) int
}

// Fit is what becomes of a value that is wider than its column.
type Fit uint8

// The fits.
const (
	// Cut shortens the value, and in a Grid ends it with a plus.
	Cut Fit = iota
	// Clip shortens the value without a mark.
	Clip
	// Spill prints the whole value, pushing the rest of the line aside. A Template
	// does so only for a number that is justified to the right.
	Spill
	// Overflow is the Spill of a host list and its header. A reason in brackets,
	// in place of the list, is cut.
	Overflow
	// OverflowValue is the Overflow of a host list whose header is cut.
	OverflowValue
	// Blot fills a Grid's column with number signs in place of a date, and clips a word.
	Blot
)

// Title is the heading of the field's column.
func (f *Field[Row]) Title() string { return cmp.Or(f.Header, f.Name) }

// Table is all the fields of one report, in the order in which names are tried.
// Return it from a function, so that commands that do not print it pay nothing.
type Table[Row any] []Field[Row]

// ByLetter returns the first field with the letter, or nil.
func (t Table[Row]) ByLetter(letter byte) *Field[Row] {
	return t.find(func(f *Field[Row]) bool { return f.Letter == letter })
}

// ByName returns the field with the name, in any case, or nil.
func (t Table[Row]) ByName(name string) *Field[Row] {
	return t.find(func(f *Field[Row]) bool {
		return name != "" && (strings.EqualFold(f.Name, name) || strings.EqualFold(f.OldName, name))
	})
}

// ByPrefix returns the field with the name, or else the first whose name begins
// with it, in any case, or nil.
func (t Table[Row]) ByPrefix(name string) *Field[Row] {
	if field := t.ByName(name); field != nil {
		return field
	}
	return t.find(func(f *Field[Row]) bool {
		return len(name) < len(f.Name) && strings.EqualFold(f.Name[:len(name)], name)
	})
}

func (t Table[Row]) find(match func(*Field[Row]) bool) *Field[Row] {
	for i := range t {
		if match(&t[i]) {
			return &t[i]
		}
	}
	return nil
}

// Names lists the fields that have a name.
func (t Table[Row]) Names() []string {
	names := make([]string, 0, len(t))
	for _, field := range t {
		if field.Name != "" {
			names = append(names, field.Name)
		}
	}
	return names
}

// Manual describes the fields for a command's manual.
func (t Table[Row]) Manual() []getopt.Field {
	fields := make([]getopt.Field, len(t))
	for i, f := range t {
		fields[i] = getopt.Field{Name: f.Name, Letter: f.Letter, Help: f.Help}
		if f.Inert {
			fields[i].Help += " (has no value on one machine)"
		}
	}
	return fields
}
