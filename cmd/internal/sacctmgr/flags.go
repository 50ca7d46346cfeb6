package sacctmgr

import (
	"fmt"
	"slices"
	"strings"

	"sloop/cmd/internal/clause"
	"sloop/spool/cluster"
)

type flag struct {
	name string
	// on is nil for a flag that only Slurm has.
	on *bool
}

// flagsOf is in the order in which Slurm lists them.
func flagsOf(f *cluster.QOSFlags) []flag {
	return []flag{
		{"DenyOnLimit", &f.DenyOnLimit}, {"EnforceUsageThreshold", &f.EnforceUsageThreshold},
		{"PartitionMinNodes", &f.PartitionMinNodes}, {"PartitionMaxNodes", &f.PartitionMaxNodes}, {"PartitionTimeLimit", &f.PartitionTimeLimit},
		{"RequiresReservation", &f.RequiresReservation}, {"OverPartQOS", &f.OverPartQOS}, {"NoReserve", &f.NoReserve}, {"NoDecay", &f.NoDecay},
		{"Relative", nil}, {"UsageFactorSafe", &f.UsageFactorSafe},
	}
}

func flagNames(flags []flag, wanted func(flag) bool) string {
	var names []string
	for _, f := range flags {
		if wanted(f) {
			names = append(names, f.name)
		}
	}
	return strings.Join(names, ",")
}

func flagsText(f *cluster.QOSFlags) string {
	return flagNames(flagsOf(f), func(f flag) bool { return f.on != nil && *f.on })
}

func qosFlags(field *cluster.QOSFlags) binding {
	set := func(c clause.Clause) error {
		if c.Operator == clause.Assign || c.Value == lift {
			*field = cluster.QOSFlags{}
		}
		if c.Value == lift {
			return nil
		}
		known := flagsOf(field)
		for name := range strings.SplitSeq(strings.ToLower(c.Value), ",") {
			switch i := slices.IndexFunc(known, func(f flag) bool { return strings.HasPrefix(strings.ToLower(f.name), name) }); {
			case i < 0 || name == "":
				return notice(fmt.Sprintf(" Unknown QOS flag used in:\n  '%s'\n Valid QOS flags are\n  '%s'", c.Value, flagNames(known, func(flag) bool { return true })))
			case known[i].on == nil:
				return lacking("the QOS flag " + known[i].name)
			default:
				*known[i].on = c.Operator != clause.Remove
			}
		}
		return nil
	}
	echo := func() (string, bool) { return flagsText(field), *field != cluster.QOSFlags{} }
	return binding{set: set, show: func() string { return flagsText(field) }, echo: echo, isList: true}
}
