package nodeview

import (
	"sloop/compat/job"
	"sloop/spool/cluster"
)

// Reservations returns the present or next occurrence of each reservation that is not over.
func Reservations(c *cluster.Cluster, now job.Time) []cluster.Reservation {
	var live []cluster.Reservation
	for _, r := range c.Reservations {
		if r = r.At(now); r.End > now {
			live = append(live, r)
		}
	}
	return live
}

func active(r *cluster.Reservation, now job.Time) bool { return r.Start <= now && now < r.End }

// ReservationState is Slurm's word for whether an occurrence is in force.
func ReservationState(r *cluster.Reservation, now job.Time) string {
	if active(r, now) {
		return "ACTIVE"
	}
	return "INACTIVE"
}
