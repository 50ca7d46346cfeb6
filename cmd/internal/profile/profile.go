// Package profile owns sloop.toml, in which a project says what stands in here for
// the site that its scripts were written for.
package profile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"sloop/compat/job"
	"sloop/spool/supervise/standin"
)

// FileName is the name that a profile is found by.
const FileName = "sloop.toml"

const (
	// Variable names the profile to use in place of the one that would be found, or is "none".
	Variable = "SLOOP_PROFILE"
	// AppliedVariable names the profile whose variables an environment has already, as a job's does.
	AppliedVariable = "SLOOP_PROFILE_APPLIED"
	// projectVariable is the profile's directory, within the profile.
	projectVariable = "SLOOP_PROJECT"
)

// maxSize keeps what goes with each job small.
const maxSize = 128 << 10

// Profile is a sloop.toml that has been read. Its paths are absolute.
type Profile struct {
	job.Site
	// Cluster is a file or a preset, or "" for the current cluster.
	Cluster string
}

// Ignored is the error for a profile that is not the user's own. It is no reason to stop.
type Ignored struct{ Path string }

func (e *Ignored) Error() string {
	return fmt.Sprintf("%s belongs to another user, and is ignored; %s=%[1]s uses it all the same", e.Path, Variable)
}

// For returns the profile of a script, or nil if it has none. A script of "" has no file.
//
// That is the one beside the script or above it in its repository; else the one of the job
// that the caller is in; else the one that a script in the current directory would have.
func For(script string) (*Profile, error) {
	switch named := os.Getenv(Variable); {
	case strings.EqualFold(named, "none"):
		return nil, nil
	case named != "":
		return load(named, true)
	}
	inherited, here := os.Getenv(AppliedVariable), ""
	if dir, err := syscall.Getwd(); err == nil {
		here = dir
	}
	var path string
	if script != "" {
		dir, _ := filepath.Split(script)
		if !filepath.IsAbs(dir) {
			dir = here + "/" + dir
		}
		if dir != here+"/" && dir != here+"/./" {
			dir, _ = filepath.EvalSymlinks(dir) // A directory that is not there has no profile.
		} else {
			dir, here = here, ""
		}
		path = Find(dir)
	}
	// Inside a job, a map may show the job's own profile under a second path, which means nothing outside.
	if inherited != "" && (path == "" || sameFile(path, inherited)) {
		if _, err := os.Stat(inherited); err == nil {
			return load(inherited, false)
		}
	}
	if path == "" {
		path = Find(here)
	}
	if path == "" {
		return nil, nil
	}
	return load(path, false)
}

func exists(path string) bool {
	var info syscall.Stat_t
	return syscall.Lstat(path, &info) == nil
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// Find returns the profile in dir, or above it in the same repository, or "".
func Find(dir string) string {
	if dir == "" {
		return ""
	}
	// Most submissions have none, so the repository is looked for only once there is a file.
	holder := above(dir, func(dir string) bool { return exists(filepath.Join(dir, FileName)) })
	if holder == "" {
		return ""
	}
	if root := Repository(dir); holder != dir && (root == "" || len(root) > len(holder)) {
		return ""
	}
	return filepath.Join(holder, FileName)
}

// Repository returns the top of the repository that an absolute directory is in, or "".
func Repository(dir string) string {
	return above(dir, func(dir string) bool {
		return slices.ContainsFunc([]string{".git", ".hg", ".jj"}, func(name string) bool { return exists(filepath.Join(dir, name)) })
	})
}

// above returns the first of dir and its parents that passes a test, or "".
func above(dir string, test func(string) bool) string {
	for ; !test(dir); dir = filepath.Dir(dir) {
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
	return dir
}

// load reads a profile, which must be the user's own unless the user has named it.
func load(path string, named bool) (*Profile, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	foreign := func(info fs.FileInfo) bool { return !named && int(info.Sys().(*syscall.Stat_t).Uid) != os.Geteuid() }
	if link, err := os.Lstat(path); err == nil && foreign(link) {
		return nil, &Ignored{path}
	}
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // a pipe would block
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case foreign(info):
		return nil, &Ignored{path}
	case !info.Mode().IsRegular():
		return nil, errors.New(path + ": not a regular file")
	}
	text, err := io.ReadAll(io.LimitReader(file, maxSize+1))
	if err != nil {
		return nil, err
	}
	return Parse(path, text, os.Environ())
}

// Entries are the variables that the profile comes to, as NAME=value.
func (p *Profile) Entries() []string {
	entries := append(slices.Clone(p.Variables), AppliedVariable+"="+p.Profile)
	if p.Sources != nil {
		entries = append(entries, standin.SourcesVariable+"="+strings.Join(p.Sources, "\n"))
	}
	return entries
}
