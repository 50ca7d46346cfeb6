package jobtext

import (
	"strconv"

	"sloop/compat/job"
)

// Reservation is the one that the job runs in, or else the one that it asks for.
func Reservation(j *job.Job) string { return j.ReservationUnder(j.Allocation) }

// Constraint is the features that chose the job's nodes, or that are to.
func Constraint(j *job.Job) string {
	constraint, _ := j.Features()
	return constraint
}

// MostCPUs is the upper end that an update gave to the CPUs of a waiting job, or 0.
func MostCPUs(j *job.Job) int {
	if j.Allocation != nil {
		return 0
	}
	most, _ := strconv.Atoi(j.Notes[job.NoteMostCPUs]) // There is mostly no such note.
	return most
}
