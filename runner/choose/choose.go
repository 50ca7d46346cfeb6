// Package choose picks the runner that works on this host, and opens it.
package choose

import (
	"fmt"

	"sloop/runner"
	"sloop/runner/internal/spawn"
	"sloop/runner/process"
)

const likeNohup = "as under nohup, they have no terminal"

// Namespaces says what forbids the namespaces of a runner.View, if anything.
func Namespaces() error { return spawn.ProbeNamespaces() }

// Choose returns the named runner, or why it cannot work here. For an empty name
// it returns the best that works. The process that starts the runners' processes
// calls it beforehand, and hands them the result: it may move to another cgroup.
func Choose(name string) (string, error) {
	kind := runner.Kind(name)
	switch kind {
	case "", "auto":
		kind, _ = Best()
	case runner.Process:
	case runner.Systemd, runner.Cgroup:
		if err := prepare(kind, true); err != nil {
			return "", fmt.Errorf("the %s runner cannot work here: %w", kind, err)
		}
	default:
		return "", fmt.Errorf("there is no runner named %q: choose systemd, cgroup or process", name)
	}
	return string(kind), nil
}

// Best chooses as Choose does with no name, and says why each better runner cannot work.
func Best() (best runner.Kind, obstacles []error) {
	for _, kind := range []runner.Kind{runner.Systemd, runner.Cgroup} {
		err := prepare(kind, false)
		if err == nil {
			return kind, obstacles
		}
		obstacles = append(obstacles, fmt.Errorf("%s: %w", kind, err))
	}
	return runner.Process, obstacles
}

// Open makes this process the user of a runner that Choose returned.
func Open(kind runner.Kind, options runner.Options) (runner.Runner, error) {
	return process.Open(options, enclosure(kind, options))
}

// Sweep kills what survives of the job of a runner whose process was killed, and
// removes what confined it. The marker is the job's runner.Spec.Marker.
func Sweep(options runner.Options, marker string) {
	sweepCgroup(options)
	process.Sweep(options, marker)
}
