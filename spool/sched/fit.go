package sched

import (
	"cmp"
	"slices"

	"sloop/compat/job"
	"sloop/spool/cluster"
	"sloop/spool/sched/place"
)

// fit returns the allocation that r would get under o, or nil. siblings are the
// earlier components of its heterogeneous job, which the ledger already has.
func (l *ledger) fit(r *request, o outlook, siblings []*entry) *job.Allocation {
	if !r.allows(o.window) {
		return nil
	}
	free := l.pools(o)
	license, ok := l.pickLicenses(r, free, o.window)
	switch {
	case !ok:
		return nil
	case l.Open:
		return l.noteChoices(r, l.fitOnHost(r, o, free, siblings), license)
	}
	a := l.fitOnNodes(r, o, free, siblings)
	// Only where there are too few idle CPUs does a job join others on theirs.
	for o.row = 1; a == nil && r.sharers() > 1 && o.row <= min(r.sharers(), len(l.entries)+1); o.row++ {
		a = l.fitOnNodes(r, o, free, siblings)
	}
	return l.noteChoices(r, a, license)
}

// noteChoices records in a, unless it is nil, which of the job's alternatives it is for, and its price.
func (s *site) noteChoices(r *request, a *job.Allocation, license *job.License) *job.Allocation {
	if a == nil {
		return nil
	}
	a.Preferred, a.Attracted, a.License = r.preferred, r.attracted, license
	a.Imposed, a.Billing = r.imposed, s.bill(r.job, r.partition, a)
	if d := &r.demand; s.Selection.Unit == cluster.UnitNode && !d.IgnoresMemory && d.MemoryPer == job.PerNode && d.Memory == 0 {
		a.Imposed = new(*cmp.Or(r.imposed, &job.Imposed{})) // select/linear writes down how much "all" is
		a.Imposed.Memory, a.Imposed.MemoryPer = a.Shares[0].Memory, job.PerNode
	}
	if r.reservation != nil {
		a.Reservation = r.reservation.Name
	}
	return a
}

func (l *ledger) fitOnNodes(r *request, o outlook, free pools, siblings []*entry) *job.Allocation {
	if r.demand.NeverStarts() {
		return nil
	}
	shares := r.placeOn(l.candidates(r, func(position int) (place.Room, bool) {
		if !l.available(position, r, o.window) || l.hosts(position, siblings) {
			return place.Room{}, false
		}
		room, ok := l.room(position, r, o)
		if ok && len(l.Reservations) > 0 {
			room = l.lessReservedCPUs(room, r, o.window)
		}
		if ok && r.partition.capsCPUs() {
			room = r.partition.withinCap(room, l.usedByPartition(position, r, o))
		}
		return room, ok
	}))
	if shares == nil {
		return nil
	}
	size := job.Total(shares)
	a := &job.Allocation{Shares: shares, HostCPUCount: min(size.CPUs, max(1, len(l.Host.CPUs))), HostMemory: size.Memory, Row: max(0, o.row-1)}
	if !l.mapGPUs(a, free, siblings) {
		return nil
	}
	return a
}

// room returns what the other jobs leave to r of a node under o, if anything.
func (l *ledger) room(position int, r *request, o outlook) (place.Room, bool) {
	b := &l.books[position]
	simple := o.from == l.now && o.victims == nil && o.row == 0
	if simple && b.room.CPUs() == 0 {
		return place.Room{}, false
	}
	private := l.keepsUsersApart(r.job, r.partitionName)
	if simple && !b.special && !private {
		return b.room, true
	}
	for _, line := range b.lines {
		if cpus, _ := o.holds(line.entry); cpus && (line.wholeNodes || line.job.UID != r.job.UID && (private || line.private)) {
			return place.Room{}, false
		}
	}
	room := place.Idle(b.room.Node)
	for _, line := range b.lines {
		if cpus, rest := o.holds(line.entry); rest {
			take(&room, line.share, cpus && !line.sharesWith(r, o.row))
		}
	}
	return room, true
}

// sharesWith reports whether r, in a row that is counted from 1, may have the CPUs of e too.
func (e *entry) sharesWith(r *request, row int) bool {
	return row > 0 && e.allocation.Row != row-1 && e.partition == r.partitionName && e.allocation.Imposed.Shares(e.job.Sharing)
}

// keepsUsersApart reports whether j shares its nodes only with its owner's jobs.
func (s *site) keepsUsersApart(j *job.Job, partitionName string) bool {
	if j.Sharing == job.ExclusiveUser || !s.private {
		return j.Sharing == job.ExclusiveUser
	}
	p := s.partition(partitionName)
	return p != nil && p.ExclusiveUser
}

// usedByPartition counts the CPUs of a node that the jobs of r's partition hold under o.
func (l *ledger) usedByPartition(position int, r *request, o outlook) int {
	used := 0
	for _, line := range l.books[position].lines {
		if cpus, _ := o.holds(line.entry); cpus && line.partition == r.partitionName {
			used += len(line.share.CPUs)
		}
	}
	return used
}

// available reports whether a node is up, and not reserved for others than r during w.
func (l *ledger) available(position int, r *request, w window) bool {
	return l.isUp(position) && l.reservedFrom(r, l.nodes[position], w) == nil
}

// hosts reports whether any of the entries has a share of a node. Slurm keeps the
// components of a heterogeneous job apart.
func (l *ledger) hosts(position int, entries []*entry) bool {
	return len(entries) > 0 && slices.ContainsFunc(l.books[position].lines, func(line line) bool { return slices.Contains(entries, line.entry) })
}

// hasFreeCPUs reports whether the nodes of p have that many CPUs to give now. The open
// cluster has any number, unless it has none.
func (l *ledger) hasFreeCPUs(p *partition, cpus int) bool {
	if l.Open {
		return l.free[cpuPool] > 0
	}
	if p.Oversubscribe.Jobs > 1 {
		return true
	}
	for _, position := range p.nodes {
		if free := l.books[position].room.CPUs(); free > 0 && l.isUp(position) {
			cpus -= free
			if cpus <= 0 {
				return true
			}
		}
	}
	return false
}
