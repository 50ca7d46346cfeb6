package scontrol

import (
	"maps"
	"slices"
	"strings"

	"sloop/cmd/internal/dump"
	"sloop/cmd/internal/nodeview"
	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/compat/unit"
	"sloop/spool/cluster"
)

func (s *session) selectReservations(c *cluster.Cluster, args []string) ([]cluster.Reservation, error) {
	shown := c.ReservationsAt(now())
	if len(args) == 0 {
		return shown, nil
	}
	shown = slices.DeleteFunc(shown, func(r cluster.Reservation) bool { return r.Name != args[0] })
	if len(shown) == 0 {
		return nil, s.missing("Reservation %s not found", args[0])
	}
	return shown, nil
}

func (s *session) showReservations(args []string) error {
	state, err := s.cluster()
	if err != nil {
		return err
	}
	reservations, err := s.selectReservations(&state.Cluster, args)
	if s.dumped(state, func(d *dump.Document) { d.Reservations(reservations) }) {
		return nil
	}
	if err == nil && len(reservations) == 0 && !s.quiet {
		s.call.Printf("No reservations in the system\n")
	}
	for _, reservation := range reservations {
		s.print(s.describeReservation(&reservation, state.Cluster.ReservedCPUs(reservation)))
	}
	return err
}

func (s *session) describeReservation(v *cluster.Reservation, cpus int) record {
	list := func(items []string) string { return listOr(items, "(null)") }
	var r record
	r.add("ReservationName=%s StartTime=%s EndTime=%s Duration=%s", v.Name, s.date(v.Start), s.date(v.End), unit.Span(v.End.Sub(v.Start)))
	r.add("Nodes=%s NodeCnt=%d CoreCnt=%d Features=%s PartitionName=%s Flags=%s", orNull(hostlist.CompressSorted(v.Nodes)),
		len(v.Nodes), cpus, orNull(v.Features), orNull(v.Partition), strings.Join(v.Flags, ","))
	for _, node := range slices.SortedFunc(maps.Keys(v.Cores), hostlist.Compare) {
		r.add("  NodeName=%s CoreIDs=%s", node, nodeview.Ranges(v.Cores[node]))
	}
	r.add("TRES=%s", orNull(jobtext.TRES{Size: job.Size{CPUs: cpus}}.String()))
	r.add("AllowedPartitions=%s QOS=%s", list(v.Partitions), list(v.QOS))
	r.add("Users=%s Groups=%s Accounts=%s Licenses=%s State=%s BurstBuffer=(null)", list(v.Users), list(v.Groups),
		list(v.Accounts), orNull(jobtext.LicenseList(v.Licenses)), nodeview.ReservationState(v, now()))
	r.add("MaxStartDelay=%s", either(v.MaxStartDelay == 0, "(null)", unit.Span(v.MaxStartDelay)))
	r.addAny("Comment", v.Comment)
	return r
}
