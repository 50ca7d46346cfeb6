package proc

import (
	"encoding/binary"
	"slices"
	"sync"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Adopts says that orphaned descendants go to launchd, and never to us.
const Adopts = false

// Adopt does nothing: macOS has no subreapers.
func Adopt() error { return nil }

// List returns every process.
func List() []Entry {
	table, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	entries := make([]Entry, len(table))
	for i := range table {
		entries[i] = Entry{int(table[i].Proc.P_pid), uint64(table[i].Proc.P_starttime.Nano())}
	}
	return entries
}

// taskInfo is struct proc_taskinfo of <sys/proc_info.h>.
type taskInfo struct {
	virtual, resident, user, system uint64
	_                               [2]uint64
	_, faults, pageIns              int32
	_                               [6]int32
	threads                         int32
	_                               [2]int32
}

// machTick is the unit of a task's times, in nanoseconds.
var machTick = sync.OnceValue(func() float64 {
	frequency, err := unix.SysctlUint64("hw.tbfrequency")
	if err != nil || frequency == 0 {
		return 1
	}
	return 1e9 / float64(frequency)
})

// Stat describes pid, or reports that it is gone. Its Cost is its own alone.
func Stat(pid int) (Info, bool) {
	process, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || int(process.Proc.P_pid) != pid {
		return Info{}, false
	}
	// This is libproc's proc_pidinfo, which x/sys does not wrap. It fails for
	// another user's process, whose sizes then stay zero.
	const callPIDInfo, flavorTaskInfo = 2, 4
	var task taskInfo
	_, _, _ = syscall.Syscall6(syscall.SYS_PROC_INFO, callPIDInfo, uintptr(pid), flavorTaskInfo, 0,
		uintptr(unsafe.Pointer(&task)), unsafe.Sizeof(task))
	session, _ := unix.Getsid(pid)
	return Info{
		PID: pid, Parent: int(process.Eproc.Ppid), Group: int(process.Eproc.Pgid), Session: session,
		Start: uint64(process.Proc.P_starttime.Nano()), Threads: int(task.threads),
		RSS: int64(task.resident), VM: int64(task.virtual),
		IgnoresStop: process.Proc.P_sigignore&stopBit != 0, HandlesStop: process.Proc.P_sigcatch&stopBit != 0,
		Cost: Cost{
			User:        time.Duration(float64(task.user) * machTick()),
			System:      time.Duration(float64(task.system) * machTick()),
			MajorFaults: int64(task.pageIns),
			MinorFaults: int64(task.faults),
		},
	}, true
}

// Traffic returns nothing: macOS does not count the bytes of reads and writes.
func Traffic(int) Cost { return Cost{} }

// Measure returns the resident size, as macOS tells no shares of pages.
func Measure(process Info) Memory { return Memory{process.RSS, process.RSS} }

// MappedFiles cannot tell.
func MappedFiles(int) int64 { return 0 }

// MarkResource is none, as macOS has no limit to spare.
const MarkResource = -1

// Mark returns none.
func Mark(int) uint64 { return 0 }

// Environ returns the environment that pid started with.
func Environ(pid int) []string {
	_, environ := startup(pid)
	return environ
}

// Argv returns the arguments of pid.
func Argv(pid int) []string {
	argv, _ := startup(pid)
	return argv
}

// startup reads argc, the program's path, padding, the arguments and the environment.
func startup(pid int) (argv, environ []string) {
	data, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(data) < 4 {
		return nil, nil
	}
	texts := splitNULs(data[4:])[1:]
	texts = texts[max(slices.IndexFunc(texts, func(text string) bool { return text != "" }), 0):]
	count := min(int(binary.NativeEndian.Uint32(data)), len(texts))
	return texts[:count], texts[count:]
}

// HasChildren reports true: without adoption, only a listing can tell that no
// descendant is left.
func HasChildren() bool { return true }

// Reap collects a child that has ended, if there is one.
func Reap(func(pid int) bool) (Reaped, bool) { return waitFor(-1) }

// Children cannot tell, as orphans go to launchd.
func Children(Info) (children []int, told bool) { return nil, false }
