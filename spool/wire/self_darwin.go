package wire

import (
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Self is a path that starts this binary.
func Self() string {
	path, _ := os.Executable() // without one, starting "" fails and says so
	return path
}

// PathOf returns the path that an open file has now, or "".
func PathOf(fd int) string {
	var path [unix.PathMax]byte
	_, _, _ = syscall.Syscall(syscall.SYS_FCNTL, uintptr(fd), unix.F_GETPATH, uintptr(unsafe.Pointer(&path))) // a failure leaves it empty
	return unix.ByteSliceToString(path[:])
}

// unpinned runs start. There is no affinity to shed.
func unpinned(start func()) { start() }
