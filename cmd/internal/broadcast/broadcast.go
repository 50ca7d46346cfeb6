// Package broadcast copies a file to a job's nodes, for sbcast and srun --bcast.
// The nodes share all files but their TMPDIRs, so most are written once.
package broadcast

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// SystemLibraries are the directories whose libraries every node is taken to have.
const SystemLibraries = "/lib,/usr/lib,/lib64,/usr/lib64"

// LibrariesSuffix makes the name of the directory for the libraries of a program's copy.
const LibrariesSuffix = "_libs"

// ErrSameFile refuses a copy that would replace its own source.
var ErrSameFile = errors.New("the destination is the source itself, as all nodes share this machine's files")

// Options says how to copy.
type Options struct {
	// Force replaces an existing file.
	Force bool
	// Preserve keeps the source's times.
	Preserve bool
}

// Copy writes source to destination, which appears whole or not at all.
func (o Options) Copy(source *os.File, destination string) error {
	info, err := source.Stat()
	if err != nil {
		return err
	}
	destination, err = o.resolve(info, destination)
	if err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(destination), ".sbcast-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	// Between two files, the kernel does the copying.
	_, err = io.Copy(draft, source)
	err = errors.Join(err, draft.Chmod(info.Mode().Perm()), draft.Close())
	if err != nil {
		return err
	}
	if o.Preserve {
		if err := os.Chtimes(draft.Name(), accessTime(info), info.ModTime()); err != nil {
			return err
		}
	}
	return os.Rename(draft.Name(), destination)
}

// resolve returns the path to replace, if it may be replaced.
func (o Options) resolve(source fs.FileInfo, destination string) (string, error) {
	existing, err := os.Stat(destination)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return destination, nil
	case err != nil:
		return "", err
	case !o.Force:
		return "", syscall.EEXIST
	case os.SameFile(source, existing):
		return "", ErrSameFile
	case existing.IsDir():
		return "", syscall.EISDIR
	case !existing.Mode().IsRegular():
		return "", syscall.EINVAL
	}
	return filepath.EvalSymlinks(destination)
}

// CopyLibraries copies the shared libraries that program needs to a directory
// beside its copy. Those under the directories that excluded
// lists, between commas, are left out.
func (o Options) CopyLibraries(program, destination, excluded string) error {
	dir := destination + LibrariesSuffix
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	listing, _ := exec.Command("ldd", program).Output() // it fails for a program that needs none
	for word := range strings.FieldsSeq(string(listing)) {
		within := func(root string) bool {
			return strings.HasPrefix(word, strings.TrimSuffix(root, "/")+"/") && root != ""
		}
		if !filepath.IsAbs(word) || slices.ContainsFunc(strings.Split(excluded, ","), within) {
			continue
		}
		if err := o.CopyPath(word, filepath.Join(dir, filepath.Base(word))); err != nil {
			return err
		}
	}
	return nil
}

// CopyPath is Copy for a source that is not open yet.
func (o Options) CopyPath(path, destination string) error {
	source, err := os.Open(path)
	if err != nil {
		return err
	}
	defer source.Close()
	return o.Copy(source, destination)
}
