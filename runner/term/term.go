// Package term owns terminals: the pseudo-terminals that tasks are given, and
// the modes and the foreground of the one that the user sits at.
package term

import (
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// Size is a terminal's size in characters.
type Size struct{ Rows, Columns int }

// Console is a descriptor of the terminal that the user sits at.
type Console int

// Size fails where c is not a terminal.
func (c Console) Size() (Size, error) {
	columns, rows, err := term.GetSize(int(c))
	return Size{rows, columns}, err
}

// Raw passes every key on as it is typed, until restore is called.
func (c Console) Raw() (restore func(), err error) {
	state, err := term.MakeRaw(int(c))
	return c.restorer(state), err
}

// Save returns a function that puts back the modes that c has now.
func (c Console) Save() (restore func(), err error) {
	state, err := term.GetState(int(c))
	return c.restorer(state), err
}

func (c Console) restorer(state *term.State) func() {
	return func() {
		if state != nil {
			_ = term.Restore(int(c), state) // a terminal that has hung up has no modes
		}
	}
}

// Background reports whether c is this process's terminal and another process
// group has it, so that reading it would stop this process.
func (c Console) Background() bool {
	group, err := c.foreground()
	return err == nil && group != syscall.Getpgrp()
}

// Foreground reports whether this process's group has the terminal.
func (c Console) Foreground() bool {
	group, err := c.foreground()
	return err == nil && group == syscall.Getpgrp()
}

func (c Console) foreground() (int, error) {
	group, err := unix.IoctlGetInt(int(c), unix.TIOCGPGRP)
	return int(int32(group)), err
}

// GiveTo makes a process group the terminal's foreground. It leaves SIGTTOU
// ignored, which children would inherit.
func (c Console) GiveTo(group int) error {
	signal.Ignore(syscall.SIGTTOU)
	return unix.IoctlSetPointerInt(int(c), unix.TIOCSPGRP, group)
}

// Pair is a pseudo-terminal. Its Master takes deadlines, and closing that wakes
// its readers and hangs the terminal up.
type Pair struct{ Master, Slave *os.File }

// Open makes a pseudo-terminal.
func Open() (Pair, error) {
	master, slave, err := pty.Open()
	if err != nil {
		return Pair{}, err
	}
	defer master.Close()
	// The library has made its descriptor blocking, so the poller needs another.
	fd, err := unix.FcntlInt(master.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err == nil {
		err = unix.SetNonblock(fd, true)
	}
	if err != nil {
		return Pair{}, errors.Join(err, slave.Close())
	}
	slave.Fd() // programs expect their streams to block
	return Pair{os.NewFile(uintptr(fd), "pty"), slave}, nil
}

// OpenPlain makes a pseudo-terminal that changes none of the bytes written to it.
func OpenPlain() (Pair, error) {
	pair, err := Open()
	if err != nil {
		return Pair{}, err
	}
	if _, err := term.MakeRaw(int(pair.Slave.Fd())); err != nil {
		return Pair{}, errors.Join(err, pair.Master.Close(), pair.Slave.Close())
	}
	return pair, nil
}

// Resize sets the size, which signals the terminal's foreground.
func (p Pair) Resize(size Size) error {
	raw, err := p.Master.SyscallConn()
	if err != nil {
		return err
	}
	window := &unix.Winsize{Row: uint16(size.Rows), Col: uint16(size.Columns)}
	return errors.Join(raw.Control(func(fd uintptr) { err = unix.IoctlSetWinsize(int(fd), unix.TIOCSWINSZ, window) }), err)
}
