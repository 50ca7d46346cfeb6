package job

// The codes of the verbs that act on jobs.
const (
	ErrNotSuspended Code = "Job is not suspended"
	ErrNotRunning   Code = "Job is not running"
	ErrJobHeld      Code = "Job is in held state, pending scheduler release"
	ErrBatchOnly    Code = "Only batch jobs are accepted or processed"
	ErrInvalidTime  Code = "Invalid time specified"
	ErrHetComponent Code = "Operation not permitted on individual component of heterogeneous job"
)

// Status is the exit status of scancel after c: the low byte of Slurm's number for it.
func (c Code) Status() int {
	switch c {
	case ErrAccessDenied:
		return 210
	case ErrInvalidUser:
		return 218
	case ErrInvalidJobID:
		return 225
	case ErrAlreadyDone:
		return 229
	case ErrHetComponent:
		return 60
	}
	return 1
}
