package submit

import (
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"

	"sloop/compat/job"
	"sloop/compat/option"
)

// Limits returns the soft resource limits of this process that o passes on.
func Limits(o *option.Options) []job.Rlimit {
	restoreFileLimit()
	var limits []job.Rlimit
	for _, known := range [...]struct {
		name     string
		resource int
	}{
		{"AS", unix.RLIMIT_AS}, {"CORE", unix.RLIMIT_CORE}, {"CPU", unix.RLIMIT_CPU}, {"DATA", unix.RLIMIT_DATA},
		{"FSIZE", unix.RLIMIT_FSIZE}, {"MEMLOCK", unix.RLIMIT_MEMLOCK}, {"NOFILE", unix.RLIMIT_NOFILE},
		{"NPROC", unix.RLIMIT_NPROC}, {"RSS", unix.RLIMIT_RSS}, {"STACK", unix.RLIMIT_STACK},
	} {
		var limit syscall.Rlimit
		if o.Propagates(known.name) && syscall.Getrlimit(known.resource, &limit) == nil {
			limits = append(limits, job.Rlimit{Resource: known.resource, Soft: limit.Cur})
		}
	}
	return limits
}

// restoreFileLimit brings back the limit on open files that this process began
// with. Go raises it at start-up and tells no one the old value, but puts that
// back on the way into exec, and leaves it so when exec fails.
func restoreFileLimit() { _ = syscall.Exec("", nil, nil) }

// Umask is the mask that a job or a task inherits.
func Umask() uint32 {
	if mask, err := strconv.ParseUint(os.Getenv("SLURM_UMASK"), 8, 9); err == nil {
		return uint32(mask)
	}
	mask := syscall.Umask(0)
	syscall.Umask(mask)
	return uint32(mask)
}
