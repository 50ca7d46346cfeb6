// Package tidy removes directories that a job has had the run of.
package tidy

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// RemoveAll is os.RemoveAll, also for a tree that holds read-only directories.
func RemoveAll(dir string) error {
	// Most are empty, and go in one call.
	if syscall.Rmdir(dir) == nil || os.RemoveAll(dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) // the removal reports what is still in its way
		}
		return nil
	})
	return os.RemoveAll(dir)
}
