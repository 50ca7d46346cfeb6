package accounting

import (
	"slices"
	"strings"

	"sloop/compat/filename"
	"sloop/compat/job"
	"sloop/compat/jobtext"
)

// Start is the way in which a job was started, under the name of sacct's flag for it.
type Start string

// The ways.
const (
	NotStarted Start = ""
	OnSubmit   Start = "SchedSubmit"
	InTurn     Start = "SchedMain"
	Backfilled Start = "SchedBackfill"
)

// StartOf says how j was started.
func StartOf(j *job.Job) Start {
	switch {
	case j.Allocation == nil:
		return NotStarted
	case j.Allocation.Backfilled:
		return Backfilled
	case jobtext.StartedOnSubmit(j):
		return OnSubmit
	}
	return InTurn
}

func flags(j *job.Job) []string {
	const received = "StartReceived"
	if j.Allocation == nil {
		return []string{received}
	}
	return []string{string(StartOf(j)), received}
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

// Streams is jobtext.Streams, but for accounting's word for a node that is not yet known.
func Streams(j *job.Job, expand bool) filename.Streams {
	if expand && j.Allocation == nil {
		j = j.Clone()
		j.Allocation = &job.Allocation{Shares: []job.Share{{Node: "None"}}}
	}
	return jobtext.Streams(j, expand)
}

// HasEnergy reports whether the row has a figure for energy, which is 0. A job that
// has started has one only if it lost its node, or a step of srun's ended before it.
func (r Row) HasEnergy() bool {
	handedIn := func(s *job.Step) bool { return s.ID.Numbered() && s.EndTime != 0 && s.EndTime <= r.EndTime }
	return r.Step != nil || r.Held().CPUs == 0 || r.State == job.NodeFail || slices.ContainsFunc(r.Steps, handedIn)
}

// AskedReservation leaves out a magnetic one, which drew the job in by itself.
func AskedReservation(j *job.Job) string {
	if j.Allocation != nil && j.Allocation.Attracted {
		return ""
	}
	return j.Reservation
}
