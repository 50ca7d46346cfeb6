package cli

import (
	"strings"

	"sloop/spool/wire"
)

// KnowsCluster checks the value of --clusters, and reports the names
// that are not known. It is enough if one is. The open cluster answers to any name.
func (c *Call) KnowsCluster(client *wire.Client, list string) (known bool, err error) {
	if list == "all" {
		return true, nil
	}
	state, err := wire.Cluster.Do(client, &wire.None{})
	if err != nil || state.Cluster.Open {
		return err == nil, err
	}
	for name := range strings.SplitSeq(list, ",") {
		if strings.EqualFold(name, state.Cluster.Name) {
			known = true
		} else {
			c.Errorf("No cluster '%s' known by database.", name)
		}
	}
	if !known {
		c.Errorf("'%s' can't be reached now, or it is an invalid entry for --cluster.  Use 'sacctmgr list clusters' to see available clusters.", list)
	}
	return known, nil
}

// CheckClusters is KnowsCluster for the commands that query, where the list may be empty. Their last words come back as a Verbatim.
func (c *Call) CheckClusters(client *wire.Client, list string) error {
	if list == "" {
		return nil
	}
	known, err := c.KnowsCluster(client, list)
	if err == nil && !known {
		return Verbatim(c.Name + ": fatal: Could not get cluster information")
	}
	return err
}
