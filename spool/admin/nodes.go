package admin

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/setting"
	"sloop/spool/cluster"
	"sloop/spool/sched"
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
	// by makes the change, at a time.
	by job.Owner
	at job.Time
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

func nodeKeys() []setting.Key[nodeChange] {
	features := func(c *nodeChange, v setting.Setting) error { c.features = append([]string{}, v.List()...); return nil }
	return []setting.Key[nodeChange]{
		{Keyword: setting.Word("ActiveFeatures", 3), Set: func(c *nodeChange, v setting.Setting) error { c.active = append([]string{}, v.List()...); return nil }},
		{Keyword: setting.Word("AvailableFeatures", 2), Set: features},
		{Keyword: setting.Word("Comment", 1), Set: func(c *nodeChange, v setting.Setting) error { c.comment = &v.Value; return nil }},
		{Keyword: setting.Word("Extra", 1), Set: func(c *nodeChange, v setting.Setting) error { c.extra = &v.Value; return nil }},
		{Keyword: setting.Word("Features", 1), Set: features},
		{Keyword: setting.Word("Gres", 1), Set: (*nodeChange).setGRES},
		{Keyword: setting.Word("Reason", 1), Set: func(c *nodeChange, v setting.Setting) error { c.reason = v.Unquoted(); return nil }},
		{Keyword: setting.Word("State", 1), Set: (*nodeChange).setState},
		{Keyword: setting.Word("Weight", 1), Set: func(c *nodeChange, v setting.Setting) error {
			weight, ok := v.Count()
			c.weight = &weight
			if !ok {
				return fmt.Errorf("Invalid value %s for Weight", v.Text)
			}
			return nil
		}},
	}
}

func (c *nodeChange) setGRES(v setting.Setting) error {
	c.gres = []cluster.GRES{}
	for _, item := range v.List() {
		gres, err := cluster.ParseGRES(item)
		if err != nil {
			return UpdateRefused(job.ErrInvalidGRES)
		}
		c.gres = append(c.gres, gres)
	}
	return nil
}

func (c *nodeChange) setState(v setting.Setting) error {
	state, ok := setting.Find([]setting.Keyword{
		setting.Word(stateDrain, 3), setting.Word(stateDown, 3), setting.Word(stateFail, 3), setting.Word(stateIdle, 3), setting.Word(stateResume, 3), setting.Word(stateUndrain, 3),
		setting.Word("ALLOCATED", 3), setting.Word("MIXED", 3), setting.Word("NoResp", 3), setting.Word("FUTURE", 3), setting.Word("UNKNOWN", 3), setting.Word("CANCEL_REBOOT", 3),
		setting.Word("POWER_DOWN", 7), setting.Word("POWER_DOWN_ASAP", 12), setting.Word("POWER_DOWN_FORCE", 12), setting.Word("POWER_UP", 7),
	}, v.Value)
	c.state = state.Name
	if !ok {
		return setting.Complainf("Invalid input: %s\nRequest aborted\n"+
			"Valid states are: NoResp DRAIN FAIL FUTURE RESUME POWER_DOWN POWER_UP UNDRAIN\n"+
			"Not all states are valid given a node's prior state", v.Text)
	}
	return nil
}

func (d *decision) updateNodes(list setting.Setting, settings []setting.Setting) error {
	change, err := readNodeChange(settings)
	if err != nil {
		return err
	}
	change.by, change.at = d.Caller, d.Now
	// As in Slurm, the nodes that can be changed are, whatever becomes of the others.
	// A list with an unknown name changes no weight.
	return d.edit(updateError, func() (*cluster.Edits, error) {
		nodes, refusal := nodesIn(d.Cluster, list.Value)
		if len(nodes) == 0 {
			return nil, sched.ErrInvalidNodeName
		}
		if refusal != nil {
			change.weight = nil
		}
		var edits cluster.Edits
		for _, node := range nodes {
			err := change.applyTo(&node)
			refusal = cmp.Or(refusal, err)
			if err == nil {
				edits.Nodes = append(edits.Nodes, node)
			}
		}
		if len(edits.Nodes) > 0 && len(d.Cluster.Reservations) > 0 {
			d.replaceLostNodes(&edits)
		}
		return &edits, refusal
	})
}

func readNodeChange(settings []setting.Setting) (*nodeChange, error) {
	if i := slices.IndexFunc(settings, func(v setting.Setting) bool { return v.Sign != 0 }); i >= 0 {
		return nil, setting.Aborted(setting.UnknownKey{Setting: settings[i]})
	}
	var change nodeChange
	if err := setting.Apply(nodeKeys(), settings, &change); err != nil {
		return nil, setting.Aborted(err)
	}
	switch {
	case len(settings) == 0:
		return nil, setting.Complainf("No changes specified")
	case strings.HasPrefix(change.state, "POWER_"):
		return nil, UpdateRefused(errPowerAction)
	case strings.TrimSpace(change.reason) == "" && (change.state == stateDown || change.state == stateDrain || change.state == stateFail):
		return nil, setting.Complainf("You must specify a reason when DOWNING or DRAINING a node. Request denied")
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
		n.Reason, n.ReasonUser, n.ReasonUID, n.ReasonTime = c.reason, c.by.User, c.by.UID, c.at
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
		available = n.AvailableFeatures()
	}
	if active == nil {
		active = available
		if len(setting.Edited(n.Features, -1, available)) > 0 {
			return errActiveFeatures
		}
	}
	if len(setting.Edited(active, -1, available)) > 0 {
		return errActiveFeatures
	}
	n.Features, n.InactiveFeatures = active, setting.Edited(available, -1, active)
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
	case c.state == stateUndrain:
		n.Drain, n.Fail = false, false
	case c.state == stateIdle || c.state == stateResume && (n.Down || n.Drain):
		n.Down, n.Drain, n.Fail = false, false, false
	default:
		return errNodeTransition
	}
	return nil
}

// nodesIn returns copies of the nodes of a host list, or of all for "ALL". Along
// with an error it returns those that exist.
func nodesIn(c *cluster.Cluster, list string) ([]cluster.Node, error) {
	if strings.EqualFold(list, "ALL") {
		return slices.Clone(c.Nodes), nil
	}
	wanted, err := hostlist.Set(list)
	nodes := slices.DeleteFunc(slices.Clone(c.Nodes), func(n cluster.Node) bool { return !wanted[n.Name] })
	if err != nil || len(nodes) < len(wanted) {
		return nodes, sched.ErrInvalidNodeName
	}
	return nodes, nil
}

// editedNodes is what a setting makes of a list of nodes. It replaces the list, or
// else has a sign of its own or one before each item, as in "Nodes=+a[1-2],-b".
func editedNodes(c *cluster.Cluster, nodes []string, v setting.Setting) ([]string, error) {
	items := []string{v.Value}
	if strings.ContainsAny(v.Value[:min(1, len(v.Value))], "+-") {
		items = hostlist.Items(v.Value)
	}
	for _, item := range items {
		sign, list := setting.CutSign(item)
		named, err := nodesIn(c, list)
		if err != nil || sign == 0 && len(items) > 1 {
			return nil, sched.ErrInvalidNodeName
		}
		names := make([]string, len(named))
		for i, node := range named {
			names[i] = node.Name
		}
		nodes = setting.Edited(nodes, cmp.Or(sign, v.Sign), names)
	}
	return nodes, nil
}
