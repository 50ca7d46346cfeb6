// Package systemd is the runner that asks the user's manager, or the system's for
// root, for a transient scope for each job. The scope is delegated: the limits
// are package cgroup's, inside it, because a manager accepts several limits that
// it then ignores. Only the cap on all jobs and the fence around GPUs are systemd's.
package systemd
