package cli

import (
	"fmt"
	"strings"

	"sloop/spool/wire"
)

// CheckClusters checks the value of --clusters, which may be empty. The open
// cluster answers to any name. Slurm's refusal comes back as a Verbatim.
func (c *Call) CheckClusters(client *wire.Client, list string) error {
	if list == "" || list == "all" {
		return nil
	}
	state, err := wire.Cluster.Do(client, &wire.None{})
	if err != nil || state.Cluster.Open {
		return err
	}
	known := false
	for name := range strings.SplitSeq(list, ",") {
		if strings.EqualFold(name, state.Cluster.Name) {
			known = true
		} else {
			c.Errorf("No cluster '%s' known by database.", name)
		}
	}
	if known {
		return nil
	}
	return Verbatim(fmt.Sprintf("%[1]s: error: '%[2]s' can't be reached now, or it is an invalid entry for --cluster.  "+
		"Use 'sacctmgr list clusters' to see available clusters.\n%[1]s: fatal: Could not get cluster information", c.Name, list))
}
