package wire

import (
	"golang.org/x/sys/unix"

	"sloop/compat/job"
)

// Niceness is this process's nice value.
func Niceness() int {
	priority, _ := unix.Getpriority(unix.PRIO_PROCESS, 0) // it cannot fail for the caller itself
	return priority
}

func ownHandicaps() job.Handicaps { return 0 }

func mountNamespace() uint64 { return 0 }

func peerGroups(fd int) (groups []job.GID) {
	credential, err := unix.GetsockoptXucred(fd, unix.SOL_LOCAL, unix.LOCAL_PEERCRED)
	if err != nil {
		return nil
	}
	for _, group := range credential.Groups[:credential.Ngroups] {
		groups = append(groups, job.GID(group))
	}
	return groups
}
