// Package choose picks the runner that works on this host, and opens it.
package choose

import (
	"fmt"
	"strconv"

	"sloop/runner"
	"sloop/runner/process"
)

// Choose returns the named runner, or why it cannot work here. For an empty name
// it returns the best that works. The process that will start the runners'
// processes calls it once, and hands them the result.
func Choose(name string) (string, error) {
	if name != "" && runner.Kind(name) != runner.Process {
		return "", fmt.Errorf("there is no runner named %q", name)
	}
	return string(runner.Process), nil
}

// Open makes this process the user of a runner that Choose returned.
func Open(kind runner.Kind, options runner.Options) (runner.Runner, error) {
	return process.Open(options, nil)
}

// Sweep kills what survives of a job whose runner's process was killed, and
// removes what confined it. pool and dir are those of its runner.Options.
func Sweep(pool, supervisor string, jobID uint32, dir string) {
	marker := "SLOOP_JOB=" + strconv.FormatUint(uint64(jobID), 10) + ":" + supervisor + ":" + pool
	process.Sweep(runner.Options{Pool: pool, Dir: dir}, marker)
}
