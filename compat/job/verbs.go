package job

import "slices"

// The codes of the verbs that act on jobs.
const (
	ErrNotSuspended Code = "Job is not suspended"
	ErrNotRunning   Code = "Job is not running"
	ErrJobHeld      Code = "Job is in held state, pending scheduler release"
	ErrBatchOnly    Code = "Only batch jobs are accepted or processed"
	ErrNoScript     Code = "Job script not specified"
	ErrInvalidTime  Code = "Invalid time specified"
	ErrHetComponent Code = "Operation not permitted on individual component of heterogeneous job"
)

// MissingFrom returns the tasks that r lists and none of the records stands for.
func (r Ref) MissingFrom(records []*Job) Indices {
	var found []uint32
	for _, j := range records {
		found = slices.AppendSeq(found, j.ArrayTasks.All())
	}
	_, missing := r.Tasks.Split(IndicesOf(found))
	return missing
}
