package container

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"sloop/runner/tidy"
)

// A container whose files outlast one task has a home: a directory in the user's
// data, with whatever its engine keeps there, and these files.
const (
	// engineFile names the engine, once the container is whole.
	engineFile = "/engine"
	// creatorFile has the key of the tasks that made it.
	creatorFile = "/creator"
	// turnFile is locked by the task that is moving in or out.
	turnFile = "/turn"
	// tenantsFile has a shared lock for each running task.
	tenantsFile = "/tenants"
	// endedPrefix, with a key, is a file that has a byte for each task that has ended.
	endedPrefix = "/ended-"
)

const unnamedPrefix = "_"

func homes() string {
	data := os.Getenv("XDG_DATA_HOME")
	if !filepath.IsAbs(data) {
		home := os.Getenv("HOME")
		if me, err := user.Current(); home == "" && err == nil {
			home = me.HomeDir
		}
		data = home + "/.local/share"
	}
	return data + "/sloop/containers"
}

func (p *plan) home() string { return homes() + "/" + cmp.Or(p.name, unnamedPrefix+p.Key) }

func readText(path string) string {
	text, _ := os.ReadFile(path) // a missing file says nothing
	return string(text)
}

func madeBy(home string) string { return readText(home + engineFile) }

func lock(path string, how int) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(file.Fd()), how); err != nil {
		file.Close()
		return nil, &fs.PathError{Op: "lock", Path: path, Err: err}
	}
	return file, nil
}

func isOccupied(home string) bool {
	file, err := lock(home+tenantsFile, syscall.LOCK_EX|syscall.LOCK_NB)
	if err == nil {
		file.Close()
	}
	return err != nil
}

// tenancy is a task's stay in a home.
type tenancy struct {
	*plan
	home    string
	tenants *os.File
}

// moveIn creates the container if this task is the first to need it.
func (p *plan) moveIn(log io.Writer) (*tenancy, error) {
	p.clearAbandoned()
	t := &tenancy{plan: p, home: p.home()}
	if p.Image == "" && madeBy(t.home) == "" {
		return nil, fmt.Errorf("there is no container named %q, and no image to make it from", p.name)
	}
	if err := os.MkdirAll(t.home, 0o700); err != nil {
		return nil, err
	}
	turn, err := lock(t.home+turnFile, syscall.LOCK_EX)
	if err != nil {
		return nil, err
	}
	defer turn.Close()
	switch {
	case p.mode == modeExec && !isOccupied(t.home):
		err = fmt.Errorf("the container %q is not running", p.name)
	case madeBy(t.home) == "":
		err = t.create(log)
	case p.mode == modeCreate && readText(t.home+creatorFile) != p.Key:
		err = fmt.Errorf("the container %q exists already", p.name)
	}
	if err == nil {
		t.tenants, err = lock(t.home+tenantsFile, syscall.LOCK_SH)
	}
	return t, err
}

func (t *tenancy) create(log io.Writer) error {
	if t.image.path == "" {
		fmt.Fprintf(log, "pyxis: importing docker image: %s\n", t.Image)
	}
	if err := t.engine.create(t.plan, t.home); err != nil {
		return err
	}
	if t.image.path == "" {
		fmt.Fprintf(log, "pyxis: imported docker image: %s\n", t.Image)
	}
	return errors.Join(os.WriteFile(t.home+creatorFile, []byte(t.Key), 0o600), os.WriteFile(t.home+engineFile, []byte(t.Engine), 0o600))
}

// moveOut saves the container, and removes one that has no name, if this task is the last.
func (t *tenancy) moveOut() error {
	defer t.tenants.Close()
	turn, err := lock(t.home+turnFile, syscall.LOCK_EX)
	if err != nil {
		return err
	}
	defer turn.Close()
	tally := t.home + endedPrefix + t.Key
	if ended := readText(tally) + "."; len(ended) < t.Tasks {
		return os.WriteFile(tally, []byte(ended), 0o600)
	}
	_ = os.Remove(tally) // a lone task has none
	if t.Save != "" {
		err = t.engine.save(t.plan, t.home)
	}
	if t.name == "" {
		err = errors.Join(err, t.engine.remove(t.home), tidy.RemoveAll(t.home))
	}
	return err
}

// clearAbandoned removes the unnamed containers whose tasks were killed outright.
func (p *plan) clearAbandoned() {
	entries, _ := os.ReadDir(homes())
	for _, entry := range entries {
		home := homes() + "/" + entry.Name()
		info, err := entry.Info()
		if err != nil || !strings.HasPrefix(entry.Name(), unnamedPrefix) || time.Since(info.ModTime()) < time.Hour {
			continue
		}
		if _, err := os.Lstat(home + turnFile); err != nil {
			continue // no task has been there, so it is not ours
		}
		if turn, err := lock(home+turnFile, syscall.LOCK_EX|syscall.LOCK_NB); err == nil {
			if maker := madeBy(home); !isOccupied(home) && (maker == "" || maker == p.Engine && p.engine.remove(home) == nil) {
				_ = tidy.RemoveAll(home) // the next task tries again
			}
			turn.Close()
		}
	}
}
