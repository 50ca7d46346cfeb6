package live

import (
	"slices"

	"sloop/compat/job"
	"sloop/spool/sched"
	"sloop/spool/wire"
)

// loseNodes deals with a running job whose nodes may be down. Under --no-kill it goes on
// with the others, unless its script's is gone.
func (q *Queue) loseNodes(j *job.Job, down map[string]bool) {
	shares := j.Allocation.Shares
	switch lost := slices.IndexFunc(shares, func(s job.Share) bool { return down[s.Node] }); {
	case lost < 0 || j.Completing:
	case lost > 0 && j.NoKill:
		smaller := j.Clone()
		q.shrink(smaller, func(node string) bool { return !down[node] })
		q.put(smaller)
		q.tell(smaller, wire.Order{Update: smaller})
	default:
		q.failNode(j, shares[lost].Node, "node "+shares[lost].Node+" was set down")
	}
}

// shrink takes nodes from a running job, in a record that has yet to be put.
func (q *Queue) shrink(j *job.Job, keeps func(node string) bool) {
	past := j.Clone()
	past.Allocation = sched.Shrink(q.view(), j, keeps)
	q.meta.Usage.Charge(q.cluster, past, q.now) // its end will charge only what it still has
	j.ResizeTime, q.metaChanged, q.replan = q.now, true, true
}

// keepNodes has the job of an update give up all but the named nodes, among which must be its script's.
func (a *jobUpdate) keepNodes(names []string) error {
	held := a.job.Allocation
	switch {
	case slices.ContainsFunc(names, func(name string) bool { return !held.Has(name) }), !slices.Contains(names, held.Shares[0].Node):
		return sched.ErrInvalidNodeName
	case a.job.Completing:
		return job.ErrNotSupported
	case slices.ContainsFunc(held.Shares, func(s job.Share) bool { return !slices.Contains(names, s.Node) }):
		a.kept = names
	}
	return nil
}
