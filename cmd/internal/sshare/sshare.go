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
	"sloop/cmd/internal/dump"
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
	s.usersOnly = s.usersOnly && !s.document.Wanted() // a document always has the accounts
	if err := s.show(call); err != nil {
		return syntax.Report(call, err)
	}
	return 0
}

func (s *settings) show(call *cli.Call) error {
	columns, err := fields().ParseColumns(cmp.Or(strings.Join(s.fields, ","), s.usualFormat()))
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
	if s.document.Wanted() || slices.ContainsFunc(columns, func(c report.Column[row]) bool { return c.Field.Name == runMinutesField }) {
		if err := site.countRunning(client); err != nil {
			return err
		}
	}
	return s.print(call, site, columns, s.choose(site, shares))
}

func (s *settings) print(call *cli.Call, site *site, columns []report.Column[row], rows []row) error {
	if s.document.Wanted() {
		standings := make([]dump.Standing, len(rows))
		for i, r := range rows {
			standings[i] = r.Standing
		}
		s.document.Print(call, site.Cluster, func(d *dump.Document) { d.Shares(standings) })
		return nil
	}
	if s.clusters != "" {
		call.Printf("CLUSTER: %s\n", site.Name)
	}
	grid := report.Grid[row]{Columns: columns, Style: s.style}
	grid.SpillNumbers(isNumber)
	grid.WriteHeader(call.Out)
	for _, r := range rows {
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

// asksOnlyAccounts reports whether the question is which accounts the users have, and
// nothing else. Where any account is accepted the answer is empty, as it is in sacctmgr.
func (s *settings) asksOnlyAccounts() bool {
	return s.usersOnly && len(s.fields) == 1 && strings.HasPrefix(s.fields[0], "a")
}

// choose returns the rows to show, each indented under the account above if that is shown.
func (s *settings) choose(site *site, shares []*wire.Share) []row {
	isChosen := func(share *wire.Share) bool {
		if s.users == nil {
			return s.all || share.Mine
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
		case !isChosen(share), s.asksOnlyAccounts() && site.OpenTo(share.User):
			continue
		}
		rows = append(rows, row{Standing: site.standing(share.Share), site: site, indent: indents[above]})
	}
	return rows
}
