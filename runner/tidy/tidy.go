// Package tidy removes directories that a job has had the run of.
package tidy

import (
	"cmp"
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// RemoveAll removes a tree, also one that holds read-only directories. It follows
// no link, and enters no mount, not even a bind mount of the same file system:
// that is left whole, with the directories above it, and is reported as EBUSY.
func RemoveAll(path string) error {
	if path == "" {
		return nil
	}
	return remove(unix.AT_FDCWD, path, path)
}

// remove removes an entry of the directory parent. Its path is only for errors.
func remove(parent int, name, path string) error {
	// A mount point is busy, whatever it holds. So a directory that is refused
	// as not empty is none, and may be entered.
	err := unix.Unlinkat(parent, name, unix.AT_REMOVEDIR)
	switch {
	case errors.Is(err, unix.ENOTDIR):
		err = unix.Unlinkat(parent, name, 0)
	case errors.Is(err, unix.ENOTEMPTY), errors.Is(err, unix.EEXIST):
		if err := empty(parent, name, path); err != nil {
			return err
		}
		err = unix.Unlinkat(parent, name, unix.AT_REMOVEDIR)
	}
	if err != nil && !errors.Is(err, unix.ENOENT) {
		return &fs.PathError{Op: "remove", Path: path, Err: err}
	}
	return nil
}

// empty removes all that it can from a directory, and returns the first failure.
func empty(parent int, name, path string) (failure error) {
	dir, err := enter(parent, name)
	if errors.Is(err, unix.ENOENT) {
		return nil
	}
	if err != nil {
		return &fs.PathError{Op: "open", Path: path, Err: err}
	}
	defer dir.Close()
	names, failure := dir.Readdirnames(0)
	for _, name := range names {
		failure = cmp.Or(failure, remove(int(dir.Fd()), name, path+"/"+name))
	}
	return failure
}

// enter opens a directory, and lets its owner change it.
func enter(parent int, name string) (*os.File, error) {
	const flags, ownerAll = unix.O_RDONLY | unix.O_DIRECTORY | unix.O_NOFOLLOW | unix.O_CLOEXEC, 0o700
	fd, err := unix.Openat(parent, name, flags, 0)
	if errors.Is(err, unix.EACCES) && unix.Fchmodat(parent, name, ownerAll, 0) == nil {
		fd, err = unix.Openat(parent, name, flags, 0)
	}
	if err != nil {
		return nil, err
	}
	if unix.Faccessat(fd, ".", unix.W_OK|unix.X_OK, 0) != nil {
		_ = unix.Fchmodat(parent, name, ownerAll, 0) // the removal reports what is still in its way
	}
	return os.NewFile(uintptr(fd), name), nil
}

// RemoveEmpty removes a tree's empty directories, and those that this leaves empty.
// It reports whether the whole tree is gone.
func RemoveEmpty(dir string) bool {
	err := unix.Rmdir(dir)
	if errors.Is(err, unix.ENOTEMPTY) || errors.Is(err, unix.EEXIST) {
		entries, _ := os.ReadDir(dir) // what cannot be read stays
		for _, entry := range entries {
			if entry.IsDir() {
				RemoveEmpty(dir + "/" + entry.Name())
			}
		}
		err = unix.Rmdir(dir)
	}
	return err == nil || errors.Is(err, unix.ENOENT)
}
