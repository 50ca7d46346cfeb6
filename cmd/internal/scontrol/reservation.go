package scontrol

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/lookup"
	"sloop/compat/job"
	"sloop/compat/option"
	"sloop/compat/unit"
	"sloop/spool/cluster"
	"sloop/spool/sched"
	"sloop/spool/wire"
)

const (
	errReservationInUse job.Code = "Requested reservation is in use"
	errDuplicateName    job.Code = "Duplicate reservation name"
)

// The flags that change how a reservation is made.
const (
	flagMaint      = "MAINT"
	flagOverlap    = "OVERLAP"
	flagIgnoreJobs = "IGNORE_JOBS"
	flagNamedNodes = "SPEC_NODES"
	flagAllNodes   = "ALL_NODES"
	flagAnyNodes   = "ANY_NODES"
)

// reservationFlags is in the order in which Slurm lists them.
var reservationFlags = []keyword{
	{flagMaint, 3}, {"FLEX", 1}, {flagOverlap, 1}, {flagIgnoreJobs, 1}, {"HOURLY", 1}, {"DAILY", 1}, {"WEEKDAY", 5},
	{"WEEKEND", 5}, {"WEEKLY", 5}, {flagNamedNodes, 4}, {flagAllNodes, 3}, {flagAnyNodes, 1}, {"STATIC", 2},
	{"PART_NODES", 2}, {"MAGNETIC", 3},
}

// year is how long Slurm takes something without an end to last.
const year = 365 * job.Day

// booking is a reservation that is being made or changed, within its cluster.
type booking struct {
	cluster.Reservation
	within *cluster.Cluster
	// duration, nodeCount and coreCount are 0 unless they were given.
	duration             job.Span
	nodeCount, coreCount int
}

// badValue is a setting that cannot be read. What was not done follows its text.
type badValue struct{ error }

func reservationKeys() []key[booking] {
	return []key[booking]{
		{keyword{"Accounts", 1}, (*booking).setAccounts},
		{keyword{"CoreCnt", 5}, func(b *booking, v setting) error { return readCount(&b.coreCount, v) }},
		{keyword{"Duration", 1}, (*booking).setDuration},
		{keyword{"EndTime", 1}, func(b *booking, v setting) error { return readDate(&b.End, v, "end") }},
		{keyword{"Flags", 2}, (*booking).setFlags},
		{keyword{"Licenses", 1}, (*booking).setLicenses},
		{keyword{"NodeCnt", 5}, func(b *booking, v setting) error { return readCount(&b.nodeCount, v) }},
		{keyword{"NodeCount", 5}, func(b *booking, v setting) error { return readCount(&b.nodeCount, v) }},
		{keyword{"Nodes", 5}, (*booking).setNodes},
		{keyword{"PartitionName", 1}, (*booking).setPartition},
		{keyword{"StartTime", 1}, (*booking).setStart},
		{keyword{"Users", 1}, (*booking).setUsers},
	}
}

func readCount(into *int, v setting) error {
	var ok bool
	if *into, ok = v.count(); !ok {
		return badValue{fmt.Errorf("Invalid count %s", v.text)}
	}
	return nil
}

func readDate(into *job.Time, v setting, which string) (err error) {
	if *into, err = unit.ParseDate(v.value, cli.Now(), unit.Future); err != nil || *into == 0 {
		return badValue{fmt.Errorf("Invalid %s time %s", which, v.text)}
	}
	return nil
}

// setStart moves the end too, unless a later setting gives one.
func (b *booking) setStart(v setting) error {
	old := b.Start
	if err := readDate(&b.Start, v, "start"); err != nil {
		return err
	}
	if old != 0 {
		b.End = b.End.Add(b.Start.Sub(old))
	}
	if b.Start < now().Add(-10*job.Minute) {
		return job.ErrInvalidTime
	}
	return nil
}

func (b *booking) setDuration(v setting) error {
	minutes, ok := unit.ParseMinutes(v.value)
	switch {
	case !ok || minutes == 0:
		return badValue{fmt.Errorf("Invalid duration %s", v.text)}
	case minutes == job.Unlimited:
		b.duration = year
	case v.sign != 0:
		b.End = b.End.Add(job.Span(v.sign) * minutes.Span())
	default:
		b.duration = minutes.Span()
	}
	return nil
}

func (b *booking) has(flag string) bool { return slices.Contains(b.Flags, flag) }

// mark sets or clears a flag, and keeps the flags in order.
func (b *booking) mark(flag string, set bool) {
	var flags []string
	for _, known := range reservationFlags {
		if known.name == flag && set || known.name != flag && b.has(known.name) {
			flags = append(flags, known.name)
		}
	}
	b.Flags = flags
}

func (b *booking) setFlags(v setting) error {
	for _, word := range v.list() {
		word, cleared := strings.CutPrefix(strings.TrimPrefix(word, "+"), "-")
		word = strings.NewReplacer("LICENSE_ONLY", flagAnyNodes, "MAINTENANCE", flagMaint, "STATIC_ALLOC", "STATIC").Replace(strings.ToUpper(word))
		flag, ok := find(reservationFlags, word)
		if !ok {
			return badValue{fmt.Errorf("Error parsing flags %s", v.value)}
		}
		b.mark(flag.name, !cleared && v.sign >= 0)
	}
	return nil
}

func (b *booking) setAccounts(v setting) error {
	if slices.ContainsFunc(v.list(), func(name string) bool { return b.within.Account(strings.TrimPrefix(name, "-")) == nil }) {
		return sched.ErrInvalidAccount
	}
	b.Accounts = v.edited(b.Accounts, v.list())
	return nil
}

func (b *booking) setUsers(v setting) error {
	if slices.ContainsFunc(v.list(), func(name string) bool { _, ok := lookup.User(strings.TrimPrefix(name, "-")); return !ok }) {
		return job.ErrInvalidUser
	}
	b.Users = v.edited(b.Users, v.list())
	return nil
}

func (b *booking) setLicenses(v setting) error {
	licenses, err := option.ParseLicenses(v.value)
	ok := err == nil
	for _, wanted := range licenses {
		ok = ok && slices.ContainsFunc(b.within.Licenses, func(l job.License) bool { return l.Name == wanted.Name && l.Count >= wanted.Count })
	}
	if b.Licenses = licenses; !ok {
		return sched.ErrInvalidLicense
	}
	return nil
}

func (b *booking) setNodes(v setting) error {
	names, err := nodeNamesIn(b.within, v.value)
	b.Nodes = v.edited(b.Nodes, names)
	b.mark(flagNamedNodes, len(b.Nodes) > 0)
	b.mark(flagAllNodes, strings.EqualFold(v.value, "ALL"))
	return err
}

func (b *booking) setPartition(v setting) error {
	if b.Partition = v.value; b.within.Partition(v.value) == nil {
		return sched.ErrInvalidPartition
	}
	return nil
}

// read applies the settings, and ends the text of a bad one with what was not done.
func (b *booking) read(settings []setting, notDone string) error {
	err := apply(reservationKeys(), settings, b)
	if unknown, ok := errors.AsType[errUnknownKey](err); ok {
		err = badValue{fmt.Errorf("Unknown parameter %s", unknown.text)}
	}
	if bad, ok := errors.AsType[badValue](err); ok {
		return fmt.Errorf("%w.  %s", bad, notDone)
	}
	if b.duration != 0 && b.Start != 0 {
		b.End = b.Start.Add(b.duration)
	}
	return err
}

// lacks names what a new reservation must have and does not.
func (b *booking) lacks() string {
	switch {
	case b.Start == 0:
		return "A start time must be given"
	case b.End == 0:
		return "An end time or duration must be given"
	case len(b.Nodes)+len(b.Licenses)+b.nodeCount+b.coreCount == 0 && b.Partition == "":
		return "CoreCnt, Nodes, NodeCnt, TRES or Watts must be specified"
	case len(b.Users)+len(b.Accounts) == 0:
		return "Either Users/Groups, AllowedPartitions, QOS and/or Accounts must be specified"
	}
	return ""
}

// inventName numbers the first account or user, on from the highest number in use.
func (b *booking) inventName() string {
	highest := 0
	for _, other := range b.within.Reservations {
		number, _ := strconv.Atoi(other.Name[strings.LastIndexByte(other.Name, '_')+1:])
		highest = max(highest, number)
	}
	return slices.Concat(b.Accounts, b.Users)[0] + "_" + strconv.Itoa(highest+1)
}

func (s *session) createReservation(name setting, settings []setting) error {
	const notDone = "No reservation created."
	var b booking
	err := s.edit("Error creating the reservation", func(state *wire.ClusterState) (*cluster.Edits, error) {
		b.within = &state.Cluster
		if err := b.read(settings, notDone); err != nil {
			return nil, err
		}
		if missing := b.lacks(); missing != "" {
			return nil, fmt.Errorf("%s.  %s", missing, notDone)
		}
		if b.Name = cmp.Or(name.value, b.inventName()); b.within.Reservation(b.Name) != nil {
			return nil, errDuplicateName
		}
		return s.book(&b)
	})
	if err == nil {
		s.call.Printf("Reservation created: %s\n", b.Name)
	} else if strings.HasSuffix(err.Error(), string(job.ErrNodesBusy)) && !b.has(flagNamedNodes) {
		s.call.Printf("Note, unless nodes are directly requested a reservation must exist in a single partition.\n" +
			"If no partition is requested the default partition is assumed.\n")
	}
	return err
}

func (s *session) updateReservation(name setting, settings []setting) error {
	err := s.edit(updateError, func(state *wire.ClusterState) (*cluster.Edits, error) {
		old := state.Cluster.Reservation(name.value)
		b := booking{within: &state.Cluster}
		if old != nil {
			b.Reservation = *old
		}
		if err := b.read(settings, "No reservation update."); err != nil {
			return nil, err
		}
		if old == nil {
			return nil, sched.ErrInvalidReservation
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
		used, err := s.anyJob(func(j *job.Job) bool { return j.Reservation == name.value })
		if used {
			err = errReservationInUse
		}
		return &cluster.Edits{DeleteReservations: []string{name.value}}, err
	})
}
