package supervise

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"sloop/runner/tidy"
	"sloop/spool/layout"
)

// scriptFile is the copy of its script that a job runs, alone in its directory.
// The tasks of an array find it written already.
type scriptFile struct {
	text      []byte
	dir, file seal
	// needed is worked out once for a text.
	needed *scriptNeeds
}

func scriptDir(a *attempt) string { return filepath.Dir(a.dir.Script()) }

// provide returns the path of a file that holds text. Whatever an earlier job
// did to that file, or left beside it, is gone.
func (f *scriptFile) provide(a *attempt, text []byte) (string, error) {
	dir, path := scriptDir(a), a.dir.Script()
	alone := f.dir.intact(dir)
	if alone && bytes.Equal(f.text, text) && f.file.intact(path) {
		return path, nil
	}
	const mode = 0o700
	var err error
	if alone {
		err = os.Remove(path)
	} else {
		err = errors.Join(tidy.RemoveAll(dir), os.Mkdir(dir, mode))
	}
	if err == nil { // else the directory may be a mount of the job's
		err = os.WriteFile(path, text, mode)
	}
	if err == nil && a.setting.Shared {
		err = errors.Join(os.Chmod(dir, 0o711), os.Chown(path, int(a.job().UID), int(a.job().GID)))
	}
	f.text, f.needed = text, nil
	if err == nil {
		err = errors.Join(f.file.set(path), f.dir.set(dir))
	}
	if err != nil {
		*f = scriptFile{}
		return "", fmt.Errorf("cannot write the script: %w", err)
	}
	return path, nil
}

// strayFile returns the name of something that the job has put beside its script, or "".
func (f *scriptFile) strayFile(a *attempt) string {
	dir := scriptDir(a)
	if f.dir.intact(dir) {
		return ""
	}
	entries, _ := os.ReadDir(dir) // the job may have removed it
	for _, entry := range entries {
		if entry.Name() != layout.ScriptName {
			return entry.Name()
		}
	}
	return ""
}

// seal shows whether a file has been changed since it was set.
type seal struct{ info os.FileInfo }

// set gives the file a time of modification that no later write can have.
func (s *seal) set(path string) (err error) {
	err = os.Chtimes(path, time.Time{}, time.Now().Add(-time.Minute))
	if err == nil {
		s.info, err = os.Lstat(path)
	}
	return err
}

func (s seal) intact(path string) bool {
	if s.info == nil {
		return false
	}
	info, err := os.Lstat(path)
	return err == nil && os.SameFile(info, s.info) && info.ModTime().Equal(s.info.ModTime()) && info.Mode() == s.info.Mode()
}
