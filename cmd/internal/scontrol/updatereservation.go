package scontrol

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sloop/cmd/internal/lookup"
	"sloop/cmd/internal/nodeview"
	"sloop/compat/job"
	"sloop/spool/cluster"
	"sloop/spool/sched"
	"sloop/spool/wire"
)

const (
	errDuplicateName  job.Code = "Duplicate reservation name"
	errStarted        job.Code = "Reservation already started"
	errNoSkip         job.Code = "Reservation given is not skipable, try deleting instead"
	errNoAccess       job.Code = "Reservation request lacks users, groups or accounts"
	errUsersAndGroups job.Code = "Reservations can't have users and groups specified, only one or the other"
	errCoresFixed     job.Code = "Core-based reservation can not be updated"
)

// year is how long Slurm takes something without an end to last.
const year = 365 * job.Day

// booking is a reservation that is being made or changed, within its cluster.
type booking struct {
	cluster.Reservation
	within *cluster.Cluster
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
func (b *booking) read(settings []setting) error {
	err := apply(reservationKeys(), settings, b)
	if unknown, ok := errors.AsType[unknownKey](err); ok && unknown.bare {
		return b.bad("Misformatted parameter '%s', most options have a parameter after '='", unknown.text)
	} else if ok {
		return b.bad("Unknown parameter %s", unknown.text)
	}
	return err
}

func (b *booking) bad(format string, args ...any) error {
	return fmt.Errorf(format+either(b.old == nil, ".  No reservation created.", ".  No reservation update."), args...)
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
	case b.start != 0 && b.old.Start <= now():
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
	if b.start > now() {
		b.End = b.End.Add(b.start.Sub(b.Start))
	}
	b.Start = cmp.Or(b.start, b.Start)
	if b.duration != 0 {
		b.End = b.Start.Add(b.duration)
	}
	b.End = cmp.Or(b.end, b.End).Add(b.longer)
	if b.End < b.Start || b.End < now().Whole() || b.start != 0 && b.start < now().Add(-10*job.Minute) {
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
func liveReservation(c *cluster.Cluster, name string) *cluster.Reservation {
	for _, r := range nodeview.Reservations(c, now()) {
		if r.Name == name {
			return &r
		}
	}
	return nil
}

func (s *session) createReservation(name setting, settings []setting) error {
	var b booking
	err := s.edit("Error creating the reservation", func(state *wire.ClusterState) (*cluster.Edits, error) {
		b.within = &state.Cluster
		err := b.read(settings)
		if err == nil || isRefusal(err) {
			err = cmp.Or(b.checkNew(), err)
		}
		if errors.Is(err, job.ErrInvalidUser) {
			return nil, errUnspecified
		} else if err != nil {
			return nil, err
		}
		if b.Name = cmp.Or(name.value, b.inventName()); liveReservation(b.within, b.Name) != nil {
			return nil, errDuplicateName
		}
		return s.book(&b)
	})
	switch {
	case err == nil:
		s.call.Printf("Reservation created: %s\n", b.Name)
	case !b.namesNodes && (errors.Is(err, job.ErrNodesBusy) || errors.Is(err, job.ErrNodeConfiguration)):
		s.call.Printf("Note, unless nodes are directly requested a reservation must exist in a single partition.\n" +
			"If no partition is requested the default partition is assumed.\n")
	}
	return err
}

func (s *session) updateReservation(name setting, settings []setting) error {
	err := s.edit(updateError, func(state *wire.ClusterState) (*cluster.Edits, error) {
		old := liveReservation(&state.Cluster, name.value)
		b := booking{within: &state.Cluster, old: cmp.Or(old, &cluster.Reservation{})}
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
		return s.book(&b)
	})
	if err == nil {
		s.call.Printf("Reservation updated.\n")
	}
	return err
}

func (s *session) deleteReservation(name setting, _ []setting) error {
	return s.edit("delete_reservation "+name.text, func(state *wire.ClusterState) (*cluster.Edits, error) {
		if state.Cluster.Reservation(name.value) == nil {
			return nil, sched.ErrInvalidReservation
		}
		if err := s.checkUnused(job.ErrReservationInUse, func(j *job.Job) bool { return slices.Contains(lookup.Items(j.Reservation), name.value) }); err != nil {
			return nil, err
		}
		return &cluster.Edits{DeleteReservations: []string{name.value}}, nil
	})
}
