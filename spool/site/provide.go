package site

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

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
	for _, dir := range site.Directories {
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
