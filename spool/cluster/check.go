package cluster

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sloop/compat/job"
)

// flaw is what is wrong with one key of an entry.
type flaw struct{ key, text string }

func (f *flaw) Error() string { return f.text }

func flawf(key, format string, args ...any) error { return &flaw{key, fmt.Sprintf(format, args...)} }

// nameSet holds the names that a reference may use. Where its list is open, it has all.
type nameSet struct {
	noun  string
	open  bool
	names map[string]bool
}

func nameSetOf[T keyed](noun string, list []T, open bool) nameSet {
	set := nameSet{noun, open, make(map[string]bool, len(list))}
	for _, item := range list {
		set.names[item.key()] = true
	}
	return set
}

func (s nameSet) lacks(name string) bool { return name != "" && !s.open && !s.names[name] }

// need checks the references under one key.
func (s nameSet) need(key string, names ...string) error {
	if i := slices.IndexFunc(names, s.lacks); i >= 0 {
		return flawf(key, "there is no %s %q", s.noun, names[i])
	}
	return nil
}

// checker checks entries against the cluster that they are in.
type checker struct {
	*Cluster
	nodes, partitions, qos, accounts nameSet
}

func (c *Cluster) checker() checker {
	return checker{
		c, nameSetOf("node", c.Nodes, false), nameSetOf("partition", c.Partitions, c.AnyPartition),
		nameSetOf("QOS", c.QOS, c.AnyQOS), nameSetOf("account", c.Accounts, c.AnyAccount),
	}
}

// check returns the first entry of c that has a flaw.
func (c *Cluster) check() (keyed, error) {
	return c.checker().entries(&Edits{
		Nodes: c.Nodes, Partitions: c.Partitions, Reservations: c.Reservations,
		QOS: c.QOS, Accounts: c.Accounts, Associations: c.Associations,
	})
}

// entries returns the first of those put by e that has a flaw.
func (c checker) entries(e *Edits) (culprit keyed, err error) {
	checkEach(e.Nodes, checkNode, &culprit, &err)
	checkEach(e.Partitions, c.partition, &culprit, &err)
	checkEach(e.QOS, c.qualityOfService, &culprit, &err)
	checkEach(e.Accounts, c.account, &culprit, &err)
	checkEach(e.Associations, c.association, &culprit, &err)
	checkEach(e.Users, c.user, &culprit, &err)
	checkEach(e.Reservations, c.reservation, &culprit, &err)
	return culprit, err
}

// checkEach does nothing once there is an error.
func checkEach[T keyed](list []T, check func(T) error, culprit *keyed, err *error) {
	for i := 0; i < len(list) && *err == nil; i++ {
		*culprit, *err = list[i], check(list[i])
	}
}

func checkName(key, name string) error {
	if _, err := parseName(name); err != nil {
		return &flaw{key, err.Error()}
	}
	return nil
}

func checkNode(n Node) error {
	const maxGPUs = 1024
	switch {
	case strings.ContainsAny(n.Name, "/[]"):
		return flawf("names", "%q is not a host name", n.Name)
	case n.Memory < 1:
		return flawf("memory", "a node needs some memory")
	case min(n.CPUs, n.Sockets, n.ThreadsPerCore) < 1 || n.CPUs%(n.Sockets*n.ThreadsPerCore) != 0:
		return flawf("cpus", "%d CPUs do not divide among %d sockets with %d threads a core", n.CPUs, n.Sockets, n.ThreadsPerCore)
	case slices.ContainsFunc(n.GRES, func(g GRES) bool { return g.Name == job.GPU && g.Count > maxGPUs }):
		return flawf("gres", "a node has at most %d GPUs of a type", maxGPUs)
	}
	return checkName("names", n.Name)
}

func (c checker) partition(p Partition) error {
	return cmp.Or(
		checkName("name", p.Name), c.nodes.need("nodes", p.Nodes...), c.qos.need("qos", p.QOS),
		c.qos.need("allow_qos", p.AllowQOS...), c.qos.need("deny_qos", p.DenyQOS...),
		c.accounts.need("allow_accounts", p.AllowAccounts...), c.accounts.need("deny_accounts", p.DenyAccounts...),
	)
}

func (c checker) qualityOfService(q QOS) error {
	return cmp.Or(checkName("name", q.Name), c.qos.need("preempts", q.Preempts...))
}

func (c checker) terms(t Terms) error {
	if t.QOS != nil && (t.AddedQOS != nil || t.RemovedQOS != nil) {
		return flawf("qos", "give the whole list, or what to add and remove, not both")
	}
	return cmp.Or(
		c.qos.need("qos", t.QOS...), c.qos.need("add_qos", t.AddedQOS...), c.qos.need("remove_qos", t.RemovedQOS...),
		c.qos.need("default_qos", t.DefaultQOS),
	)
}

func (c checker) account(a Account) error {
	if err := cmp.Or(checkName("name", a.Name), c.accounts.need("parent", a.Parent), c.terms(a.Terms)); err != nil {
		return err
	}
	if !a.Detached && !c.rooted(a.Name) {
		return flawf("parent", "the accounts above %s do not lead to root within %d levels", a.Name, maxDepth)
	}
	return nil
}

func (c *Cluster) rooted(account string) bool {
	chain := c.Chain(account)
	return len(chain) > 0 && chain[len(chain)-1].Name == RootAccount && chain[len(chain)-1].Parent == ""
}

func (c checker) association(a Association) error {
	return cmp.Or(checkName("name", a.User), checkName("accounts", a.Account), c.accounts.need("accounts", a.Account), c.terms(a.Terms))
}

func (c checker) user(u User) error {
	return cmp.Or(checkName("name", u.Name), c.accounts.need("accounts", u.Coordinates...))
}

func (c checker) reservation(r Reservation) error {
	if r.End < r.Start {
		return flawf("end", "the reservation ends before it starts")
	}
	return cmp.Or(checkName("name", r.Name), c.nodes.need("nodes", r.Nodes...), c.partitions.need("partition", r.Partition))
}
