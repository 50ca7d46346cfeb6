package supervise

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"sloop/compat/filename"
	"sloop/compat/job"
	"sloop/compat/message"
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

// makeUserTmpDir returns Slurm's complaint where dir cannot serve as TMPDIR, or else "".
func makeUserTmpDir(workDir, dir string) string {
	path := filename.Under(workDir, dir)
	madeErr := os.Mkdir(path, 0o700)
	switch info, err := os.Stat(path); {
	case err != nil:
		return "Unable to create TMPDIR [" + dir + "]: " + message.Strerror(cmp.Or(madeErr, err))
	case !info.IsDir():
		return "TMPDIR [" + dir + "] is not a directory"
	case unix.Access(path, unix.W_OK|unix.X_OK) != nil:
		return "TMPDIR [" + dir + "] is not writeable" //nolint:misspell // Slurm's spelling
	}
	return ""
}

// makeTmpDir makes the first of dirs that it can, or else returns "". Where
// someone has taken the name, it picks another.
func makeTmpDir(dirs []string) string {
	for _, dir := range dirs {
		err := os.Mkdir(dir, 0o700)
		if errors.Is(err, os.ErrExist) {
			dir, err = os.MkdirTemp(filepath.Split(dir))
		}
		if err == nil {
			return dir
		}
	}
	return ""
}
