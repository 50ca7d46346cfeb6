package pmi

import (
	"bufio"
	"errors"
	"io"
	"os"
	"syscall"
)

// request is the key=value pairs of a message.
type request map[string]string

// session is the conversation with one rank.
type session struct {
	*World
	rank int
	in   *bufio.Reader
	out  io.Writer
	// framed is set while the rank speaks version 2.
	framed    bool
	finalized bool
}

// Serve answers a rank until it closes link, or breaks the protocol.
func (w *World) Serve(rank int, link io.ReadWriter) error {
	s := &session{World: w, rank: rank, in: bufio.NewReader(link), out: link}
	var err error
	for err == nil {
		if s.framed {
			err = s.exchange2()
		} else {
			err = s.exchange1()
		}
	}
	if !s.finalized {
		w.leave()
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func code(ok bool) string {
	if ok {
		return "0"
	}
	return "1"
}

// Connect serves a rank on a new socket pair, and returns the rank's end. If
// the rank breaks the protocol, failed is told, and the socket is closed.
func (w *World) Connect(rank int, failed func(error)) (*os.File, error) {
	fds, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, os.NewSyscallError("socketpair", err)
	}
	syscall.CloseOnExec(fds[0])
	syscall.CloseOnExec(fds[1])
	err = syscall.SetNonblock(fds[0], true)
	ours, theirs := os.NewFile(uintptr(fds[0]), "pmi"), os.NewFile(uintptr(fds[1]), "pmi")
	if err != nil {
		return nil, errors.Join(err, ours.Close(), theirs.Close())
	}
	go func() {
		defer ours.Close()
		err := w.Serve(rank, ours)
		if err != nil && !errors.Is(err, syscall.EPIPE) && !errors.Is(err, syscall.ECONNRESET) {
			failed(err)
		}
	}()
	return theirs, nil
}
