package live

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"sloop/compat/job"
	"sloop/spool/accounts"
	"sloop/spool/admin"
	"sloop/spool/cluster"
	"sloop/spool/sched"
	"sloop/spool/store"
	"sloop/spool/wire"
)

// Cluster is the cluster as it is now. It is immutable.
func (q *Queue) Cluster() *cluster.Cluster { return q.cluster }

// Configuration returns the last settings and text that described a valid cluster.
func (q *Queue) Configuration() (wire.Settings, []byte) { return q.meta.Settings, q.meta.Config }

// MergeSettings keeps, for as long as there are jobs, the settings that a
// command does not mention: a plain squeue must not shrink the cluster under them. What
// a command only inherits, its CPUs and GPUs, can then grow, by a submission.
func (q *Queue) MergeSettings(asked *wire.Settings, submits bool) wire.Settings {
	kept := q.meta.Settings
	switch {
	case asked == nil:
		return kept
	case q.unfinished == 0:
		whole := *asked
		whole.TimeScale = "" // it is for the command's own jobs
		return whole
	}
	return wire.Settings{
		Config:        cmp.Or(asked.Config, kept.Config),
		DefaultConfig: kept.DefaultConfig,
		CPUs:          cmp.Or(asked.CPUs, kept.CPUs),
		Memory:        cmp.Or(asked.Memory, kept.Memory),
		Runner:        cmp.Or(asked.Runner, kept.Runner),
		Affinity:      widen(kept.Affinity, asked.Affinity, submits),
		HiddenGPUs:    widen(kept.HiddenGPUs, asked.HiddenGPUs, submits),
	}
}

// widen adds a line to those that each allow a part of the host. An empty text allows all of it.
func widen(kept, asked string, submits bool) string {
	const longest = 1 << 16
	switch {
	case !submits || kept == "" || slices.Contains(strings.Split(kept, "\n"), asked):
		return kept
	case asked == "" || len(kept) > longest:
		return ""
	}
	return kept + "\n" + asked
}

// Configure puts into effect the cluster that settings and text describe.
func (q *Queue) Configure(settings wire.Settings, text []byte, base *cluster.Cluster) {
	if settings != q.meta.Settings || !bytes.Equal(text, q.meta.Config) {
		q.meta.Settings, q.meta.Config, q.metaChanged = settings, text, true
	}
	q.setCluster(base)
}

// setCluster puts a new base, or a new overlay, into effect.
func (q *Queue) setCluster(base *cluster.Cluster) {
	c := q.meta.Overlay.Apply(base)
	q.base, q.cluster, q.replan = base, c, true
	q.setting = &wire.Setting{
		ClusterName: c.Name, Open: c.Open, Shared: c.Shared, Policy: c.Policy, Host: c.Host, Runner: c.Runner, Site: c.Site,
	}
	down := map[string]bool{}
	for _, node := range c.Nodes {
		q.setting.NodeNames = append(q.setting.NodeNames, node.Name)
		if slices.ContainsFunc(node.GRES, func(g cluster.GRES) bool { return g.Name == job.GPU }) {
			q.setting.GPUNodes = append(q.setting.GPUNodes, node.Name)
		}
		down[node.Name] = node.Down
	}
	q.retireIdle(q.now)
	for _, j := range q.sortedJobs(func(j *job.Job) bool { return !j.State.Ended() }) {
		q.markForReview(j.ID)
	}
	for _, j := range slices.Clone(q.running) {
		q.loseNodes(q.jobs[j.ID], down)
	}
}

// Administer decides a change to nodes, a partition or a reservation, and makes it.
func (q *Queue) Administer(c *Caller, request *admin.Request) admin.Reply {
	answer := q.once(c, func() store.Answer { return store.Answer{Admin: new(q.administer(c, request))} })
	return *cmp.Or(answer.Admin, &admin.Reply{})
}

func (q *Queue) administer(c *Caller, request *admin.Request) admin.Reply {
	return admin.Do(admin.State{
		Cluster: q.cluster, Now: q.now, Unfinished: q.unfinishedJobs, Caller: c.Owner,
		Edit: func(edits *cluster.Edits) error { return q.editCluster(c, edits) },
	}, request)
}

// ChangeAccounts decides a change to accounts, users or QOS, and makes or proposes it.
func (q *Queue) ChangeAccounts(c *Caller, request *accounts.Request) accounts.Reply {
	answer := q.once(c, func() store.Answer { return store.Answer{Accounts: new(q.changeAccounts(c, request))} })
	return *cmp.Or(answer.Accounts, &accounts.Reply{})
}

func (q *Queue) changeAccounts(c *Caller, request *accounts.Request) accounts.Reply {
	user := q.cluster.User(c.User)
	return accounts.Do(accounts.State{
		Cluster: q.cluster, Unfinished: q.unfinishedJobs, Privileged: c.Admin || user.Level != cluster.NoAdmin || user.Coordinates != nil,
		Edit:        func(edits *cluster.Edits) error { return q.editCluster(c, edits) },
		ForgetUsage: func(payers []sched.Payer) error { return q.forgetUsage(c, payers) },
	}, request)
}

func (q *Queue) unfinishedJobs() []*job.Job {
	return q.sortedJobs(func(j *job.Job) bool { return !j.Over() })
}

// editCluster makes a change, if the caller administers all that it touches.
func (q *Queue) editCluster(c *Caller, edits *cluster.Edits) error {
	if !c.Admin && !q.cluster.Permits(c.User, edits) {
		return job.ErrInvalidUser
	}
	overlay, err := q.meta.Overlay.With(q.base, edits)
	if err != nil {
		return err
	}
	q.meta.Overlay, q.metaChanged = overlay, true
	if len(edits.Nodes)+len(edits.Partitions)+len(edits.DeletePartitions) > 0 {
		q.Reconfigured()
	}
	q.setCluster(q.base)
	return nil
}

// forgetUsage sets past usage to zero.
func (q *Queue) forgetUsage(c *Caller, payers []sched.Payer) error {
	if !c.Admin && q.cluster.User(c.User).Level < cluster.Operator {
		return job.ErrAccessDenied
	}
	q.meta.Usage.Forget(q.view(), payers, q.now)
	q.metaChanged, q.replan = true, true
	return nil
}

// ClusterState describes the cluster and what is in use.
func (q *Queue) ClusterState() *wire.ClusterState {
	state := &wire.ClusterState{Cluster: *q.cluster, Started: q.started, ConfigPath: q.meta.Settings.ConfigPath(), NextID: q.meta.LastID + 1}
	state.Busy, state.Licenses = inUse(q.running)
	return state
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
		for _, license := range j.LicensesUnder(j.Allocation) {
			i := slices.IndexFunc(licenses, func(l job.License) bool { return l.Name == license.Name })
			if i < 0 {
				i, licenses = len(licenses), append(licenses, job.License{Name: license.Name})
			}
			licenses[i].Count += license.Count
		}
	}
	return nodes, licenses
}
