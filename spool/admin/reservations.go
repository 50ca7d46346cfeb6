package admin

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/compat/setting"
	"sloop/spool/cluster"
	"sloop/spool/sched"
	"sloop/spool/sched/feature"
)

const (
	errDuplicateName  job.Code = "Duplicate reservation name"
	errStarted        job.Code = "Reservation already started"
	errNoSkip         job.Code = "Reservation given is not skipable, try deleting instead"
	errNoAccess       job.Code = "Reservation request lacks users, groups or accounts"
	errUsersAndGroups job.Code = "Reservations can't have users and groups specified, only one or the other"
	errCoresFixed     job.Code = "Core-based reservation can not be updated"
)

// Year is how long Slurm takes something without an end to last.
const Year = 365 * job.Day

// booking is a reservation that is being made or changed, within its cluster.
type booking struct {
	cluster.Reservation
	within  *cluster.Cluster
	request *Request
	now     job.Time
	// old is nil for a new reservation.
	old *cluster.Reservation

	// The rest is what the settings gave, and is zero if they did not.
	start, end           job.Time
	duration, longer     job.Span
	nodeCount, coreCount int
	coresPerNode         int
	namesNodes, allNodes bool
	skip                 bool
}

// read applies the settings, and ends the text of a bad one with what was not done.
func (b *booking) read(settings []setting.Setting) error {
	err := setting.Apply(reservationKeys(), settings, b)
	if unknown, ok := errors.AsType[setting.UnknownKey](err); ok && unknown.Bare {
		return b.bad("Misformatted parameter '%s', most options have a parameter after '='", unknown.Text)
	} else if ok {
		return b.bad("Unknown parameter %s", unknown.Text)
	}
	return err
}

func (b *booking) bad(format string, args ...any) error {
	if b.old == nil {
		return fmt.Errorf(format+".  No reservation created.", args...)
	}
	return fmt.Errorf(format+".  No reservation update.", args...)
}

func (b *booking) admitsNobody() bool {
	return len(b.Users)+len(b.Groups)+len(b.Accounts)+len(b.QOS)+len(b.Partitions) == 0
}

// checkNew finds what Slurm's scontrol does, before it asks for a reservation.
func (b *booking) checkNew() error {
	switch {
	case b.start == 0:
		return b.bad("A start time must be given")
	case b.end == 0 && b.duration == 0:
		return b.bad("An end time or duration must be given")
	case b.end != 0 && b.duration != 0 && b.start.Add(b.duration) != b.end:
		return b.bad("StartTime + Duration does not equal EndTime")
	case b.end != 0 && b.end < b.start:
		return b.bad("Start time cannot be after end time")
	case b.Has(flagPartitionNodes) && (b.Partition == "" || !b.allNodes):
		return b.bad("PART_NODES flag requires specifying a Partition and ALL nodes")
	case !b.namesNodes && len(b.Licenses)+b.nodeCount+b.coreCount == 0 && b.Partition == "":
		return b.bad("CoreCnt, Nodes, NodeCnt, TRES or Watts must be specified")
	case b.admitsNobody():
		return b.bad("Either Users/Groups, AllowedPartitions, QOS and/or Accounts must be specified")
	case len(b.Users) > 0 && len(b.Groups) > 0:
		return b.bad("Users and Groups are mutually exclusive.  You can have one or the other, but not both")
	}
	return nil
}

// checkChange refuses what a reservation cannot become once it is made.
func (b *booking) checkChange() error {
	switch {
	case b.start != 0 && b.old.Start <= b.now:
		return errStarted
	case b.admitsNobody():
		return errNoAccess
	case len(b.Users) > 0 && len(b.Groups) > 0:
		return errUsersAndGroups
	case b.Partition == "" && b.old.Partition != "":
		return job.Refuse(sched.ErrInvalidPartition, "Reservation partition cannot be removed")
	case b.Features != b.old.Features && b.Features != "":
		return job.ErrNotSupported
	case b.coreCount+b.coresPerNode > 0 || b.Cores != nil && (b.namesNodes || b.nodeCount > 0):
		return job.Refuse(errCoresFixed, "Updating core/node TRES not supported for core-based reservations")
	}
	return nil
}

// setTimes works out the start and the end. A start that lies ahead takes the end along.
func (b *booking) setTimes() error {
	if b.skip {
		next := b.At(b.End)
		if next.Start == b.Start {
			return errNoSkip
		}
		b.Reservation = next
	}
	if b.start > b.now {
		b.End = b.End.Add(b.start.Sub(b.Start))
	}
	b.Start = cmp.Or(b.start, b.Start)
	if b.duration != 0 {
		b.End = b.Start.Add(b.duration)
	}
	b.End = cmp.Or(b.end, b.End).Add(b.longer)
	if b.End < b.Start || b.End < b.now.Whole() || b.start != 0 && b.start < b.now.Add(-10*job.Minute) {
		return job.ErrInvalidTime
	}
	return nil
}

// inventName numbers the first of those admitted, on from the reservations that there are.
func (b *booking) inventName() string {
	highest := len(b.within.Reservations)
	for _, other := range b.within.Reservations {
		number, _ := strconv.Atoi(other.Name[strings.LastIndexByte(other.Name, '_')+1:])
		highest = max(highest, number)
	}
	first := slices.Concat(b.Accounts, b.Users, b.Groups, b.QOS, b.Partitions)[0]
	return strings.TrimPrefix(first, "-") + "_" + strconv.Itoa(highest+1)
}

// liveReservation returns the present or next occurrence of a reservation, or nil.
func (d *decision) liveReservation(name string) *cluster.Reservation {
	for _, r := range d.Cluster.ReservationsAt(d.Now) {
		if r.Name == name {
			return &r
		}
	}
	return nil
}

func (d *decision) createReservation(name setting.Setting, settings []setting.Setting) error {
	b := booking{within: d.Cluster, request: d.request, now: d.Now}
	err := d.edit("Error creating the reservation", func() (*cluster.Edits, error) {
		err := b.read(settings)
		if err == nil || setting.IsRefusal(err) {
			err = cmp.Or(b.checkNew(), err)
		}
		if errors.Is(err, job.ErrInvalidUser) {
			return nil, job.ErrUnspecified
		} else if err != nil {
			return nil, err
		}
		b.Name = cmp.Or(name.Value, b.inventName())
		if d.liveReservation(b.Name) != nil {
			return nil, errDuplicateName
		}
		return d.book(&b)
	})
	switch {
	case err == nil:
		d.reply.Output = "Reservation created: " + b.Name + "\n"
	case !b.namesNodes && (errors.Is(err, job.ErrNodesBusy) || errors.Is(err, job.ErrNodeConfiguration)):
		d.reply.Output = "Note, unless nodes are directly requested a reservation must exist in a single partition.\n" +
			"If no partition is requested the default partition is assumed.\n"
	}
	return err
}

func (d *decision) updateReservation(name setting.Setting, settings []setting.Setting) error {
	err := d.edit(updateError, func() (*cluster.Edits, error) {
		old := d.liveReservation(name.Value)
		b := booking{within: d.Cluster, request: d.request, now: d.Now, old: cmp.Or(old, &cluster.Reservation{})}
		b.Reservation = *b.old
		if err := b.read(settings); err != nil {
			return nil, err
		}
		if old == nil {
			return nil, sched.ErrInvalidReservation
		}
		if err := b.checkChange(); err != nil {
			return nil, err
		}
		return d.book(&b)
	})
	if err == nil {
		d.reply.Output = "Reservation updated.\n"
	}
	return err
}

func (d *decision) deleteReservation(name setting.Setting) error {
	return d.edit("delete_reservation "+name.Text, func() (*cluster.Edits, error) {
		if d.Cluster.Reservation(name.Value) == nil {
			return nil, sched.ErrInvalidReservation
		}
		if err := d.checkUnused(job.ErrReservationInUse, func(j *job.Job) bool { return slices.Contains(strings.Split(j.Reservation, ","), name.Value) }); err != nil {
			return nil, err
		}
		return &cluster.Edits{DeleteReservations: []string{name.Value}}, nil
	})
}

const errOverlap job.Code = "Requested reservation overlaps with another reservation"

// claims has the CPUs of each node that something else has a claim to.
type claims map[string][]int

// book checks a reservation against the others and the running jobs, and picks
// its nodes and cores if it has only their number.
func (d *decision) book(b *booking) (*cluster.Edits, error) {
	if err := cmp.Or(b.checkFlags(), b.setTimes()); err != nil {
		return nil, err
	}
	b.takeWholePartition()
	busy := d.busyAtStart(b)
	var err error
	b.coreCount = max(b.coreCount, b.coresPerNode*max(b.nodeCount, len(b.Nodes)))
	if b.coreCount > 0 {
		err = b.pickCores(b.reservedByOthers(!b.namesNodes), busy)
	} else {
		err = b.pickNodes(b.reservedByOthers(false), busy)
	}
	switch {
	case err != nil:
		return nil, err
	case len(b.Nodes) == 0 && !b.Has(flagAnyNodes):
		return nil, sched.ErrInvalidNodeName
	}
	return &cluster.Edits{Reservations: []cluster.Reservation{b.Reservation}}, nil
}

func (b *booking) checkFlags() error {
	switch {
	case len(b.Flags)-len(setting.Edited(b.Flags, -1, repeatingFlags)) > 1:
		return job.Refuse(job.ErrNotSupported, "Reservation has multiple reoccurring flags. Please specify only one reoccurring flag")
	case b.namesNodes && (b.Has("REPLACE") || b.Has("REPLACE_DOWN")):
		return job.Refuse(sched.ErrInvalidNodeName, "REPLACE or REPLACE_DOWN flags should be used with the NodeCnt reservation option; do not specify Nodes")
	}
	return nil
}

// takeWholePartition gives a new reservation the nodes of its partition, if it asks for no others.
func (b *booking) takeWholePartition() {
	if b.old == nil && b.Partition != "" && b.nodeCount+b.coreCount == 0 && (b.allNodes || len(b.Nodes)+len(b.Licenses) == 0) {
		b.Nodes, b.namesNodes = b.within.Partition(b.Partition).Nodes, true
		b.mark(flagNamedNodes, true)
		b.mark(flagAllNodes, false)
		b.mark(flagPartitionNodes, true)
	}
}

func mayOverlap(r *cluster.Reservation) bool { return r.Has(flagMaint) || r.Has(flagOverlap) }

// reservedByOthers leaves out the reservations that may be overlapped, unless nodes are to be picked.
func (b *booking) reservedByOthers(picking bool) claims {
	reserved := claims{}
	for _, other := range b.within.Reservations {
		if other.Name == b.Name || !b.Meets(other, b.now) || mayOverlap(&b.Reservation) || mayOverlap(&other) && !picking {
			continue
		}
		for _, name := range other.Nodes {
			cores, partial := other.Cores[name]
			if !partial {
				cores = freeCPUs(b.within.Node(name), nil)
			}
			reserved[name] = append(reserved[name], cores...)
		}
	}
	return reserved
}

// busyAtStart is the CPUs of the jobs that may still run when the reservation begins.
func (d *decision) busyAtStart(b *booking) claims {
	busy := claims{}
	if b.Has(flagIgnoreJobs) {
		return busy
	}
	for _, j := range d.Unfinished() {
		if end := j.ExpectedEnd(); !j.State.Ended() && j.Occupies() && j.Reservation != b.Name && (end == 0 || end > b.Start) {
			for _, share := range jobtext.Shares(j) {
				busy[share.Node] = append(busy[share.Node], share.CPUs...)
			}
		}
	}
	return busy
}

func freeCPUs(node *cluster.Node, taken []int) []int {
	var free []int
	for cpu := range node.CPUs {
		if !slices.Contains(taken, cpu) {
			free = append(free, cpu)
		}
	}
	return free
}

// candidates returns the nodes that may be picked: those of the partition, or else of
// the default one, that are in service and have the features.
func (b *booking) candidates() ([]string, error) {
	partition := cmp.Or(b.within.Partition(b.Partition), b.within.DefaultPartition())
	if partition == nil {
		return nil, sched.ErrNoPartition
	}
	b.Partition = partition.Name
	wanted, err := feature.Parse(b.Features)
	names := slices.DeleteFunc(slices.Clone(partition.Nodes), func(name string) bool { return !wanted.Every.Matches(b.within.Node(name).Features) })
	if err != nil || len(names) == 0 && b.Features != "" {
		return nil, job.ErrNodeConfiguration
	}
	return slices.DeleteFunc(names, func(name string) bool { node := b.within.Node(name); return node.Down || node.Drain }), nil
}

// pickNodes checks the nodes that the reservation has, and brings them to the number asked for.
func (b *booking) pickNodes(reserved, busy claims) error {
	for _, name := range b.Nodes {
		switch {
		case len(reserved[name]) >= b.within.Node(name).CPUs && b.Cores == nil:
			return errOverlap
		case len(busy[name]) > 0 && (b.old == nil || !slices.Contains(b.old.Nodes, name)):
			return job.ErrNodesBusy
		}
	}
	if b.namesNodes || b.nodeCount == 0 {
		return nil
	}
	if extra := len(b.Nodes) - b.nodeCount; extra >= 0 {
		b.Nodes = slices.SortedFunc(slices.Values(b.Nodes), hostlist.Compare)[extra:]
		return nil
	}
	names, err := b.spareNodes(busy)
	names = slices.Concat(b.Nodes, names)
	if len(names) < b.nodeCount {
		return cmp.Or(err, error(job.ErrNodesBusy))
	}
	b.Nodes = names[:b.nodeCount]
	return nil
}

// spareNodes lists those that the reservation could take besides its own.
func (b *booking) spareNodes(busy claims) ([]string, error) {
	names, err := b.candidates()
	reserved := b.reservedByOthers(true)
	return slices.DeleteFunc(setting.Edited(names, -1, b.Nodes), func(name string) bool { return len(reserved[name])+len(busy[name]) > 0 }), err
}

// replaceLostNodes adds to edits the reservations that get other nodes for those that the edits take out of
// service. Only one that asked for a number of whole nodes does, and it keeps a node that it finds none for.
func (d *decision) replaceLostNodes(edits *cluster.Edits) {
	overlay, err := cluster.Overlay{}.With(d.Cluster, edits)
	if err != nil {
		return // the edits will be refused
	}
	after := overlay.Apply(d.Cluster)
	for i, r := range after.Reservations {
		if r.At(d.Now).End <= d.Now || r.Cores != nil || slices.ContainsFunc([]string{flagNamedNodes, flagAllNodes, flagMaint, "STATIC"}, r.Has) {
			continue
		}
		b := &booking{Reservation: r, within: after, now: d.Now}
		spare, _ := b.spareNodes(d.busyAtStart(b)) // without a partition there are none
		r.Nodes = slices.Clone(r.Nodes)
		for k, name := range r.Nodes {
			if node := after.Node(name); len(spare) > 0 && (node.Down || node.Drain) {
				r.Nodes[k], spare = spare[0], spare[1:]
			}
		}
		if !slices.Equal(r.Nodes, b.Nodes) {
			slices.SortFunc(r.Nodes, hostlist.Compare)
			after.Reservations[i], edits.Reservations = r, append(edits.Reservations, r)
		}
	}
}

// pickCores takes a core of each node that it may, and the rest from the first ones.
func (b *booking) pickCores(reserved, busy claims) error {
	names, err := b.candidates()
	if b.namesNodes {
		names, err = b.Nodes, nil
	}
	free := claims{}
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		free[name] = freeCPUs(b.within.Node(name), slices.Concat(reserved[name], busy[name]))
		return len(free[name]) < max(1, b.coresPerNode)
	})
	if err != nil || len(names) < b.nodeCount {
		return cmp.Or(err, error(job.ErrNodesBusy))
	}
	b.Nodes, b.Cores = names[:min(len(names), cmp.Or(b.nodeCount, b.coreCount), b.coreCount)], map[string][]int{}
	left := b.coreCount
	for i, name := range b.Nodes {
		count := cmp.Or(b.coresPerNode, min(len(free[name]), left-len(b.Nodes[i+1:])))
		b.Cores[name], left = free[name][:count], left-count
	}
	if left > 0 {
		return job.ErrNodesBusy
	}
	return nil
}
