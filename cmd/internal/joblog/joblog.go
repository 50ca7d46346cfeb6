// Package joblog reads the end of the files that a batch job wrote to.
package joblog

import (
	"io"
	"os"
	"slices"
	"strings"
	"syscall"

	"sloop/compat/filename"
	"sloop/compat/job"
)

// window is how far back from a file's end lines are looked for.
const window = 16 << 10

// Tail is the last lines of a file.
type Tail struct {
	Path  string
	Lines []string
}

// Tails returns up to count lines of the job's output, and of its errors where
// those go elsewhere. Files that are empty or cannot be read are left out.
func Tails(j *job.Job, count int) []Tail {
	if j.Kind != job.Batch || j.Allocation == nil {
		return nil
	}
	paths := filename.Paths(j)
	var tails []Tail
	for _, path := range slices.Compact([]string{paths.Stdout, paths.Stderr}) {
		if lines := lastLines(path, count); lines != nil {
			tails = append(tails, Tail{path, lines})
		}
	}
	return tails
}

func lastLines(path string, count int) []string {
	// Opening a named pipe must not wait for a writer.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	data, _ := io.ReadAll(io.NewSectionReader(file, max(0, info.Size()-window), window)) // a part is better than none
	text := strings.TrimRight(string(data), "\r\n")
	if text == "" {
		return nil
	}
	lines := strings.Split(text, "\n")
	lines = lines[max(0, len(lines)-count):]
	for i, line := range lines {
		// Of a line that a progress bar has redrawn, only the last drawing counts.
		line = strings.TrimRight(line, "\r")
		lines[i] = line[strings.LastIndexByte(line, '\r')+1:]
	}
	return lines
}
