// Package spawn starts one process with all its attributes, in a session of its
// own and with every signal at its default.
package spawn

import (
	"syscall"

	"sloop/runner"
)

// Request is a command and its surroundings.
type Request struct {
	runner.Command
	Owner *syscall.Credential
	// Cgroup is the directory of the cgroup to start in, if any.
	Cgroup string
	// Host, if set, is where it runs. Namespaces, which may be nil, and HostsFile are those of its job.
	Host       *runner.Host
	Namespaces *Namespaces
	HostsFile  string
}

// softLimit returns our own limit with the soft one wanted, as far as the hard one allows.
func softLimit(want runner.Rlimit) (syscall.Rlimit, bool) {
	var limit syscall.Rlimit
	err := syscall.Getrlimit(want.Resource, &limit)
	limit.Cur = min(want.Soft, limit.Max)
	return limit, err == nil
}
