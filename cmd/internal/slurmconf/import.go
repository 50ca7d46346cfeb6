package slurmconf

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sloop/cmd/internal/clause"
	"sloop/compat/hostlist"
	"sloop/spool/cluster"
)

// Twin is a real cluster as sloop can describe it.
type Twin struct {
	// TOML is a cluster.toml that loads.
	TOML string
	// LeftOut has a line for each part of the input that had something without a counterpart.
	LeftOut []string
}

// Import makes a twin from files or directories that hold a slurm.conf, a
// gres.conf, lines for sacctmgr, or what scontrol and sacctmgr have printed, in
// any mixture. Everyone who is not named in them gets the associations of user,
// or else of the only user that they name.
func Import(paths []string, user string) (*Twin, error) {
	s := scanner{read: map[string]bool{}}
	for _, path := range paths {
		if err := s.path(path); err != nil {
			return nil, err
		}
	}
	return translate(&s, user)
}

// importer builds a cluster from records.
type importer struct {
	*cluster.Cluster
	// omitted has, for each part of the input, the keys that were left out.
	omitted map[string][]string
	// nodeDefaults and partitionDefaults are the pairs of the DEFAULT entries so far.
	nodeDefaults, partitionDefaults []clause.Clause
	nodeIndex                       map[string]int
	nodeSets                        map[string][]string
	associationIndex                map[holder]int
	// lax is set where Slurm does not check the names of accounts and QOS.
	lax bool
}

// pass reads the records that it is about.
type pass struct {
	about func(record) bool
	read  func(record) error
}

func starting(keys ...string) func(record) bool {
	return func(r record) bool { return !r.listed && len(r.pairs) > 0 && isAny(r.pairs[0].Name, keys...) }
}

func translate(s *scanner, user string) (*Twin, error) {
	im := &importer{
		Cluster: slurmDefaults(), omitted: map[string][]string{},
		nodeIndex: map[string]int{}, nodeSets: map[string][]string{}, associationIndex: map[holder]int{},
	}
	for _, pattern := range s.missing {
		im.omit("included files that were not found", pattern)
	}
	isGRES := func(r record) bool {
		return starting("Name")(r) || starting("NodeName")(r) && (r.has("Name") || r.has("AutoDetect"))
	}
	isEntry := starting("NodeName", "Name", "NodeSet", "PartitionName", "LicenseName", "ReservationName")
	for _, p := range []pass{
		{func(r record) bool { return !r.listed && r.words == nil && !isEntry(r) }, im.readSettings},
		{starting("LicenseName"), im.readLicense},
		{func(r record) bool { return starting("NodeName")(r) && !isGRES(r) }, im.readNodes},
		{isGRES, im.readGRES},
		{starting("NodeSet"), im.readNodeSet},
		{starting("PartitionName"), im.readPartition},
		{starting("ReservationName"), func(r record) error { im.omit("reservations", r.pairs[0].Value); return nil }},
		{func(r record) bool { return r.listed }, im.readListed},
		{func(r record) bool { return r.words != nil }, im.readCommand},
	} {
		for _, r := range s.records {
			if !p.about(r) {
				continue
			}
			if err := p.read(r); err != nil {
				return nil, fmt.Errorf("%s: %w", r.place, err)
			}
		}
	}
	if len(im.Nodes) == 0 {
		return nil, errors.New("found no nodes: give a slurm.conf, or the saved output of `scontrol show nodes`")
	}
	if err := im.completeAccounts(user); err != nil {
		return nil, err
	}
	return im.twin()
}

func (im *importer) twin() (*Twin, error) {
	twin := &Twin{TOML: cluster.Format(im.Cluster)}
	if _, err := cluster.Parse(cluster.Source{Path: "the twin", Text: []byte(twin.TOML)}); err != nil {
		return nil, err
	}
	for _, part := range slices.Sorted(maps.Keys(im.omitted)) {
		twin.LeftOut = append(twin.LeftOut, part+": "+strings.Join(slices.Compact(slices.Sorted(slices.Values(im.omitted[part]))), ", "))
	}
	return twin, nil
}

func (im *importer) omit(part, what string) { im.omitted[part] = append(im.omitted[part], what) }

// set reads pairs through a table, and notes those that have no counterpart and say something.
func (im *importer) set(part string, table []parameter, pairs []clause.Clause) {
	for _, pair := range pairs {
		switch p := findParameter(table, pair.Name); {
		case p != nil && p.read(pair.Value) != nil:
			im.omit(part, pair.Name+"="+pair.Value)
		case p == nil && !isUnset(pair.Value) && !isAny(pair.Value, "0", "NO", "0 sec", "00:00:00"):
			im.omit(part, pair.Name)
		}
	}
}

// accepting is a parameter that needs no reading where it has one of the values, or any if none are given.
func accepting(names string, values ...string) parameter {
	return parameter{names, binding{read: func(value string) error {
		if values != nil && !isAny(value, values...) {
			return errNoCounterpart
		}
		return nil
	}}}
}

func (im *importer) readSettings(r record) error {
	var limits cluster.Partition
	inherited := func(name string, b binding) parameter {
		return parameter{name, binding{read: func(value string) error {
			im.partitionDefaults = append(im.partitionDefaults, pairOf(name, value))
			return b.read(value)
		}}}
	}
	im.set("settings", append(clusterParameters(im.Cluster),
		inherited("MaxMemPerCPU", memory(&limits.MaxMemPerCPU)), inherited("MaxMemPerNode", memory(&limits.MaxMemPerNode)),
		accepting("GresTypes AccountingStorageTRES AutoDetect"), accepting("EnforcePartLimits", "ALL"),
		accepting("SelectTypeParameters", "CR_Core_Memory", "CR_CPU_Memory"),
		parameter{"SelectType", binding{read: func(value string) error {
			if isAny(value, "select/linear") {
				im.partitionDefaults = append(im.partitionDefaults, pairOf("OverSubscribe", "EXCLUSIVE"))
			}
			return nil
		}}},
		parameter{"AccountingStorageEnforce", binding{read: func(value string) error { im.lax = isAny(value, "none", "0", ""); return nil }}},
	), r.pairs)
	return nil
}

func (im *importer) readLicense(r record) error {
	total, _ := r.get("Total")
	var read cluster.Cluster
	if err := licenses(&read.Licenses).read(r.pairs[0].Value + ":" + total); err != nil {
		return fmt.Errorf("licence %s has no Total", r.pairs[0].Value)
	}
	im.Licenses = append(im.Licenses, read.Licenses...) // cluster.toml takes the last of a name
	return nil
}

func expand(list string) ([]string, error) {
	names, err := hostlist.Expand(list)
	if err != nil {
		return nil, fmt.Errorf("%.80q is not a list of nodes", list)
	}
	return names, nil
}

// observed is what scontrol says of a node's or a partition's present state.
const observed = "State Reason Arch CPUAlloc CPUEfctv CPULoad ActiveFeatures GresDrain GresUsed Version OS AllocMem FreeMem Partitions " +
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
	im.set("nodes", append(line.parameters(), accepting(observed)), r.pairs)
	node := line.resolve()
	// A state in slurm.conf is meant to last; one that scontrol shows is not.
	if state, _ := r.get("State"); !r.has("CPUTot") {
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

// readGRES takes from gres.conf the type of a resource that slurm.conf gives without one.
func (im *importer) readGRES(r record) error {
	name, _ := r.get("Name")
	kind, _ := r.get("Type")
	list, named := r.get("NodeName")
	names, err := expand(list)
	if !named {
		names = slices.Collect(maps.Keys(im.nodeIndex))
	}
	im.set("gres.conf", []parameter{accepting("NodeName Name Type Count AutoDetect")}, r.pairs)
	for _, nodeName := range names {
		if i, known := im.nodeIndex[nodeName]; known && kind != "" {
			node := &im.Nodes[i]
			if k := slices.IndexFunc(node.GRES, func(g cluster.GRES) bool { return g.Name == name && g.Type == "" }); k >= 0 {
				node.GRES = slices.Clone(node.GRES)
				node.GRES[k].Type = kind
			}
		}
	}
	return err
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
	im.nodeSets[r.pairs[0].Value] = names
	return err
}

// members lists the nodes that a list of nodes and node sets names, in the cluster's order.
func (im *importer) members(list string) ([]string, error) {
	if isAny(list, "(null)") {
		list = ""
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
	if p.Nodes, err = im.members(list); err != nil {
		return err
	}
	im.set("partition "+name, append(partitionParameters(&p), accepting("Nodes NodeSets "+observed)), r.pairs)
	if p.AllowGroups != nil { // the real cluster's Unix groups would shut out whoever runs the twin
		im.omit("partition "+name, "AllowGroups")
		p.AllowGroups = nil
	}
	im.Partitions = slices.DeleteFunc(im.Partitions, func(other cluster.Partition) bool { return other.Name == name })
	for i := range im.Partitions {
		im.Partitions[i].Default = im.Partitions[i].Default && !p.Default
	}
	im.Partitions = append(im.Partitions, p)
	return nil
}
