package dispatch

import (
	"slices"

	"sloop/compat/job"
	"sloop/spool/wire"
)

func (d *Dispatcher) describeCluster(c *caller, _ *wire.None) (*wire.ClusterState, error) {
	if c.configErr != nil {
		return nil, c.configErr
	}
	var state wire.ClusterState
	var running []*job.Job
	err := d.locked(func() error {
		state = wire.ClusterState{Cluster: *d.cluster, Started: d.started, ConfigPath: d.meta.Settings.ConfigPath(), NextID: d.meta.LastID + 1}
		running = slices.Clone(d.running)
		return nil
	})
	state.Busy, state.Licenses = inUse(running)
	return &state, err
}

// inUse adds up what jobs hold. A suspended job keeps all but its CPUs.
func inUse(running []*job.Job) (nodes []wire.NodeUse, licenses []job.License) {
	index := map[string]int{}
	for _, j := range running {
		for _, share := range j.Allocation.Shares {
			i, ok := index[share.Node]
			if !ok {
				i, index[share.Node] = len(nodes), len(nodes)
				nodes = append(nodes, wire.NodeUse{Share: job.Share{Node: share.Node}})
			}
			use := &nodes[i]
			if j.State != job.Suspended {
				use.CPUs = append(use.CPUs, share.CPUs...)
			}
			use.Memory += share.Memory
			use.GRES = append(use.GRES, share.GRES...)
			use.Completing = use.Completing || j.Completing
		}
		for _, license := range j.Licenses {
			i := slices.IndexFunc(licenses, func(l job.License) bool { return l.Name == license.Name })
			if i < 0 {
				i, licenses = len(licenses), append(licenses, job.License{Name: license.Name})
			}
			licenses[i].Count += license.Count
		}
	}
	return nodes, licenses
}
