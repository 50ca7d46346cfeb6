package scontrol

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/spool/cluster"
	"sloop/spool/sched"
	"sloop/spool/wire"
)

const (
	errNodeTransition job.Code = "Invalid node state transition"
	errActiveFeatures job.Code = "Active features not subset of available features"
)

// nodeChange is what one command does to each of its nodes.
type nodeChange struct {
	state                  string
	reason, comment, extra *string
	weight                 *int
	features, active       []string
	gres                   []cluster.GRES
}

// The states that a node can be given, and those that only Slurm's own can.
const (
	stateDown    = "DOWN"
	stateDrain   = "DRAIN"
	stateFail    = "FAIL"
	stateIdle    = "IDLE"
	stateResume  = "RESUME"
	stateUndrain = "UNDRAIN"
)

func nodeKeys() []key[nodeChange] {
	features := func(c *nodeChange, v setting) error { c.features = append([]string{}, v.list()...); return nil }
	return []key[nodeChange]{
		{keyword{"ActiveFeatures", 3}, func(c *nodeChange, v setting) error { c.active = append([]string{}, v.list()...); return nil }},
		{keyword{"AvailableFeatures", 2}, features},
		{keyword{"Comment", 1}, func(c *nodeChange, v setting) error { c.comment = &v.value; return nil }},
		{keyword{"Extra", 1}, func(c *nodeChange, v setting) error { c.extra = &v.value; return nil }},
		{keyword{"Features", 1}, features},
		{keyword{"Gres", 1}, (*nodeChange).setGRES},
		{keyword{"Reason", 1}, func(c *nodeChange, v setting) error { c.reason = &v.value; return nil }},
		{keyword{"State", 1}, (*nodeChange).setState},
		{keyword{"Weight", 1}, func(c *nodeChange, v setting) error {
			weight, ok := v.count()
			if c.weight = &weight; !ok {
				return fmt.Errorf("Invalid value %s for Weight", v.text)
			}
			return nil
		}},
	}
}

func (c *nodeChange) setGRES(v setting) error {
	c.gres = []cluster.GRES{}
	for _, item := range v.list() {
		gres, err := cluster.ParseGRES(item)
		if err != nil {
			return complaint("%s: %s", updateError, sched.ErrInvalidGRES)
		}
		c.gres = append(c.gres, gres)
	}
	return nil
}

func (c *nodeChange) setState(v setting) error {
	state, ok := find([]keyword{
		{stateDrain, 3}, {stateDown, 3}, {stateFail, 3}, {stateIdle, 3}, {stateResume, 3}, {stateUndrain, 3},
		{"ALLOCATED", 3}, {"MIXED", 3}, {"NoResp", 3}, {"FUTURE", 3}, {"POWER_DOWN", 7}, {"POWER_UP", 7},
	}, v.value)
	if c.state = state.name; !ok {
		return complaint("Invalid input: %s\nRequest aborted\n"+
			"Valid states are: NoResp DRAIN FAIL FUTURE RESUME POWER_DOWN POWER_UP UNDRAIN\n"+
			"Not all states are valid given a node's prior state", v.text)
	}
	return nil
}

func (s *session) updateNodes(list setting, settings []setting) error {
	var change nodeChange
	if err := apply(nodeKeys(), settings, &change); err != nil {
		return aborted(err)
	}
	switch needsReason := change.state == stateDown || change.state == stateDrain || change.state == stateFail; {
	case len(settings) == 0:
		return complaint("No changes specified")
	case needsReason && (change.reason == nil || strings.TrimSpace(*change.reason) == ""):
		return complaint("You must specify a reason when DOWNING or DRAINING a node. Request denied")
	}
	return s.edit(updateError, func(state *wire.ClusterState) (*cluster.Edits, error) {
		nodes, err := nodesIn(&state.Cluster, list.value)
		for i := 0; err == nil && i < len(nodes); i++ {
			err = change.applyTo(&nodes[i])
		}
		return &cluster.Edits{Nodes: nodes}, err
	})
}

// nodesIn returns copies of the nodes of a host list, or of all for "ALL".
func nodesIn(c *cluster.Cluster, list string) ([]cluster.Node, error) {
	if strings.EqualFold(list, "ALL") {
		return slices.Clone(c.Nodes), nil
	}
	names, err := hostlist.Expand(list)
	wanted := make(map[string]bool, len(names))
	for _, name := range names {
		wanted[name] = true
	}
	nodes := slices.DeleteFunc(slices.Clone(c.Nodes), func(n cluster.Node) bool { return !wanted[n.Name] })
	if err != nil || len(nodes) < len(wanted) {
		return nil, sched.ErrInvalidNodeName
	}
	return nodes, nil
}

func nodeNamesIn(c *cluster.Cluster, list string) ([]string, error) {
	nodes, err := nodesIn(c, list)
	names := make([]string, len(nodes))
	for i, node := range nodes {
		names[i] = node.Name
	}
	return names, err
}

func (c *nodeChange) applyTo(n *cluster.Node) error {
	if err := c.applyState(n); err != nil {
		return err
	}
	if !n.Down && !n.Drain {
		n.Reason, n.ReasonUser, n.ReasonUID, n.ReasonTime = "", "", 0, 0
	} else if c.reason != nil {
		n.Reason, n.ReasonUser, n.ReasonUID, n.ReasonTime = *c.reason, userName(), job.UID(os.Getuid()), now()
	}
	if c.comment != nil {
		n.Comment = *c.comment
	}
	if c.extra != nil {
		n.Extra = *c.extra
	}
	if c.weight != nil {
		n.Weight = *c.weight
	}
	if c.gres != nil {
		// As in Slurm, the count of a device is its node's to tell.
		if !slices.Equal(gpusIn(c.gres), gpusIn(n.GRES)) {
			return sched.ErrInvalidGRES
		}
		n.GRES = c.gres
	}
	// Every feature is active here, so those that are active must be among those kept.
	active := n.Features
	if c.active != nil {
		active = c.active
	}
	if c.features != nil {
		n.Features = c.features
	}
	if slices.ContainsFunc(active, func(feature string) bool { return !slices.Contains(n.Features, feature) }) {
		return errActiveFeatures
	}
	return nil
}

func gpusIn(list []cluster.GRES) []cluster.GRES {
	return slices.DeleteFunc(slices.Clone(list), func(g cluster.GRES) bool { return g.Name != job.GPU })
}

func (c *nodeChange) applyState(n *cluster.Node) error {
	switch {
	case c.state == "":
	case c.state == stateDown:
		n.Down = true
	case c.state == stateDrain || c.state == stateFail:
		n.Drain = true
	case c.state == stateUndrain && n.Drain:
		n.Drain = false
	case c.state == stateIdle || c.state == stateResume && (n.Down || n.Drain):
		n.Down, n.Drain = false, false
	default:
		return errNodeTransition
	}
	return nil
}
