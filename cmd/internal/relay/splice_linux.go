package relay

import "golang.org/x/sys/unix"

// splice moves what a pipe holds to another file without copying it.
func splice(from, to int) (int, error) {
	n, err := unix.Splice(from, nil, to, nil, bulkBytes, unix.SPLICE_F_NONBLOCK)
	return int(n), err
}

// growPipes lets a writer and a reader take fewer turns.
func growPipes(fds ...int) {
	for _, fd := range fds {
		_, _ = unix.FcntlInt(uintptr(fd), unix.F_SETPIPE_SZ, bulkBytes) // a small pipe, or a file, works too
	}
}
