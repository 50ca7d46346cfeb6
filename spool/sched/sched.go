// Package sched owns the decisions about jobs: whether one is admitted, its priority,
// and when and where it runs.
//
// It does no I/O and reads no clock. A View and a time go in, and a Plan comes out
// for the dispatcher to commit. Nothing here is safe for concurrent use.
//
// A pass of Schedule walks the Queue in order. Each job is tried against a ledger of
// what is held now and what is promised to the jobs ahead of it. One that fits
// starts; one that does not is given a reason. Before a later job may overtake it,
// the planner gives it a promise of its own.
package sched

import (
	"sloop/compat/job"
	"sloop/spool/cluster"
)

// View is what the scheduler knows.
type View struct {
	Cluster *cluster.Cluster
	Queue   *Queue
	// Running holds every job that occupies its allocation, suspended and completing
	// ones too.
	Running []*job.Job
	Usage   *Usage
	Tally   *Tally
	// Job returns any live record, or nil. Only the leader of a heterogeneous job is
	// in the Queue.
	Job func(job.ID) *job.Job
	// Groups returns the names of a user's Unix groups.
	Groups func(job.UID) []string
}

// Plan is what should happen now. Apply Preempt before Start.
type Plan struct {
	Start   []Start
	Wait    []Wait
	Preempt []Preemption
	// Resume lists the jobs, suspended by preemption, whose CPUs are free again.
	Resume []job.ID
	// Wake is the next time at which the answer can change without an event, or 0.
	Wake job.Time
}

// Start starts a job. The record of an array's waiting tasks appears once for each
// task to start, and the components of a heterogeneous job together, leader first.
type Start struct {
	Job       job.ID
	Partition string
	TimeLimit job.Minutes
	// Allocation lacks only HostCPUs.
	Allocation *job.Allocation
	// Adaptations come on top of those made at admission.
	Adaptations []job.Adaptation
}

// Wait gives a job a new reason.
type Wait struct {
	Job    job.ID
	Reason job.Reason
	Detail string
}

// Preemption makes a job give way. It is repeated in each plan throughout the grace
// time. The job's PreemptedBy must be set until it has been requeued or resumed.
type Preemption struct {
	Job, By job.ID
	Mode    cluster.PreemptMode
	Grace   job.Span
}

func (v View) groups(uid job.UID) []string {
	if v.Groups == nil {
		return nil
	}
	return v.Groups(uid)
}

// components returns the jobs that start together with j, which comes first.
func (v View) components(j *job.Job) []*job.Job {
	jobs := []*job.Job{j}
	for i := 1; i < j.HetSize && j.HetID == j.ID && v.Job != nil; i++ {
		if other := v.Job(j.ID + job.ID(i)); other != nil && other.State == job.Pending {
			jobs = append(jobs, other)
		}
	}
	return jobs
}
