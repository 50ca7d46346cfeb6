package tree

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
)

// appendQuoted appends a string of JSON, in which Slurm also escapes slashes.
func appendQuoted(b []byte, text string) []byte {
	b = append(b, '"')
	for _, r := range text {
		switch short := strings.IndexRune("\"\\\b\f\n\r\t/", r); {
		case short >= 0:
			b = append(b, '\\', `"\bfnrt/`[short])
		case r <= 0xffff && !strconv.IsPrint(r):
			b = fmt.Appendf(b, `\u%04x`, r)
		default:
			b = append(b, string(r)...)
		}
	}
	return append(b, '"')
}

// foldAfter is the column past which a string of YAML is folded at its next space.
const foldAfter = 80

// appendScalar appends a string of YAML, with its tag, to a line that has reached
// a column. It has the lightest quoting that keeps its meaning.
func appendScalar(b []byte, text string, column, indent int) []byte {
	f := folder{b: b, lineStart: len(b) - column, indent: indent}
	f.b = append(f.b, " !!str"...)
	switch {
	case text == "":
	case needsEscapes(text):
		f.write(text, `"`, appendEscaped)
	case needsQuotes(text):
		f.write(text, "'", appendDoubled)
	default:
		f.write(text, "", func(b []byte, r rune) []byte { return append(b, byte(r)) })
	}
	return f.b
}

func needsEscapes(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r < ' ' && r != '\n' || r > '~' }) ||
		strings.Contains(text, " \n") || strings.Contains(text, "\n ")
}

func needsQuotes(text string) bool {
	spaced := text + " "
	return strings.ContainsAny(text[:1], " ,[]{}#&*!|>'\"%@`") || strings.HasSuffix(text, " ") ||
		strings.HasPrefix(spaced, "- ") || strings.HasPrefix(spaced, "? ") ||
		strings.HasPrefix(text, "---") || strings.HasPrefix(text, "...") ||
		strings.Contains(spaced, ": ") || strings.Contains(text, " #") || strings.Contains(text, "\n")
}

func appendDoubled(b []byte, r rune) []byte {
	if r == '\'' {
		b = append(b, '\'')
	}
	return append(b, byte(r))
}

func appendEscaped(b []byte, r rune) []byte {
	const named, names = "\"\\\x00\a\b\t\n\v\f\r\x1b\u0085\u00a0\u2028\u2029", `"\0abtnvfreN_LP`
	if at := strings.IndexRune(named, r); at >= 0 {
		return append(b, '\\', names[len([]rune(named[:at]))])
	}
	switch {
	case ' ' <= r && r <= '~':
		return append(b, byte(r))
	case r <= 0xff:
		return fmt.Appendf(b, `\x%02X`, r)
	case r <= 0xffff:
		return fmt.Appendf(b, `\u%04X`, r)
	}
	return fmt.Appendf(b, `\U%08X`, r)
}

// folder lays a string of YAML out over lines.
type folder struct {
	b []byte
	// lineStart is the place in b of the line's first column. It may be negative.
	lineStart, indent int
}

func (f *folder) newLine() {
	f.lineStart = len(f.b) + 1
	f.b = append(append(f.b, '\n'), bytes.Repeat([]byte{' '}, f.indent)...)
}

// write appends text between quotes, with each character as spell has it.
func (f *folder) write(text, quote string, spell func([]byte, rune) []byte) {
	f.b = append(append(f.b, ' '), quote...)
	escapes := quote == `"`
	for i, r := range text {
		rest := text[i:]
		due := r == ' ' && i > 0 && text[i-1] != ' ' && rest != " " && len(f.b)-f.lineStart > foldAfter
		switch {
		case due && !strings.HasPrefix(rest, "  "):
			f.newLine()
		case due && escapes:
			f.newLine()
			f.b = append(f.b, '\\') // keeps the second space
		case r == '\n' && !escapes:
			// A lone line break reads as a space, so a run of them takes one more.
			f.b = append(f.b, '\n')
			if !strings.HasPrefix(rest, "\n\n") {
				f.newLine()
			}
		default:
			f.b = spell(f.b, r)
		}
	}
	f.b = append(f.b, quote...)
}
