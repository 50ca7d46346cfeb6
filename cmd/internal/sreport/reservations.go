package sreport

import (
	"slices"
	"strings"

	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/report"
	"sloop/compat/unit"
	"sloop/spool/cluster"
)

// reservations reports on those that still exist, as no record of the others is kept.
func (r *reporter) reservations(q *query) error {
	allocated := map[string]int64{}
	err := r.eachJob(q, func(j *job.Job, used cluster.TRES) { allocated[j.Reservation] += used["cpu"] })
	if err != nil {
		return err
	}
	s := r.newSheet(q)
	for i, reservation := range r.cluster.Reservations {
		seconds := min(reservation.End, q.end).Sub(max(reservation.Start, q.start)).Seconds()
		if seconds > 0 && allows(q.names, reservation.Name) && slices.Contains(q.tres, "cpu") {
			capacity := int64(r.cluster.ReservedCPUs(reservation)) * seconds
			s.lines = append(s.lines, line{tres: "cpu", used: allocated[reservation.Name], capacity: capacity, reservation: &r.cluster.Reservations[i]})
		}
	}
	return s.write("Reservation Utilization "+s.period(), "Cluster,Name,Start,End,TresName,Allocated,Idle", s.reservationFields())
}

func (s *sheet) reservationFields() report.Table[line] {
	dates, wide := s.call.DateFormat(), s.unit.width(20, 29)
	text := func(name, header string, width int, value func(*cluster.Reservation) string) report.Field[line] {
		return report.Field[line]{Name: name, Header: header, Width: width, Value: report.Text(func(l line) string { return value(l.reservation) })}
	}
	cpus := func(r *cluster.Reservation) string { return decimal(int64(s.cluster.ReservedCPUs(*r))) }
	return report.Table[line]{
		s.amount("Allocated", "", wide, "", used),
		s.clusterField(),
		text("Count", "TRES count", 10, cpus),
		text("End", "", 19, func(r *cluster.Reservation) string { return dates.Format(r.End) }),
		text("Flags", "", 20, func(r *cluster.Reservation) string { return strings.Join(r.Flags, ",") }),
		s.amount("Idle", "", wide, "", idle),
		text("Name", "", 9, func(r *cluster.Reservation) string { return r.Name }),
		text("Nodes", "", 15, func(r *cluster.Reservation) string { return hostlist.Compress(r.Nodes) }),
		text("Start", "", 19, func(r *cluster.Reservation) string { return dates.Format(r.Start) }),
		text("TotalTime", "", 9, func(r *cluster.Reservation) string { return unit.Span(r.End.Sub(r.Start)) }),
		text("TresCount", "TRES count", 10, cpus),
		tresField(),
	}
}
