package dryrun

import (
	"cmp"
	"slices"
	"strings"

	"sloop/compat/job"
)

// Call is one use of a stand-in.
type Call struct {
	Kind Kind
	// Job is 0 for the rehearsal's own command, and Step is nil outside a step.
	Job  job.ID
	Step *job.StepID
	Rank int
	// Argv is a program's command line, or else holds the name of what was missing.
	Argv []string
	Dir  string
	// GPUs is how many the process has, and Devices its CUDA_VISIBLE_DEVICES.
	GPUs    int
	Devices string
}

// Kind is what was stood in for.
type Kind string

// The kinds.
const (
	Program   Kind = "program"
	Directory Kind = "directory"
	Source    Kind = "source"
	Input     Kind = "input"
	Variable  Kind = "variable"
	// Forgiven is a utility that failed for want of a file.
	Forgiven Kind = "missing-file"
)

// Group is calls that are alike but for their jobs and ranks.
type Group struct {
	Call
	Jobs  []job.ID
	Ranks []uint32
	// Times is how often one rank of one job has made it.
	Times int
}

// Fold joins the ranks of a step that made the same call, and then the tasks of an array
// that did. The groups are in the order of their jobs, and within a job of their calls.
func Fold(calls []Call, arrayOf func(job.ID) job.ID) []*Group {
	type likeness struct {
		job                job.ID
		step               int64
		argv, dir, devices string
		gpus, times        int
		ranks              string
	}
	of := func(c *Call) likeness {
		l := likeness{job: c.Job, step: -1, argv: strings.Join(c.Argv, "\x00"), dir: c.Dir, devices: c.Devices, gpus: c.GPUs}
		if c.Step != nil {
			l.step = int64(*c.Step)
		}
		return l
	}
	var byRank []*Group
	known := map[likeness]*Group{}
	for i := range calls {
		c := &calls[i]
		g := known[of(c)]
		if g == nil {
			g = &Group{Call: *c}
			known[of(c)], byRank = g, append(byRank, g)
		}
		g.Ranks = append(g.Ranks, uint32(c.Rank))
	}
	slices.SortStableFunc(byRank, func(a, b *Group) int { return cmp.Compare(arrayOf(a.Job), arrayOf(b.Job)) })
	var groups []*Group
	clear(known)
	for _, g := range byRank {
		made := len(g.Ranks)
		slices.Sort(g.Ranks)
		g.Ranks = slices.Compact(g.Ranks)
		g.Times = made / len(g.Ranks)
		l := of(&g.Call)
		l.job, l.times, l.ranks = arrayOf(g.Job), g.Times, string(runes(g.Ranks))
		if known[l] == nil {
			known[l], groups = g, append(groups, g)
		}
		known[l].Jobs = append(known[l].Jobs, g.Job)
	}
	return groups
}

func runes(numbers []uint32) []rune {
	out := make([]rune, len(numbers))
	for i, n := range numbers {
		out[i] = rune(n)
	}
	return out
}
