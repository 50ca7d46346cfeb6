package slurmconf

import (
	"errors"
	"fmt"
	"strings"

	"sloop/compat/clause"
	"sloop/compat/release"
	"sloop/spool/cluster"
)

// Twin is a real cluster as sloop can describe it.
type Twin struct {
	// TOML is a cluster.toml that loads.
	TOML string
	// Fateful lists what was left out or guessed and can change what becomes of a job. Harmless lists the rest.
	Fateful, Harmless []string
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
	fateful, harmless omissions
	// nodeDefaults and partitionDefaults are the pairs of the DEFAULT entries so far.
	nodeDefaults, partitionDefaults []clause.Clause
	nodeIndex                       map[string]int
	nodeSets                        map[string][]string
	associationIndex                map[holder]int
	// configured is set once the input has a setting of the whole cluster. Those that it lacks then have Slurm's defaults.
	configured bool
	enforced   enforcement
	selector   selector
	dynamic    dynamicNodes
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
		Cluster: slurmDefaults(), fateful: omissions{}, harmless: omissions{},
		nodeIndex: map[string]int{}, nodeSets: map[string][]string{}, associationIndex: map[holder]int{},
	}
	for _, pattern := range s.missing {
		im.omit("included files that were not found", pattern)
	}
	for _, p := range im.passes() {
		for _, r := range s.records {
			if err := p.run(r); err != nil {
				return nil, fmt.Errorf("%s: %w", r.place, err)
			}
		}
	}
	if len(im.Nodes) == 0 {
		return nil, errors.New("found no nodes: give a slurm.conf, or the saved output of `scontrol show nodes`")
	}
	if !im.configured {
		im.omit("settings", "none were given (Slurm's defaults are assumed: add the output of `scontrol show config`)")
		im.enforced = enforcement{accounts: true, qos: true, limits: true} // why else would they be given?
	}
	im.selector.apply(&im.Policy)
	im.wakeFutureNodes()
	im.Runner.JobMemory = usualJobMemory
	im.NeedsPartition = len(im.Partitions) > 0 && im.DefaultPartition() == nil
	if err := im.completeAccounts(user); err != nil {
		return nil, err
	}
	return im.twin()
}

// usualJobMemory keeps a twin of many nodes from starting more jobs than a laptop can hold.
const usualJobMemory = 256

// passes is in an order in which nothing is read before what it refers to.
func (im *importer) passes() []pass {
	return []pass{
		{func(r record) bool { return !r.listed }, checkFilledIn},
		{isEntry, checkEntry},
		{func(r record) bool { return !r.listed && r.words == nil && !isEntry(r) }, im.readSettings},
		{starting("LicenseName"), im.readLicense},
		{func(r record) bool { return starting("NodeName")(r) && !isGRES(r) }, im.readNodes},
		{isGRES, im.readGRES},
		{starting("NodeSet"), im.readNodeSet},
		{starting("PartitionName"), im.readPartition},
		{starting("ReservationName"), func(r record) error { im.omit("reservations", r.pairs[0].Value); return nil }},
		{func(r record) bool { return r.listed }, im.readListed},
		{func(r record) bool { return r.words != nil }, im.readCommand},
	}
}

func (p pass) run(r record) error {
	if !p.about(r) {
		return nil
	}
	return p.read(r)
}

func isEntry(r record) bool {
	return starting("NodeName", "Name", "NodeSet", "PartitionName", "LicenseName", "ReservationName")(r)
}

func isGRES(r record) bool {
	return starting("Name")(r) || starting("NodeName")(r) && (r.has("Name") || r.has("AutoDetect"))
}

func checkEntry(r record) error {
	if name := r.pairs[0]; name.Value == "" || strings.Contains(name.Value, " ") {
		return fmt.Errorf("%s needs one name or list, not %.80q", name.Name, name.Value)
	}
	return nil
}

func (im *importer) twin() (*Twin, error) {
	twin := &Twin{TOML: cluster.Format(im.Cluster), Fateful: im.fateful.lines(), Harmless: im.harmless.lines()}
	if _, err := cluster.Parse(cluster.Source{Path: "the twin", Text: []byte(twin.TOML)}); err != nil {
		return nil, err
	}
	return twin, nil
}

// set reads pairs through a table, and notes those that have no counterpart and say something.
func (im *importer) set(part string, table []parameter, pairs []clause.Clause) {
	for _, pair := range pairs {
		switch p := findParameter(table, pair.Name); {
		case p != nil && p.read(pair.Value) != nil:
			im.omit(part, pair.Name+"="+pair.Value)
		case p == nil && saysSomething(pair):
			im.omitSetting(part, pair.Name, pair.Value)
		}
	}
}

func saysSomething(pair clause.Clause) bool {
	if isAny(pair.Name, "OverTimeLimit") && isAny(pair.Value, "UNLIMITED") || isAny(pair.Name, "PropagateResourceLimits") && isAny(pair.Value, "NONE") {
		return true
	}
	return !isUnset(pair.Value) && !isAny(pair.Value, "0", "NO", "0 sec", "00:00:00")
}

// accepting is a parameter that needs no reading.
func accepting(names string) parameter {
	return parameter{names, binding{read: func(string) error { return nil }}}
}

// flags reads a list of words, in capitals, and notes those that take refuses.
func (im *importer) flags(key string, take func(flag string) bool) binding {
	return binding{read: func(value string) error {
		for flag := range strings.SplitSeq(value, ",") {
			if !isUnset(flag) && !take(strings.ToUpper(flag)) {
				im.omitSetting("settings", key, flag)
			}
		}
		return nil
	}}
}

func (im *importer) readSettings(r record) error {
	im.configured = im.configured || !r.has("AutoDetect")
	im.set("settings", im.settings(), r.pairs)
	if mode, _ := r.get("PreemptMode"); im.PreemptMode != cluster.PreemptSuspend && strings.Contains(strings.ToUpper(mode), "GANG") {
		im.omitSetting("settings", "PreemptMode", "GANG")
	}
	return nil
}

func (im *importer) settings() []parameter {
	return append(clusterParameters(im.Cluster),
		accepting("GresTypes AccountingStorageTRES AutoDetect"),
		parameter{"SLURM_VERSION", binding{read: im.readVersion}},
		parameter{"MaxNodeCount", number(&im.dynamic.most)},
		parameter{"SelectType", binding{read: im.selector.readType}},
		parameter{"SelectTypeParameters", im.flags("SelectTypeParameters", im.selector.readParameter)},
		parameter{"PriorityFlags", im.flags("PriorityFlags", func(flag string) bool {
			im.Priority.BillsLargest = im.Priority.BillsLargest || flag == "MAX_TRES"
			return flag == "MAX_TRES"
		})},
		parameter{"AccountingStorageEnforce", binding{read: func(value string) error {
			if isAny(value, "ALL") { // which elsewhere says nothing
				value = "limits,qos,wckeys"
			}
			return im.flags("AccountingStorageEnforce", im.enforced.read).read(value)
		}}},
	)
}

// readVersion takes the first that it is given: the controller's comes before a node's.
func (im *importer) readVersion(text string) error {
	version, ok := release.Read(text)
	if !ok || im.Slurm != 0 {
		return nil
	}
	im.Slurm = version.Nearest()
	if im.Slurm != version {
		im.omit("settings", "Slurm "+text+" (the twin behaves as "+im.Slurm.Name()+")")
	}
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
