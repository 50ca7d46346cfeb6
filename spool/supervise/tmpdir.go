package supervise

import (
	"cmp"
	"os"

	"golang.org/x/sys/unix"

	"sloop/compat/job"
	"sloop/compat/message"
	"sloop/runner/tidy"
	"sloop/spool/site"
)

// RemoveTmpDir removes the TMPDIR of a job whose supervisor was killed, unless that
// goes with the supervisor's own directory. Root leaves that of another user to the
// host's cleaning of old files.
func RemoveTmpDir(id job.ID, supervisor job.SupervisorID) {
	for _, dir := range site.TmpRoots(supervisor, id, "") {
		if site.IsOwnDir(dir) {
			logFailure("remove "+dir, tidy.RemoveAll(dir))
		}
	}
}

// makeUserTmpDir returns Slurm's complaint where dir, which is at path, cannot serve as TMPDIR, or else "".
func makeUserTmpDir(path, dir string) string {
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
