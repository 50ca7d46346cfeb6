package sched

import (
	"math"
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
