package host

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// FileIDOf identifies the file at path.
func FileIDOf(path string) (FileID, error) {
	info, err := os.Stat(path)
	if err != nil {
		return FileID{}, err
	}
	stat := info.Sys().(*syscall.Stat_t)
	return FileID{Inode: stat.Ino, Born: stat.Birthtimespec.Nano()}, nil
}

func onLocalDisk(dir string) bool {
	var system unix.Statfs_t
	return unix.Statfs(dir, &system) == nil && system.Flags&unix.MNT_LOCAL != 0
}
