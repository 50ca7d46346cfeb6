package cluster

import "slices"

// mend drops the references that lead nowhere. It writes to c's own lists, but
// not to those inside their entries. Lists that grant access keep their dangling
// names, as an emptied one would admit everybody.
func (c *Cluster) mend() {
	known := c.checker()
	mendNodes(c.Nodes)
	usual := c.DefaultPartition()
	for i := range c.Partitions {
		p := &c.Partitions[i]
		p.Nodes, p.QOS, p.Default = known.nodes.keep(p.Nodes), known.qos.keepOne(p.QOS), p == usual
	}
	for i := range c.Reservations {
		r := &c.Reservations[i]
		r.Nodes, r.Partition = known.nodes.keep(r.Nodes), known.partitions.keepOne(r.Partition)
	}
	for i, q := range c.QOS {
		c.QOS[i].Preempts = known.qos.keep(q.Preempts)
	}
	for i := range c.Accounts {
		a := &c.Accounts[i]
		if a.Name != RootAccount && (known.accounts.lacks(a.Parent) || c.circular(a.Name)) {
			a.Parent = RootAccount
		}
		known.mendTerms(&a.Terms)
	}
	c.Associations = slices.DeleteFunc(c.Associations, func(a Association) bool { return known.accounts.lacks(a.Account) })
	for i := range c.Associations {
		known.mendTerms(&c.Associations[i].Terms)
	}
	for i, u := range c.Users {
		c.Users[i].Coordinates = known.accounts.keep(u.Coordinates)
	}
	c.markDefaults()
	c.number()
	c.sortNodes()
}

// mendNodes flattens a layout of sockets and threads that no longer fits the CPUs.
func mendNodes(nodes []Node) {
	for i, n := range nodes {
		if checkNode(n) != nil {
			nodes[i].Sockets, nodes[i].ThreadsPerCore = 1, 1
		}
	}
}

// circular reports whether an account is among those above itself.
func (c *Cluster) circular(account string) bool {
	return slices.ContainsFunc(c.Chain(account), func(above *Account) bool { return above.Parent == account })
}

func (c checker) mendTerms(t *Terms) {
	t.QOS, t.DefaultQOS = c.qos.keep(t.QOS), c.qos.keepOne(t.DefaultQOS)
	t.AddedQOS, t.RemovedQOS = c.qos.keep(t.AddedQOS), c.qos.keep(t.RemovedQOS)
	if t.QOS != nil { // the file has given a whole list since
		t.AddedQOS, t.RemovedQOS = nil, nil
	}
}

// keep returns the names that are in s, or nil.
func (s nameSet) keep(names []string) []string {
	names = slices.DeleteFunc(slices.Clone(names), s.lacks)
	if len(names) == 0 {
		return nil
	}
	return names
}

func (s nameSet) keepOne(name string) string {
	if s.lacks(name) {
		return ""
	}
	return name
}
