package cluster

import (
	"fmt"
	"slices"
	"strings"
)

// section is one kind of table in the file.
type section struct {
	// header is as it is written: "[host]" or "[[nodes]]".
	header  string
	meaning string
	// keys are bound to the draft for a single table, and to a blank entry otherwise.
	keys []key
	read func(*value) error
}

func (s section) name() string {
	name, _, _ := strings.Cut(strings.Trim(s.header, "[]"), ".")
	return name
}

// sections lists the file's tables in the order in which they are read: a table
// takes its defaults from those before it.
func (d *draft) sections() []section {
	modules := mapSlot("", &d.Site.Modules, func(_ string, m *Module) slot {
		return slot{read: func(v *value) error { return readTable(v, "a module", moduleKeys(m)) }}
	})
	return []section{
		single("[cluster]", "Rules for the whole cluster.", d.clusterKeys()),
		single("[host]", "What the real machine offers.", d.hostKeys()),
		single("[runner]", "How jobs are confined.", d.runnerKeys()),
		single("[priority]", "The order of the queue.", d.priorityKeys()),
		single("[delays]", "Slurm's delays, for testing code that must cope with them. `time_scale` shortens them.", d.delayKeys()),
		single("[site]", "What happens around each job.", d.siteKeys()),
		single("[per_user]", "What one user may take of the service. 0 is no bound.", d.quotaKeys()),
		{`[modules."NAME"]`, "A module for `module load`. Once there is one, loading any other fails.", moduleKeys(&Module{}), modules.read},
		repeating("[[nodes]]", "Pretend nodes that are alike. Without any, the cluster is open and its one node is the host.", newNodeGroup, d.addNodes),
		repeating("[[partitions]]", "A queue. Without any there is one, `main`, and the open cluster accepts every name.", d.newPartition, d.addPartition),
		repeating("[[qos]]", "A quality of service. `normal` always exists. Unless an account or a user lists its `qos`, everyone may use all.", newQOS, d.addQOS),
		repeating("[[accounts]]", "An account. Its users and the accounts below it inherit its QOS and its `max_` limits.", newAccountEntry, d.addAccount),
		repeating("[[users]]", "Who may charge which accounts. Without any, and without `groups`, everyone may charge all.", newUserEntry, d.addUser),
		repeating("[[reservations]]", "Nodes or licences that are set aside for a time.", func() *Reservation { return &Reservation{} }, d.addReservation),
	}
}

func single(header, meaning string, keys []key) section {
	return section{header, meaning, keys, func(v *value) error { return readTable(v, header, keys) }}
}

// entry is what one of several tables of the same name is read into.
type entry interface{ keys() []key }

func repeating[T entry](header, meaning string, blank func() T, add func(T, *value) error) section {
	return section{header, meaning, blank().keys(), func(v *value) error {
		if v.shape != listShape {
			return fmt.Errorf("write %s, with two brackets, above each one", header)
		}
		for _, table := range v.items {
			item := blank()
			if err := readTable(table, header, item.keys()); err != nil {
				return err
			}
			if err := add(item, table); err != nil {
				return table.blame(err)
			}
		}
		return nil
	}}
}

// match returns the table's value for each of the names, or nil, and refuses any other key.
func match(table *value, where string, names []string) ([]*value, error) {
	if table.shape != tableShape {
		return nil, table.blame(fmt.Errorf("expected one table, %s", where))
	}
	values := make([]*value, len(names))
	for _, item := range table.items {
		i := slices.Index(names, canonical(item.name))
		if i < 0 {
			return nil, item.blame(fmt.Errorf("unknown key: %s takes %s", where, strings.Join(names, ", ")))
		}
		if values[i] != nil {
			return nil, item.blame(repeated(values[i]))
		}
		values[i] = item
	}
	return values, nil
}

func readTable(table *value, where string, keys []key) error {
	names := make([]string, len(keys))
	for i, k := range keys {
		names[i] = k.name
	}
	values, err := match(table, where, names)
	for i, v := range values {
		if v == nil && keys[i].usual == required {
			return table.blame(fmt.Errorf("%s is missing", keys[i].name))
		}
		if v == nil {
			continue
		}
		if err := keys[i].read(v); err != nil {
			return v.blame(err)
		}
	}
	return err
}

func (d *draft) read(root *value) error {
	sections := d.sections()
	keys := make([]key, len(sections))
	for i, s := range sections {
		keys[i] = key{name: s.name(), slot: slot{read: s.read}}
	}
	return readTable(root, "the top of the file", keys)
}
