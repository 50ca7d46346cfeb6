package wire

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"sloop/compat/job"
)

// Niceness is this process's nice value.
func Niceness() int {
	priority, _ := unix.Getpriority(unix.PRIO_PROCESS, 0) // it cannot fail for the caller itself
	return 20 - priority                                  // the kernel counts down from 20
}

func ownHandicaps() (handicaps job.Handicaps) {
	const ioWhoProcess, ioClassShift, ioClassIdle = 1, 13, 3
	if policy, _, _ := unix.RawSyscall(unix.SYS_SCHED_GETSCHEDULER, 0, 0, 0); policy == unix.SCHED_IDLE || policy == unix.SCHED_BATCH {
		handicaps |= job.IdleCPU
	}
	if priority, _, _ := unix.RawSyscall(unix.SYS_IOPRIO_GET, ioWhoProcess, 0, 0); priority>>ioClassShift == ioClassIdle {
		handicaps |= job.IdleDisk
	}
	if set, _ := unix.PrctlRetInt(unix.PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0); set == 1 {
		handicaps |= job.NoNewPrivileges
	}
	return handicaps
}

func mountNamespace() uint64 {
	var info unix.Stat_t
	_ = unix.Stat("/proc/self/ns/mnt", &info) // without namespaces, all have 0
	return info.Ino
}

// peerGroups returns none where the kernel does not tell, or they are past counting.
func peerGroups(fd int) []job.GID {
	var groups [512]job.GID
	size := uint32(unsafe.Sizeof(groups))
	_, _, errno := unix.Syscall6(unix.SYS_GETSOCKOPT, uintptr(fd), unix.SOL_SOCKET, unix.SO_PEERGROUPS,
		uintptr(unsafe.Pointer(&groups)), uintptr(unsafe.Pointer(&size)), 0)
	if errno != 0 {
		return nil
	}
	return append([]job.GID(nil), groups[:uintptr(size)/unsafe.Sizeof(groups[0])]...)
}
