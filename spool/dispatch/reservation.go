package dispatch

import (
	"strings"

	"sloop/compat/job"
)

// reservationEnd is when the last of the reservations that j is bound to ends, going by
// their occurrences at t. It is 0 for a job that is bound to none.
func (d *Dispatcher) reservationEnd(j *job.Job, t job.Time) job.Time {
	if j.Reservation == "" {
		return 0
	}
	var end job.Time
	for name := range strings.SplitSeq(j.ReservationUnder(j.Allocation), ",") {
		switch r := d.cluster.Reservation(name); {
		case r == nil:
		case r.Has("FLEX"):
			return 0
		default:
			end = max(end, r.At(t).End)
		}
	}
	return end
}

// endWithReservation ends a running job whose reservation is over, or returns when it will be.
func (d *Dispatcher) endWithReservation(j *job.Job) job.Time {
	if end := d.reservationEnd(j, j.StartTime); end == 0 || end > d.now {
		return end
	}
	d.terminate(j, job.Timeout, func(j *job.Job) { j.Reason, j.Cause = job.ReasonTimeLimit, "its reservation ended" })
	return 0
}

// outliveReservation takes a pending job out of a reservation that is over, and holds
// it unless the reservation says not to. For any other job it returns when that will be.
func (d *Dispatcher) outliveReservation(j *job.Job) job.Time {
	if end := d.reservationEnd(j, d.now); end == 0 || end > d.now {
		return end
	}
	if r := d.cluster.Reservation(j.Reservation); r == nil || !r.Has("NO_HOLD_JOBS_AFTER_END") {
		j.Hold = job.HeldByReservation
		setReason(j, job.ReasonReservationDeleted, "Reservation "+j.Reservation+" was deleted")
	}
	j.Reservation = ""
	d.markUnwritten(j.ID)
	return 0
}
