// Package sshare is the command that shows the shares of accounts and users, and
// how much of them each has used.
package sshare

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/compat/report"
	"sloop/spool/wire"
)

// Command is sshare.
var Command = &cli.Command{Name: "sshare", Summary: "show fair shares and past usage", Manual: manual, Run: run}

func run(call *cli.Call) int {
	var s settings
	if _, status, done := syntax.Parse(call, &s); done {
		return status
	}
	if s.listFields {
		const width, perLine = 17, 4
		report.WriteNames(call.Out, slices.Sorted(slices.Values(fields().Names())), width, perLine, " ")
		return 0
	}
	if err := s.show(call); err != nil {
		return syntax.Report(call, err)
	}
	return 0
}

func (s *settings) show(call *cli.Call) error {
	columns, err := fields().ParseColumns(cmp.Or(s.format, s.usualFormat()))
	if unknown, ok := errors.AsType[report.UnknownFieldError](err); ok {
		return fmt.Errorf("Invalid field requested: %q", strings.ToLower(string(unknown)))
	}
	client, err := wire.NewClient()
	if err != nil {
		return err
	}
	if err := call.CheckClusters(client, s.clusters); err != nil {
		return err
	}
	state, err := wire.Cluster.Do(client, &wire.None{})
	if err != nil {
		return err
	}
	shares, err := wire.Shares.All(client, &wire.None{})
	if err != nil {
		return err
	}
	site := &site{Cluster: &state.Cluster}
	if slices.ContainsFunc(columns, func(c report.Column[row]) bool { return c.Field.Name == runMinutesField }) {
		if err := site.countRunning(client); err != nil {
			return err
		}
	}
	if s.clusters != "" {
		call.Printf("CLUSTER: %s\n", site.Name)
	}
	grid := report.Grid[row]{Columns: columns, Style: s.style}
	grid.WriteHeader(call.Out)
	for _, r := range s.choose(site, shares) {
		if err := grid.WriteRow(call.Out, r); err != nil {
			return err
		}
	}
	return nil
}

func (s *settings) usualFormat() string {
	format := "Account,User,"
	if s.partition {
		format += "Partition,"
	}
	if s.long {
		return format + "RawShares,NormShares,RawUsage,NormUsage,EffectvUsage,FairShare,LevelFS,GrpTRESMins,TRESRunMins"
	}
	return format + "RawShares,NormShares,RawUsage,EffectvUsage,FairShare"
}

// choose returns the rows to show, each indented under the account above if that is shown.
func (s *settings) choose(site *site, shares []*wire.Share) []row {
	isChosen := func(share *wire.Share) bool {
		if s.users == nil {
			return share.Mine
		}
		return slices.Contains(s.users, share.User)
	}
	var rows []row
	indents := map[string]int{}
	for _, share := range shares {
		above := share.Account
		switch {
		case s.accounts != nil && !slices.Contains(s.accounts, share.Account), share.User == "" && s.usersOnly:
			continue
		case share.User == "":
			above = site.Account(share.Account).Parent
			indents[share.Account] = indents[above] + 1
		case !s.all && !isChosen(share), s.usersOnly && share.RawUsage == 0 && site.ImpliesAccounts():
			continue
		}
		rows = append(rows, row{Share: share, site: site, indent: indents[above]})
	}
	return rows
}
