// Package cgroup confines jobs in a subtree of the cgroup v2 hierarchy: a cgroup
// for each job, with one for each of its groups inside. It is the cgroup runner,
// and the lower half of the systemd runner. It writes only below the cgroup that
// this process was given.
package cgroup
