package supervise

import (
	"cmp"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// makeScratch returns the first of dirs that is or can be made writable, or else "".
func makeScratch(dirs []string) string {
	for _, dir := range dirs {
		writable := func() bool { return unix.Access(dir+"/.", unix.W_OK) == nil }
		if writable() || os.MkdirAll(dir, 0o700) == nil && writable() {
			return dir
		}
	}
	return ""
}

// scratchDirs are the places for the owner's SCRATCH, best first. It holds their
// data, so it lies in a spool, which may be deleted, only for want of a home.
func (a *attempt) scratchDirs() (dirs []string) {
	home := a.launch.Home
	if !a.setting.Shared {
		home = cmp.Or(os.Getenv("HOME"), home)
	}
	if filepath.IsAbs(home) {
		dirs = append(dirs, filepath.Join(home, ".local/share/sloop-scratch"))
	}
	if !a.setting.Shared {
		dirs = append(dirs, string(a.spool)+"/scratch")
	}
	return dirs
}
