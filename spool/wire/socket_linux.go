package wire

import (
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sys/unix"

	"sloop/compat/job"
)

func peerOf(fd int) (Peer, error) {
	credential, err := unix.GetsockoptUcred(fd, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return Peer{}, err
	}
	return Peer{UID: job.UID(credential.Uid), GID: job.GID(credential.Gid), PID: int(credential.Pid)}, nil
}

// shortPath reaches path through a descriptor of its directory.
func shortPath(path string) (short string, release func(), err error) {
	dir, err := unix.Open(filepath.Dir(path), unix.O_PATH|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return "", nil, &os.PathError{Op: "open", Path: filepath.Dir(path), Err: err}
	}
	return "/proc/self/fd/" + strconv.Itoa(dir) + "/" + filepath.Base(path), func() { unix.Close(dir) }, nil
}
