package layout

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"sloop/compat/job"
	"sloop/runner/tidy"
)

// sloop replaces and deletes files by their names in a spool, so a directory
// becomes one only while there is nothing in it to lose.

const markerName = "sloop-spool"

// Claim makes sure that the directory, which must exist, is a spool. One that
// holds other things is refused, and left as it is.
func (s Spool) Claim() error {
	if s.marked() {
		return nil
	}
	if !s.hasStore() {
		if err := errors.Join(s.CheckPath(), s.checkUnused()); err != nil {
			return err
		}
	}
	// The marker is empty, and a store is proof enough, so a full disk stops no old spool.
	if err := touch(s.path(markerName)); err != nil && !s.hasStore() {
		return err
	}
	return nil
}

// touch makes a file, and leaves one that is there as it is.
func touch(path string) error {
	file, err := os.OpenFile(path, os.O_RDONLY|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	return file.Close()
}

// MarkAsService keeps commands from starting a dispatcher of their own.
func (s Spool) MarkAsService() error { return touch(s.ServiceMarker()) }

// IsService reports whether only `sloop serve` may start the spool's dispatcher.
func (s Spool) IsService() bool {
	marker, err := os.Stat(s.ServiceMarker())
	return err == nil && marker.Mode().IsRegular() && marker.Size() == 0
}

// CheckPath refuses a spool in which jobs could not find their commands.
func (s Spool) CheckPath() error {
	if strings.ContainsRune(string(s), os.PathListSeparator) {
		return fmt.Errorf("the spool %s cannot be on a job's PATH, because its path has a colon; set %s to another place", s, SpoolVariable)
	}
	return nil
}

// CheckFitForJobs refuses a spool from which jobs could not be run. Its history can still be read.
func (s Spool) CheckFitForJobs() error {
	if !AllowsPrograms(string(s)) {
		return fmt.Errorf("the spool %s is on a file system that is mounted noexec, and jobs' scripts are run from it; set %s to another place",
			s, SpoolVariable)
	}
	return s.CheckPath()
}

// AllowsPrograms reports whether a program can be run from dir, which need not exist yet.
func AllowsPrograms(dir string) bool {
	var system unix.Statfs_t
	for unix.Statfs(dir, &system) != nil && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	return system.Flags&noExec == 0
}

func (s Spool) marked() bool {
	info, err := os.Lstat(s.path(markerName))
	return err == nil && info.Mode().IsRegular() && info.Size() == 0
}

// hasStore recognises a spool that was made without a marker, also where one file is damaged.
func (s Spool) hasStore() bool {
	history, err := os.Stat(s.path("data", "history"))
	if err != nil || !history.IsDir() {
		return false
	}
	format, _ := os.ReadFile(s.path("data", "format")) // what cannot be read is no number
	_, formatErr := strconv.Atoi(strings.TrimSpace(string(format)))
	_, journalErr := os.Stat(s.path("data", "journal"))
	command, _ := os.Readlink(s.path("bin", "sbatch")) // likewise
	return formatErr == nil && journalErr == nil || command == "sloop"
}

func (s Spool) checkUnused() error {
	entries, err := os.ReadDir(string(s))
	if err != nil {
		return err
	}
	at := slices.IndexFunc(entries, func(entry fs.DirEntry) bool { return !s.mayPrecede(entry) })
	// Another first command may have claimed the directory, and begun to fill it.
	if at < 0 || s.marked() {
		return nil
	}
	return fmt.Errorf("%s is not a spool, and holds other things, such as %q; set %s to a new or empty directory",
		s, entries[at].Name(), SpoolVariable)
}

// mayPrecede reports whether an entry can be there before the spool is.
func (s Spool) mayPrecede(entry fs.DirEntry) bool {
	switch name := entry.Name(); name {
	case "lost+found", ".DS_Store", ".gitignore", ".gitkeep", ".keep":
		return true
	case "socket": // systemd makes the service's
		return entry.Type() == fs.ModeSocket
	case "log", "lock":
		info, err := entry.Info()
		return err == nil && info.Mode().IsRegular() && info.Size() == 0
	default:
		config, _ := filepath.Abs(os.Getenv(ConfigVariable)) // without one, no name matches
		return name == "cluster.toml" || config == s.path(name) && filepath.Ext(name) == ".toml"
	}
}

// ListSupervisors returns those that have a directory. Anything else that lies
// among them is left out.
func (s Spool) ListSupervisors() ([]job.SupervisorID, error) {
	entries, err := os.ReadDir(s.Supervisors())
	var ids []job.SupervisorID
	for _, entry := range entries {
		if id := job.SupervisorID(entry.Name()); entry.IsDir() && s.Supervisor(id).madeBySloop() {
			ids = append(ids, id)
		}
	}
	return ids, err
}

// madeBySloop goes by the directory's name, and by its lock, which is the first
// thing to be made in it and the last to be removed.
func (s Supervisor) madeBySloop() bool {
	name := filepath.Base(string(s))
	if _, err := strconv.ParseUint(name, 36, 64); err != nil || name != strings.ToLower(name) {
		return false
	}
	if lock, err := os.Lstat(s.Lock()); err == nil {
		return lock.Mode() == 0o600 && lock.Size() == 0
	}
	// A random name is rarely shorter, and a person's own rarely this long and empty.
	const randomLength = 8
	entries, err := os.ReadDir(string(s))
	return err == nil && len(entries) == 0 && len(name) >= randomLength
}

// Remove deletes the directory of a supervisor that is gone.
func (s Supervisor) Remove() error {
	if !s.madeBySloop() {
		return nil
	}
	entries, err := os.ReadDir(string(s))
	for _, entry := range entries {
		switch path := filepath.Join(string(s), entry.Name()); {
		case entry.IsDir():
			err = errors.Join(err, tidy.RemoveAll(path))
		case path != s.Lock():
			err = errors.Join(err, os.Remove(path))
		}
	}
	if err != nil {
		return err
	}
	_ = os.Remove(s.Lock()) // an empty directory has none, and any other fault shows next
	return os.Remove(string(s))
}
