package offline

import (
	"slices"

	"sloop/cmd/internal/cli"
	"sloop/compat/job"
	"sloop/spool/cluster"
	"sloop/spool/sched"
)

// Admit asks the scheduler, over an empty queue, whether the cluster would take j now. It leaves j as it is.
func Admit(c *cluster.Cluster, j *job.Job) error {
	j = j.Clone()
	j.StartHeld, j.SubmitTime = false, job.TimeOf(cli.Now())
	view := sched.View{
		Cluster: c, Queue: sched.NewQueue(), Usage: &sched.Usage{}, Tally: &sched.Tally{},
		Job: func(job.ID) *job.Job { return nil },
		Groups: func(uid job.UID) []string {
			if uid != Me().UID {
				return []string{j.Group}
			}
			return MyGroups()
		},
	}
	return sched.Admit(view, j, sched.Admission{}, j.SubmitTime)
}

// OtherPartitions names those that would take j, and that it does not ask for.
func OtherPartitions(c *cluster.Cluster, j *job.Job) (names []string) {
	for _, p := range c.Partitions {
		moved := j.Clone()
		moved.Partitions = []string{p.Name}
		if !slices.Contains(j.Partitions, p.Name) && !p.Hidden && !c.AnyPartition && Admit(c, moved) == nil {
			names = append(names, p.Name)
		}
	}
	return names
}

// GPUPartitions names those that have a node with a GPU.
func GPUPartitions(c *cluster.Cluster) (names []string) {
	hasGPU := map[string]bool{}
	for _, node := range c.Nodes {
		hasGPU[node.Name] = cluster.SizeOf(node).GPUs > 0
	}
	for _, p := range c.Partitions {
		if !p.Hidden && slices.ContainsFunc(p.Nodes, func(node string) bool { return hasGPU[node] }) {
			names = append(names, p.Name)
		}
	}
	return names
}
