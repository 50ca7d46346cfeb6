package jobtext

import (
	"cmp"
	"strings"

	"sloop/compat/filename"
	"sloop/compat/hostlist"
	"sloop/compat/job"
)

// Reason is why the job waits or ended, in full, or "None".
func Reason(j *job.Job) string { return cmp.Or(j.ReasonDetail, j.Reason.String()) }

// AppendExit appends an exit as "CODE:SIGNAL".
func AppendExit(b []byte, exit job.Exit) []byte {
	return appendInt(append(appendInt(b, exit.Code()), ':'), int(exit.Signal()))
}

// Exit is how the queue says that the job ended. Slurm gives one whose node failed the status 1.
func Exit(j *job.Job) job.Exit {
	if j.State == job.NodeFail {
		return 1
	}
	return j.Exit
}

// Dependency is the conditions that are not yet met, as in "afterok:7(unfulfilled)".
func Dependency(j *job.Job) string {
	if j.Dependency == nil {
		return ""
	}
	separator := byte(',')
	if j.Dependency.Any {
		separator = '?'
	}
	var b []byte
	for i, condition := range j.Dependency.Conditions {
		if i > 0 {
			b = append(b, separator)
		}
		b = appendCondition(b, condition)
	}
	return string(b)
}

func appendCondition(b []byte, condition job.Condition) []byte {
	b = append(b, condition.Type...)
	if condition.Job != 0 {
		b = appendInt(append(b, ':'), condition.Job)
	}
	if condition.Task != nil {
		b = appendInt(append(b, '_'), *condition.Task)
	} else if condition.WholeArray {
		b = append(b, "_*"...)
	}
	if condition.Delay > 0 {
		b = appendInt(append(b, '+'), condition.Delay)
	}
	if condition.Failed {
		return append(b, "(failed)"...)
	}
	return append(b, "(unfulfilled)"...)
}

// Shares is what the job holds or held, or nil if it never started.
func Shares(j *job.Job) []job.Share {
	if j.Allocation == nil {
		return nil
	}
	return j.Allocation.Shares
}

// NodeList is the nodes of shares as a host list.
func NodeList(shares []job.Share) string {
	if len(shares) == 1 {
		return shares[0].Node
	}
	return hostlist.CompressSorted(job.NodeNames(shares))
}

// BatchHost is where the script runs, or for a job without one, its command.
func BatchHost(j *job.Job) string {
	if j.Kind != job.Batch {
		return j.SubmitHost
	}
	return cmp.Or(FirstNode(j), j.FailedNode)
}

// FirstNode is the first of the nodes that the job holds or held.
func FirstNode(j *job.Job) string {
	if shares := Shares(j); len(shares) > 0 {
		return shares[0].Node
	}
	return ""
}

// Partitions lists the job's partitions.
func Partitions(j *job.Job) string { return strings.Join(j.Partitions, ",") }

// SystemComment says how the open cluster adapted the job.
func SystemComment(j *job.Job) string {
	texts := make([]string, len(j.Adaptations))
	for i, adaptation := range j.Adaptations {
		texts[i] = adaptation.Text
	}
	return strings.Join(texts, "; ")
}

// Streams names a batch job's files as they were given, or with their patterns
// expanded. Stderr is empty unless it was given.
func Streams(j *job.Job, expand bool) filename.Streams {
	if j.Kind != job.Batch {
		return filename.Streams{}
	}
	streams := filename.Patterns(j)
	if expand {
		streams = filename.Paths(j)
	} else {
		streams.Stdin = filename.Under(j.WorkDir, streams.Stdin)
		streams.Stderr = filename.Under(j.WorkDir, streams.Stderr)
		if j.Stdout != "" {
			streams.Stdout = filename.Under(j.WorkDir, streams.Stdout)
		}
	}
	if j.Stderr == "" {
		streams.Stderr = ""
	}
	return streams
}

// ContainerImage is the image that the job runs in.
func ContainerImage(j *job.Job) string {
	if j.Container == nil {
		return j.Notes[job.NoteContainer]
	}
	return j.Container.Image
}

// FailedNode is the node whose failure ended the job.
func FailedNode(j *job.Job) string {
	if j.State != job.NodeFail {
		return ""
	}
	return cmp.Or(j.FailedNode, FirstNode(j))
}
