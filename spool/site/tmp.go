package site

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"sloop/compat/job"
	"sloop/compat/sitepath"
	"sloop/runner/view"
)

// tmpPrefix begins the name of a job's private directory.
const tmpPrefix = "sloop-job-"

// IsSystemTmp reports whether dir is no choice of the user's: unset, a directory
// that other programs share, or the private one of the job that submitted this.
func IsSystemTmp(dir string) bool {
	if dir == "" {
		return true
	}
	dir = filepath.Clean(dir)
	return slices.Contains([]string{"/tmp", "/var/tmp", "/usr/tmp", "/dev/shm", "/private/tmp"}, dir) ||
		filepath.Dir(dir) == "/tmp/user" || // pam_tmpdir
		strings.HasPrefix(dir, "/var/folders/") && filepath.Base(dir) == "T" || // macOS
		strings.Contains(dir, "/"+tmpPrefix)
}

// TmpRoots are the places for a job's private directory, best first: /var/tmp is
// on a disk, where /tmp may be in memory. They are short, as programs put sockets there.
// The last resort is in the directory spare, if one is given.
func TmpRoots(supervisor job.SupervisorID, id job.ID, spare string) []string {
	name := "/" + tmpPrefix + id.String() + "-" + string(supervisor)
	roots := []string{"/var/tmp" + name, "/tmp" + name, "/dev/shm" + name}
	if spare != "" {
		roots = append(roots, spare+name)
	}
	return roots
}

// Tmp is a job's private directory. In most jobs it is the TMPDIR itself.
//
// Where nodes have one each, that of node N is really ROOT/N/tmp, and N's processes
// see ROOT/N in place of ROOT/0. So TMPDIR has one path on all nodes, and is no
// mount point, which could not be removed.
type Tmp struct {
	Root string
	// Made is false where no place could be written. Root then names nothing.
	Made bool
	// Nodes names the nodes if each has its own TMPDIR. With just the first, all use that one's.
	Nodes []string
}

// first is where the other nodes see the first one's directory.
const first = "/first"

// MakeTmp makes the first of roots that it can, with a TMPDIR for each of nodes,
// if there are any. Where someone has taken a name, it picks another.
func MakeTmp(roots, nodes []string) Tmp {
	for _, root := range roots {
		err := os.Mkdir(root, 0o700)
		if errors.Is(err, os.ErrExist) {
			root, err = os.MkdirTemp(filepath.Split(root))
		}
		if err != nil {
			continue
		}
		t := Tmp{Root: root, Made: true, Nodes: nodes}
		if len(nodes) > 0 {
			err = os.Mkdir(root+first, 0o700)
		}
		for node := 0; node < len(nodes) && err == nil; node++ {
			err = errors.Join(os.Mkdir(t.nodeRoot(node), 0o700), os.Mkdir(t.nodeRoot(node)+"/tmp", 0o700))
		}
		if err != nil {
			t.Nodes = nil // the disk is full
		}
		return t
	}
	return Tmp{Root: "/proc/" + filepath.Base(roots[0])} // which no one else can make either
}

// Dir is the value of TMPDIR.
func (t Tmp) Dir() string {
	if len(t.Nodes) == 0 {
		return t.Root
	}
	return t.nodeRoot(0) + "/tmp"
}

func (t Tmp) nodeRoot(node int) string { return t.Root + "/" + strconv.Itoa(node) }

// Share has all the nodes use one TMPDIR.
func (t *Tmp) Share() { t.Nodes = t.Nodes[:min(1, len(t.Nodes))] }

// Mounts are those that give a node its own TMPDIR.
func (t Tmp) Mounts(node string) []view.Mount {
	index := slices.Index(t.Nodes, node)
	if index <= 0 {
		return nil
	}
	return []view.Mount{{Source: t.nodeRoot(0), Target: t.Root + first}, {Source: t.nodeRoot(index), Target: t.nodeRoot(0)}}
}

// OnNode returns the path by which a process on the node from reaches what is an
// absolute path on the node to. Outside the job, from may be empty.
func (t Tmp) OnNode(path, from, to string) string {
	here, there := max(0, slices.Index(t.Nodes, from)), max(0, slices.Index(t.Nodes, to))
	if here == there || !sitepath.Within(filepath.Clean(path), t.nodeRoot(0)) {
		return path
	}
	rest := filepath.Clean(path)[len(t.nodeRoot(0)):]
	if strings.HasSuffix(path, "/") || strings.HasSuffix(path, "/.") { // that tells cp what to copy
		rest += path[strings.LastIndexByte(path, '/'):]
	}
	if there == 0 {
		return t.Root + first + rest
	}
	return t.nodeRoot(there) + rest
}

// IsOwnDir reports whether path is a directory of this process's user, and no link to one.
func IsOwnDir(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir() && int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid()
}
