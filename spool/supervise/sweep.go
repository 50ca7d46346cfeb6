package supervise

import (
	"sloop/compat/job"
	"sloop/runner"
	"sloop/runner/choose"
	"sloop/spool/layout"
)

func runnerOptions(spool layout.Spool, id job.SupervisorID) runner.Options {
	return runner.Options{Pool: string(spool), Dir: string(spool.Supervisor(id))}
}

// marker is the entry of the environment by which a job's processes are known.
func marker(spool layout.Spool, supervisor job.SupervisorID, id job.ID) string {
	return spool.JobEntries(layout.Inside{Job: id, Supervisor: supervisor})[1]
}

// Sweep kills what survives of a job whose supervisor was killed.
func Sweep(spool layout.Spool, supervisor job.SupervisorID, id job.ID) {
	choose.Sweep(runnerOptions(spool, supervisor), marker(spool, supervisor, id))
}
