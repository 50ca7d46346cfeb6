package site

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"

	"sloop/compat/job"
	"sloop/compat/message"
	"sloop/compat/sitepath"
	"sloop/runner/view"
)

// kept is where a scratch has the site's directories. It is hidden from rm -r $SCRATCH/*.
const kept = "/.site"

// Provide makes the directories of a job's site, as its owner, and returns where each path is.
// It refuses a map that would hide one of the paths that the job cannot do without.
func Provide(site job.Site, scratch string, needed []string) (maps sitepath.Maps, err error) {
	filled := slices.DeleteFunc(slices.Clone(site.Inputs), func(dir string) bool { return !holdsAnything(scratch + kept + dir) })
	for _, dir := range slices.Concat(site.Directories, filled) {
		top := sitepath.Top(dir)
		if _, mapped := maps.Find(top); !mapped && IsLacking(top) && makeWritable(scratch+kept+top) {
			maps = append(maps, job.PathMap{Path: top, Here: scratch + kept + top})
		}
	}
	for _, m := range site.Maps {
		maps = append(slices.DeleteFunc(maps, func(other job.PathMap) bool { return other.Path == m.Path }), m)
	}
	maps = slices.DeleteFunc(maps, func(m job.PathMap) bool { return m.Path == m.Here && !m.ReadOnly })
	for i := range maps {
		m := &maps[i]
		if m.Here == "" {
			m.Here = scratch + kept + m.Path
		}
		if at := slices.IndexFunc(needed, func(path string) bool { return sitepath.Within(path, m.Path) }); at >= 0 {
			return nil, fmt.Errorf("%s cannot be mapped, as that would hide %s: map a directory below it", m.Path, needed[at])
		}
		_, err := os.Stat(m.Here)
		if errors.Is(err, fs.ErrNotExist) && (!m.ReadOnly || IsKept(*m, scratch)) {
			err = os.MkdirAll(m.Here, 0o777)
		}
		if err != nil {
			return nil, fmt.Errorf("%s cannot be mapped to %s: %s", m.Path, m.Here, message.Strerror(err))
		}
	}
	for _, dir := range site.Directories {
		if m, ok := maps.Find(dir); ok && IsKept(m, scratch) {
			_ = os.MkdirAll(maps.Resolve(dir), 0o755) // the job will find it missing
		}
	}
	return maps, nil
}

// holdsAnything reports whether path is a file, or a directory with an entry.
func holdsAnything(path string) bool {
	dir, err := os.OpenFile(path, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		_, err = os.Stat(path)
		return err == nil
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(1) // none is the answer
	return len(names) > 0
}

// Exposed returns a read-only path at which a job with no mounts would find files that it can change, or "".
func Exposed(maps sitepath.Maps) string {
	writable := slices.DeleteFunc(slices.Clone(maps), func(m job.PathMap) bool { return m.ReadOnly })
	for _, m := range maps {
		if m.ReadOnly && holdsAnything(writable.Resolve(m.Path)) {
			return m.Path
		}
	}
	return ""
}

// IsKept reports whether a map leads to a directory that sloop keeps under a scratch.
func IsKept(m job.PathMap, scratch string) bool { return m.Here == scratch+kept+m.Path }

// Mounts are those that make maps true.
func Mounts(maps sitepath.Maps) []view.Mount {
	mounts := make([]view.Mount, len(maps))
	for i, m := range maps {
		mounts[i] = view.Mount{Source: m.Here, Target: m.Path, ReadOnly: m.ReadOnly}
	}
	return mounts
}

// Fix returns the option of sloop run that gives a job the absolute path dir, which it
// has failed to enter. That leads to a new directory in submitDir, and never to one
// with files of the user's, which the script may be about to clean up.
func Fix(dir, submitDir string) (option string) {
	dir = filepath.Clean(dir)
	for n := 1; ; n++ {
		top := "site-files"
		if n > 1 {
			top += "-" + strconv.Itoa(n)
		}
		if here := filepath.Join(submitDir, top, dir); n > 100 || isUnused(here) {
			return "--map " + sitepath.Quote(dir+"="+here)
		}
	}
}

func isUnused(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}
