package dump

import (
	"math"

	"sloop/compat/tree"
	"sloop/spool/cluster"
	"sloop/spool/sched"
)

// Standing is a row of sshare.
type Standing struct {
	sched.Share
	// Budget is in minutes, and Running in seconds that running jobs have left.
	Budget, Running cluster.TRES
}

// Shares is the document of sshare.
func (d *Document) Shares(rows []Standing) {
	tree.Each(d.Writer, "shares.shares", rows, d.standing)
	d.zero("shares.total_shares")
}

func (d *Document) standing(s Standing) {
	name, parent, kind := s.User, s.Account, "USER"
	if s.User == "" {
		name, parent, kind = s.Account, d.cluster.Account(s.Account).Parent, "ASSOCIATION"
	}
	isRoot := s.Depth == 0
	if isRoot { // Slurm divides by the number with which it marks the shares as missing
		s.NormShares, s.NormUsage = 1.0/(math.MaxUint32-1), 0
	}
	if s.LevelFS >= math.MaxFloat64 {
		s.LevelFS = math.MaxUint64
		d.warnings = append(d.warnings, Problem{Description: "Dumping (0xffffffffffffffff) as place holder for Infinity"})
	}
	d.count("id", d.cluster.AssociationNumber(s.Account, s.User, s.Partition))
	d.Text("cluster", d.cluster.Name)
	d.Text("name", name)
	d.Text("parent", parent)
	d.Text("partition", s.Partition)
	d.fraction("shares_normalized", s.NormShares, true, false)
	d.givenIf("shares", int64(rawShares(s.RawShares, s.FromParent)), !isRoot)
	d.eachTRES("tres.run_seconds", func(name string) { d.given("value", s.Running[name]) })
	d.eachTRES("tres.group_minutes", func(name string) {
		minutes, limited := s.Budget[name]
		d.number("value", minutes, limited, !limited)
	})
	d.eachTRES("tres.usage", func(name string) { d.Real("value", s.Used.Of(name)) })
	d.fraction("effective_usage", s.EffectiveUsage, true, false)
	d.fraction("usage_normalized", s.NormUsage, !isRoot, false)
	d.Int("usage", int64(s.Used.Of("cpu")))
	d.fraction("fairshare.factor", s.FairShare, true, false)
	d.fraction("fairshare.level", s.LevelFS, !isRoot, false)
	d.Words("type", kind)
}

func (d *Document) eachTRES(path string, value func(name string)) {
	tree.Each(d.Writer, path, d.cluster.TrackedTRES(), func(name string) {
		d.Text("name", name)
		value(name)
	})
}
