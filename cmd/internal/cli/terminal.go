package cli

import (
	"bufio"
	"bytes"
	"os"
	"sync"
	"unicode/utf8"

	"golang.org/x/term"

	"sloop/compat/report"
)

// stream is a command's standard output or error. Job names, comments and paths
// are other users' text, so on a terminal it escapes control characters.
type stream struct {
	mutex sync.Mutex
	file  *os.File
	// checked is set once terminal is known.
	checked, terminal bool
	trusted           bool
	// rest is the beginning of a character that the last write cut in two.
	rest []byte
}

// UseStandardStreams gives the call its Out and Err.
func (c *Call) UseStandardStreams() {
	c.stdout, c.stderr = &stream{file: os.Stdout}, &stream{file: os.Stderr}
	c.Out, c.Err = bufio.NewWriterSize(c.stdout, 32<<10), c.stderr
}

// OnTerminal reports whether standard output is a terminal.
func (c *Call) OnTerminal() bool { return c.stdout != nil && c.stdout.isTerminal() }

// AllowControls lets control characters through to a terminal, for a command that
// prints its user's own format or colours. It must escape others' text itself.
func (c *Call) AllowControls() {
	if c.stdout != nil {
		c.stdout.trusted, c.stderr.trusted = true, true
	}
}

func (s *stream) isTerminal() bool {
	if !s.checked {
		s.checked = true
		if raw, err := s.file.SyscallConn(); err == nil {
			_ = raw.Control(func(fd uintptr) { s.terminal = term.IsTerminal(int(fd)) }) // a closed file is none
		}
	}
	return s.terminal
}

func (s *stream) Write(text []byte) (int, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.trusted || !s.isTerminal() {
		return s.file.Write(text)
	}
	all := append(s.rest, text...)
	whole := len(all)
	for start := whole - 1; start >= max(0, whole-utf8.UTFMax); start-- {
		if utf8.RuneStart(all[start]) {
			if !utf8.FullRune(all[start:]) {
				whole = start
			}
			break
		}
	}
	var escaped []byte
	for line := range bytes.Lines(all[:whole]) {
		keep := "\t\n"
		if bytes.HasSuffix(line, []byte("\r\n")) && bytes.Count(line, []byte("\r")) == 1 {
			keep += "\r" // a terminal in raw mode needs it
		}
		escaped = report.AppendEscaped(escaped, line, keep)
	}
	s.rest = bytes.Clone(all[whole:])
	if _, err := s.file.Write(escaped); err != nil {
		return 0, err
	}
	return len(text), nil
}
