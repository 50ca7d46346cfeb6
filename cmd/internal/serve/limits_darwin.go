package serve

import "golang.org/x/sys/unix"

var raisedLimits = [...]int{unix.RLIMIT_AS, unix.RLIMIT_CPU, unix.RLIMIT_DATA, unix.RLIMIT_FSIZE, unix.RLIMIT_NPROC}
