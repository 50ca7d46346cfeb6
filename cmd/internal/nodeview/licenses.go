package nodeview

import (
	"sloop/compat/job"
	"sloop/spool/wire"
)

// License is a licence with the numbers that jobs and reservations hold.
type License struct {
	Name                  string
	Total, Used, Reserved int
}

// Licenses counts the cluster's licences.
func Licenses(state *wire.ClusterState, now job.Time) []License {
	var licenses []License
	for _, l := range state.Cluster.Licenses {
		counted := License{Name: l.Name, Total: l.Count, Used: count(state.Licenses, l.Name)}
		for _, r := range state.Cluster.ReservationsAt(now) {
			if active(&r, now) {
				counted.Reserved += count(r.Licenses, l.Name)
			}
		}
		licenses = append(licenses, counted)
	}
	return licenses
}

func count(licenses []job.License, name string) (total int) {
	for _, l := range licenses {
		if l.Name == name {
			total += l.Count
		}
	}
	return total
}
