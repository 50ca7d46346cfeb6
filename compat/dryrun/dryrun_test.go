package dryrun

import (
	"fmt"
	"strings"
	"testing"

	"sloop/compat/job"
	"sloop/compat/script"
)

func TestLaunched(t *testing.T) {
	for line, want := range map[string]int{
		"env -u A B=1 x": 4, "timeout -s KILL 5m x": 4, "/usr/bin/time -o log -v x": 4, "xargs -n 1 -I {} x": 5,
		"flock lock x": 2, "flock lock -c x": -1, "nice -n 5 x": 3, "timeout 5 3dcalc x": 2, "taskset f x": 2, "taskset -c 0-3 x": 3, "env": -1,
	} {
		if got := Launched(strings.Fields(line)); got != want {
			t.Errorf("%s has its program at %d, want %d", line, got, want)
		}
	}
}

func TestPreparationExpandsNothingThatActs(t *testing.T) {
	for command, want := range map[string]string{
		"train --seed 1 <in >out/log":   "sloop_input in\nsloop_output out/log\nsloop_program train\n",
		`$PRE "$BIN"/x y`:               "sloop_program $PRE \"$BIN\"/x y\n",
		"$(dirname $0)/x":               "sloop_program $(dirname $0)/x\n",
		"$(make tool) >$((i++))":        "sloop_output\nsloop_program\n",
		"source ${ENV:=/site/env.sh} a": "sloop_source\n",
	} {
		if got, _, _ := strings.Cut(Preparation(command, script.Dropped), "[[ $SLOOP_STUB"); got != want {
			t.Errorf("%s is prepared by\n%s\nwant\n%s", command, got, want)
		}
	}
}

func TestFold(t *testing.T) {
	var calls []Call
	for id := job.ID(1); id <= 3; id++ {
		for rank := range 2 {
			calls = append(calls, Call{Job: id, Step: new(job.StepID(0)), Rank: rank, Argv: []string{"train"}})
		}
		calls = append(calls, Call{Job: id, Argv: []string{"fold", fmt.Sprint(min(id, 2))}}, Call{Job: id, Argv: []string{"fold", fmt.Sprint(min(id, 2))}})
	}
	var got []string
	for _, g := range Fold(calls, func(job.ID) job.ID { return 1 }) {
		got = append(got, fmt.Sprint(g.Argv, g.Jobs, g.Ranks, g.Times))
	}
	if want := "[train] [1 2 3] [0 1] 1; [fold 1] [1] [0] 2; [fold 2] [2 3] [0] 2"; strings.Join(got, "; ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}
