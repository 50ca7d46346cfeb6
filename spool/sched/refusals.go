package sched

import (
	"errors"

	"sloop/compat/job"
	"sloop/compat/option"
)

// The refusals that admission makes.
const (
	ErrInvalidPartition   job.Code = "Invalid partition name specified"
	ErrNoPartition        job.Code = "No partition specified or system default partition"
	ErrPartitionClosed    job.Code = "Required partition not available (inactive or drain)"
	ErrPartitionConfig    job.Code = "Requested partition configuration not available now"
	ErrGroupNotAllowed    job.Code = "User's group not permitted to use this partition"
	ErrInvalidAccount     job.Code = option.ErrInvalidAccount
	ErrInvalidQOS         job.Code = option.ErrInvalidQOS
	ErrInvalidFeature     job.Code = "Invalid feature specification"
	ErrInvalidPreference  job.Code = "Invalid preferred feature specification"
	ErrGRESSelection      job.Code = "Requested GRES option unsupported by configured SelectType plugin"
	ErrMixedGRESTypes     job.Code = "Invalid GRES specification (with and without type identification)"
	ErrInvalidLicense     job.Code = option.ErrInvalidLicense
	ErrInvalidNodeName    job.Code = "Invalid node name specified"
	ErrInvalidReservation job.Code = "Requested reservation is invalid"
	ErrReservationAccess  job.Code = "Access denied to requested reservation"
	ErrNodeCount          job.Code = option.ErrNodeCount
	ErrNotInPartition     job.Code = "Requested nodes not in this partition"
	ErrTimeMin            job.Code = "Invalid time-min specification (exceeds job's time or other limits)"
	ErrPolicy             job.Code = "Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)"
	ErrNoPreemption       job.Code = "Preemption is required but is disabled on this system"
)

// UsesID reports whether Slurm makes a refusal only after it has given the job an id,
// and so keeps a record of it as FAILED.
func UsesID(err error) bool {
	return errors.Is(err, job.ErrNodeConfiguration) || errors.Is(err, ErrPartitionConfig)
}
