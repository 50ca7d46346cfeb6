package lookup

import (
	"sloop/compat/accounting"
	"sloop/spool/cluster"
	"sloop/spool/wire"
)

// Site asks for the cluster's description when it is first needed, as most
// reports never need it.
type Site struct {
	// Err is why the description is empty.
	Err error

	client     *wire.Client
	cluster    *cluster.Cluster
	accounting *accounting.Site
}

// NewSite returns a Site that has asked nothing yet.
func NewSite(client *wire.Client) *Site { return &Site{client: client} }

// Cluster returns the description.
func (s *Site) Cluster() *cluster.Cluster {
	if s.cluster == nil {
		var state *wire.ClusterState
		if state, s.Err = wire.Cluster.Do(s.client, &wire.None{}); s.Err != nil {
			state = &wire.ClusterState{}
		}
		s.cluster, s.accounting = &state.Cluster, state.Cluster.AccountingSite()
	}
	return s.cluster
}

// Accounting returns the part of the description that reports on history use.
func (s *Site) Accounting() *accounting.Site {
	s.Cluster()
	return s.accounting
}
