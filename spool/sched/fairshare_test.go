package sched

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"sloop/compat/job"
)

func TestUsageLowersPriorityAndFades(t *testing.T) {
	s := newSim(t, twoNodes+"[priority]\nfair_share_weight = 1000\ndecay_half_life = \"1-00:00:00\"")
	heavy := s.submit(cpus(4))
	s.now = s.now.Add(job.Minute)
	s.end(heavy)
	if bob, ada := s.enqueue(user("bob")), s.enqueue(); ada.Priority != 500 || bob.Priority != 1000 {
		t.Errorf("priorities: %d after use, %d without", ada.Priority, bob.Priority)
	}
	if used := Shares(s.View, s.now.Add(job.Day))[0].Used.Of("cpu"); math.Abs(used-120) > 0.1 {
		t.Errorf("240 CPU-seconds are %v after a half-life", used)
	}
}

func TestFairTreeRanksAccountsBeforeUsers(t *testing.T) {
	s := newSim(t, twoNodes+`
[[accounts]]
name = "big"
[[accounts]]
name = "small"
[[users]]
name = "ada"
accounts = ["big"]
[[users]]
name = "bob"
accounts = ["big"]
[[users]]
name = "cy"
accounts = ["small"]`)
	s.Usage.Accounts = map[string]map[string]Balance{"big": {"ada": {Seconds: 100, At: s.now}}, "small": {"cy": {Seconds: 10, At: s.now}}}
	got := map[string]float64{}
	for _, row := range Shares(s.View, s.now) {
		got[row.User] = row.FairShare
	}
	if got["cy"] <= got["bob"] || got["bob"] <= got["ada"] {
		t.Errorf("fair shares: %v", got)
	}
}

// An account with no share of its own counts as if its users were its parent's.
func TestSharesFromTheParent(t *testing.T) {
	s := newSim(t, `
accounts = [
  { name = "bio", shares = 4 }, { name = "chem" },
  { name = "genes", parent = "bio", shares_from_parent = true }, { name = "cells", parent = "bio", shares = 2 },
]
users = [
  { name = "ada", accounts = "bio", shares_from_parent = true },
  { name = "bob", accounts = "genes", shares = 2 },
  { name = "cy", accounts = "genes", shares = 3 },
  { name = "di", accounts = "cells" },
]`+twoNodes)
	s.Usage.Accounts = map[string]map[string]Balance{
		"bio": {"ada": {Seconds: 30, At: s.now}}, "genes": {"cy": {Seconds: 40, At: s.now}}, "cells": {"di": {Seconds: 20, At: s.now}},
	}
	var got []string
	for _, row := range Shares(s.View, s.now) {
		if row.User != "" {
			got = append(got, fmt.Sprintf("%s %.2f %.2f", row.User, row.NormShares, row.FairShare))
		}
	}
	if want := []string{"ada 0.80 1.00", "di 1.00 0.50", "bob 0.29 1.00", "cy 0.43 0.25"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
