package wire

import (
	"errors"
	"syscall"
)

// HasInput reports whether Receive would find the start of a message, or an error,
// without waiting. It must not run beside a Receive.
func (c *Conn) HasInput() bool {
	ready := true
	if raw, err := c.SyscallConn(); err == nil && len(c.in) == 0 {
		_ = raw.Control(func(fd uintptr) { ready = readable(fd) }) // Receive reports a closed connection
	}
	return ready
}

// AwaitInput returns once the socket has something to read, or has ended. It reads nothing.
func (c *Conn) AwaitInput() {
	if raw, err := c.SyscallConn(); err == nil {
		_ = raw.Read(readable) // likewise
	}
}

func readable(fd uintptr) bool {
	var first [1]byte
	_, _, err := syscall.Recvfrom(int(fd), first[:], syscall.MSG_PEEK)
	return !errors.Is(err, syscall.EAGAIN)
}
