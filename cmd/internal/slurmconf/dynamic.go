package slurmconf

import (
	"fmt"
	"slices"
	"strings"

	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/spool/cluster"
)

// dynamicNodes is what a slurm.conf says of the nodes that join once Slurm runs.
type dynamicNodes struct {
	// most is MaxNodeCount, which has room for them.
	most   int
	future map[string]bool
}

func (d *dynamicNodes) noteFuture(names []string, future bool) {
	if d.future == nil {
		d.future = map[string]bool{}
	}
	for _, name := range names {
		d.future[name] = future
	}
}

// standIns adds a few nodes for those that no line describes, if the cluster takes such.
// They are large, so that they refuse little that the real ones would take.
func (im *importer) standIns(stem string, features ...string) (names []string) {
	const count, cpus, gigabytes, gpus = 4, 64, 256, 4
	node := cluster.Node{CPUs: cpus, Sockets: 1, ThreadsPerCore: 1, Memory: gigabytes << 10, Weight: 1, Features: features}
	if strings.Contains(strings.ToLower(stem), job.GPU) {
		node.GRES = []cluster.GRES{{Name: job.GPU, Count: gpus}}
	}
	for n := 1; len(names) < count && len(im.Nodes) < im.dynamic.most; n++ {
		node.Name = fmt.Sprint(stem, n)
		if _, taken := im.nodeIndex[node.Name]; !taken {
			im.nodeIndex[node.Name], im.Nodes, names = len(im.Nodes), append(im.Nodes, node), append(names, node.Name)
		}
	}
	if names != nil {
		im.omit("dynamic nodes", fmt.Sprintf("%s are a guess (%d CPUs and %dG each: add the output of `scontrol show nodes`)",
			hostlist.Compress(names), cpus, gigabytes))
	}
	return names
}

// wakeFutureNodes brings up the FUTURE nodes of a partition that has no others: they wait for a dynamic slurmd.
func (im *importer) wakeFutureNodes() {
	for _, p := range im.Partitions {
		if len(p.Nodes) == 0 || slices.ContainsFunc(p.Nodes, func(name string) bool { return !im.dynamic.future[name] }) {
			continue
		}
		for _, name := range p.Nodes {
			im.Nodes[im.nodeIndex[name]].Down = false
		}
		im.omit("dynamic nodes", hostlist.Compress(p.Nodes)+" are taken to have joined (their State is FUTURE)")
	}
}
