package supervise

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"sloop/compat/job"
	"sloop/runner/tidy"
)

// tmpPrefix begins the name of a job's private TMPDIR.
const tmpPrefix = "sloop-job-"

// systemTmp reports whether dir is no choice of the user's: unset, a directory
// that other programs share, or the private one of the job that submitted this.
func systemTmp(dir string) bool {
	if dir == "" {
		return true
	}
	dir = filepath.Clean(dir)
	return slices.Contains([]string{"/tmp", "/var/tmp", "/usr/tmp", "/dev/shm", "/private/tmp"}, dir) ||
		filepath.Dir(dir) == "/tmp/user" || // pam_tmpdir
		strings.HasPrefix(dir, "/var/folders/") && filepath.Base(dir) == "T" || // macOS
		strings.HasPrefix(filepath.Base(dir), tmpPrefix)
}

// tmpDirs are the places for a job's TMPDIR, best first: /var/tmp is on a disk,
// where /tmp may be in memory. They are short, as programs put sockets there.
func tmpDirs(id job.ID, supervisor job.SupervisorID) []string {
	name := tmpPrefix + id.String() + "-" + string(supervisor)
	return []string{"/var/tmp/" + name, "/tmp/" + name}
}

// RemoveTmpDir removes the TMPDIR of a job whose supervisor was killed. Root
// leaves that of another user to the host's cleaning of old files.
func RemoveTmpDir(id job.ID, supervisor job.SupervisorID) {
	for _, dir := range tmpDirs(id, supervisor) {
		if info, err := os.Lstat(dir); err == nil && info.IsDir() && int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid() {
			logFailure("remove "+dir, tidy.RemoveAll(dir))
		}
	}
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
