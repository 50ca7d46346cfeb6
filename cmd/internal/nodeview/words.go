package nodeview

import (
	"cmp"
	"strconv"
	"strings"

	"sloop/compat/job"
	"sloop/spool/cluster"
)

// Bound shows a partition's limit, of which 0 is none.
func Bound[N ~int | ~int64](limit N) string {
	if limit == 0 {
		return "UNLIMITED"
	}
	return strconv.FormatInt(int64(limit), 10)
}

// PreemptMode is Slurm's word for a mode.
func PreemptMode(mode cluster.PreemptMode) string {
	return cmp.Or(strings.ToUpper(string(mode)), "OFF")
}

// ReservationState is Slurm's word for whether a reservation is in force.
func ReservationState(r *cluster.Reservation, now job.Time) string {
	if Active(r, now) {
		return "ACTIVE"
	}
	return "INACTIVE"
}
