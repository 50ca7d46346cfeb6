package supervise

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"sloop/compat/filename"
	"sloop/compat/message"
)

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
