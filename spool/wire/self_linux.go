package wire

import (
	"os"
	"runtime"
	"strconv"

	"golang.org/x/sys/unix"
)

// Self is a path that starts this very binary, even once its file is replaced.
func Self() string { return "/proc/self/exe" }

// PathOf returns the path that an open file has now, or "".
func PathOf(fd int) string {
	path, _ := os.Readlink("/proc/self/fd/" + strconv.Itoa(fd))
	return path
}

// unpinned runs start on a thread that may use every CPU, so that a child does
// not inherit this process's affinity.
func unpinned(start func()) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var own, all unix.CPUSet
	all.Fill()
	if unix.SchedGetaffinity(0, &own) == nil && unix.SchedSetaffinity(0, &all) == nil {
		defer unix.SchedSetaffinity(0, &own) //nolint:errcheck // the thread had this very mask
	}
	start()
}
