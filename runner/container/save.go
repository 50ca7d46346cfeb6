package container

import (
	"errors"
	"fmt"
	"io"
	"os"
)

// squash writes a squashfs file with mksquashfs, from the given source, and renames it into place.
func squash(file string, tar io.Reader, source ...string) error {
	partial := file + ".partial"
	command := program("mksquashfs").with(nil, append([]string{source[0], partial, "-noappend", "-all-root", "-no-progress"}, source[1:]...)...)
	command.Stdin = tar
	if out, err := command.CombinedOutput(); err != nil {
		return errors.Join(fmt.Errorf("cannot save the container: %w\n%s", err, out), os.RemoveAll(partial))
	}
	return os.Rename(partial, file)
}
