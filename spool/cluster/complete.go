package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sloop/compat/hostlist"
	"sloop/compat/job"
)

// The names of what a cluster has when its file declares none.
const (
	usualPartition = "main"
	usualAccount   = "default"
)

// complete fills in what the file left to the defaults, and checks the whole.
func (d *draft) complete(s Source) error {
	d.PreemptMode = d.usualPreemptMode()
	d.completeNodes(s.Host)
	d.completePartitions()
	d.completeAccounts()
	if err := d.completeAssociations(); err != nil {
		return err
	}
	if culprit, err := d.check(); err != nil {
		table := cmp.Or(d.origins[idOf(culprit)], new(value))
		if flaw, ok := errors.AsType[*flaw](err); ok {
			return table.at(flaw.key).blame(err)
		}
		return table.blame(err)
	}
	d.personalise(s.Owner)
	d.number()
	d.sortNodes()
	return nil
}

func (d *draft) completeNodes(machine Host) {
	d.Host.Memory = cmp.Or(d.Host.Memory, machine.Memory)
	if d.Runner.PretendGPUs {
		d.Host.GPUs = nil
	}
	d.Host.GPUs = slices.Clone(d.Host.GPUs)
	for i, gpu := range d.Host.GPUs {
		if slices.ContainsFunc(d.excludedGPUs, func(name string) bool {
			return name == strconv.Itoa(i) || name == gpu.UUID || strings.Trim(name, "0123456789") != "" && gpu.Is(name)
		}) {
			d.Host.GPUs[i].Withheld = "exclude_gpus names it"
		}
	}
	switch {
	case d.Open:
		name, _, _ := strings.Cut(d.Host.Name, ".")
		node := NewNode(cmp.Or(name, "localhost"))
		node.CPUs, node.Memory = cmp.Or(d.hostCPUs, len(machine.CPUs), 1), max(d.Host.Memory, 1)
		node.GRES = hostGRES(d.Host.GPUs, d.shardsPerGPU)
		d.Nodes = []Node{node}
	case d.hostCPUs > 0:
		d.Host.CPUs = machine.CPUs[:min(d.hostCPUs, len(machine.CPUs))]
	}
	if d.DefaultMemPerCPU == evenShare {
		share := func(n Node) job.Megabytes { return max(1, n.Memory/job.Megabytes(n.CPUs)) }
		d.DefaultMemPerCPU = share(slices.MinFunc(d.Nodes, func(a, b Node) int { return cmp.Compare(share(a), share(b)) }))
	}
}

func (d *draft) completePartitions() {
	if len(d.Partitions) == 0 {
		d.Partitions = []Partition{d.NewPartition(usualPartition)}
	}
	if d.DefaultPartition() == nil && (!d.NeedsPartition || d.AnyPartition) {
		d.Partitions[0].Default = true
	}
	all := keysOf(d.Nodes)
	for i := range d.Partitions {
		p := &d.Partitions[i]
		if p.Nodes == nil || len(p.Nodes) == 1 && strings.EqualFold(p.Nodes[0], "all") {
			p.Nodes = all
		}
		if p.DefaultTime == 0 && !p.MaxTime.Finite() {
			p.DefaultTime = d.defaultTime
		}
	}
}

// first returns list with the entry that has fallback's key, or else fallback, in front.
func first[T keyed](list []T, fallback T) []T {
	if declared := find(list, fallback.key()); declared != nil {
		fallback = *declared
	}
	return slices.Insert(slices.DeleteFunc(list, func(item T) bool { return item.key() == fallback.key() }), 0, fallback)
}

func (d *draft) completeAccounts() {
	d.QOS = first(d.QOS, NewQOS(NormalQOS))
	d.Accounts = first(d.Accounts, NewAccount(RootAccount, ""))
	if len(d.Accounts) == 1 {
		d.Accounts = append(d.Accounts, NewAccount(usualAccount, ""))
	}
	granted := slices.ContainsFunc(d.Accounts, func(a Account) bool { return a.QOS != nil || a.AddedQOS != nil }) ||
		slices.ContainsFunc(d.users, func(u *userEntry) bool { return u.QOS != nil || u.AddedQOS != nil })
	if root := &d.Accounts[0]; !granted {
		root.QOS = keysOf(d.QOS)
	} else if root.QOS == nil {
		root.QOS = []string{NormalQOS}
	}
}

// maxAssociations bounds the product of users and their accounts.
const maxAssociations = 100_000

func (d *draft) completeAssociations() error {
	if len(d.users) == 0 {
		everyone := newUserEntry()
		everyone.names, everyone.origin = []string{AnyUser}, new(value)
		d.users = append(d.users, everyone)
	}
	all := keysOf(d.Accounts[1:])
	for _, u := range d.users {
		if u.accounts == nil {
			u.accounts = all
		}
		if u.defaultAccount != "" && !slices.Contains(u.accounts, u.defaultAccount) {
			u.accounts = append(slices.Clone(u.accounts), u.defaultAccount)
		}
		if len(d.Associations)+len(u.names)*len(u.accounts) > maxAssociations {
			return u.origin.blame(fmt.Errorf("more than %d pairs of a user and an account", maxAssociations))
		}
		for _, name := range u.names {
			for _, account := range u.accounts {
				a := Association{User: name, Account: account, Partition: u.partition, Default: account == u.defaultAccount, Terms: u.Terms}
				if err := declare(d, &d.Associations, a, u.origin); err != nil {
					return err
				}
			}
		}
	}
	d.markDefaults()
	return nil
}

// markDefaults leaves each user with exactly one default association.
func (c *Cluster) markDefaults() {
	chosen := map[string]int{}
	for i, a := range c.Associations {
		if earlier, seen := chosen[a.User]; !seen || a.Default && !c.Associations[earlier].Default {
			chosen[a.User] = i
		}
	}
	for i, a := range c.Associations {
		c.Associations[i].Default = chosen[a.User] == i
	}
}

// personalise gives the one user of a personal spool the associations of AnyUser
// under their own name, so that commands show and change them as in Slurm.
func (d *draft) personalise(owner string) {
	holds := func(user string) bool {
		return slices.ContainsFunc(d.Associations, func(a Association) bool { return a.User == user })
	}
	byGroup := slices.ContainsFunc(d.Associations, func(a Association) bool { return strings.HasPrefix(a.User, GroupPrefix) })
	if owner != "" && !d.Shared && !byGroup && !holds(owner) {
		for i, a := range d.Associations {
			if a.User == AnyUser {
				d.Associations[i].User = owner
			}
		}
	}
	if (d.Shared || owner != "" && owner != RootUser) && !holds(RootUser) {
		d.Associations = append(d.Associations, Association{User: RootUser, Account: RootAccount, Default: true, Terms: Terms{Shares: 1}})
	}
}

// sortNodes puts every list of nodes in Slurm's order. It writes to c's own
// lists, but not to those inside their entries.
func (c *Cluster) sortNodes() {
	sorted := func(names []string) []string {
		return slices.Compact(slices.SortedFunc(slices.Values(names), hostlist.Compare))
	}
	slices.SortFunc(c.Nodes, func(a, b Node) int { return hostlist.Compare(a.Name, b.Name) })
	for i, p := range c.Partitions {
		c.Partitions[i].Nodes = sorted(p.Nodes)
	}
	for i, r := range c.Reservations {
		c.Reservations[i].Nodes = sorted(r.Nodes)
	}
}
