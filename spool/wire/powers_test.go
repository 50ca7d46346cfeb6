package wire

import (
	"slices"
	"testing"

	"sloop/compat/job"
)

func TestWhenADispatcherMakesWay(t *testing.T) {
	powers := func(change func(*Powers)) *Powers {
		p := &Powers{Nice: 5, Handicaps: job.IdleDisk, Ceilings: slices.Repeat([]uint64{100}, len(Resources)), gid: 1, groups: []job.GID{2}}
		change(p)
		return p
	}
	for name, c := range map[string]struct {
		command         func(*Powers)
		always, toTrade bool
	}{
		"the same":           {func(*Powers) {}, false, false},
		"nicer":              {func(p *Powers) { p.Nice++ }, false, false},
		"less nice":          {func(p *Powers) { p.Nice-- }, true, true},
		"a higher limit":     {func(p *Powers) { p.Ceilings[3]++ }, true, true},
		"not ioniced":        {func(p *Powers) { p.Handicaps = 0 }, true, true},
		"a new group":        {func(p *Powers) { p.groups = []job.GID{2, 3} }, true, true},
		"more and less":      {func(p *Powers) { p.Nice, p.groups = 0, nil }, false, true},
		"after newgrp":       {func(p *Powers) { p.gid, p.groups = 2, []job.GID{1, 2} }, false, true},
		"inside a container": {func(p *Powers) { p.Nice, p.View = 0, 7 }, false, false},
	} {
		own, other := powers(func(*Powers) {}), powers(c.command)
		if own.YieldsTo(other, false) != c.always || own.YieldsTo(other, true) != c.toTrade {
			t.Errorf("%s: got %v, and to trade %v", name, own.YieldsTo(other, false), own.YieldsTo(other, true))
		}
	}
}

func TestAProcessHasThePowersThatItsPeerSees(t *testing.T) {
	conn, other, err := Pair()
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	defer other.Close()
	own, seen := OwnPowers(), conn.PeerPowers(&Header{Powers: ownPowers()})
	if seen == nil || !own.covers(seen) || !seen.covers(own) {
		t.Errorf("%+v is seen as %+v", own, seen)
	}
}

func TestWhatAJobWaitsFor(t *testing.T) {
	const stack, core = 9, 1
	for name, c := range map[string]struct {
		dispatcher func(*Powers)
		want       string
	}{
		"the same":           {func(*Powers) {}, ""},
		"a lower hard limit": {func(p *Powers) { p.Ceilings[stack]-- }, "a higher RLIMIT_STACK"},
		"no core files":      {func(p *Powers) { p.Ceilings[core] = 0 }, ""},
		"no new privileges":  {func(p *Powers) { p.Handicaps |= job.NoNewPrivileges }, "freedom from chrt, ionice or setpriv"},
	} {
		powers := func() *Powers {
			return &Powers{Handicaps: job.IdleDisk, Ceilings: slices.Repeat([]uint64{100}, len(Resources))}
		}
		var payload job.Payload
		powers().Stamp(&payload)
		dispatcher := powers()
		c.dispatcher(dispatcher)
		if got := dispatcher.Lacking(&payload); got != c.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
