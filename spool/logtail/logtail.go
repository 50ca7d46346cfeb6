// Package logtail owns reading the end of a job's log, which may be huge, missing or
// no file at all.
package logtail

import (
	"io"
	"os"
	"strings"
	"syscall"
)

// maxBytes bounds what is read, however long the lines are.
const maxBytes = 8 << 10

// Lines returns the last lines of a plain file, without their newlines. Of anything
// else, and of a file that cannot be read, it returns none.
func Lines(path string, count int) []string {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // a FIFO must not block
	if err != nil {
		return nil
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil
	}
	from := max(0, info.Size()-maxBytes)
	text, _ := io.ReadAll(io.NewSectionReader(file, from, maxBytes)) // what was read will do
	lines := strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")
	if from > 0 && len(lines) > 1 {
		lines = lines[1:]
	}
	return lines[max(0, len(lines)-count):]
}
