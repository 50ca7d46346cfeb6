package srun

import (
	"bytes"
	"io"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"

	"sloop/cmd/internal/relay"
	"sloop/compat/message"
	"sloop/runner/term"
)

// openInput opens what the tasks read together.
func (s *step) openInput() (err error) {
	first := s.tasks[0]
	s.source = os.Stdin
	if r := parseRoute(first.part.Stdin, len(s.tasks)); r.kind == oneFile {
		if s.source, err = os.Open(s.pathOf(r, first)); err != nil {
			return openFailure(r, first, "stdin", err)
		}
	}
	given, err := s.source.Stat()
	if null, _ := s.null.file.Stat(); err != nil || os.SameFile(given, null) {
		s.source = nil
	}
	return nil
}

// connect returns a task's three standard streams, and those of them that
// srun must close once it has handed them over.
func (s *step) connect(t *task) (streams, handed []*os.File, err error) {
	if s.terminal != nil {
		return s.connectTerminal(t)
	}
	stdin, err := s.inputOf(t)
	if err != nil {
		return nil, nil, err
	}
	if streams = append(streams, stdin); stdin != s.null.file {
		handed = append(handed, stdin)
	}
	for stream, outlet := range t.outlets {
		file := outlet.file
		if !outlet.direct {
			if file, err = s.relayed(t, relay.Stream(stream)); err != nil {
				return nil, nil, err
			}
			handed = append(handed, file)
		}
		streams = append(streams, file)
	}
	return streams, handed, nil
}

func (s *step) inputOf(t *task) (*os.File, error) {
	r := parseRoute(t.part.Stdin, len(s.tasks))
	switch {
	case r.kind == ownFiles:
		file, err := os.Open(s.pathOf(r, t))
		if err != nil {
			return nil, openFailure(r, t, "stdin", err)
		}
		return file, nil
	case r.leavesOut(t):
		return s.null.file, nil
	case s.source == nil:
		return relay.EmptyPipe()
	}
	return s.in.Pipe(t.rank)
}

// relayed returns the task's end of a stream that srun copies to its outlet.
func (s *step) relayed(t *task, stream relay.Stream) (theirs *os.File, err error) {
	var ours *os.File
	if s.out.Unbuffered && stream == relay.Stdout {
		// The C library does not hold back what it writes to a terminal.
		var pair term.Pair
		pair, err = term.OpenPlain()
		ours, theirs = pair.Master, pair.Slave
	} else {
		ours, theirs, err = relay.Pipe()
	}
	if err != nil {
		return nil, err
	}
	return theirs, s.out.Add(t.rank, stream, ours, t.outlets[stream].sink)
}

// terminal is the pseudo-terminal of --pty, and the user's own that it stands for.
type terminal struct {
	term.Pair
	console term.Console
	size    term.Size
	// restore ends the console's raw mode.
	restore func()
}

// openTerminal prepares for --pty, which needs a terminal to stand for.
func (s *step) openTerminal() error {
	fd, _ := strconv.Atoi(s.options.Text("pty")) // without a number, it is standard input
	console := term.Console(fd)
	size, err := console.Size()
	if err != nil {
		s.call.Errorf("ioctl(TIOCGWINSZ): %s", message.Strerror(err))
		s.call.Errorf("Not using a pseudo-terminal, disregarding %s option", strings.TrimSuffix("--pty="+s.options.Text("pty"), "="))
		return nil
	}
	pair, err := term.Open()
	if err != nil {
		return err
	}
	s.terminal = &terminal{Pair: pair, console: console, size: size, restore: func() {}}
	s.out.Unbuffered, s.out.Label = true, nil
	signal.Notify(s.signals, syscall.SIGWINCH)
	return pair.Resize(size)
}

// connectTerminal gives task 0 the terminal, and the others nothing.
func (s *step) connectTerminal(t *task) (streams, handed []*os.File, err error) {
	if t.rank > 0 {
		return []*os.File{s.null.file, s.null.file, s.null.file}, nil, nil
	}
	pty := s.terminal
	restore, err := pty.console.Raw()
	if err != nil {
		return nil, nil, err
	}
	messages := s.call.Err
	s.call.Err = rawLines{messages}
	pty.restore = func() {
		restore()
		s.call.Err = messages
	}
	s.in.Terminal(t.rank, pty.Master)
	err = s.out.Add(t.rank, relay.Stdout, pty.Master, t.outlets[relay.Stdout].sink)
	return []*os.File{pty.Slave, pty.Slave, pty.Slave}, []*os.File{pty.Slave}, err
}

// follow gives the task's terminal the size that the user's has now.
func (t *terminal) follow() {
	if size, err := t.console.Size(); err == nil {
		_ = t.Resize(size) // it fails once the task is gone
	}
}

// rawLines writes lines to a terminal that no longer returns its carriage.
type rawLines struct{ io.Writer }

func (w rawLines) Write(text []byte) (int, error) {
	_, err := w.Writer.Write(bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n")))
	return len(text), err
}
