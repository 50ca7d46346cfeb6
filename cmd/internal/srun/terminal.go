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

// terminal is the pseudo-terminal of --pty, and the user's own that it stands for.
type terminal struct {
	term.Pair
	console term.Console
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
	s.terminal = &terminal{Pair: pair, console: console, restore: func() {}}
	for _, p := range s.parts {
		p.env.SetInt("SLURM_PTY_PORT", s.view.Port)
		if size.Columns > 0 {
			p.env.SetInt("SLURM_PTY_WIN_ROW", size.Rows)
			p.env.SetInt("SLURM_PTY_WIN_COL", size.Columns)
		}
	}
	s.out.Unbuffered = true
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
