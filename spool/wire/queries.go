package wire

import (
	"sloop/compat/accounting"
	"sloop/compat/job"
	"sloop/spool/cluster"
)

// The calls that read. Use a stream as wire.Jobs.Each(client, &filter, visit).
var (
	// Jobs lists the live queue, ended jobs younger than MinJobAge too, by id.
	Jobs = Stream[JobFilter, job.Job]{"jobs"}
	// History lists every job that ever was, live ones too: by the time of
	// submission, which a requeue renews, and then by array task or component.
	History = Stream[HistoryFilter, job.Job]{"history"}
	// Script returns what a batch job was submitted with, to its owner.
	Script = Call[job.Ref, job.Payload]{"script"}
	// Cluster describes the cluster and what is in use.
	Cluster = Call[None, ClusterState]{"cluster"}
)

// None is the request or the reply of a call that has nothing to say.
type None struct{}

// JobFilter narrows a listing at its source. An empty list matches every job.
type JobFilter struct {
	Refs []job.Ref
	UIDs []job.UID
	// Unfinished leaves out the jobs that are over.
	Unfinished bool
	// Steps fills in Job.Steps.
	Steps bool
	// Estimates fills in StartTime and PlannedNodes for pending jobs.
	Estimates bool
}

// HistoryFilter narrows history at its source. An empty list matches every job.
type HistoryFilter struct {
	Refs  []job.Ref
	UIDs  []job.UID
	Names []string
	// Since leaves out jobs that had ended by then, and Until, if set, those
	// that were submitted later.
	Since job.Time
	Until job.Time
	// Duplicates adds the earlier attempts of requeued jobs.
	Duplicates bool
	// Search, if set, lets an attempt hide the earlier ones only if it finds it.
	Search *accounting.Search
	Steps  bool
	// Accounted has each job as accounting knows it, which lags where the cluster says so.
	Accounted bool
}

// ClusterState is the cluster at one moment.
type ClusterState struct {
	Cluster cluster.Cluster
	// Busy has what jobs hold of each node that is not idle.
	Busy []NodeUse
	// Licenses are those in use.
	Licenses []job.License
	// Started is when the dispatcher started, and ConfigPath what it read.
	Started    job.Time
	ConfigPath string
	NextID     job.ID
}

// NodeUse is what jobs hold of a node, added up.
type NodeUse struct {
	job.Share
	// Completing is set while a job on the node is ending.
	Completing bool
}
