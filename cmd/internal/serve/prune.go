package serve

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/compat/getopt"
	"sloop/compat/job"
	"sloop/compat/unit"
	"sloop/spool/wire"
)

// Prune is `sloop prune`.
func Prune() *cli.Command {
	return &cli.Command{Name: "prune", Summary: "delete old jobs from history", Manual: pruneManual, Run: prune}
}

var pruneOptions = []getopt.Option[wire.Pruning]{
	{Long: "older-than", Arg: "AGE", Help: "delete the jobs that ended longer ago than this, as in 90d or 12h", Set: setAge},
	{Long: "dry-run", Short: 'n', Help: "only count them", Set: func(p *wire.Pruning, _ string) error { p.Trial = true; return nil }},
	{Long: "help", Short: 'h'},
}

func pruneManual() *getopt.Manual {
	return &getopt.Manual{
		Synopsis: []string{"[OPTION]... --older-than=AGE"},
		Description: "Delete old jobs from history for good, with their steps and scripts. Only the administrator may.\n\n" +
			"An array or a heterogeneous job goes whole, once its last part is old enough. A job that another still waits for stays. " +
			"Output files, job ids and fair-share usage do not change.",
		Options:  getopt.Rows(pruneOptions),
		Examples: []getopt.Example{{Command: "sloop prune --older-than=365d", Help: "Keep one year of history."}},
	}
}

// setAge insists on a unit: Slurm's bare number is minutes, where a user may mean days.
func setAge(p *wire.Pruning, text string) error {
	digits := strings.TrimRight(text, "smhdw")
	one := map[string]job.Span{"s": job.Second, "m": job.Minute, "h": 60 * job.Minute, "d": job.Day, "w": 7 * job.Day}[text[len(digits):]]
	count, err := strconv.ParseUint(digits, 10, 24)
	if err != nil || one == 0 || count == 0 {
		return fmt.Errorf("%q is not an age: give a whole number above 0 and one of s, m, h, d and w, as in 90d", text)
	}
	p.Age = job.Span(count) * one
	return nil
}

func prune(call *cli.Call) int {
	var pruning wire.Pruning
	syntax := cli.Syntax[wire.Pruning]{Options: pruneOptions, Manual: pruneManual, Status: 2}
	operands, status, done := syntax.Parse(call, &pruning)
	if done {
		return status
	}
	if len(operands) > 0 || pruning.Age == 0 {
		return syntax.Report(call, errors.New("give just an age, as in --older-than=90d"))
	}
	client, err := wire.NewClient()
	if err != nil {
		return call.Fail("", err)
	}
	pruned, err := wire.Prune.Do(client, &pruning)
	if err != nil {
		return call.Fail("", err)
	}
	verb := "Deleted"
	if pruning.Trial {
		verb = "Would delete"
	}
	call.Printf("%s %s from history.\n", verb, unit.Counted(pruned.Jobs, "job"))
	return 0
}
