package srun

import (
	"slices"
	"strings"

	"sloop/compat/job"
	"sloop/spool/cluster"
	"sloop/spool/sched"
	"sloop/spool/wire"
)

const errThreadsPerCore job.Code = "Cannot request more threads per core than the job allocation"

// matchHardware holds a step in a running job to what its nodes are. The
// supervisor knows only the job's share of them, so this asks the dispatcher,
// and only for a step that names features or threads.
func (s *step) matchHardware(p *part) error {
	shape := &p.shape
	threads, constrained := threadsPerCore(&shape.Resources), typed(p.Options, "constraint") && p.Constraint != ""
	if s.job.Setting.Open || threads <= 1 && !constrained {
		return nil
	}
	state, err := wire.Cluster.Do(s.client, &wire.None{})
	if err != nil {
		return err
	}
	own := job.NodeNames(p.record.Allocation.Shares)
	nodes := slices.DeleteFunc(slices.Clone(state.Cluster.Nodes), func(n cluster.Node) bool { return !slices.Contains(own, n.Name) })
	held := threadsPerCore(&p.record.Resources)
	if held > 0 && threads > held || slices.ContainsFunc(nodes, func(n cluster.Node) bool { return threads > max(1, n.ThreadsPerCore) }) {
		return errThreadsPerCore
	}
	if !constrained {
		return nil
	}
	// Unlike a job, a step may name only one feature.
	has := func(n cluster.Node) bool { return slices.Contains(n.Features, p.Constraint) }
	if !slices.ContainsFunc(state.Cluster.Nodes, has) {
		return sched.ErrInvalidFeature
	}
	for _, node := range slices.DeleteFunc(nodes, has) {
		shape.Exclude = strings.TrimPrefix(shape.Exclude+","+node.Name, ",")
	}
	return nil
}

// threadsPerCore is 0 where no number was asked for.
func threadsPerCore(r *job.Resources) int {
	if r.Topology == nil {
		return 0
	}
	return r.Topology.ThreadsPerCore
}
