package pmi

import (
	"errors"
	"os"
	"syscall"
)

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
