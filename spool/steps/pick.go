package steps

import (
	"cmp"
	"slices"

	"sloop/compat/job"
)

// choice is the picking of a step's nodes. Nodes are indices among the job's, ascending.
type choice struct {
	*Pool
	want   *demand
	offers []offer
	// least and most bound the nodes, and spare are those that may be added to picked.
	least, most   int
	picked, spare []int
}

// pick returns the step's nodes.
func (p *Pool) pick(want *demand, offers []offer) ([]int, error) {
	c := choice{Pool: p, want: want, offers: offers, least: want.MinNodes, most: want.MaxNodes}
	for index, offer := range offers {
		if offer.usable() {
			c.spare = append(c.spare, index)
		}
	}
	for _, stage := range []func() error{c.takeNamed, c.narrow, c.settleCount, c.takeNodes, c.takeCPUs} {
		if err := stage(); err != nil {
			return nil, err
		}
	}
	return c.picked, nil
}

func (c *choice) take(nodes []int) {
	c.picked = asSet(append(c.picked, nodes...))
	c.spare = slices.DeleteFunc(c.spare, func(index int) bool { return has(c.picked, index) })
}

// has looks in a sorted set.
func has(set []int, index int) bool {
	_, found := slices.BinarySearch(set, index)
	return found
}

// takeNamed applies --nodelist. Where that names more than it needs, the step has its pick of them.
func (c *choice) takeNamed() error {
	named := c.want.named
	switch unusable := slices.ContainsFunc(named, func(index int) bool { return !c.offers[index].usable() }); {
	case c.want.namesStranger:
		return job.ErrNodeConfiguration
	case unusable:
		return job.ErrNodesBusy
	case len(named) > c.most:
		return job.ErrNodeConfiguration
	case len(named) > c.least:
		c.spare = slices.Clone(named)
	default:
		c.take(named)
	}
	return nil
}

// narrow keeps the nodes that best hold a total of GRES, and applies --relative.
func (c *choice) narrow() error {
	for _, need := range c.want.needs {
		if need.total > 0 {
			c.narrowTo(need)
		}
	}
	if first := c.want.Relative; first != nil {
		c.spare = slices.DeleteFunc(c.spare, func(index int) bool { return index < *first })
	}
	return nil
}

// narrowTo keeps the first nodes that have their even part of need, and then the richest, until it is met.
func (c *choice) narrowTo(need need) {
	evenPart := (need.total + int64(c.least) - 1) / int64(c.least)
	worth := func(index int) int64 { return min(evenPart, c.free(index, need.resource, c.want.shared)) }
	order := c.inTurn(c.spare)
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(worth(b), worth(a)) })
	missing := need.total
	for i, index := range order {
		missing -= c.free(index, need.resource, c.want.shared)
		if missing <= 0 && i+1 >= c.least {
			c.spare = asSet(order[:i+1])
			return
		}
	}
}

// settleCount turns the CPUs into a number of nodes, where all the job's are of one size.
func (c *choice) settleCount() error {
	size := c.nodes[0].UsableCPUs(&c.want.Resources)
	if c.want.cpus == 0 || slices.ContainsFunc(c.nodes, func(n node) bool { return n.UsableCPUs(&c.want.Resources) != size }) {
		return nil
	}
	c.least = max(c.least, (c.want.cpus+size-1)/size)
	if c.want.Distribution.Pack == job.Yes {
		c.most = min(c.least, c.want.Tasks)
	}
	if c.least > c.most {
		return job.ErrTooManyCPUs
	}
	return nil
}

// takeNodes adds nodes, if there are too few: as many as the step may have, and idle ones if they will do.
func (c *choice) takeNodes() error {
	missing := c.least - len(c.picked)
	switch {
	case missing <= 0:
		return nil
	case missing > len(c.spare):
		return job.ErrNodesBusy
	}
	idle := slices.DeleteFunc(slices.Clone(c.spare), func(index int) bool { return c.nodes[index].steps > 0 || c.want.Relative != nil })
	for _, among := range [][]int{idle, c.spare} {
		if len(among) < missing {
			continue
		}
		if nodes := c.search(among); nodes != nil {
			c.take(nodes)
			return nil
		}
	}
	if c.heldCPUs() == 0 && c.most <= len(c.picked)+len(c.spare) {
		return job.ErrTooManyCPUs
	}
	return job.ErrNodesBusy
}

// search returns nodes that have the CPUs still missing, or nil. The nodes take
// turns, but those too small for an even part come last, the largest first.
func (c *choice) search(among []int) []int {
	count, cpus := min(c.most-len(c.picked), len(among)), c.want.cpus-c.cpusOn(c.picked)
	order := c.inTurn(among)
	evenPart := (cpus + count - 1) / count
	worth := func(index int) int { return min(evenPart, c.offers[index].cpus) }
	slices.SortStableFunc(order, func(a, b int) int { return worth(b) - worth(a) })
	if c.cpusOn(order[:count]) < cpus {
		return nil
	}
	c.next = order[count-1] + 1
	return order[:count]
}

// inTurn orders nodes from the one after those of the last step.
func (c *choice) inTurn(nodes []int) []int {
	first := 0
	if c.want.Relative == nil {
		first, _ = slices.BinarySearch(nodes, c.next)
	}
	return slices.Concat(nodes[first:], nodes[:first])
}

// takeCPUs adds nodes until they have the step's CPUs.
func (c *choice) takeCPUs() error {
	for c.cpusOn(c.picked) < c.want.cpus && len(c.picked) < c.most && len(c.spare) > 0 {
		c.take(c.spare[:1])
	}
	switch missing := c.want.cpus - c.cpusOn(c.picked); {
	case missing <= 0:
		return nil
	case missing <= c.heldCPUs():
		return job.ErrNodesBusy
	}
	return job.ErrNodeConfiguration
}

func (c *choice) cpusOn(nodes []int) (cpus int) {
	for _, index := range nodes {
		cpus += c.offers[index].cpus
	}
	return cpus
}

func (c *choice) heldCPUs() (cpus int) {
	for _, offer := range c.offers {
		cpus += offer.heldCPUs
	}
	return cpus
}
