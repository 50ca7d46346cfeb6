// Package tree owns the spelling of Slurm's --json and --yaml: the layout, the
// escapes and the tags. It writes a document as it is told it, in constant memory.
//
// Values are named by dotted paths, as in "time.limit". The objects along a path
// are opened and closed as needed, so those of one object must come together.
package tree

import (
	"bufio"
	"io"
	"strconv"
	"strings"
)

// Syntax is JSON or YAML.
type Syntax uint8

// The syntaxes. The zero value is none.
const (
	JSON Syntax = iota + 1
	YAML
	// CompactJSON is all on one line.
	CompactJSON
)

// Writer writes one document, which is an object.
type Writer struct {
	out           *bufio.Writer
	yaml, compact bool
	open          []level
	// base is the number of levels that paths start from.
	base int
	// column is the length of a line of YAML up to its value.
	column int
	listed int
}

// level is an object or a list that is being written.
type level struct {
	key          string
	list, filled bool
}

// Write writes the document that fill describes.
func Write(out *bufio.Writer, syntax Syntax, fill func(*Writer)) {
	w := &Writer{out: out, yaml: syntax == YAML, compact: syntax == CompactJSON}
	w.spell("", "%YAML 1.1\n---")
	w.nest(level{}, func() { fill(w) })
	w.spell("\n", "\n...\n\n")
}

// Discard returns a Writer whose values go nowhere.
func Discard() *Writer {
	return &Writer{out: bufio.NewWriterSize(io.Discard, 256), compact: true, open: []level{{}}, base: 1}
}

func (w *Writer) spell(json, yaml string) {
	if w.yaml {
		w.out.WriteString(yaml)
	} else {
		w.out.WriteString(json)
	}
}

func (w *Writer) push(l level) {
	w.open = append(w.open, l)
	if l.list {
		w.spell("[", " !!seq")
	} else {
		w.spell("{", " !!map")
	}
}

// closeTo closes all but the first n levels.
func (w *Writer) closeTo(n int) {
	for len(w.open) > n {
		l := w.open[len(w.open)-1]
		w.open = w.open[:len(w.open)-1]
		switch {
		case l.filled && !w.yaml:
			w.newLine()
		case l.filled:
		case l.list:
			w.spell("", " []")
		default:
			w.spell("", " {}")
		}
		if l.list {
			w.spell("]", "")
		} else {
			w.spell("}", "")
		}
	}
}

// step is one level of indentation.
const step = "  "

// indent is the width of the open levels. YAML does not count lists, or the root.
func (w *Writer) indent() (width int) {
	for i, l := range w.open {
		if !w.yaml || i > 0 && !l.list {
			width += len(step)
		}
	}
	return width
}

func (w *Writer) newLine() {
	if w.compact {
		return
	}
	w.out.WriteByte('\n')
	w.column = w.indent()
	for range w.column / len(step) {
		w.out.WriteString(step)
	}
}

// Listed counts the values so far in the lists at the top of the document.
func (w *Writer) Listed() int { return w.listed }

// entry begins the next value of the innermost level.
func (w *Writer) entry(key string) {
	l := &w.open[len(w.open)-1]
	if l.filled {
		w.spell(",", "")
	}
	l.filled = true
	if l.list && len(w.open) == 2 {
		w.listed++
	}
	w.newLine()
	if l.list {
		w.spell("", "-")
		w.column += len("-")
		return
	}
	w.spell(`"`, "!!str ")
	w.out.WriteString(key)
	w.column += len("!!str :") + len(key)
	w.spell(`":`, ":")
	if !w.compact {
		w.spell(" ", "")
	}
}

// begin starts the value at path, or the next one of a list for "".
func (w *Writer) begin(path string) {
	for depth := w.base; ; depth++ {
		key, rest, deeper := strings.Cut(path, ".")
		if !deeper || depth == len(w.open) || w.open[depth].key != key {
			w.closeTo(depth)
			w.entry(key)
			if !deeper {
				return
			}
			w.push(level{key: key})
		}
		path = rest
	}
}

func (w *Writer) nest(l level, fill func()) {
	base, depth := w.base, len(w.open)
	w.push(l)
	w.base = len(w.open)
	fill()
	w.closeTo(depth)
	w.base = base
}

// Object writes an object, to which the paths in fill are relative.
func (w *Writer) Object(path string, fill func()) {
	w.begin(path)
	w.nest(level{}, fill)
}

// List writes a list, whose values fill gives with the path "".
func (w *Writer) List(path string, fill func()) {
	w.begin(path)
	w.nest(level{list: true}, fill)
}

// Each writes a list with an object for each item.
func Each[Item any](w *Writer, path string, items []Item, fill func(Item)) {
	w.List(path, func() {
		for _, item := range items {
			w.Object("", func() { fill(item) })
		}
	})
}

func (w *Writer) scalar(path, tag, text string) {
	w.begin(path)
	w.spell("", tag)
	w.out.WriteString(text)
}

// Int writes a whole number.
func (w *Writer) Int(path string, n int64) { w.scalar(path, " !!int ", strconv.FormatInt(n, 10)) }

// Real writes a finite number that need not be whole.
func (w *Writer) Real(path string, x float64) {
	text := strconv.FormatFloat(x, 'g', 17, 64)
	if w.yaml {
		text = strconv.FormatFloat(x, 'f', 6, 64)
	} else if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	w.scalar(path, " !!float ", text)
}

// Bool writes true or false.
func (w *Writer) Bool(path string, yes bool) { w.scalar(path, " !!bool ", strconv.FormatBool(yes)) }

// Null writes that there is no value.
func (w *Writer) Null(path string) { w.scalar(path, " !!null ", "null") }

// Blank writes an empty string at each path.
func (w *Writer) Blank(paths ...string) {
	for _, path := range paths {
		w.Text(path, "")
	}
}

// Text writes a string. Bytes that are not UTF-8 become U+FFFD.
func (w *Writer) Text(path, text string) {
	w.begin(path)
	if w.yaml {
		w.out.Write(appendScalar(w.out.AvailableBuffer(), text, w.column, w.indent()+len(step)))
	} else {
		w.out.Write(appendQuoted(w.out.AvailableBuffer(), text))
	}
}

// Words writes a list of strings.
func (w *Writer) Words(path string, words ...string) {
	w.List(path, func() {
		for _, word := range words {
			w.Text("", word)
		}
	})
}
