package submit

import (
	"os"
	"strconv"
	"syscall"

	"sloop/compat/job"
	"sloop/compat/option"
	"sloop/spool/wire"
)

// Limits returns the soft resource limits of this process that o passes on.
func Limits(o *option.Options) []job.Rlimit {
	restoreFileLimit()
	var limits []job.Rlimit
	for _, known := range wire.Resources {
		var limit syscall.Rlimit
		if o.Propagates(known.Name) && syscall.Getrlimit(known.Number, &limit) == nil {
			limits = append(limits, job.Rlimit{Resource: known.Number, Soft: limit.Cur})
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
