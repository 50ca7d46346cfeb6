package harness

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// Process is a live process.
type Process struct {
	PID  int
	Argv []string
}

// Kill sends SIGKILL to a process, which may be gone already.
func (p Process) Kill() { _ = syscall.Kill(p.PID, syscall.SIGKILL) }

// Processes lists those that have the box's directory in their arguments or
// their environment: all that the test started. It needs /proc.
func (b *Box) Processes() []Process {
	dirs, _ := filepath.Glob("/proc/[0-9]*") // the pattern is valid
	mark := []byte(b.Dir + "/")
	var found []Process
	for _, dir := range dirs {
		// A process may end, or be closed to us; it then reads as empty.
		argv, _ := os.ReadFile(dir + "/cmdline")
		if len(argv) == 0 {
			continue
		}
		if !bytes.Contains(argv, mark) {
			if environment, _ := os.ReadFile(dir + "/environ"); !bytes.Contains(environment, mark) {
				continue
			}
		}
		pid, _ := strconv.Atoi(filepath.Base(dir))
		found = append(found, Process{pid, strings.Split(strings.TrimSuffix(string(argv), "\x00"), "\x00")})
	}
	return found
}

// forking reports whether p is still a copy of its parent, on its way to being another program.
func (p Process) forking() bool {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.PID)) // one that has ended has no parent
	_, rest, _ := strings.Cut(string(status), "\nPPid:\t")
	parent, _, _ := strings.Cut(rest, "\n")
	argv, _ := os.ReadFile("/proc/" + parent + "/cmdline")
	return string(argv) == strings.Join(p.Argv, "\x00")+"\x00"
}

// Named lists the box's processes that were started under a name.
func (b *Box) Named(name string) []Process {
	var found []Process
	for _, process := range b.Processes() {
		if filepath.Base(process.Argv[0]) == name && !process.forking() {
			found = append(found, process)
		}
	}
	return found
}
