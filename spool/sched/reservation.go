package sched

import (
	"slices"
	"strings"

	"sloop/compat/job"
	"sloop/spool/cluster"
)

// mayUse reports whether r's own reservation, if it has one with nodes, includes node.
func (r *request) mayUse(node *cluster.Node) bool {
	return r.reservation == nil || len(r.reservation.Nodes) == 0 || r.flexible() || slices.Contains(r.reservation.Nodes, node.Name)
}

// flexible reports whether r may also run outside the nodes and the time of its reservation.
func (r *request) flexible() bool {
	return r.reservation != nil && slices.Contains(r.reservation.Flags, "FLEX")
}

// confined reports whether r can run only while its reservation lasts.
func (r *request) confined() bool { return r.reservation != nil && !r.flexible() }

func (a *admission) checkReservation() error {
	j, reservation := a.job, a.requests[0].reservation
	switch {
	case j.Reservation == "":
		return nil
	case reservation == nil:
		return a.acceptName(a.Open, "reservation", j.Reservation, ErrInvalidReservation)
	case a.now >= reservation.End:
		return job.Refuse(ErrInvalidReservation)
	}
	var accounts []string
	for _, account := range a.Chain(j.Account) {
		accounts = append(accounts, account.Name)
	}
	if !admits(reservation.Users, j.User) || !admits(reservation.Accounts, accounts...) {
		return job.Refuse(ErrReservationAccess)
	}
	return nil
}

// admits applies a reservation's list, which holds either those allowed or, each after
// a minus sign, those denied.
func admits(list []string, names ...string) bool {
	denies := len(list) == 0 || strings.HasPrefix(list[0], "-")
	listed := slices.ContainsFunc(list, func(item string) bool { return slices.Contains(names, strings.TrimPrefix(item, "-")) })
	return listed != denies
}

// reservedFrom returns a reservation that keeps r off node during w, or nil.
func (s *site) reservedFrom(r *request, node *cluster.Node, w window) *cluster.Reservation {
	if r.reservation != nil && slices.Contains(r.reservation.Nodes, node.Name) || r.confined() && len(r.reservation.Nodes) > 0 {
		return nil
	}
	for i := range s.Reservations {
		if other := &s.Reservations[i]; w.overlaps(window{other.Start, other.End}) && slices.Contains(other.Nodes, node.Name) {
			return other
		}
	}
	return nil
}

// nextReservationChange is when a reservation next begins or ends, or 0.
func (p *pass) nextReservationChange() job.Time {
	var next job.Time
	for _, reservation := range p.Reservations {
		for _, t := range [...]job.Time{reservation.Start, reservation.End} {
			if t > p.now && (next == 0 || t < next) {
				next = t
			}
		}
	}
	return next
}
