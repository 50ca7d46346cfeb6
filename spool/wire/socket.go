package wire

import (
	"errors"
	"net"
	"os"
	"syscall"

	"sloop/compat/job"
)

// maxSocketPath is the longest path that a socket address holds on every system.
const maxSocketPath = 103

// Peer is who is at the other end of a connection, on the kernel's word.
type Peer struct {
	UID job.UID
	GID job.GID
	PID int
}

// Peer returns the other end's identity as it was when it connected or listened.
func (c *Conn) Peer() (peer Peer, err error) {
	raw, err := c.SyscallConn()
	if err != nil {
		return peer, err
	}
	if controlErr := raw.Control(func(fd uintptr) { peer, err = peerOf(int(fd)) }); controlErr != nil {
		return peer, controlErr
	}
	return peer, err
}

// Dial connects to the socket at path, however long that is.
func Dial(path string) (*Conn, error) {
	socket, err := withShortPath(path, func(address *net.UnixAddr) (*net.UnixConn, error) {
		return net.DialUnix("unix", nil, address)
	})
	if err != nil {
		return nil, err
	}
	return NewConn(socket), nil
}

// Listen replaces the socket at path, however long that is. Closing the
// listener leaves the path, which may by then be a successor's.
func Listen(path string, mode os.FileMode) (*net.UnixListener, error) {
	// Anything but a socket stays, and makes the listening fail.
	if old, err := os.Lstat(path); err == nil && old.Mode().Type() == os.ModeSocket {
		if err := os.Remove(path); err != nil {
			return nil, err
		}
	}
	listener, err := withShortPath(path, func(address *net.UnixAddr) (*net.UnixListener, error) {
		return net.ListenUnix("unix", address)
	})
	if err != nil {
		return nil, err
	}
	listener.SetUnlinkOnClose(false)
	if err := os.Chmod(path, mode); err != nil {
		listener.Close()
		return nil, err
	}
	return listener, nil
}

// ListenFile is Listen for a socket that another process will accept on.
func ListenFile(path string, mode os.FileMode) (*os.File, error) {
	listener, err := Listen(path, mode)
	if err != nil {
		return nil, err
	}
	defer listener.Close()
	return listener.File()
}

// ListenerOf wraps a listening socket that was inherited, and closes file.
func ListenerOf(file *os.File) (*net.UnixListener, error) {
	defer file.Close()
	listener, err := net.FileListener(file)
	if err != nil {
		return nil, err
	}
	unixListener, ok := listener.(*net.UnixListener)
	if !ok {
		return nil, errors.Join(errors.New("the inherited socket is not a Unix socket"), listener.Close())
	}
	return unixListener, nil
}

// Pair returns a connection, and its other end for another process.
func Pair() (*Conn, *os.File, error) {
	syscall.ForkLock.RLock()
	ends, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err == nil {
		syscall.CloseOnExec(ends[0])
		syscall.CloseOnExec(ends[1])
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, nil, os.NewSyscallError("socketpair", err)
	}
	theirs := os.NewFile(uintptr(ends[1]), "link")
	ours, err := ConnOf(os.NewFile(uintptr(ends[0]), "link"))
	if err != nil {
		theirs.Close()
		return nil, nil, err
	}
	return ours, theirs, nil
}

func withShortPath[T any](path string, use func(*net.UnixAddr) (*T, error)) (*T, error) {
	if len(path) > maxSocketPath {
		short, release, err := shortPath(path)
		if err != nil {
			return nil, err
		}
		defer release()
		path = short
	}
	return use(&net.UnixAddr{Net: "unix", Name: path})
}
