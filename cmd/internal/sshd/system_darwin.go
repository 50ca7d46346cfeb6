package sshd

import (
	"net"

	"golang.org/x/sys/unix"
)

const getModes, setModes = unix.TIOCGETA, unix.TIOCSETA

// isOwnUser has no way to tell here, so the key or the password alone decides.
func isOwnUser(_, _ *net.TCPAddr) bool { return true }
