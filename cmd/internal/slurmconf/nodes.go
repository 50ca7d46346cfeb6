package slurmconf

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sloop/compat/hostlist"
	"sloop/spool/cluster"
)

func expand(list string) ([]string, error) {
	names, err := hostlist.Expand(list)
	if err != nil {
		return nil, fmt.Errorf("%.80q is not a list of nodes", list)
	}
	return names, nil
}

// observed is what scontrol says of a node's or a partition's present state.
const observed = "State Reason Arch CPUAlloc CPUEfctv CPULoad ActiveFeatures GresDrain GresUsed OS AllocMem FreeMem Partitions " +
	"BootTime SlurmdStartTime LastBusyTime ResumeAfterTime CfgTRES AllocTRES CurrentWatts AveWatts TotalCPUs TotalNodes TRES NodeIndices"

func (im *importer) readNodes(r record) error {
	if isAny(r.pairs[0].Value, "DEFAULT") {
		im.nodeDefaults = append(im.nodeDefaults, r.pairs[1:]...)
		return nil
	}
	names, err := expand(r.pairs[0].Value)
	if err != nil {
		return err
	}
	r.pairs = slices.Concat(im.nodeDefaults, r.pairs[1:])
	line := nodeLine{Node: cluster.Node{Weight: 1}}
	im.set("nodes", append(line.parameters(), parameter{"Version", binding{read: im.readVersion}}, accepting(observed)), r.pairs)
	node := line.resolve()
	// A state in slurm.conf is meant to last; one that scontrol shows is not.
	if state, _ := r.get("State"); !r.has("CPUTot") {
		im.dynamic.noteFuture(names, isAny(state, "FUTURE"))
		node.Down, node.Drain = isAny(state, "DOWN", "FUTURE"), isAny(state, "DRAIN")
		node.Reason, _ = r.get("Reason")
	}
	for _, node.Name = range names {
		if i, known := im.nodeIndex[node.Name]; known {
			im.Nodes[i] = node
		} else {
			im.nodeIndex[node.Name], im.Nodes = len(im.Nodes), append(im.Nodes, node)
		}
	}
	return nil
}

// resolve works out the counts that were not given, as Slurm does.
func (n *nodeLine) resolve() cluster.Node {
	node, cores := n.Node, max(n.coresPerSocket, 1)
	node.ThreadsPerCore, node.Memory = max(node.ThreadsPerCore, 1), max(node.Memory, 1)
	node.Sockets = cmp.Or(node.Sockets, max(n.boards, 1)*n.socketsPerBoard, node.CPUs/(cores*node.ThreadsPerCore), 1)
	node.CPUs = cmp.Or(node.CPUs, node.Sockets*cores*node.ThreadsPerCore)
	if node.CPUs == node.Sockets*cores || node.CPUs%(node.Sockets*node.ThreadsPerCore) != 0 {
		node.ThreadsPerCore = 1 // Slurm counts cores here, not threads
	}
	if node.CPUs%node.Sockets != 0 {
		node.Sockets = 1
	}
	return node
}

// readGRES takes nothing: Slurm ignores a type in gres.conf that slurm.conf does not give too.
func (im *importer) readGRES(r record) error {
	im.set("gres.conf", []parameter{accepting("NodeName Name Type Count AutoDetect")}, r.pairs)
	return nil
}

func (im *importer) readNodeSet(r record) error {
	list, _ := r.get("Nodes")
	feature, _ := r.get("Feature")
	names, err := im.members(list)
	for _, node := range im.Nodes {
		if slices.Contains(node.Features, feature) {
			names = append(names, node.Name)
		}
	}
	if len(names) == 0 && feature != "" {
		names = im.standIns(feature, feature)
	}
	im.nodeSets[r.pairs[0].Value] = names
	return err
}

// members lists the nodes that a list of nodes and node sets names, in the cluster's order.
func (im *importer) members(list string) ([]string, error) {
	if isAny(list, "(null)") {
		list = ""
	}
	if isAny(list, "ALL") && len(im.Nodes) == 0 {
		im.standIns("dynamic")
	}
	names, err := expand(list)
	wanted := map[string]bool{}
	for _, name := range names {
		set, isSet := im.nodeSets[name]
		if _, isNode := im.nodeIndex[name]; !isNode && !isSet && !isAny(name, "ALL") {
			im.omit("nodes that are named but not described", name)
		}
		for _, member := range append(set, name) {
			wanted[member] = true
		}
	}
	found := []string{}
	for _, node := range im.Nodes {
		if wanted[node.Name] || isAny(list, "ALL") {
			found = append(found, node.Name)
		}
	}
	return found, err
}

func (im *importer) readPartition(r record) (err error) {
	name := r.pairs[0].Value
	if isAny(name, "DEFAULT") {
		im.partitionDefaults = append(im.partitionDefaults, r.pairs[1:]...)
		return nil
	}
	r.pairs = slices.Concat(im.partitionDefaults, r.pairs[1:])
	p := im.NewPartition(name)
	list, _ := r.get("Nodes")
	p.Nodes, err = im.members(list)
	if err != nil {
		return err
	}
	// scontrol shows Exclusive=NODE ahead of an OverSubscribe=NO, which does not undo it.
	if kind, given := r.get("Exclusive"); given {
		r.pairs = append(r.pairs, pairOf("Exclusive", kind))
	}
	im.set("partition "+name, append(partitionParameters(&p), accepting("Nodes NodeSets "+observed)), r.pairs)
	if p.AllowGroups != nil { // the real cluster's Unix groups would shut out whoever runs the twin
		im.omitSetting("partition "+name, "AllowGroups", strings.Join(p.AllowGroups, ","))
		p.AllowGroups = nil
	}
	im.Partitions = slices.DeleteFunc(im.Partitions, func(other cluster.Partition) bool { return other.Name == name })
	for i := range im.Partitions {
		im.Partitions[i].Default = im.Partitions[i].Default && !p.Default
	}
	im.Partitions = append(im.Partitions, p)
	return nil
}
