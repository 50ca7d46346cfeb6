package supervise

import (
	"sloop/compat/job"
	"sloop/runner"
)

// spreads compares the tasks of a step, if it has several.
func spreads(tasks []task, used runner.Usage) *job.Spreads {
	if len(tasks) < 2 {
		return nil
	}
	var s job.Spreads
	for rank, t := range tasks {
		part := used.Tasks[t.pid]
		s.CPU.Add(rank, part.CPU.Milliseconds())
		s.Read.Add(rank, part.DiskRead)
		s.Written.Add(rank, part.DiskWritten)
		s.Faults.Add(rank, part.MajorFaults)
		s.Resident.Add(rank, part.PeakRSS)
		s.Virtual.Add(rank, part.PeakVM)
	}
	return &s
}
