package sinfo

import (
	"fmt"
	"slices"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/nodeview"
)

// stateNames are all that --states knows. Most never apply on one machine.
var stateNames = [...]string{
	"unknown", "down", "idle", "allocated", "mixed", "future", "drain", "drained", "draining", "no_respond",
	"reserved", "planned", "blocked", "cloud", "completing", "powering_down", "powered_down", "power_down",
	"powering_up", "power_up", "inval", "fail", "maint", "reboot", "reboot^", "external", "dynamic_future", "dynamic_norm",
}

func listStates(call *cli.Call) { call.Printf("%s\n", strings.Join(stateNames[:], "\n")) }

// stateFilter is the value of --states.
type stateFilter struct {
	terms []stateTerm
	// every is set where a node must meet all the terms, and not just one.
	every bool
}

type stateTerm struct {
	name    string
	negated bool
}

func parseStates(list string) (*stateFilter, error) {
	if strings.EqualFold(list, "all") {
		list = strings.Join(stateNames[:], ",")
	}
	filter := &stateFilter{every: strings.ContainsAny(list, "&+")}
	for _, word := range strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == '&' || r == '+' }) {
		text, negated := strings.CutPrefix(word, "~")
		name, ok := stateNamed(strings.ToLower(text))
		if !ok {
			return nil, fmt.Errorf("Bad state string: \"%s\"\nvalid states: %s", text, strings.Join(stateNames[:], ","))
		}
		filter.terms = append(filter.terms, stateTerm{name, negated})
	}
	return filter, nil
}

// stateNamed takes any start of a name, and the two short names that are none.
func stateNamed(text string) (string, bool) {
	switch text {
	case "drng":
		return "draining", true
	case "resv":
		return "reserved", true
	}
	i := slices.IndexFunc(stateNames[:], func(name string) bool { return strings.HasPrefix(name, text) })
	return stateNames[max(i, 0)], i >= 0
}

func (f *stateFilter) matches(node *nodeview.Node) bool {
	for _, term := range f.terms {
		if met := inState(node, term.name) != term.negated; met != f.every {
			return met
		}
	}
	return f.every
}

// inState looks at the parts of a state: a drained node is also idle.
func inState(node *nodeview.Node, name string) bool {
	switch state := node.State; name {
	case "down":
		return state.Base() == nodeview.Down
	case "idle":
		return state.Base() == nodeview.Idle
	case "allocated":
		return node.UsedCPUs() > 0
	case "mixed":
		return state.Base() == nodeview.Mixed
	case "drain":
		return state.Has(nodeview.Drain)
	case "drained":
		return state.Has(nodeview.Drain) && !state.Busy()
	case "draining":
		return state.Has(nodeview.Drain) && state.Busy()
	case "reserved":
		return state.Has(nodeview.Reserved)
	case "completing":
		return state.Has(nodeview.Completing)
	case "fail":
		return state.Has(nodeview.Fail)
	case "maint":
		return state.Has(nodeview.Maintenance)
	}
	return false
}
