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
	id := FileID{Inode: info.Sys().(*syscall.Stat_t).Ino}
	var more unix.Statx_t
	if unix.Statx(unix.AT_FDCWD, path, 0, unix.STATX_BTIME, &more) == nil && more.Mask&unix.STATX_BTIME != 0 {
		id.Born = more.Btime.Sec*1e9 + int64(more.Btime.Nsec)
	}
	return id, nil
}

func onLocalDisk(dir string) bool {
	const zfs = 0x2fc12fc1
	var system unix.Statfs_t
	if unix.Statfs(dir, &system) != nil {
		return false
	}
	switch uint32(system.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC, unix.BCACHEFS_SUPER_MAGIC,
		zfs, unix.ECRYPTFS_SUPER_MAGIC, unix.OVERLAYFS_SUPER_MAGIC, unix.TMPFS_MAGIC:
		return true
	}
	return false
}
