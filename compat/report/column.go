package report

import (
	"bufio"
	"strings"
)

// MaxWidth is the widest that a column can be. A greater width is taken as this.
const MaxWidth = 1 << 16

// Column is a field as one format lays it out.
type Column[Row any] struct {
	// Field is nil in a Template's column that is only its Suffix.
	Field *Field[Row]
	// Width is 0 in a Template's column that is as wide as each value.
	Width int
	Right bool
	// Auto marks the width "#", which Template.Measure works out.
	Auto bool
	// Suffix follows the value in a Template.
	Suffix string
}

const blanks = "                                                                "

// justify pads b[start:] to the column's width.
func (c *Column[Row]) justify(b []byte, start int) []byte {
	length := len(b) - start
	gap := c.Width - length
	if gap <= 0 {
		return b
	}
	for left := gap; left > 0; left -= len(blanks) {
		b = append(b, blanks[:min(left, len(blanks))]...)
	}
	if c.Right {
		copy(b[start+gap:], b[start:start+length])
		for at := start; at < start+gap; at += len(blanks) {
			copy(b[at:start+gap], blanks)
		}
	}
	return b
}

// clip shortens b[start:] to the column's width.
func (c *Column[Row]) clip(b []byte, start int) []byte { return b[:min(len(b), start+c.Width)] }

// spillAt is the length at which a line is handed on before its end, so that no
// format makes the memory for a line grow without bound.
const spillAt = 16 << 10

// drain writes b to out if it has grown long, and returns what is left.
func drain(out *bufio.Writer, b []byte) []byte {
	if len(b) < spillAt {
		return b
	}
	out.Write(b)
	return out.AvailableBuffer()
}

// cutDigits reads the digits that text begins with.
func cutDigits(text string) (number int, rest string) {
	for text != "" && '0' <= text[0] && text[0] <= '9' {
		number, text = min(10*number+int(text[0]-'0'), MaxWidth), text[1:]
	}
	return number, text
}

// cutInteger reads a number as C's strtol does.
func cutInteger(text string) (number int, rest string) {
	signed := strings.TrimLeft(text, " \t\n")
	digits, negative := strings.CutPrefix(signed, "-")
	if !negative {
		digits = strings.TrimPrefix(digits, "+")
	}
	number, rest = cutDigits(digits)
	switch {
	case rest == digits:
		return 0, text
	case negative:
		return -number, rest
	}
	return number, rest
}
