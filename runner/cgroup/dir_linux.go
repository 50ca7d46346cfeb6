package cgroup

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

const mountPoint = "/sys/fs/cgroup"

// Dir is a cgroup's directory.
type Dir string

// Own returns the cgroup that this process is in.
func Own() (Dir, error) {
	var mounted unix.Statfs_t
	if unix.Statfs(mountPoint, &mounted) != nil || mounted.Type != unix.CGROUP2_SUPER_MAGIC {
		return "", errors.New(mountPoint + " is not cgroup v2")
	}
	text, err := os.ReadFile("/proc/self/cgroup")
	for line := range strings.Lines(string(text)) {
		if path, ok := strings.CutPrefix(strings.TrimSpace(line), "0::"); ok && !strings.HasPrefix(path, "/..") {
			return Dir(filepath.Join(mountPoint, path)), nil
		}
	}
	return "", errors.Join(errors.New("our cgroup is not under "+mountPoint), err)
}

// Name is the last element of d.
func (d Dir) Name() string { return filepath.Base(string(d)) }

// Parent is the cgroup that holds d.
func (d Dir) Parent() Dir { return Dir(filepath.Dir(string(d))) }

func (d Dir) child(name string) Dir { return Dir(d.file(name)) }

func (d Dir) file(name string) string { return string(d) + "/" + name }

func (d Dir) read(name string) string {
	text, _ := os.ReadFile(d.file(name)) // a controller that is off has no files
	return strings.TrimSpace(string(text))
}

func (d Dir) write(name, text string) error {
	file, err := os.OpenFile(d.file(name), os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

// counter returns one value from a file of "key value" lines.
func (d Dir) counter(name, key string) int64 {
	for line := range strings.Lines(d.read(name)) {
		if text, ok := strings.CutPrefix(line, key+" "); ok {
			value, _ := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
			return value
		}
	}
	return 0
}

// CapsMemory reports whether the kernel holds d to at most this many bytes.
func (d Dir) CapsMemory(bytes int64) bool {
	limit, err := strconv.ParseInt(d.read("memory.max"), 10, 64)
	return err == nil && limit <= bytes
}

// delegate gives d's children those of the controllers that d has. It must hold no process.
func (d Dir) delegate(controllers ...string) error {
	var request string
	for _, controller := range strings.Fields(d.read("cgroup.controllers")) {
		if slices.Contains(controllers, controller) {
			request += " +" + controller
		}
	}
	if request == "" {
		return nil
	}
	return d.write("cgroup.subtree_control", request[1:])
}

// members returns the processes of d itself.
func (d Dir) members() (pids []int) {
	for text := range strings.FieldsSeq(d.read("cgroup.procs")) {
		if pid, _ := strconv.Atoi(text); pid > 0 { // 0 is one outside our PID namespace
			pids = append(pids, pid)
		}
	}
	return pids
}

// tree returns d and the cgroups below it, deepest first.
func (d Dir) tree() (dirs []Dir) {
	var status unix.Stat_t
	if unix.Stat(string(d), &status) == nil && status.Nlink > 2 {
		entries, _ := os.ReadDir(string(d))
		for _, entry := range entries {
			if entry.IsDir() {
				dirs = append(dirs, d.child(entry.Name()).tree()...)
			}
		}
	}
	return append(dirs, d)
}

// await waits until cgroup.events has a line, or d is gone, and reports whether it was in time.
func (d Dir) await(line string, timeout time.Duration) bool {
	fd, err := unix.Open(d.file("cgroup.events"), unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return true
	}
	defer unix.Close(fd)
	var buffer [128]byte
	for deadline := time.Now().Add(timeout); time.Now().Before(deadline); {
		if n, err := unix.Pread(fd, buffer[:], 0); err != nil || strings.Contains(string(buffer[:n]), line) {
			return true
		}
		_, _ = unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLPRI}}, int(time.Until(deadline).Milliseconds())+1)
	}
	return false
}

// remove removes d and all below it, once its last processes have finished dying.
func (d Dir) remove() error {
	d.await("populated 0", 5*time.Second)
	for _, dir := range d.tree() {
		if err := unix.Rmdir(string(dir)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return &fs.PathError{Op: "rmdir", Path: string(dir), Err: err}
		}
	}
	return nil
}
