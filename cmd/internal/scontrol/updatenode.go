package scontrol

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sloop/cmd/internal/lookup"
	"sloop/cmd/internal/nodeview"
	"sloop/compat/job"
	"sloop/spool/cluster"
	"sloop/spool/sched"
	"sloop/spool/wire"
)

const (
	errNodeTransition job.Code = "Invalid node state transition"
	errPowerAction    job.Code = "Invalid power action"
	errActiveFeatures job.Code = "Active features not subset of available features"
)

// nodeChange is what one command does to each of its nodes.
type nodeChange struct {
	state, reason    string
	comment, extra   *string
	weight           *int
	features, active []string
	gres             []cluster.GRES
}

// The states that a node can be given.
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
		{keyword{"Reason", 1}, func(c *nodeChange, v setting) error { c.reason = v.unquoted(); return nil }},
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
			return updateRefused(job.ErrInvalidGRES)
		}
		c.gres = append(c.gres, gres)
	}
	return nil
}

func (c *nodeChange) setState(v setting) error {
	state, ok := find([]keyword{
		{stateDrain, 3}, {stateDown, 3}, {stateFail, 3}, {stateIdle, 3}, {stateResume, 3}, {stateUndrain, 3},
		{"ALLOCATED", 3}, {"MIXED", 3}, {"NoResp", 3}, {"FUTURE", 3}, {"UNKNOWN", 3}, {"CANCEL_REBOOT", 3},
		{"POWER_DOWN", 7}, {"POWER_DOWN_ASAP", 12}, {"POWER_DOWN_FORCE", 12}, {"POWER_UP", 7},
	}, v.value)
	if c.state = state.name; !ok {
		return complaint("Invalid input: %s\nRequest aborted\n"+
			"Valid states are: NoResp DRAIN FAIL FUTURE RESUME POWER_DOWN POWER_UP UNDRAIN\n"+
			"Not all states are valid given a node's prior state", v.text)
	}
	return nil
}

func (s *session) updateNodes(list setting, settings []setting) error {
	change, err := readNodeChange(settings)
	if err != nil {
		return err
	}
	// As in Slurm, the nodes that can be changed are, whatever becomes of the others.
	// A list with an unknown name changes no weight.
	return s.edit(updateError, func(state *wire.ClusterState) (*cluster.Edits, error) {
		nodes, refusal := nodesIn(&state.Cluster, list.value)
		if len(nodes) == 0 {
			return nil, sched.ErrInvalidNodeName
		}
		if refusal != nil {
			change.weight = nil
		}
		var edits cluster.Edits
		for _, node := range nodes {
			err := change.applyTo(&node)
			if refusal = cmp.Or(refusal, err); err == nil {
				edits.Nodes = append(edits.Nodes, node)
			}
		}
		return &edits, refusal
	})
}

func readNodeChange(settings []setting) (*nodeChange, error) {
	if i := slices.IndexFunc(settings, func(v setting) bool { return v.sign != 0 }); i >= 0 {
		return nil, aborted(unknownKey{settings[i]})
	}
	var change nodeChange
	if err := apply(nodeKeys(), settings, &change); err != nil {
		return nil, aborted(err)
	}
	switch {
	case len(settings) == 0:
		return nil, complaint("No changes specified")
	case strings.HasPrefix(change.state, "POWER_"):
		return nil, updateRefused(errPowerAction)
	case strings.TrimSpace(change.reason) == "" && (change.state == stateDown || change.state == stateDrain || change.state == stateFail):
		return nil, complaint("You must specify a reason when DOWNING or DRAINING a node. Request denied")
	}
	return &change, nil
}

func (c *nodeChange) applyTo(n *cluster.Node) error {
	if err := c.applyState(n); err != nil {
		return err
	}
	if !n.Down && !n.Drain {
		n.Reason, n.ReasonUser, n.ReasonUID, n.ReasonTime = "", "", 0, 0
	} else if c.reason != "" {
		n.Reason, n.ReasonUser, n.ReasonUID, n.ReasonTime = c.reason, userName(), lookup.Me(), now()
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
			return job.ErrInvalidGRES
		}
		n.GRES = c.gres
	}
	return c.applyFeatures(n)
}

// applyFeatures makes new features active, unless those that are active are given too.
func (c *nodeChange) applyFeatures(n *cluster.Node) error {
	if c.features == nil && c.active == nil {
		return nil
	}
	available, active := c.features, c.active
	if available == nil {
		available = nodeview.AvailableFeatures(n)
	}
	if active == nil {
		active = available
		if len(edited(n.Features, -1, available)) > 0 {
			return errActiveFeatures
		}
	}
	if len(edited(active, -1, available)) > 0 {
		return errActiveFeatures
	}
	n.Features, n.InactiveFeatures = active, edited(available, -1, active)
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
		n.Drain, n.Fail = true, c.state == stateFail
	case c.state == stateUndrain && n.Drain:
		n.Drain, n.Fail = false, false
	case c.state == stateIdle || c.state == stateResume && (n.Down || n.Drain):
		n.Down, n.Drain, n.Fail = false, false, false
	default:
		return errNodeTransition
	}
	return nil
}
