package container

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// squash writes a squashfs file with mksquashfs, from the given source, and renames it into place.
func squash(file string, tar io.Reader, source ...string) error {
	drafts, err := os.MkdirTemp(filepath.Dir(file), ".sloop-save-")
	if err != nil {
		return fmt.Errorf("cannot save the container: %w", err)
	}
	defer os.Remove(drafts)
	partial := drafts + "/" + filepath.Base(file)
	defer os.Remove(partial)
	command := program("mksquashfs").with(nil, append([]string{source[0], partial, "-noappend", "-all-root", "-no-progress"}, source[1:]...)...)
	command.Stdin = tar
	if out, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("cannot save the container: %w\n%s", err, out)
	}
	return os.Rename(partial, file)
}
