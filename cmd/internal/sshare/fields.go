package sshare

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/dump"
	"sloop/compat/job"
	"sloop/compat/report"
	"sloop/spool/cluster"
	"sloop/spool/sched"
	"sloop/spool/wire"
)

type row struct {
	dump.Standing
	site   *site
	indent int
}

// site is the cluster, with what its running jobs may yet use.
type site struct {
	*cluster.Cluster
	runSeconds map[sched.Payer]cluster.TRES
}

func (s *site) standing(share sched.Share) dump.Standing {
	terms := s.Account(share.Account).Terms
	if share.User != "" {
		association, _ := s.AssociationIn(share.Partition, share.User, nil, share.Account)
		terms = association.Terms
	}
	running := s.runSeconds[sched.Payer{Account: share.Account, User: share.User, Partition: share.Partition}]
	return dump.Standing{Share: share, Budget: terms.Budget(), Running: running}
}

func (s *site) countRunning(client *wire.Client) error {
	now := job.TimeOf(cli.Now())
	s.runSeconds = map[sched.Payer]cluster.TRES{}
	return wire.Jobs.Each(client, &wire.JobFilter{Unfinished: true}, func(j *job.Job) error {
		if !j.Occupies() || !j.TimeLimit.Finite() {
			return nil
		}
		payers := []sched.Payer{sched.PayerOf(s.Cluster, j)}
		for _, account := range s.Chain(j.Account) {
			payers = append(payers, sched.Payer{Account: account.Name})
		}
		left := max(0, j.Real(j.TimeLimit.Span())-j.Elapsed(now)).Seconds()
		for _, payer := range payers {
			s.runSeconds[payer] = s.runSeconds[payer].Plus(cluster.TRESOf(j.Allocation.Size()), left)
		}
		return nil
	})
}

// minutes lists every resource that is counted.
func (s *site) minutes(seconds func(name string) float64) string {
	var items []string
	for _, name := range s.TrackedTRES() {
		items = append(items, fmt.Sprintf("%s=%d", name, int64(seconds(name))/60))
	}
	return strings.Join(items, ",")
}

func (r row) budget() string {
	var items []string
	for _, name := range slices.SortedFunc(maps.Keys(r.Budget), func(a, b string) int {
		return cmp.Or(cmp.Compare(r.site.TRESNumber(a), r.site.TRESNumber(b)), cmp.Compare(a, b))
	}) {
		items = append(items, fmt.Sprintf("%s=%d", name, r.Budget[name]))
	}
	return strings.Join(items, ",")
}

func (r row) rawShares() string {
	if r.FromParent {
		return "parent"
	}
	return strconv.Itoa(r.RawShares)
}

func (r row) levelFS() string {
	if r.FromParent {
		return ""
	}
	return fraction(r.LevelFS)
}

const runMinutesField = "TRESRunMins"

func fraction(f float64) string {
	if f == math.MaxFloat64 {
		return "inf"
	}
	return strconv.FormatFloat(f, 'f', 6, 64)
}

// belowRoot is a value that the root account lacks.
func belowRoot(text func(row) string, atRoot string) func([]byte, row) []byte {
	return report.Text(func(r row) string {
		if r.Depth == 0 {
			return atRoot
		}
		return text(r)
	})
}

func isNumber(field string) bool {
	return slices.Contains([]string{"EffectvUsage", "FairShare", "ID", "LevelFS", "NormShares", "NormUsage", "RawShares", "RawUsage"}, field)
}

func fields() report.Table[row] {
	return report.Table[row]{
		{Name: "Account", Width: -20, Help: "the account, indented under the one above", Value: report.Text(func(r row) string { return strings.Repeat(" ", r.indent) + r.Account })},
		{Name: "Cluster", Width: 10, Help: "the cluster's name", Value: report.Text(func(r row) string { return r.site.Name })},
		{Name: "EffectvUsage", Width: 13, Help: "the row's part of what it and its siblings used", Value: report.Text(func(r row) string { return fraction(r.EffectiveUsage) })},
		{Name: "FairShare", Width: 10, Help: "the user's rank, from 1 for the first down towards 0", Value: report.Text(func(r row) string {
			if r.User == "" {
				return ""
			}
			return fraction(r.FairShare)
		})},
		{Name: "GrpTRESMins", Width: 30, Help: "the minutes of each resource that may be used up", Value: report.Text(row.budget)},
		{Name: "GrpTRESRaw", Width: 30, Help: "past usage of each resource, in minutes", Value: report.Text(func(r row) string { return r.site.minutes(r.Used.Of) })},
		{Name: "ID", Width: 6, Help: "the association's number", Value: report.Number(func(r row) int { return r.site.AssociationNumber(r.Account, r.User, r.Partition) })},
		{Name: "LevelFS", Width: 10, Help: "NormShares over EffectvUsage: above 1 is under-served", Value: belowRoot(row.levelFS, "")},
		{Name: "NormShares", Width: 11, Help: "the row's part of its own and its siblings' shares", Value: belowRoot(func(r row) string { return fraction(r.NormShares) }, fraction(0))},
		{Name: "NormUsage", Width: 11, Help: "the row's part of all usage", Value: belowRoot(func(r row) string { return fraction(r.NormUsage) }, "")},
		{Name: "Partition", Width: 12, Help: "the partition that the association is confined to", Value: report.Text(func(r row) string { return r.Partition })},
		{Name: "RawShares", Width: 10, Help: "the shares granted", Value: belowRoot(row.rawShares, "")},
		{Name: "RawUsage", Width: 11, Help: "past usage in CPU-seconds, after fading", Value: report.Number(func(r row) int64 { return int64(r.Used.Of("cpu")) })},
		{Name: runMinutesField, Width: 30, Help: "the minutes that running jobs have left, times what they hold", Value: report.Text(func(r row) string {
			return r.site.minutes(func(name string) float64 { return float64(r.Running[name]) })
		})},
		{Name: "User", Width: 10, Help: "the user", Value: report.Text(func(r row) string { return r.User })},
	}
}
