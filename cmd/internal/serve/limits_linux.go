package serve

import "golang.org/x/sys/unix"

// RLIMIT_LOCKS marks a job's processes, and a dispatcher may be started by one of them.
var raisedLimits = [...]int{unix.RLIMIT_AS, unix.RLIMIT_CPU, unix.RLIMIT_DATA, unix.RLIMIT_FSIZE, unix.RLIMIT_NPROC, unix.RLIMIT_LOCKS}
