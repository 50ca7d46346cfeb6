package nodeview

import (
	"sloop/compat/job"
	"sloop/spool/cluster"
)

func active(r *cluster.Reservation, now job.Time) bool { return r.Start <= now && now < r.End }

// ReservationState is Slurm's word for whether an occurrence is in force.
func ReservationState(r *cluster.Reservation, now job.Time) string {
	if active(r, now) {
		return "ACTIVE"
	}
	return "INACTIVE"
}
