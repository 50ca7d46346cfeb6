// Package relay carries the standard streams of a step's tasks: their output to
// srun's own streams and files and to any sattach, and input back to them.
//
// Nothing is buffered without bound. A reader that stops holds the tasks up, as
// it would without srun.
package relay

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

const (
	// lineBytes is the longest line that Slurm keeps under one label.
	lineBytes = 1024
	// atomicBytes is the most that a pipe takes without letting another writer in.
	atomicBytes = 4096
)

// Sink is a file that output goes to.
type Sink struct {
	file *os.File
	fd   int
	// pipe and seekable tell what kind of file it is.
	pipe, seekable bool
	// failed is set by the first error, after which output is dropped.
	failed  bool
	scratch []byte
}

// NewSink returns a sink that writes to file.
func NewSink(file *os.File) *Sink {
	s := &Sink{file: file, fd: descriptor(file)}
	if info, err := file.Stat(); err == nil {
		kind := info.Mode().Type()
		s.pipe, s.seekable = kind == fs.ModeNamedPipe, kind.IsRegular() || kind == fs.ModeDevice
	}
	return s
}

// descriptor is File.Fd without its switch to blocking.
func descriptor(file *os.File) int {
	number := -1
	if raw, err := file.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { number = int(fd) }) // -1 fails its first use
	}
	return number
}

// Label returns what --label puts before the lines of one of so many tasks.
func Label(rank, tasks int) string {
	return fmt.Sprintf("%*d: ", len(strconv.Itoa(tasks-1)), rank)
}

// Print writes text. With a label, each line gets it, and the last is ended.
// Only the first failure is reported.
func (s *Sink) Print(label string, text []byte) error {
	if s.failed {
		return nil
	}
	if label != "" {
		s.scratch = appendLabelled(s.scratch[:0], label, text)
		text = s.scratch
	}
	for len(text) > 0 {
		n, err := unix.Write(s.fd, s.piece(text))
		switch {
		case errors.Is(err, unix.EAGAIN):
			ready(s.fd, unix.POLLOUT, forever)
		case errors.Is(err, unix.EINTR):
		case err != nil:
			s.failed = true
			return &fs.PathError{Op: "write", Path: s.file.Name(), Err: err}
		default:
			text = text[n:]
		}
	}
	return nil
}

// piece is how much of text to write at once, so that the lines of several
// sruns that share a pipe are never mixed.
func (s *Sink) piece(text []byte) []byte {
	if !s.pipe || len(text) <= atomicBytes {
		return text
	}
	if end := bytes.LastIndexByte(text[:atomicBytes], '\n'); end >= 0 {
		return text[:end+1]
	}
	if end := bytes.IndexByte(text, '\n'); end >= 0 {
		return text[:end+1]
	}
	return text
}

func appendLabelled(out []byte, label string, text []byte) []byte {
	for len(text) > 0 {
		line := text[:min(len(text), lineBytes)]
		if end := bytes.IndexByte(line, '\n'); end >= 0 {
			line = line[:end+1]
		}
		text = text[len(line):]
		out = append(append(out, label...), line...)
		if line[len(line)-1] != '\n' {
			out = append(out, '\n')
		}
	}
	return out
}

// The timeouts of ready.
const (
	now     = 0
	forever = -1
)

// ready reports whether the operation that events stands for would not block.
func ready(fd int, events int16, timeout int) bool {
	for {
		n, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: events}}, timeout)
		if !errors.Is(err, unix.EINTR) {
			return n != 0
		}
	}
}

// Pipe returns a pipe's two ends for a task's output: srun's, and the task's.
func Pipe() (ours, theirs *os.File, err error) {
	ours, theirs, err = os.Pipe()
	if err == nil {
		theirs.Fd() // programs expect their streams to block
	}
	return ours, theirs, err
}
