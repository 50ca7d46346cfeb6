package wire

import (
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"sloop/compat/job"
)

func peerOf(fd int) (Peer, error) {
	credential, err := unix.GetsockoptXucred(fd, unix.SOL_LOCAL, unix.LOCAL_PEERCRED)
	if err != nil {
		return Peer{}, err
	}
	pid, err := unix.GetsockoptInt(fd, unix.SOL_LOCAL, unix.LOCAL_PEERPID)
	return Peer{UID: job.UID(credential.Uid), GID: job.GID(credential.Groups[0]), PID: pid}, err
}

// shortPath reaches path through a private link to its directory.
func shortPath(path string) (short string, release func(), err error) {
	dir, err := os.MkdirTemp("/tmp", "sloop")
	if err != nil {
		return "", nil, err
	}
	release = func() { os.RemoveAll(dir) }
	if err := os.Symlink(filepath.Dir(path), dir+"/d"); err != nil {
		release()
		return "", nil, err
	}
	return dir + "/d/" + filepath.Base(path), release, nil
}
