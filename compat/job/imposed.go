package job

import "cmp"

// Imposed is what the rules of a partition make of a request, which itself stays as it was asked.
// A zero field changes nothing.
type Imposed struct {
	// Memory replaces the request's where MemoryPer is set.
	Memory    Megabytes
	MemoryPer Scope
	// CPUsPerTask and MinCPUsPerNode are raised to pay for memory.
	CPUsPerTask, MinCPUsPerNode int
	// ShownCPUs is the least that Slurm then shows for the job while it waits.
	ShownCPUs int
	// CPUsPerGPU and MemoryPerGPU are the partition's defaults. Slurm shows them even where the job overrides them.
	CPUsPerGPU   int
	MemoryPerGPU Megabytes
	Sharing      Sharing
	// MayShare is set where the job has not said whether it would oversubscribe, and the partition allows that.
	// MustShare is set where it does not ask.
	MayShare, MustShare bool
}

// Shares reports whether a job with that sharing of its own lets others run on its CPUs under i, which may be nil.
func (i *Imposed) Shares(own Sharing) bool {
	if i == nil {
		return own == Oversubscribe
	}
	return i.MustShare || own == Oversubscribe && i.Sharing != Exclusive
}

// Apply returns r as it stands under i, which may be nil.
func (i *Imposed) Apply(r *Resources) *Resources {
	if i == nil {
		return r
	}
	sized := *r
	if i.MemoryPer != 0 {
		sized.Memory, sized.MemoryPer = i.Memory, i.MemoryPer
	}
	sized.CPUsPerTask, sized.MinCPUsPerNode = cmp.Or(i.CPUsPerTask, r.CPUsPerTask), cmp.Or(i.MinCPUsPerNode, r.MinCPUsPerNode)
	sized.Sharing = cmp.Or(i.Sharing, r.Sharing)
	return &sized
}

// Imposition is that of the partition in which j started, or else that of its first. It may be nil.
func (j *Job) Imposition() *Imposed {
	if j.Allocation != nil {
		return j.Allocation.Imposed
	}
	return j.Imposed
}

// Sized is j's request under its Imposition. It must not be changed.
func (j *Job) Sized() *Resources { return j.Imposition().Apply(&j.Resources) }
