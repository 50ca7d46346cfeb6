package store

import (
	"os"

	"golang.org/x/sys/unix"
)

// syncData leaves out the file's times, which nothing depends on.
func syncData(file *os.File) error { return unix.Fdatasync(int(file.Fd())) }
