package sched

import (
	"slices"
	"strings"

	"sloop/compat/job"
	"sloop/spool/cluster"
	"sloop/spool/sched/place"
)

// seat is how a request stands to a reservation. The zero one is outside all.
type seat struct {
	reservation *cluster.Reservation
	// attracted is set where the reservation is magnetic, and the job does not name it.
	attracted bool
	// roams lets the job use nodes outside the reservation.
	roams bool
}

// confined reports whether the job can run only while its reservation lasts.
func (s seat) confined() bool {
	return s.reservation != nil && (s.attracted || !s.reservation.Has("FLEX"))
}

// early reports whether the job must wait for its reservation to begin.
func (s seat) early(now job.Time) bool {
	return s.confined() && now < occurrence(s.reservation, now).from
}

// mayUse reports whether the reservation, if there is one, lets the job have node.
func (s seat) mayUse(node *cluster.Node) bool {
	return s.reservation == nil || s.roams || s.includes(node)
}

func (s seat) includes(node *cluster.Node) bool {
	return s.reservation != nil && slices.Contains(s.reservation.Nodes, node.Name)
}

// allows reports whether the job may run throughout w. One that names its reservation
// may outlast it, and is then ended with it.
func (s seat) allows(w window) bool {
	if !s.confined() {
		return true
	}
	held := occurrence(s.reservation, w.from)
	return held.from <= w.from && w.from < held.until && (!s.attracted || w.until <= held.until)
}

// occurrence is the stretch for which r holds at t or next after it, or else its last.
func occurrence(r *cluster.Reservation, t job.Time) window {
	if r.End > t {
		return window{r.Start, r.End}
	}
	next := r.At(t)
	return window{next.Start, next.End}
}

func holdsDuring(r *cluster.Reservation, w window) bool { return occurrence(r, w.from).overlaps(w) }

// namedReservations returns those of j's reservations that exist.
func (s *site) namedReservations(j *job.Job) []*cluster.Reservation {
	if j.Reservation == "" {
		return nil
	}
	var named []*cluster.Reservation
	for name := range strings.SplitSeq(j.Reservation, ",") {
		if r := s.Reservation(name); r != nil {
			named = append(named, r)
		}
	}
	return named
}

// seatsOf lists the ways in which j could use reservations, in the order in which to
// try them. It is empty if j can use none.
func (s *site) seatsOf(v View, j *job.Job) []seat {
	var seats []seat
	for _, r := range s.namedReservations(j) {
		if len(r.Nodes) > 0 {
			seats = append(seats, seat{reservation: r})
		}
		if letsRoam(r) {
			seats = append(seats, seat{reservation: r, roams: true})
		}
	}
	if j.Reservation != "" || len(s.magnetic) == 0 {
		return seats
	}
	for _, r := range s.magnetic {
		if s.admitsOwner(v, r, j) {
			seats = append(seats, seat{reservation: r, attracted: true, roams: len(r.Nodes) == 0})
		}
	}
	return append(seats, seat{})
}

func letsRoam(r *cluster.Reservation) bool {
	return len(r.Nodes) == 0 || r.Has("FLEX") || r.Has("ANY_NODES")
}

// inEachSeat repeats the requests of a job for each of its seats.
func (s *site) inEachSeat(v View, requests []*request) []*request {
	seats := s.seatsOf(v, requests[0].job)
	if len(seats) == 0 {
		return requests
	}
	var seated []*request
	for _, seat := range seats {
		for _, r := range requests {
			r = new(*r)
			r.seat, seated = seat, append(seated, r)
		}
	}
	return seated
}

func (a *admission) checkReservation() error {
	j := a.job
	if j.Reservation == "" {
		return nil
	}
	named := a.namedReservations(j)
	if len(named) <= strings.Count(j.Reservation, ",") {
		return a.acceptName(a.Open, "reservation", j.Reservation, ErrInvalidReservation)
	}
	for _, r := range named {
		if occurrence(r, a.now).until <= a.now {
			return job.Refuse(ErrInvalidReservation)
		}
		if !a.admitsOwner(a.view, r, j) {
			return job.Refuse(ErrReservationAccess)
		}
	}
	return nil
}

// admitsOwner reports whether j's user and account may use r.
func (s *site) admitsOwner(v View, r *cluster.Reservation, j *job.Job) bool {
	var accounts []string
	for _, account := range s.Chain(j.Account) {
		accounts = append(accounts, account.Name)
	}
	return admits(r.Users, j.User) && admits(r.Groups, v.groups(j.UID)...) && admits(r.Accounts, accounts...)
}

// admitted reports whether r's reservation, if it has one, takes its QOS and its partition.
func (r *request) admitted() bool {
	return r.reservation == nil ||
		admits(r.reservation.QOS, strings.ToLower(r.job.QOS)) && admits(r.reservation.Partitions, r.partitionName)
}

// admits applies a reservation's list, which holds either those allowed or, each after
// a minus sign, those denied.
func admits(list []string, names ...string) bool {
	denies := len(list) == 0 || strings.HasPrefix(list[0], "-")
	listed := slices.ContainsFunc(list, func(item string) bool { return slices.Contains(names, strings.TrimPrefix(item, "-")) })
	return listed != denies
}

// shutsOut reports whether what other has of node is not for r during w. Where two
// reservations have a node, it goes to the one for maintenance, or else to the one
// that was made to overlap.
func shutsOut(other *cluster.Reservation, r *request, node *cluster.Node, w window) bool {
	if other == r.reservation || !holdsDuring(other, w) || !slices.Contains(other.Nodes, node.Name) {
		return false
	}
	own := r.reservation
	return !r.includes(node) || !own.Has("MAINT") && (other.Has("MAINT") || !own.Has("OVERLAP"))
}

// reservedFrom returns a reservation that keeps r off all of node during w, or nil.
func (s *site) reservedFrom(r *request, node *cluster.Node, w window) *cluster.Reservation {
	for i := range s.Reservations {
		if other := &s.Reservations[i]; (other.Cores[node.Name] == nil || r.demand.Whole) && shutsOut(other, r, node, w) {
			return other
		}
	}
	return nil
}

// lessReservedCPUs takes out of room the CPUs that others have reserved during w and,
// if r's own reservation has only some of the node's, the rest.
func (s *site) lessReservedCPUs(room place.Room, r *request, w window) place.Room {
	node := room.Node
	for i := range s.Reservations {
		other := &s.Reservations[i]
		switch cpus := other.Cores[node.Name]; {
		case cpus == nil:
		case other == r.reservation && !r.roams:
			room = room.Without(slices.DeleteFunc(firstNumbers(node.CPUs), func(cpu int) bool { return slices.Contains(cpus, cpu) }))
		case shutsOut(other, r, node, w):
			room = room.Without(cpus)
		}
	}
	return room
}

// maintenanceBars reports whether a reservation closes the whole of r's partition during w.
func (s *site) maintenanceBars(r *request, w window) bool {
	for i := range s.Reservations {
		other := &s.Reservations[i]
		if other == r.reservation || !holdsDuring(other, w) {
			continue
		}
		spared := func(position int) bool {
			return !r.mayUse(s.nodes[position]) || shutsOut(other, r, s.nodes[position], w)
		}
		covers := countOf(r.partition.nodes, spared) == len(r.partition.nodes)
		if covers && (other.Has("MAINT") || other.Has("ALL_NODES") || other.Has("PART_NODES")) {
			return true
		}
	}
	return false
}

// reservationChanges returns the times after t at which a reservation next begins or ends.
func (s *site) reservationChanges(t job.Time) []job.Time {
	var changes []job.Time
	for i := range s.Reservations {
		held := occurrence(&s.Reservations[i], t)
		changes = append(changes, held.from, held.until)
	}
	return slices.DeleteFunc(changes, func(change job.Time) bool { return change <= t })
}
