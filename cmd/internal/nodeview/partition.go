package nodeview

import (
	"cmp"
	"os"
	"slices"
	"strconv"
	"strings"

	"sloop/cmd/internal/lookup"
	"sloop/spool/cluster"
)

// Bound shows a partition's limit, of which 0 is none.
func Bound[N ~int | ~int64](limit N) string {
	if limit == 0 {
		return "UNLIMITED"
	}
	return strconv.FormatInt(int64(limit), 10)
}

// PreemptMode is Slurm's word for a mode.
func PreemptMode(mode cluster.PreemptMode) string {
	return cmp.Or(strings.ToUpper(string(mode)), "OFF")
}

// Hidden reports whether the user sees a partition only on asking for all: one that
// is marked so, or is kept for groups that they are not in.
func Hidden(p *cluster.Partition) bool {
	if p.Hidden || len(p.AllowGroups) == 0 || lookup.Me() == 0 {
		return p.Hidden
	}
	mine, _ := os.Getgroups() // without them, the user's own group still counts
	return !slices.ContainsFunc(p.AllowGroups, func(name string) bool {
		gid, ok := lookup.Group(name)
		return ok && (int(gid) == os.Getgid() || slices.Contains(mine, int(gid)))
	})
}
