package slurmconf

import (
	"strings"

	"sloop/spool/cluster"
)

// selector gathers SelectType and SelectTypeParameters, which may come in either order.
type selector struct {
	linear bool
	// consumed is the parameter that says what jobs use up, as in CR_CORE_MEMORY.
	consumed    string
	leastLoaded bool
}

func (s *selector) readType(value string) error {
	s.linear = isAny(value, "select/linear")
	if !s.linear && !isAny(value, "select/cons_tres", "select/cons_res") {
		return errNoCounterpart
	}
	return nil
}

func (s *selector) readParameter(word string) bool {
	switch word {
	case "CR_CORE", "CR_CORE_MEMORY", "CR_CPU", "CR_CPU_MEMORY", "CR_MEMORY":
		s.consumed = word
	case "CR_SOCKET", "CR_SOCKET_MEMORY":
		s.consumed = word
		return false
	case "CR_LLN":
		s.leastLoaded = true
	default:
		return word == "CR_CORE_DEFAULT_DIST_BLOCK" // which decides only the numbers of a job's CPUs
	}
	return true
}

// apply also gives Slurm's default to a job that asks for no memory, where that is counted.
func (s *selector) apply(p *cluster.Policy) {
	p.Selection = cluster.Selection{LeastLoaded: s.leastLoaded, IgnoresMemory: !strings.HasSuffix(s.consumed, "MEMORY") && (s.linear || s.consumed != "")}
	if s.linear {
		p.Selection.Unit = cluster.UnitNode
	} else if strings.HasPrefix(s.consumed, "CR_CPU") {
		p.Selection.Unit = cluster.UnitCPU
	}
	if p.DefaultMemPerCPU == 0 && p.DefaultMemPerNode == 0 {
		p.DefaultMemPerNode = cluster.AllMemory
	}
}
