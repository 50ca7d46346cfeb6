package store

import (
	"os"

	"sloop/runner/host"
)

// origin is the file that a journal was written to. The journal records it with
// each Meta, so that a copy, a restored backup or an edited file knows what it is.
type origin struct {
	Path string
	host.FileID
}

// originOf describes the file that is now at current, and is or will be at path.
func originOf(current, path string) (origin, error) {
	id, err := host.FileIDOf(current)
	return origin{path, id}, err
}

// isCopyOf is false for a journal that was only moved, or that recorded no origin.
func (o origin) isCopyOf(recorded *origin) bool {
	switch {
	case recorded == nil:
		return false
	case !o.Same(recorded.FileID):
		return true
	}
	// A snapshot of a file system keeps the ids of its files, but is a device of its own.
	here, hereErr := os.Stat(o.Path)
	there, thereErr := os.Stat(recorded.Path)
	return hereErr == nil && thereErr == nil && !os.SameFile(here, there)
}
