package sacctmgr

import (
	"fmt"
	"slices"
	"strings"

	"sloop/cmd/internal/clause"
	"sloop/spool/cluster"
)

const slurmQOSFlags = "DenyOnLimit,EnforceUsageThreshold,PartitionMinNodes,PartitionMaxNodes,PartitionTimeLimit," +
	"RequiresReservation,OverPartQOS,NoReserve,NoDecay,Relative,UsageFactorSafe"

type flag struct {
	name string
	on   *bool
}

// flagsOf is in the order in which Slurm lists them.
func flagsOf(f *cluster.QOSFlags) []flag {
	return []flag{
		{"DenyOnLimit", &f.DenyOnLimit}, {"PartitionMinNodes", &f.PartitionMinNodes}, {"PartitionMaxNodes", &f.PartitionMaxNodes},
		{"PartitionTimeLimit", &f.PartitionTimeLimit}, {"OverPartQOS", &f.OverPartQOS},
	}
}

func flagsText(f *cluster.QOSFlags) string {
	var names []string
	for _, flag := range flagsOf(f) {
		if *flag.on {
			names = append(names, flag.name)
		}
	}
	return strings.Join(names, ",")
}

func qosFlags(field *cluster.QOSFlags) binding {
	return binding{func(c clause.Clause) error {
		if c.Operator == clause.Assign {
			*field = cluster.QOSFlags{}
		}
		known := flagsOf(field)
		for name := range strings.SplitSeq(c.Value, ",") {
			switch i := slices.IndexFunc(known, func(f flag) bool { return strings.EqualFold(f.name, name) }); {
			case name == lift:
				*field = cluster.QOSFlags{}
			case i >= 0:
				*known[i].on = c.Operator != clause.Remove
			case filter(strings.Split(slurmQOSFlags, ",")).allows(name):
				return lacking("the QOS flag " + name)
			default:
				return notice(fmt.Sprintf(" Unknown QOS flag used in:\n  '%s'\n Valid QOS flags are\n  '%s'", c.Value, slurmQOSFlags))
			}
		}
		return nil
	}, func() string { return flagsText(field) }}
}
