// Package proc reads the operating system's table of processes, and reaps children.
package proc

import (
	"bytes"
	"os"
	"runtime"
	"syscall"
	"time"
)

// Entry is a process in a listing.
type Entry struct {
	PID int
	// token differs between two processes that had the same id.
	token uint64
}

// Info is a process as it is now. Sizes are in bytes.
type Info struct {
	PID, Parent, Group, Session int
	// Start tells it from another process that had the same id.
	Start   uint64
	Threads int
	RSS, VM int64
	// Loading is set in the middle of an exec.
	Loading bool
	// HandlesStop and IgnoresStop say what it does with SIGTSTP.
	HandlesStop, IgnoresStop bool
	// Cost includes that of the children that it has waited for.
	Cost
}

// stopBit is SIGTSTP in a mask of signals.
const stopBit = 1 << (syscall.SIGTSTP - 1)

// Cost is what processes have consumed.
type Cost struct {
	User, System  time.Duration
	MajorFaults   int64
	MinorFaults   int64
	Read, Written int64
}

// Add adds other to c.
func (c *Cost) Add(other Cost) {
	c.User += other.User
	c.System += other.System
	c.MajorFaults += other.MajorFaults
	c.MinorFaults += other.MinorFaults
	c.Read += other.Read
	c.Written += other.Written
}

// Memory is a process's share of the pages that it maps, in bytes.
type Memory struct {
	Resident int64
	// Held leaves out the pages of files, which the kernel can drop, and counts swap.
	Held int64
}

// Reaped is a child that has been reaped.
type Reaped struct {
	PID, Session int
	Status       syscall.WaitStatus
	// MaxRSS is the peak of the largest process that it was or waited for, or 0
	// where that is hidden by our own size, which a child starts from.
	MaxRSS int64
	Cost
}

// OwnChildren lists the children of this process.
func OwnChildren() []int {
	children, told := Children(Info{PID: os.Getpid()})
	if told {
		return children
	}
	for _, entry := range List() {
		if info, ok := Stat(entry.PID); ok && info.Parent == os.Getpid() {
			children = append(children, info.PID)
		}
	}
	return children
}

// waitFor waits for the child pid, or for any if it is -1, without blocking.
func waitFor(pid int) (Reaped, bool) {
	var reaped Reaped
	var used, own syscall.Rusage
	pid, err := syscall.Wait4(pid, &reaped.Status, syscall.WNOHANG, &used)
	if err != nil || pid == 0 {
		return reaped, false
	}
	reaped.PID = pid
	reaped.User, reaped.System = time.Duration(used.Utime.Nano()), time.Duration(used.Stime.Nano())
	reaped.MajorFaults, reaped.MinorFaults = used.Majflt, used.Minflt
	if syscall.Getrusage(syscall.RUSAGE_SELF, &own) == nil && used.Maxrss > own.Maxrss {
		reaped.MaxRSS = used.Maxrss
		if runtime.GOOS == "linux" {
			reaped.MaxRSS <<= 10
		}
	}
	return reaped, true
}

func splitNULs(data []byte) []string {
	var texts []string
	for text := range bytes.SplitSeq(bytes.TrimSuffix(data, []byte{0}), []byte{0}) {
		texts = append(texts, string(text))
	}
	return texts
}
