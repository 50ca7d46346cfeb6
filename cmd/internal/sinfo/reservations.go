package sinfo

import (
	"cmp"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/nodeview"
	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/unit"
	"sloop/spool/cluster"
)

func (s *settings) listReservations(call *cli.Call, c *cluster.Cluster, now job.Time) {
	reservations := c.ReservationsAt(now)
	if len(reservations) == 0 {
		call.Printf("No reservations in the system\n")
		return
	}
	width, dates := leastAutoWidth, call.DateFormat()
	for _, r := range reservations {
		width = max(width, len(r.Name))
	}
	const line = "%-*s  %8s  %19s  %19s  %11s  %s\n"
	if !s.noHeader {
		call.Printf(line, width, "RESV_NAME", "STATE", "START_TIME", "END_TIME", "DURATION", "NODELIST")
	}
	for _, r := range reservations {
		call.Printf(line, width, r.Name, nodeview.ReservationState(&r, now), dates.Format(r.Start), dates.Format(r.End),
			unit.Span(r.End.Sub(r.Start)), cmp.Or(hostlist.CompressSorted(r.Nodes), "(null)"))
	}
}
