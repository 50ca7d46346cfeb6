package sched

import (
	"slices"

	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/spool/cluster"
)

// The reasons for waiting that only the scheduler gives, besides those of limits.
const (
	ReasonLicenses           job.Reason = "Licenses"
	ReasonReservation        job.Reason = "Reservation"
	ReasonReservationDeleted job.Reason = "ReservationDeleted"
	ReasonNodeNotAvailable   job.Reason = "ReqNodeNotAvail"
	ReasonPartitionDown      job.Reason = "PartitionDown"
	ReasonPartitionInactive  job.Reason = "PartitionInactive"
	ReasonPartitionTime      job.Reason = "PartitionTimeLimit"
	ReasonPartitionNodes     job.Reason = "PartitionNodeLimit"
	ReasonPartitionConfig    job.Reason = "PartitionConfig"
	ReasonPartitionMemory    job.Reason = "MaxMemPerLimit"
	ReasonAccountNotAllowed  job.Reason = "AccountNotAllowed"
	ReasonQOSNotAllowed      job.Reason = "QOSNotAllowed"
)

// The longer texts that Slurm shows for some reasons.
const (
	nodesTaken    = "Nodes required for job are DOWN, DRAINED or reserved for jobs in higher priority partitions"
	nodesReserved = "ReqNodeNotAvail, May be reserved for other job"
	nodesDown     = "ReqNodeNotAvail, UnavailableNodes:"
	maintenance   = "ReqNodeNotAvail, Reserved for maintenance"
)

// obstacle is why a job cannot start. The zero one is none.
type obstacle struct {
	reason job.Reason
	detail string
	scope  scope
}

// scope tells which other jobs an obstacle says something about.
type scope uint8

const (
	ofClass scope = iota
	ofJob
	ofGroup
)

// noRoom stands for a lack of resources, until wait has found the precise reason.
var noRoom = obstacle{reason: job.ReasonResources}

// record notes a job's reason in the plan, if it is a new one.
func (p *pass) record(j *job.Job, why obstacle) {
	if j.Reason != why.reason || j.ReasonDetail != why.detail {
		p.plan.Wait = append(p.plan.Wait, Wait{j.ID, why.reason, why.detail})
	}
}

// barrier returns what keeps r from starting even if there is room.
func (p *pass) barrier(r *request) obstacle {
	j := r.job
	switch {
	case r.partition == nil:
		return obstacle{reason: ReasonPartitionConfig, scope: ofGroup}
	case r.partition.State == cluster.PartitionDown:
		return obstacle{reason: ReasonPartitionDown, scope: ofGroup}
	case r.partition.State == cluster.PartitionInactive:
		return obstacle{reason: ReasonPartitionInactive, scope: ofGroup}
	case r.reservation == nil && j.Reservation != "" && !p.Open, r.confined() && p.now >= r.reservation.End:
		return obstacle{reason: ReasonReservationDeleted, scope: ofGroup}
	}
	if reason, _ := p.partitionRule(r); reason != "" {
		return obstacle{reason: reason, scope: ofJob}
	}
	if !p.Open && r.demand.Contradictory() {
		return obstacle{reason: job.ReasonResources, scope: ofJob}
	}
	if why := p.brokenLimit(j, r.partitionName, nil); why.reason != "" {
		return why
	}
	if r.confined() && p.now < r.reservation.Start {
		return obstacle{reason: ReasonReservation, scope: ofGroup}
	}
	if !p.licensed(r, p.free, p.windowFrom(p.now, r.timeLimit)) {
		return obstacle{reason: ReasonLicenses}
	}
	return obstacle{}
}

// waitingLine is the jobs that wait for the nodes of a partition, or for those of it
// that are in a reservation.
type waitingLine struct {
	partition   *partition
	reservation *cluster.Reservation
	length      int
	// blocked is set once a job waits for any of the nodes, not just for named ones.
	blocked bool
}

func (p *pass) lineOf(r *request) *waitingLine {
	i := slices.IndexFunc(p.lines, func(l waitingLine) bool { return l.partition == r.partition && l.reservation == r.reservation })
	if i < 0 {
		i, p.lines = len(p.lines), append(p.lines, waitingLine{partition: r.partition, reservation: r.reservation})
	}
	return &p.lines[i]
}

// wait puts a job for which there is no room in line, and returns its reason.
func (p *pass) wait(requests []*request) obstacle {
	why := obstacle{reason: job.ReasonPriority}
	promised := false
	for _, r := range requests {
		line := p.lineOf(r)
		here := p.shortage(r, line)
		if why.reason == job.ReasonPriority || here == noRoom {
			why = here
		}
		if here.reason == job.ReasonBadConstraints || here.reason == ReasonNodeNotAvailable && !p.fitsIdle(r, p.isUp) {
			continue
		}
		line.length++
		promised = promised || line.length <= promiseDepth
	}
	if promised {
		p.unpromised = append(p.unpromised, requests)
	}
	p.overtaken = true
	return why
}

// shortage finds the precise reason for which r has no room. The first job in line
// claims the nodes that it waits for.
func (p *pass) shortage(r *request, line *waitingLine) obstacle {
	w := p.windowFrom(p.now, r.timeLimit)
	if line.blocked {
		if p.outages && !p.fitsIdle(r, p.isUp) {
			return p.unavailable(r, w)
		}
		return obstacle{reason: job.ReasonPriority}
	}
	if p.claimed == nil {
		p.claimed = make([]bool, len(p.nodes))
	}
	usable := func(position int) bool { return !p.claimed[position] && p.available(position, r, w) }
	reserved := func(position int) bool { return p.reservedFrom(r, p.nodes[position], w) != nil }
	why, nodes := noRoom, r.partition.nodes
	switch {
	case p.fitsIdle(r, usable):
	case !p.fitsIdle(r, everyNode):
		return obstacle{reason: job.ReasonBadConstraints}
	case countOf(r.required, usable) < len(r.required), countOf(nodes, reserved) == len(nodes):
		return p.unavailable(r, w)
	case countOf(nodes, usable) < r.demand.MinNodes:
		why.detail = nodesTaken
	case !p.fitsIdle(r, func(position int) bool { return p.available(position, r, w) }):
		return p.unavailable(r, w)
	}
	if line.blocked = len(r.required) < r.demand.MinNodes; !line.blocked {
		nodes = r.required
	}
	for _, position := range nodes {
		p.claimed[position] = p.claimed[position] || r.mayUse(p.nodes[position]) && p.available(position, r, w)
	}
	return why
}

func countOf(positions []int, test func(position int) bool) int {
	count := 0
	for _, position := range positions {
		if test(position) {
			count++
		}
	}
	return count
}

// unavailable describes nodes that r needs and cannot have. Slurm names those that are
// down, but not those that are drained.
func (p *pass) unavailable(r *request, w window) obstacle {
	nodes := r.required
	if len(nodes) < r.demand.MinNodes {
		nodes = r.partition.nodes
	}
	var down []string
	for _, position := range nodes {
		node := p.nodes[position]
		if reservation := p.reservedFrom(r, node, w); reservation != nil && slices.Contains(reservation.Flags, "MAINT") {
			return obstacle{reason: ReasonNodeNotAvailable, detail: maintenance}
		}
		if node.Down {
			down = append(down, node.Name)
		}
	}
	if len(down) > 0 {
		return obstacle{reason: ReasonNodeNotAvailable, detail: nodesDown + hostlist.Compress(down)}
	}
	return obstacle{reason: ReasonNodeNotAvailable, detail: nodesReserved}
}

// jumpsLine reports whether the entries use what a job ahead of r is waiting for.
func (p *pass) jumpsLine(r *request, entries []*entry) bool {
	return p.lineOf(r).blocked || p.claimed != nil && slices.ContainsFunc(entries[0].allocation.Shares, func(s job.Share) bool {
		return p.claimed[p.positions[s.Node]]
	})
}

// explainFresh gives a reason to the new jobs that the walk did not reach.
func (p *pass) explainFresh(fresh []job.ID) {
	slices.Sort(p.seen)
	slices.Sort(fresh)
	for _, id := range slices.Compact(fresh) {
		leaf := p.view.Queue.jobs[id]
		if _, seen := slices.BinarySearch(p.seen, id); seen || leaf == nil {
			continue
		}
		why := p.barrier(p.requests(leaf.first)[0])
		if why.reason == "" {
			why.reason = job.ReasonPriority
		}
		p.record(leaf.first, why)
	}
}
