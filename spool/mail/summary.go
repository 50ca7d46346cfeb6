package mail

import (
	"fmt"
	"slices"
	"syscall"

	"sloop/compat/job"
)

// Summary is how the tasks of an array ended.
type Summary struct{ Lowest, Highest job.Exit }

// Summarise takes the records of an array that is over. As in Slurm, a task that was
// cancelled counts as killed, however its script ended.
func Summarise(tasks []*job.Job) *Summary {
	const killed = job.Exit(syscall.SIGKILL)
	var exits []job.Exit
	for _, task := range tasks {
		if task.State == job.Cancelled || task.State != job.Completed && task.Exit == 0 {
			exits = append(exits, killed)
		} else {
			exits = append(exits, task.Exit)
		}
		if task.TasksDropped {
			exits = append(exits, killed)
		}
	}
	return &Summary{slices.Min(exits), slices.Max(exits)}
}

// Failed is true only where a task exited with an error: Slurm does not count signals.
func (s *Summary) Failed() bool { return s.Highest.Code() != 0 }

func (s *Summary) String() string {
	state := "Mixed"
	switch {
	case s.Highest.Signal() != 0:
		return fmt.Sprintf("Mixed, MaxSignal [%d]", s.Highest.Signal())
	case s.Highest == 0:
		state = string(job.Completed)
	case s.Lowest.Code() != 0:
		state = string(job.Failed)
	}
	return fmt.Sprintf("%s, ExitCode [%d-%d]", state, s.Lowest.Code(), s.Highest.Code())
}
