package overlay

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"sloop/runner/view"
)

const (
	// hostRoot is where the real root is while the view is made.
	hostRoot = own + "/host"
	// size bounds what may be written, all of which is held in memory.
	size = "25%"
	// largestCopy bounds a file that is copied, as one beside a mount point must be.
	largestCopy = 1 << 20
)

// readOnly are the top-level directories in which jobs have nothing to write.
var readOnly = []string{"/bin", "/boot", "/dev", "/etc", "/lib", "/lib32", "/lib64", "/nix", "/run", "/sbin", "/snap", "/sys", "/usr"}

// Attributes start a process that can Enter. The kernel copies files into an overlay with the powers of its maker.
func Attributes() *syscall.SysProcAttr {
	attributes := view.Attributes(nil, false)
	if canHaveOwnProcesses() {
		attributes.Cloneflags |= unix.CLONE_NEWPID
	}
	if attributes.AmbientCaps != nil {
		attributes.AmbientCaps = append(attributes.AmbientCaps, unix.CAP_DAC_OVERRIDE, unix.CAP_FOWNER, unix.CAP_CHOWN)
	}
	return attributes
}

// canHaveOwnProcesses is false in a container that hides parts of /proc, where no other may be mounted.
func canHaveOwnProcesses() bool {
	points, _ := mountPoints() // Enter reports that
	return !slices.ContainsFunc(points, func(point string) bool {
		return strings.HasPrefix(point, "/proc/") && !strings.HasSuffix(point, "/binfmt_misc")
	})
}

// Enter makes the view in this process's mount namespace, which must be its own. Every directory in it
// is an overlay, a copy or read-only. It fails unless those that are needed can be written to, and tries for those that are wanted.
func Enter(needed, wanted []string) error {
	mounts, err := mountPoints()
	if err != nil {
		return err
	}
	b := &builder{mounts: mounts, needed: needed, plan: plan{Layers: map[string]string{"/": "/"}}}
	if err := newRoot(); err != nil {
		return err
	}
	if err := b.fill("/"); err != nil {
		return err
	}
	// An overlay cannot copy a directory of another user's, so what lies below one needs its own.
	all := slices.Concat(needed, wanted)
	slices.SortFunc(all, func(a, b string) int { return len(a) - len(b) })
	for _, dir := range all {
		if unix.Access(hostRoot+dir, unix.W_OK) != nil || isWritable(dir) {
			continue
		}
		if err := b.cover(dir); slices.Contains(needed, dir) && (err != nil || !isWritable(dir)) {
			return errors.Join(fmt.Errorf("the file system of %s takes no overlay", dir), err)
		}
	}
	if err := unix.Unmount(hostRoot, unix.MNT_DETACH); err != nil {
		return os.NewSyscallError("umount", err)
	}
	b.Made = time.Now()
	text, err := json.Marshal(b.plan)
	return errors.Join(err, os.WriteFile(planFile, text, 0o600))
}

func mountPoints() (points []string, err error) {
	text, err := os.ReadFile("/proc/self/mountinfo")
	plain := strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`)
	for line := range strings.Lines(string(text)) {
		if fields := strings.Fields(line); len(fields) > 4 {
			points = append(points, plain.Replace(fields[4]))
		}
	}
	return points, err
}

// newRoot is private, so that nothing that the host mounts later shows in it unprotected.
func newRoot() error {
	const stage = "/etc" // any will do: it is uncovered again as the new root moves away
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return os.NewSyscallError("mount", err)
	}
	if err := unix.Mount("sloop", stage, "tmpfs", unix.MS_NOSUID|unix.MS_NODEV, "mode=755,size="+size); err != nil {
		return os.NewSyscallError("mount", err)
	}
	if err := os.MkdirAll(stage+hostRoot, 0o700); err != nil {
		return err
	}
	if err := unix.PivotRoot(stage, stage+hostRoot); err != nil {
		return os.NewSyscallError("pivot_root", err)
	}
	if err := errors.Join(os.Chdir("/"), os.Mkdir("/proc", 0o555)); err != nil {
		return err
	}
	if os.Getpid() != 1 {
		return bind("/proc")
	}
	return os.NewSyscallError("mount", unix.Mount("proc", "/proc", "proc", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, ""))
}

type builder struct {
	plan
	mounts, needed []string
}

func bind(path string) error {
	return os.NewSyscallError("mount", unix.Mount(hostRoot+path, path, "", unix.MS_BIND|unix.MS_REC, ""))
}

// protect shows a real file or tree, read-only. If it cannot be made so, it is not shown at all.
func protect(path string) error {
	if bind(path) != nil {
		return nil //nolint:nilerr // it has gone, or is closed to us
	}
	attributes := &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY}
	return os.NewSyscallError("mount_setattr", unix.MountSetattr(unix.AT_FDCWD, path, unix.AT_RECURSIVE, attributes))
}

// fill gives a directory of the view, which is in memory, the entries of the real one.
func (b *builder) fill(dir string) error {
	entries, _ := os.ReadDir(hostRoot + dir) // one that is closed to us is empty
	for _, entry := range entries {
		var err error
		switch path := filepath.Join(dir, entry.Name()); {
		case path == "/proc" || path == own:
		case entry.Type() == fs.ModeSymlink:
			target, _ := os.Readlink(hostRoot + path)
			_ = os.Symlink(target, path) // it may have gone
		case !entry.IsDir():
			err = showFile(path)
		default:
			err = errors.Join(os.Mkdir(path, 0o755), b.showDirectory(path))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func showFile(path string) error {
	info, err := os.Lstat(hostRoot + path)
	if err != nil {
		return nil //nolint:nilerr // it has gone
	}
	if info.Mode().IsRegular() && info.Size() <= largestCopy && copyFile(hostRoot+path, path, info) == nil {
		return nil
	}
	return errors.Join(os.WriteFile(path, nil, 0o600), protect(path))
}

func (b *builder) holdsMount(dir string) bool {
	return slices.ContainsFunc(b.mounts, func(point string) bool { return strings.HasPrefix(point, dir+"/") })
}

// showDirectory takes a directory with a mount below it entry by entry, as no overlay can have such a one.
func (b *builder) showDirectory(dir string) error {
	switch {
	case slices.Contains(readOnly, dir):
		return protect(dir)
	case b.holdsMount(dir):
		return b.fill(dir)
	case b.overlay(dir) != nil:
		return protect(dir)
	}
	return nil
}

// cover shows a directory anew, on top of what the view has there.
func (b *builder) cover(dir string) error {
	if !b.holdsMount(dir) {
		return b.overlay(dir)
	}
	if err := unix.Mount("sloop", dir, "tmpfs", unix.MS_NOSUID|unix.MS_NODEV, "mode=755,size="+size); err != nil {
		return os.NewSyscallError("mount", err)
	}
	b.Layers[dir] = dir
	return b.fill(dir)
}

func (b *builder) overlay(dir string) error {
	// A descriptor spares the path any quoting.
	lower, err := os.OpenFile(hostRoot+dir, unix.O_PATH, 0)
	if err != nil {
		return err
	}
	defer lower.Close()
	layer, err := os.MkdirTemp(own, "")
	err = errors.Join(err, os.Mkdir(layer+"/upper", 0o755), os.Mkdir(layer+"/work", 0o700))
	if err != nil {
		return err
	}
	if info, err := lower.Stat(); err == nil && info.Mode()&fs.ModeSticky != 0 {
		_ = os.Chmod(layer+"/upper", info.Mode()) // only a program that checks /tmp would notice
	}
	for _, needed := range b.needed {
		if strings.HasPrefix(needed+"/", dir+"/") {
			copyForeign(needed, dir, layer+"/upper")
		} else if strings.HasPrefix(dir, needed+"/") {
			copyForeign(dir, dir, layer+"/upper")
		}
	}
	options := "lowerdir=/proc/self/fd/" + strconv.Itoa(int(lower.Fd())) + ",upperdir=" + layer + "/upper,workdir=" + layer + "/work,userxattr"
	if err := unix.Mount("sloop", dir, "overlay", 0, options); err != nil {
		return os.NewSyscallError("mount", err)
	}
	b.Layers[layer+"/upper"] = dir
	return nil
}

// copyForeign puts in the upper layer of dir what the user may change under root and the kernel would
// not copy: that whose owner or group does not exist in this namespace. It looks at only so much.
func copyForeign(root, dir, upper string) {
	const unmapped = 65534
	entries, bytes := 20_000, int64(64<<20)
	if os.Geteuid() == 0 {
		return
	}
	_ = filepath.WalkDir(hostRoot+root, func(path string, entry fs.DirEntry, err error) error { // what is missed stays read-only
		entries--
		if err != nil || entries < 0 || entry.Name() == ".git" {
			return skipped(entry)
		}
		info, err := entry.Info()
		if err != nil || info.Sys().(*syscall.Stat_t).Uid != unmapped && info.Sys().(*syscall.Stat_t).Gid != unmapped || unix.Access(path, unix.W_OK) != nil {
			return nil //nolint:nilerr // it has gone, or needs no copy
		}
		copied := upper + strings.TrimPrefix(path, hostRoot+dir)
		if entry.IsDir() {
			_ = os.MkdirAll(copied, info.Mode().Perm()|0o700)
		} else if info.Mode().IsRegular() && info.Size() <= min(bytes, largestCopy) && os.MkdirAll(filepath.Dir(copied), 0o755) == nil {
			bytes -= info.Size()
			_ = copyFile(path, copied, info)
		}
		return nil
	})
}

func copyFile(from, to string, info fs.FileInfo) error {
	text, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(to, text, info.Mode().Perm()), os.Chtimes(to, time.Time{}, info.ModTime()))
}

func isWritable(dir string) bool {
	file, err := os.CreateTemp(dir, ".sloop-")
	return err == nil && errors.Join(file.Close(), os.Remove(file.Name())) == nil
}

func changed(info fs.FileInfo) time.Time { return time.Unix(info.Sys().(*syscall.Stat_t).Ctim.Unix()) }
