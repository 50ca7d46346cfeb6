package dispatch

import (
	"slices"

	"sloop/compat/hostlist"
	"sloop/compat/job"
)

// joinComponents changes the requests of a heterogeneous job for each other's
// sake: only the first sends mail, and none may take a node that another names.
func (d *Dispatcher) joinComponents(requests []job.Request) {
	if len(requests) < 2 {
		return
	}
	named := make([][]string, len(requests))
	for i := range requests {
		if i > 0 {
			requests[i].MailType, requests[i].MailUser = 0, ""
		}
		if !d.cluster.Open {
			nodes, _ := hostlist.Expand(requests[i].NodeList) // admission refuses a bad list
			named[i] = slices.DeleteFunc(nodes, func(name string) bool { return d.cluster.Node(name) == nil })
		}
	}
	for i := range requests {
		taken := slices.Concat(slices.Concat(named[:i]...), slices.Concat(named[i+1:]...))
		if excluded, err := hostlist.Expand(requests[i].Exclude); err == nil && len(taken) > 0 {
			excluded = append(excluded, taken...)
			slices.Sort(excluded)
			requests[i].Exclude = hostlist.CompressSorted(slices.Compact(excluded))
		}
	}
}
