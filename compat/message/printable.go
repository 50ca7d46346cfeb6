package message

import (
	"strings"
	"unicode"
)

// Printable keeps a name, or a line of a log, from moving a terminal's cursor or
// starting a line of its own.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\t' {
			return '?'
		}
		return r
	}, text)
}
