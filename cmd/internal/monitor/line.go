package monitor

import (
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
)

// style is how text looks. A colour has the terminal's number for it.
type style uint8

const (
	plain style = iota
	red
	green
	yellow
	bold
	reverse
)

// span is text in one style. It holds no control characters.
type span struct {
	text  string
	style style
}

// line is a row of the screen.
type line []span

// styled makes a span. Names and logs are other people's text, and must not be
// able to give the terminal orders.
func styled(s style, text string) span {
	return span{strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return '?'
		}
		return r
	}, text), s}
}

// left and right make a column of a width, with a blank after it.
func left(s style, text string, width int) span { return styled(s, text).fit(width).plus(" ") }

func right(s style, text string, width int) span {
	return left(s, strings.Repeat(" ", max(0, width-uniseg.StringWidth(text)))+text, width)
}

func (s span) plus(text string) span { return span{s.text + text, s.style} }

// fit cuts or pads s to a number of cells.
func (s span) fit(width int) span {
	rest, state := s.text, -1
	for rest != "" {
		_, after, cells, next := uniseg.FirstGraphemeClusterInString(rest, state)
		if cells > width {
			break
		}
		rest, state, width = after, next, width-cells
	}
	return span{s.text[:len(s.text)-len(rest)] + strings.Repeat(" ", max(0, width)), s.style}
}

func (l line) width() int {
	width := 0
	for _, s := range l {
		width += uniseg.StringWidth(s.text)
	}
	return width
}

// fit cuts or pads l to a number of cells.
func (l line) fit(width int) line {
	var fitted line
	for _, s := range l {
		cells := min(width, uniseg.StringWidth(s.text))
		fitted, width = append(fitted, s.fit(cells)), width-cells
	}
	return append(fitted, span{}.fit(width))
}

// restyled is l in one style, across the screen.
func (l line) restyled(s style, width int) line { return line{span{l.String(), s}.fit(width)} }

func (l line) String() string {
	var text strings.Builder
	for _, s := range l {
		text.WriteString(s.text)
	}
	return strings.TrimRight(text.String(), " ")
}
