package wire

import "os"

// Self is a path that starts this binary.
func Self() string {
	path, _ := os.Executable() // without one, starting "" fails and says so
	return path
}

// unpinned runs start. There is no affinity to shed.
func unpinned(start func()) { start() }
