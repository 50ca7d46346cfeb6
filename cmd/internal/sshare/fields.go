package sshare

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/compat/job"
	"sloop/compat/report"
	"sloop/spool/cluster"
	"sloop/spool/wire"
)

type row struct {
	*wire.Share
	site   *site
	indent int
}

// site is the cluster, with what its running jobs may yet use.
type site struct {
	*cluster.Cluster
	runSeconds map[wire.Holder]cluster.TRES
}

func (s *site) countRunning(client *wire.Client) error {
	now := job.TimeOf(cli.Now())
	s.runSeconds = map[wire.Holder]cluster.TRES{}
	return wire.Jobs.Each(client, &wire.JobFilter{Unfinished: true}, func(j *job.Job) error {
		if !j.Occupies() || !j.TimeLimit.Finite() {
			return nil
		}
		holders := []wire.Holder{{Account: j.Account, User: j.User}}
		for _, account := range s.Chain(j.Account) {
			holders = append(holders, wire.Holder{Account: account.Name})
		}
		left := max(0, j.TimeLimit.Span()-j.Elapsed(now)).Seconds()
		for _, holder := range holders {
			s.runSeconds[holder] = s.runSeconds[holder].Plus(cluster.TRESOf(job.Total(j.Allocation.Shares)), left)
		}
		return nil
	})
}

func (s *site) minutes(seconds cluster.TRES) string {
	var items []string
	for _, name := range s.TrackedTRES() {
		items = append(items, fmt.Sprintf("%s=%d", name, seconds[name]/60))
	}
	return strings.Join(items, ",")
}

func (r row) budget() string {
	minutes := r.site.Account(r.Account).GroupCPUMinutes
	if r.User != "" {
		association, _ := r.site.Association(r.User, nil, r.Account)
		minutes = association.GroupCPUMinutes
	}
	if minutes == nil {
		return ""
	}
	return "cpu=" + strconv.Itoa(*minutes)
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
		{Name: "GrpTRESMins", Width: 30, Help: "the CPU-minutes that may be used up", Value: report.Text(row.budget)},
		{Name: "GrpTRESRaw", Width: 30, Help: "past usage in minutes, which is kept for cpu and billing only", Value: report.Text(func(r row) string {
			return r.site.minutes(cluster.TRES{"cpu": int64(r.RawUsage), "billing": int64(r.RawUsage)})
		})},
		{Name: "ID", Width: 6, Help: "the association's number", Value: report.Number(func(r row) int { return r.site.AssociationNumber(r.Account, r.User) })},
		{Name: "LevelFS", Width: 10, Help: "NormShares over EffectvUsage: above 1 is under-served", Value: belowRoot(func(r row) string { return fraction(r.LevelFS) }, "")},
		{Name: "NormShares", Width: 11, Help: "the row's part of its own and its siblings' shares", Value: belowRoot(func(r row) string { return fraction(r.NormShares) }, fraction(0))},
		{Name: "NormUsage", Width: 11, Help: "the row's part of all usage", Value: belowRoot(func(r row) string { return fraction(r.NormUsage) }, "")},
		{Name: "Partition", Width: 12, Help: "the partition that the association is confined to", Inert: true, Value: report.Fixed[row]("")},
		{Name: "RawShares", Width: 10, Help: "the shares granted", Value: belowRoot(func(r row) string { return strconv.Itoa(r.RawShares) }, "")},
		{Name: "RawUsage", Width: 11, Help: "past usage in CPU-seconds, after fading", Value: report.Number(func(r row) int64 { return int64(r.RawUsage) })},
		{Name: runMinutesField, Width: 30, Help: "the minutes that running jobs have left, times what they hold", Value: report.Text(func(r row) string {
			return r.site.minutes(r.site.runSeconds[wire.Holder{Account: r.Account, User: r.User}])
		})},
		{Name: "User", Width: 10, Help: "the user", Value: report.Text(func(r row) string { return r.User })},
	}
}
