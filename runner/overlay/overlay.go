// Package overlay gives a process a view of the whole file system in which
// nothing that it writes lasts, and lists what it has written.
package overlay

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// own is the directory of the view that holds what is written.
const own = "/.sloop-overlay"

// plan is what Enter leaves there for Changes.
type plan struct {
	// Layers maps each directory that holds written files to where they show.
	Layers map[string]string
	Made   time.Time
}

const planFile = own + "/plan"

// Changes lists the paths that were written, and those that were removed, in this process's
// view. The real files are under the path real. What skip picks is left out, with all below it.
func Changes(real string, skip func(path string) bool) (written, removed []string, err error) {
	var p plan
	text, err := os.ReadFile(planFile)
	if err == nil {
		err = json.Unmarshal(text, &p)
	}
	for layer, target := range p.Layers {
		root, statErr := os.Lstat(layer)
		if statErr != nil {
			continue
		}
		_ = filepath.WalkDir(layer, func(file string, entry fs.DirEntry, _ error) error { // what cannot be read is passed over
			path := filepath.Join(target, strings.TrimPrefix(file, strings.TrimSuffix(layer, "/")))
			info, err := os.Lstat(file)
			if err != nil || path == own || skip(path) || device(info) != device(root) {
				return skipped(entry)
			}
			if info.IsDir() {
				removed = append(removed, p.missing(real, path, skip)...)
			} else if info.Mode()&fs.ModeCharDevice == 0 && changed(info).After(p.Made) {
				written = append(written, path)
			}
			return nil
		})
	}
	slices.Sort(written)
	slices.Sort(removed)
	return slices.Compact(written), slices.Compact(removed), err
}

func skipped(entry fs.DirEntry) error {
	if entry != nil && entry.IsDir() {
		return fs.SkipDir
	}
	return nil
}

func device(info fs.FileInfo) uint64 { return uint64(info.Sys().(*syscall.Stat_t).Dev) } //nolint:unconvert // its type differs between systems

// missing lists what a real directory had from the start, and the view lacks.
func (p *plan) missing(real, dir string, skip func(string) bool) (paths []string) {
	entries, _ := os.ReadDir(real + dir) // a new directory has none
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if _, err := os.Lstat(path); os.IsNotExist(err) && !skip(path) {
			if info, err := entry.Info(); err == nil && info.ModTime().Before(p.Made) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}
