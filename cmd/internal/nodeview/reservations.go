package nodeview

import (
	"slices"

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

// ReservedCPUs counts the CPUs that a reservation takes of the nodes.
func ReservedCPUs(nodes []*Node, r *cluster.Reservation) int {
	whole := slices.DeleteFunc(slices.Clone(r.Nodes), func(name string) bool { return r.Cores[name] != nil })
	cpus := Total(nodes, whole).CPUs
	for _, cores := range r.Cores {
		cpus += len(cores)
	}
	return cpus
}
