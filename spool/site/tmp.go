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
	// Nodes counts the nodes if each has its own TMPDIR, and is 0 otherwise.
	Nodes int
}

// MakeTmp makes the first of roots that it can, with a TMPDIR for each of nodes,
// which may be 0. Where someone has taken a name, it picks another.
func MakeTmp(roots []string, nodes int) Tmp {
	for _, root := range roots {
		err := os.Mkdir(root, 0o700)
		if errors.Is(err, os.ErrExist) {
			root, err = os.MkdirTemp(filepath.Split(root))
		}
		if err != nil {
			continue
		}
		t := Tmp{Root: root, Made: true, Nodes: nodes}
		for node := range nodes {
			if os.MkdirAll(t.nodeRoot(node)+"/tmp", 0o700) != nil {
				t.Nodes = 0 // the disk is full: the nodes share
				break
			}
		}
		return t
	}
	return Tmp{Root: "/proc/" + filepath.Base(roots[0])} // which no one else can make either
}

// Dir is the value of TMPDIR.
func (t Tmp) Dir() string {
	if t.Nodes == 0 {
		return t.Root
	}
	return t.nodeRoot(0) + "/tmp"
}

func (t Tmp) nodeRoot(node int) string { return t.Root + "/" + strconv.Itoa(node) }

// IsOwnDir reports whether path is a directory of this process's user, and no link to one.
func IsOwnDir(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir() && int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid()
}
