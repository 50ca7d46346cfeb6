package supervise

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"time"
)

// scriptFile is the copy of its script that a job runs. The tasks of an array
// find it written already.
type scriptFile struct {
	text []byte
	// written describes the file as it was left, with a time of modification
	// that no later write can have.
	written os.FileInfo
}

// provide returns the path of a file that holds text.
func (f *scriptFile) provide(a *attempt, text []byte) (string, error) {
	dir := string(a.dir) + "/job"
	path := dir + "/slurm_script"
	if f.written != nil && bytes.Equal(f.text, text) && f.untouched(path) {
		return path, nil
	}
	f.written = nil
	err := f.write(dir, path, text)
	if err == nil && a.setting.Shared {
		err = errors.Join(os.Chmod(dir, 0o711), os.Chown(path, int(a.job().UID), int(a.job().GID)))
	}
	if err == nil {
		f.text = text
		f.written, err = os.Lstat(path)
	}
	if err != nil {
		return "", fmt.Errorf("cannot write the script: %w", err)
	}
	return path, nil
}

func (f *scriptFile) untouched(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && os.SameFile(info, f.written) && info.ModTime().Equal(f.written.ModTime()) && info.Mode() == f.written.Mode()
}

func (f *scriptFile) write(dir, path string, text []byte) error {
	const mode = 0o700
	if err := os.Remove(path); err != nil {
		if err := errors.Join(os.RemoveAll(dir), os.Mkdir(dir, mode)); err != nil {
			return err
		}
	}
	if err := os.WriteFile(path, text, mode); err != nil {
		return err
	}
	return os.Chtimes(path, time.Time{}, time.Now().Add(-time.Minute))
}
