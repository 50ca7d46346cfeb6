package srun

import (
	"bufio"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"sloop/cmd/internal/cli"
	"sloop/compat/filename"
	"sloop/compat/steplog"
)

// locate returns the path that a task in dir runs for name. A name that is not
// on searchPath is left as it is, and so is looked for in dir.
func locate(name, dir, searchPath string) string {
	return locateWith(executable, name, dir, searchPath)
}

func locateWith(executable func(path string) bool, name, dir, searchPath string) string {
	if strings.HasPrefix(name, ".") {
		return filename.Under(dir, name)
	}
	if strings.Contains(name, "/") {
		return name
	}
	for _, entry := range filepath.SplitList(searchPath) {
		if path := filename.Under(dir, entry) + "/" + name; executable(path) {
			return path
		}
	}
	return name
}

func executable(path string) bool {
	var info syscall.Stat_t
	return syscall.Stat(path, &info) == nil && info.Mode&syscall.S_IFMT == syscall.S_IFREG && info.Mode&0o111 != 0
}

// execFailure is the line for a program that could not be run.
func execFailure(path, dir string, err error) string {
	var head []byte
	if script, openErr := os.Open(filename.Under(dir, path)); openErr == nil {
		head, _ = bufio.NewReader(script).ReadSlice('\n') // an unreadable file names no interpreter
		script.Close()
	}
	return daemonError(steplog.ExecFailure(path, head, err))
}

func daemonError(text string) string { return steplog.Line(cli.SlurmVersion(), time.Now(), text) }

// enterable says why a process cannot have dir as its working directory.
func enterable(dir string) error {
	const search = 1
	return syscall.Access(dir+"/.", search)
}
