package report

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// AppendEscaped appends text with its control characters spelled out, as in \x1b,
// so that a terminal shows them and does not obey them. Those in keep stay.
func AppendEscaped(b, text []byte, keep string) []byte {
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if size == 1 {
			r = rune(text[0]) // as a terminal that is not UTF-8 reads it
		}
		switch {
		case unicode.IsControl(r) && !strings.ContainsRune(keep, r):
			b = fmt.Appendf(b, `\x%02x`, r)
		case r >= '\u202a' && unicode.Is(unicode.Bidi_Control, r): // those that turn the rest of a line around
			b = fmt.Appendf(b, `\u%04x`, r)
		default:
			b = append(b, text[:size]...)
		}
		text = text[size:]
	}
	return b
}

// value appends a field's text, escaped if it is for a terminal.
func (f *Field[Row]) value(b []byte, row Row, terminal bool) []byte {
	if !terminal {
		return f.Value(b, row)
	}
	return AppendEscaped(b, f.Value(nil, row), "")
}
