package view

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// oldRoot is where the host's root is while a new one is filled.
const oldRoot = "/.sloop-host"

// Apply makes mounts in this process's mount namespace, which must be its own. The
// sources are those that it saw before. Its working directory becomes the root.
//
// A target that is missing is made where the user can write. Elsewhere the directory
// above it is replaced by a read-only one with the same entries, and the target among
// them. The root is replaced by pivot_root, as a chroot would forbid further namespaces.
func Apply(mounts []Mount) error {
	// As a slave, the namespace still sees what the host mounts later.
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_SLAVE, ""); err != nil {
		return forbidden("mount", err)
	}
	mounts = slices.Clone(mounts)
	slices.SortStableFunc(mounts, func(a, b Mount) int { return len(a.Target) - len(b.Target) })
	sources := make([]*os.File, len(mounts))
	for i, m := range mounts {
		var err error
		sources[i], err = os.OpenFile(m.Source, unix.O_PATH, 0)
		if err != nil {
			return err
		}
		defer sources[i].Close()
	}
	b := &builder{}
	defer b.close()
	for i, m := range mounts {
		if err := b.mount(m, sources[i]); err != nil {
			return fmt.Errorf("cannot show %s as %s: %w", m.Source, m.Target, err)
		}
	}
	return b.finish()
}

func forbidden(call string, err error) error {
	return fmt.Errorf("%w (%s: %w)", ErrForbidden, call, err)
}

// builder holds the directories that have been replaced.
type builder struct {
	replaced []*os.File
	newRoot  bool
}

func (b *builder) close() {
	for _, dir := range b.replaced {
		dir.Close()
	}
}

func pathOf(file *os.File) string { return "/proc/self/fd/" + strconv.Itoa(int(file.Fd())) }

func (b *builder) mount(m Mount, source *os.File) error {
	info, err := source.Stat()
	if err != nil {
		return err
	}
	if _, err := os.Stat(m.Target); errors.Is(err, fs.ErrNotExist) {
		if err := b.makeTarget(m.Target, info.IsDir()); err != nil {
			return err
		}
	}
	if err := bind(pathOf(source), m.Target); err != nil || !m.ReadOnly {
		return err
	}
	readOnly := &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY}
	return os.NewSyscallError("mount_setattr", unix.MountSetattr(unix.AT_FDCWD, m.Target, unix.AT_RECURSIVE, readOnly))
}

func bind(source, target string) error {
	return unix.Mount(source, target, "", unix.MS_BIND|unix.MS_REC, "")
}

func (b *builder) makeTarget(target string, isDir bool) error {
	above := filepath.Dir(target)
	for !exists(above) {
		above = filepath.Dir(above)
	}
	if !b.isReplaced(above) && (isSystems(above) || unix.Access(above, unix.W_OK) != nil) {
		if err := b.replace(above); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return err
	}
	return makeEntry(target, isDir)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// isSystems reports whether dir is one in which even root should leave nothing.
func isSystems(dir string) bool {
	return slices.Contains([]string{"/", "/home", "/opt", "/mnt", "/media", "/srv", "/usr"}, dir) || strings.HasPrefix(dir, "/usr/")
}

func makeEntry(path string, isDir bool) error {
	if isDir {
		return os.MkdirAll(path, 0o755)
	}
	file, err := os.OpenFile(path, os.O_RDONLY|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	return file.Close()
}

// isReplaced reports whether dir is on a file system that replace has made.
func (b *builder) isReplaced(dir string) bool {
	var wanted unix.Stat_t
	return unix.Stat(dir, &wanted) == nil && slices.ContainsFunc(b.replaced, func(file *os.File) bool {
		var made unix.Stat_t
		return unix.Fstat(int(file.Fd()), &made) == nil && made.Dev == wanted.Dev
	})
}

// replace puts a directory of our own in place of dir, with all its entries.
func (b *builder) replace(dir string) error {
	old, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer old.Close()
	entries, err := old.ReadDir(0)
	if err != nil {
		return err
	}
	from := pathOf(old)
	if dir == "/" {
		from, err = oldRoot, b.replaceRoot()
	} else {
		err = mountEmpty(dir)
	}
	if err != nil {
		return err
	}
	made, err := os.Open(dir)
	if err != nil {
		return err
	}
	b.replaced = append(b.replaced, made)
	for _, entry := range entries {
		// One that has gone meanwhile, or is a dead mount, would be of no use on the host either.
		_ = copyEntry(from+"/"+entry.Name(), filepath.Join(dir, entry.Name()), entry.Type())
	}
	return nil
}

func mountEmpty(dir string) error {
	if err := unix.Mount("sloop", dir, "tmpfs", unix.MS_NOSUID|unix.MS_NODEV, "mode=755"); err != nil {
		return forbidden("mount", err)
	}
	return nil
}

func (b *builder) replaceRoot() error {
	const stage = "/etc" // any will do: it is uncovered again as the new root moves away
	if err := mountEmpty(stage); err != nil {
		return err
	}
	if err := os.Mkdir(stage+oldRoot, 0o700); err != nil {
		return err
	}
	if err := unix.PivotRoot(stage, stage+oldRoot); err != nil {
		return forbidden("pivot_root", err)
	}
	b.newRoot = true
	return nil
}

func copyEntry(from, to string, kind fs.FileMode) error {
	if kind == fs.ModeSymlink {
		target, err := os.Readlink(from)
		if err != nil {
			return err
		}
		return os.Symlink(target, to)
	}
	if err := makeEntry(to, kind.IsDir()); err != nil {
		return err
	}
	return bind(from, to)
}

// finish closes our own directories to writing, as what is written there would not last.
func (b *builder) finish() error {
	if err := os.Chdir("/"); err != nil {
		return err
	}
	if b.newRoot {
		if err := errors.Join(unix.Unmount(oldRoot, unix.MNT_DETACH), unix.Rmdir(oldRoot)); err != nil {
			return forbidden("umount", err)
		}
	}
	for _, dir := range b.replaced {
		if err := unix.Mount("", pathOf(dir), "", unix.MS_REMOUNT|unix.MS_RDONLY|unix.MS_NOSUID|unix.MS_NODEV, ""); err != nil {
			return forbidden("mount", err)
		}
	}
	return nil
}
