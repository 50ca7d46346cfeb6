package scontrol

import (
	"bufio"
	"os"
	"strings"

	"golang.org/x/term"
)

// converse reads commands until told to quit. Like readline, it echoes those
// that come from a pipe.
func (s *session) converse() {
	lines, echo := bufio.NewScanner(os.Stdin), !term.IsTerminal(0)
	var last []string
	for !s.over {
		s.call.Printf("scontrol: ")
		if s.call.Out.Flush() != nil || !lines.Scan() {
			s.call.Printf("\n")
			if err := lines.Err(); err != nil {
				s.fail(err)
			}
			return
		}
		if echo {
			s.call.Printf("%s\n", lines.Text())
		}
		if lines.Text() != "!!" {
			last = splitWords(lines.Text())
		}
		if len(last) > 0 {
			s.do(last)
		}
	}
}

// splitWords splits a line at the blanks outside quotes, and keeps the quotes.
func splitWords(line string) []string {
	var quote rune
	return strings.FieldsFunc(line, func(r rune) bool {
		switch {
		case r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote = r
		}
		return quote == 0 && (r == ' ' || r == '\t' || r == '\r')
	})
}
