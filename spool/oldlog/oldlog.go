// Package oldlog keeps a rehearsal from emptying the log of an earlier job. Every
// queue counts its jobs from 1, so their logs have the same names.
package oldlog

import (
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"sloop/spool/layout"
)

// Ledger is a directory with a file for each log that a rehearsal has made its own.
// That of any other spool is "", and spares nothing.
type Ledger string

func ledgerOf(spool layout.Spool) Ledger { return Ledger(spool + "/logs") }

// Begin has the jobs of a spool spare the logs that they find.
func Begin(spool layout.Spool) error { return os.Mkdir(string(ledgerOf(spool)), 0o700) }

// Open returns the spool's ledger.
func Open(spool layout.Spool) Ledger {
	if _, err := os.Stat(string(ledgerOf(spool))); err != nil {
		return ""
	}
	return ledgerOf(spool)
}

// Spare is called before the file at path is truncated. If that holds text from before the
// rehearsal, it is renamed to PATH.~N~. Where that fails, the file must be appended to instead.
func (l Ledger) Spare(path string) (mayTruncate bool) {
	// What such a name leads to is open already, and the user's own choice.
	if l == "" || strings.HasPrefix(path, "/dev/") && !strings.HasPrefix(path, "/dev/shm/") || strings.HasPrefix(path, "/proc/") {
		return true
	}
	// Jobs may share a log.
	lock, err := os.Open(string(l))
	if err != nil {
		return false
	}
	defer lock.Close()
	if syscall.Flock(int(lock.Fd()), syscall.LOCK_EX) != nil {
		return false
	}
	path, _ = filepath.Abs(path) // it fails only where nothing can be opened
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	} else if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		path = filepath.Join(dir, filepath.Base(path))
	}
	sum := fnv.New64a()
	sum.Write([]byte(path))
	entry := fmt.Sprintf("%s/%016x", l, sum.Sum64())
	if _, err := os.Lstat(entry); err == nil {
		return true
	}
	var kept string
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		kept, err = moveAside(path)
		if err != nil {
			return false
		}
	}
	return os.WriteFile(entry, []byte(kept), 0o600) == nil
}

func moveAside(path string) (string, error) {
	for n := 1; ; n++ {
		backup := fmt.Sprintf("%s.~%d~", path, n)
		claim, err := os.OpenFile(backup, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if errors.Is(err, fs.ErrExist) {
			continue
		}
		if err != nil {
			return "", err
		}
		claim.Close()
		if err := os.Rename(path, backup); err != nil {
			return "", errors.Join(err, os.Remove(backup))
		}
		return backup, nil
	}
}

// Kept lists the new names of the logs that were spared.
func (l Ledger) Kept() (paths []string) {
	entries, _ := os.ReadDir(string(l)) // without a ledger there are none
	for _, entry := range entries {
		if path, _ := os.ReadFile(filepath.Join(string(l), entry.Name())); len(path) > 0 {
			paths = append(paths, string(path))
		}
	}
	slices.Sort(paths)
	return paths
}
