package place

import (
	"cmp"
	"slices"
	"sort"

	"sloop/compat/job"
)

// Place returns the job's shares of candidates, which are in the cluster's order, or
// nil if it does not fit. Lighter nodes are used first.
func (d *Demand) Place(candidates []Candidate) []job.Share {
	if d.NodeCounts == nil {
		return d.placeInRange(candidates)
	}
	for _, size := range d.sizes(len(candidates)) {
		exact := *d
		exact.MinNodes, exact.WantNodes, exact.MaxNodes = size, size, size
		if shares := exact.placeInRange(candidates); shares != nil {
			return shares
		}
	}
	return nil
}

// sizes returns the listed numbers of nodes, up to most, in the order in which to try them.
func (d *Demand) sizes(most int) []int {
	var sizes []int
	for size := d.MinNodes; size <= min(most, d.MaxNodes); size++ {
		if d.NodeCounts.Contains(uint32(size)) {
			sizes = append(sizes, size)
		}
	}
	if d.WantNodes > d.MinNodes {
		slices.Reverse(sizes)
	}
	return sizes
}

func (d *Demand) placeInRange(candidates []Candidate) []job.Share {
	if d.MaxNodes == 1 && !d.LeastLoaded && !d.Linear {
		return d.placeOnOne(candidates)
	}
	var offers []offer
	var weights []int
	for i := range candidates {
		c := &candidates[i]
		if o := d.offerOf(c); o.cpus > 0 {
			offers = append(offers, o)
			if !slices.Contains(weights, c.Node.Weight) {
				weights = append(weights, c.Node.Weight)
			}
		} else if c.Required {
			return nil
		}
	}
	slices.Sort(weights)
	for i, weight := range weights {
		light := offers
		if i < len(weights)-1 {
			light = slices.DeleteFunc(slices.Clone(offers), func(o offer) bool { return !o.Required && o.Node.Weight > weight })
			if len(light) < d.WantNodes {
				continue
			}
		}
		if shares := d.placeOnLargest(light); shares != nil {
			return shares
		}
	}
	return nil
}

// placeOnOne takes the first node that will do, where a job that may have several
// takes the tightest.
func (d *Demand) placeOnOne(candidates []Candidate) []job.Share {
	var best []job.Share
	var weight int
	anyRequired := slices.ContainsFunc(candidates, func(c Candidate) bool { return c.Required })
	for i := range candidates {
		c := &candidates[i]
		if c.Required != anyRequired || best != nil && c.Node.Weight >= weight {
			continue
		}
		if o := d.offerOf(c); o.cpus > 0 {
			if shares := d.placeOnLargest([]offer{o}); shares != nil {
				best, weight = shares, c.Node.Weight
			}
		}
	}
	return best
}

// placeOnLargest drops the smallest offers until the choice succeeds: they can use up
// the job's nodes before it has all its CPUs or devices.
func (d *Demand) placeOnLargest(offers []offer) []job.Share {
	for len(offers) >= d.MinNodes {
		if chosen := d.choose(offers); chosen != nil {
			if shares := d.divide(chosen); shares != nil {
				return shares
			}
		}
		smallest := int64(-1)
		for _, o := range offers {
			if !o.Required && (smallest < 0 || d.worth(o) < smallest) {
				smallest = d.worth(o)
			}
		}
		if smallest < 0 {
			return nil
		}
		offers = slices.DeleteFunc(slices.Clone(offers), func(o offer) bool { return !o.Required && d.worth(o) == smallest })
	}
	return nil
}

// worth ranks offers by their CPUs and the devices that count towards a total.
func (d *Demand) worth(o offer) int64 {
	worth := int64(o.cpus)
	for i, n := range d.Needs {
		if n.PerJob > 0 {
			worth += o.supplies[i]
		}
	}
	return worth
}

// choice is a set of nodes in the making.
type choice struct {
	*Demand
	chosen []offer
	// cpusLeft and needsLeft are what the chosen nodes do not yet provide.
	cpusLeft  int
	needsLeft []int64
}

func (c *choice) nodesLeft() int { return c.WantNodes - len(c.chosen) }

func (c *choice) provided() bool {
	return c.cpusLeft <= 0 && !slices.ContainsFunc(c.needsLeft, func(left int64) bool { return left > 0 })
}

func (c *choice) done() bool {
	return len(c.chosen) >= c.MaxNodes || c.nodesLeft() <= 0 && c.provided()
}

func (c *choice) add(o offer) {
	if !c.Whole && !c.Greedy && o.Tasks == 0 {
		o.cpus = min(o.cpus, c.cpusToTake(o))
	}
	c.cpusLeft -= o.cpus
	for i := range c.needsLeft {
		c.needsLeft[i] -= o.supplies[i]
	}
	c.chosen = append(c.chosen, o)
}

// cpusToTake is as many CPUs as are left to find, less one for each node to come,
// unless the node's GPUs decide.
func (c *choice) cpusToTake(o offer) int {
	toCome := max(0, c.MinNodes-len(c.chosen)-1)
	cpus := max(c.cpusLeft-toCome*c.threadsUsed(o.Node), c.NodeCPUs, c.TasksPerNode*c.TaskCPUs)
	switch {
	case c.CPUsPerGPU > 0 && c.Resources.MaxNodes == c.MinNodes:
		cpus = max(c.NodeCPUs, CeilDiv(c.LeastTasks(), c.MinNodes)*c.TaskCPUs)
	case c.CPUsPerGPU > 0:
		cpus = max(c.NodeCPUs, c.TasksPerNode*c.TaskCPUs)
	case c.SpreadJob:
		cpus = o.cpus
	}
	for i, n := range c.Needs {
		if n.PerTask > 0 {
			tasks := max(1, c.TasksPerNode, CeilDiv(c.cpusLeft, c.TaskCPUs)-toCome)
			return max(c.NodeCPUs, min(tasks, c.taskSlots(o))*c.TaskCPUs)
		}
		if n.Name != job.GPU {
			continue
		}
		gpus := count(o.supplies[i])
		if n.PerJob > 0 {
			gpus = min(gpus, count(n.PerJob)-(c.MinNodes-1))
		}
		cpus = max(cpus, gpus*max(c.CPUsPerGPU, c.tasksPerGPU(n)*c.TaskCPUs))
	}
	return cpus
}

// suffices reports whether offers provide all that is left.
func (c *choice) suffices(offers []offer) bool {
	for i, left := range c.needsLeft {
		for _, o := range offers {
			left -= o.supplies[i]
		}
		if left > 0 {
			return false
		}
	}
	return cpusOf(offers) >= c.cpusLeft && len(offers) >= c.MinNodes-len(c.chosen)
}

func cpusOf(offers []offer) int {
	cpus := 0
	for _, o := range offers {
		cpus += o.cpus
	}
	return cpus
}

// choose takes the required nodes, and then others.
func (d *Demand) choose(offers []offer) []offer {
	c := choice{Demand: d, cpusLeft: d.CPUs}
	for _, n := range d.Needs {
		c.needsLeft = append(c.needsLeft, max(n.PerJob, times(n.PerTask, d.Tasks)))
	}
	for _, o := range offers {
		if o.Required {
			c.add(o)
		}
	}
	switch {
	case d.Linear && !d.Contiguous:
		c.addSmallest(offers)
	case d.LeastLoaded && !d.Contiguous:
		c.addLeastLoaded(offers)
	default:
		c.addRuns(neighbours(offers))
	}
	if !c.provided() || len(c.chosen) < d.MinNodes || len(c.chosen) > d.MaxNodes {
		return nil
	}
	slices.SortFunc(c.chosen, func(a, b offer) int { return cmp.Compare(a.Position, b.Position) })
	if span := c.chosen[len(c.chosen)-1].Position - c.chosen[0].Position; d.Contiguous && span >= len(c.chosen) {
		return nil
	}
	return c.chosen
}

func (c *choice) addLeastLoaded(offers []offer) {
	offers = slices.DeleteFunc(slices.Clone(offers), isRequired)
	slices.SortStableFunc(offers, func(a, b offer) int { return b.CPUs()*a.Node.CPUs - a.CPUs()*b.Node.CPUs })
	c.addInOrder(offers)
}

// addSmallest goes from small nodes to large until it has enough, and then leaves out the first that it can do without.
func (c *choice) addSmallest(offers []offer) {
	offers = slices.DeleteFunc(slices.Clone(offers), isRequired)
	slices.SortStableFunc(offers, func(a, b offer) int { return a.Node.CPUs - b.Node.CPUs })
	enough := func(taken []offer) bool { return len(taken) >= c.nodesLeft() && c.suffices(taken) }
	upTo := func(end int) []offer { return offers[max(0, end-max(0, c.MaxNodes-len(c.chosen))):end] }
	taken := upTo(sort.Search(len(offers), func(end int) bool { return enough(upTo(end)) }))
	for _, o := range taken[sort.Search(len(taken), func(spare int) bool { return !enough(taken[spare+1:]) }):] {
		c.add(o)
	}
}

func (c *choice) addRuns(runs []run) {
	for len(runs) > 0 && !c.done() {
		best := c.bestRun(runs)
		c.addFrom(runs[best])
		runs = slices.Delete(runs, best, best+1)
		if c.Contiguous {
			break
		}
	}
}

// run is a stretch of neighbouring nodes of one weight.
type run struct {
	// free leaves out the required nodes, and starts next to the first of them.
	free     []offer
	required bool
	weight   int
}

func neighbours(offers []offer) []run {
	var runs []run
	for len(offers) > 0 {
		n := 1
		for n < len(offers) && offers[n].Position == offers[n-1].Position+1 && offers[n].Node.Weight == offers[0].Node.Weight {
			n++
		}
		r := run{free: offers[:n], weight: offers[0].Node.Weight}
		if first := slices.IndexFunc(r.free, isRequired); first >= 0 {
			below := slices.Clone(r.free[:first])
			slices.Reverse(below)
			r.free, r.required = slices.DeleteFunc(slices.Concat(r.free[first:], below), isRequired), true
		}
		runs, offers = append(runs, r), offers[n:]
	}
	return runs
}

func isRequired(o offer) bool { return o.Required }

// bestRun prefers a run with required nodes, then a light one, then the smallest that
// suffices, then the largest.
func (c *choice) bestRun(runs []run) int {
	best, bestRank := 0, []int(nil)
	for i, r := range runs {
		rank := [...]int{1, r.weight, 1, -cpusOf(r.free)}
		if r.required {
			rank[0] = 0
		}
		if c.suffices(r.free) {
			rank[2], rank[3] = 0, -rank[3]
		}
		if i == 0 || slices.Compare(rank[:], bestRank) < 0 {
			best, bestRank = i, append(bestRank[:0], rank[:]...)
		}
	}
	return best
}

// addFrom takes the tightest node that completes the job, or else nodes in order. Next
// to required nodes, it always goes in order.
func (c *choice) addFrom(r run) {
	offers := r.free
	if !r.required && c.nodesLeft() <= 1 && !c.SpreadJob && (!c.Contiguous || len(c.chosen) == 0) {
		// Slurm sees no CPUs beyond those for the tasks of a job that has generic resources.
		allAlike := len(c.Needs) > 0 && c.Tasks+c.CPUsPerGPU > 0
		tightest := -1
		for i, o := range offers {
			completes := c.suffices(offers[i:i+1]) && (c.Whole || c.cpusToTake(o) >= c.cpusLeft)
			if completes && (tightest < 0 || !allAlike && o.cpus < offers[tightest].cpus) {
				tightest = i
			}
		}
		if tightest >= 0 {
			offers = offers[tightest : tightest+1]
		}
	}
	c.addInOrder(offers)
}

// addInOrder passes over a node that would be the job's last and leave it short of CPUs.
func (c *choice) addInOrder(offers []offer) {
	for _, o := range offers {
		if !c.done() && (len(c.chosen) < c.MaxNodes-1 || o.cpus >= c.cpusLeft) {
			c.add(o)
		}
	}
}
