// Package jobtext owns the values of a job that several of Slurm's reports show
// in the same words: squeue, sacct, scontrol and their JSON.
//
// A function returns "" where the job has no such value, because each report has
// its own word for that. Those on the path of a default listing append to a buffer.
package jobtext

import (
	"iter"
	"strconv"
	"strings"

	"sloop/compat/job"
)

// TaskLimit is the size of the buffer that Slurm prints an array's waiting tasks
// into, or 0 for no limit.
type TaskLimit int

// TaskLimitVariable sets the TaskLimit, which without it is DefaultTaskLimit.
const (
	TaskLimitVariable           = "SLURM_BITSTR_LEN"
	DefaultTaskLimit  TaskLimit = 64
)

// ParseTaskLimit reads the result of looking TaskLimitVariable up.
func ParseTaskLimit(value string, set bool) TaskLimit {
	limit, _ := strconv.Atoi(strings.TrimSpace(value))
	if !set || limit < 0 {
		return DefaultTaskLimit
	}
	return TaskLimit(min(limit, 4096))
}

// AppendTasks appends the index of an array task, or the waiting tasks with
// their throttle, as in "1-4,7%2" or "0-100:2". Those of a record without its
// Array, which stands for some chosen tasks, are just listed.
func AppendTasks(b []byte, j *job.Job, limit TaskLimit) []byte {
	if index, ok := j.ArrayTask(); ok {
		return appendInt(b, index)
	}
	if j.ArrayID == 0 || len(j.ArrayTasks) == 0 {
		return b
	}
	if j.Array == nil {
		return appendShortened(b, j.ArrayTasks.String(), int(limit))
	}
	b = appendIndices(b, j.ArrayTasks, int(limit))
	if j.Array.Throttle > 0 {
		b = appendInt(append(b, '%'), j.Array.Throttle)
	}
	return b
}

// Tasks is AppendTasks as a string.
func Tasks(j *job.Job, limit TaskLimit) string { return string(AppendTasks(nil, j, limit)) }

func appendIndices(b []byte, tasks job.Indices, limit int) []byte {
	first, last := tasks.First(), tasks.Last()
	if step, even := tasks.Stride(); even && step > 1 && tasks.Len() > 5 && last-first > 10 {
		return appendInt(append(appendInt(append(appendInt(b, first), '-'), last), ':'), step)
	}
	return appendShortened(b, tasks.String(), limit)
}

func appendShortened(b []byte, text string, limit int) []byte {
	const dots = "..."
	if limit == 0 || len(text) <= limit-len(dots) {
		return append(b, text...)
	}
	return append(append(b, text[:max(0, limit-1-len(dots))]...), dots...)
}

// AppendID appends the id that listings show: "7", "7_3", "7_[1-4%2]" or "7+1".
func AppendID(b []byte, j *job.Job, limit TaskLimit) []byte {
	b = appendInt(b, j.Family())
	switch {
	case j.Unsplit:
		return append(AppendTasks(append(b, "_["...), j, limit), ']')
	case j.ArrayID != 0:
		return AppendTasks(append(b, '_'), j, limit)
	case j.HetID != 0:
		return appendInt(append(b, '+'), j.HetOffset())
	}
	return b
}

// AppendStepID appends a dot and the step's number or name.
func AppendStepID(b []byte, step *job.Step) []byte {
	b = append(append(b, '.'), step.ID.String()...)
	if step.HetPart > 0 {
		b = appendInt(append(b, '+'), step.HetPart-1)
	}
	return b
}

// HetIDSet is the raw ids of the components of a heterogeneous job, as in "7-9".
func HetIDSet(j *job.Job) string {
	if j.HetID == 0 {
		return ""
	}
	return j.HetID.String() + "-" + (j.HetID + job.ID(j.HetSize) - 1).String()
}

func appendInt[N ~int | ~int64 | ~uint32](b []byte, n N) []byte {
	return strconv.AppendInt(b, int64(n), 10)
}

// EachTask yields a record for each of the waiting tasks that j stands for. It
// is the same record each time, and must not be kept.
func EachTask(j *job.Job) iter.Seq[*job.Job] {
	return func(yield func(*job.Job) bool) {
		task := j.Clone()
		task.Unsplit, task.ArrayTasks = false, job.Single(0)
		for index := range j.ArrayTasks.All() {
			task.ArrayTasks[0].First, task.ArrayTasks[0].Last = index, index
			if !yield(task) {
				return
			}
		}
	}
}
