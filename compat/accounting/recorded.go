package accounting

import (
	"slices"
	"strings"

	"sloop/compat/job"
	"sloop/compat/jobtext"
)

// Flags says how a job was scheduled, in Slurm's words.
func Flags(j *job.Job) []string {
	const received = "StartReceived"
	switch {
	case j.Allocation == nil:
		return []string{received}
	case j.Allocation.Backfilled:
		return []string{"SchedBackfill", received}
	case jobtext.StartedOnSubmit(j):
		return []string{"SchedSubmit", received}
	}
	return []string{"SchedMain", received}
}

// LastReason is what last kept a job that has started from starting, other than
// other jobs.
func LastReason(j *job.Job) job.Reason {
	if j.Allocation == nil || slices.Contains([]job.Reason{job.ReasonPriority, job.ReasonResources}, j.LastReason) {
		return ""
	}
	return j.LastReason
}

// Priority is what the job had in the queue, which a suspension does not change.
// It is missing for a job that never got there.
func Priority(j *job.Job) (priority uint32, ok bool) {
	if jobtext.EndedOnSubmit(j) {
		return 0, false
	}
	return j.Priority, true
}

// AskedQOS is the job's QOS, unless that was left to the default.
func AskedQOS(j *job.Job) string {
	if !j.QOSAsked {
		return ""
	}
	return j.QOS
}

// Comment is the user's comment, which Slurm records when the job ends.
func Comment(j *job.Job) string {
	if !j.State.Ended() {
		return ""
	}
	return j.Comment
}

// HasPartitionLimit reports whether the job's time limit is yet to be taken from
// the partition that it starts in.
func HasPartitionLimit(j *job.Job) bool { return j.PartitionLimit && j.Allocation == nil }

// asRecorded hides that a job is heterogeneous, which Slurm's accounting learns
// only when it starts, and has the backticks that it puts for double quotes in a name.
func asRecorded(j *job.Job) *job.Job {
	if j.HetID != 0 && j.Allocation == nil {
		j = j.Clone()
		j.HetID = 0
	}
	if strings.Contains(j.Name, `"`) {
		j = j.Clone()
		j.Name = strings.ReplaceAll(j.Name, `"`, "`")
	}
	return j
}
