package rehearse

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"sloop/compat/dryrun"
	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/compat/sitepath"
	"sloop/runner/overlay"
	"sloop/spool/stub"
)

// The most that the report lists. The JSON has all.
const (
	mostCalls = 100
	mostPaths = 20
)

// dryRecord is what a dry run would have done.
type dryRecord struct {
	groups []*dryrun.Group
	// missing and forgiven belong to no job, as it is chance which of several comes to them first.
	missing          []missingThing
	forgiven         []string
	written, removed []string
	jobs             map[job.ID]*job.Job
	// standIns counts the calls of programs, and what was missing.
	standIns int
}

type missingThing struct {
	Kind dryrun.Kind `json:"kind"`
	Name string      `json:"name"`
}

// gatherDryRun returns nil for any other run.
func (r *rehearsal) gatherDryRun(v *verdict) (*dryRecord, error) {
	if r.stub == "" {
		return nil, nil
	}
	d := &dryRecord{jobs: map[job.ID]*job.Job{}}
	for _, j := range v.jobs {
		d.jobs[j.ID] = j.Job
	}
	calls, err := stub.Calls(r.spool)
	calls = slices.DeleteFunc(calls, func(call dryrun.Call) bool {
		if call.Kind == dryrun.Forgiven {
			d.forgiven = append(d.forgiven, commandLine(call.Argv))
		} else if call.Kind != dryrun.Program {
			d.missing = append(d.missing, missingThing{call.Kind, r.short(call.Argv[0])})
		}
		return call.Kind != dryrun.Program
	})
	slices.Sort(d.forgiven)
	slices.SortFunc(d.missing, func(a, b missingThing) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name)) })
	d.forgiven, d.missing = slices.Compact(d.forgiven), slices.Compact(d.missing)
	d.standIns = len(calls) + len(d.missing)
	// Tasks of an array run side by side, so their calls come in any order.
	slices.SortStableFunc(calls, func(a, b dryrun.Call) int { return cmp.Compare(d.task(a.Job), d.task(b.Job)) })
	d.groups = dryrun.Fold(calls, func(id job.ID) job.ID {
		if j := d.jobs[id]; j != nil && j.ArrayID != 0 {
			return j.ArrayID
		}
		return id
	})
	written, removed, changesErr := overlay.Changes(r.real("/"), func(path string) bool {
		return path == string(r.spool) || strings.HasPrefix(filepath.Base(path), "sloop-job-")
	})
	for _, path := range written {
		if !strings.Contains(filepath.Base(path), ".~") { // an earlier log is kept under such a name
			d.written = append(d.written, r.lasting(path))
		}
	}
	for _, path := range removed {
		d.removed = append(d.removed, r.lasting(path))
	}
	slices.Sort(d.written)
	return d, errors.Join(err, changesErr)
}

// lasting names a path as it would be called in any run.
func (r *rehearsal) lasting(path string) string {
	if rest, ok := strings.CutPrefix(path, r.scratch+"/"); ok && r.scratch != "" {
		if rest, ofSite := strings.CutPrefix(rest, ".site"); ofSite {
			return rest
		}
		return "$SCRATCH/" + rest
	}
	return r.short(path)
}

func (d *dryRecord) task(id job.ID) uint32 {
	if j := d.jobs[id]; j != nil && j.ArrayID != 0 {
		return j.ArrayTasks.First()
	}
	return 0
}

// label names the jobs of a group, as 7 or 7_[1-3].
func (d *dryRecord) label(g *dryrun.Group) string {
	j := d.jobs[g.Job]
	if j == nil {
		return ""
	}
	if len(g.Jobs) > 1 {
		var tasks []uint32
		for _, id := range g.Jobs {
			tasks = append(tasks, d.task(id))
		}
		j = j.Clone()
		j.ArrayTasks, j.Unsplit, j.Array = job.IndicesOf(tasks), true, &job.Array{}
	}
	return string(jobtext.AppendID(nil, j, 1<<20))
}

func ranksOf(g *dryrun.Group) string { return job.IndicesOf(g.Ranks).String() }

func commandLine(argv []string) string {
	words := make([]string, len(argv))
	for i, word := range argv {
		words[i] = sitepath.Quote(word)
	}
	return strings.Join(words, " ")
}

func (r *rehearsal) printDryRun(d *dryRecord) {
	var programs, missing []string
	for _, g := range d.groups {
		programs = append(programs, r.place(d, g)+": "+commandLine(g.Argv))
	}
	what := map[dryrun.Kind]string{dryrun.Directory: "the directory ", dryrun.Source: "the file to source ", dryrun.Input: "the input ", dryrun.Variable: "the variable "}
	for _, thing := range d.missing {
		missing = append(missing, what[thing.Kind]+thing.Name)
	}
	r.printList("Programs that were stood in for:", programs, mostCalls)
	r.printList("Missing here, and stood in for:", missing, mostPaths)
	r.printList("Utilities that lacked what a real run may have:", d.forgiven, mostPaths)
	r.printList("Would have written:", d.written, mostPaths)
	r.printList("Would have removed:", d.removed, mostPaths)
}

// place says who made a call, and with what.
func (r *rehearsal) place(d *dryRecord, g *dryrun.Group) string {
	text := "the command"
	if label := d.label(g); label != "" {
		text = "job " + label
	}
	if g.Step != nil && len(g.Ranks) == 1 {
		text += fmt.Sprintf(", step %s, rank %s", g.Step, ranksOf(g))
	} else if g.Step != nil {
		text += fmt.Sprintf(", step %s, ranks %s", g.Step, ranksOf(g))
	}
	text += ", in " + r.short(g.Dir)
	if g.Devices != "" {
		text += ", on GPU " + g.Devices
	} else if g.GPUs > 0 {
		text += ", with " + count(g.GPUs, "GPU")
	}
	if g.Times > 1 {
		text += ", " + strconv.Itoa(g.Times) + " times"
	}
	return text
}

func (r *rehearsal) printList(title string, lines []string, most int) {
	if len(lines) > 0 {
		r.call.Printf("\n%s\n", title)
	}
	for _, line := range lines[:min(len(lines), most)] {
		r.printLine("  %s", line)
	}
	if len(lines) > most {
		r.call.Printf("  And %d more, which --json lists.\n", len(lines)-most)
	}
}

type (
	dryDocument struct {
		StandIns int            `json:"stand_ins"`
		Calls    []callDocument `json:"calls"`
		Missing  []missingThing `json:"missing"`
		Forgiven []string       `json:"forgiven"`
		Written  []string       `json:"written"`
		Removed  []string       `json:"removed"`
	}
	callDocument struct {
		Job       string      `json:"job,omitempty"`
		Step      *job.StepID `json:"step,omitempty"`
		Ranks     string      `json:"ranks,omitempty"`
		Argv      []string    `json:"argv"`
		Directory string      `json:"directory"`
		GPUs      int         `json:"gpus"`
		Devices   string      `json:"devices,omitempty"`
		Times     int         `json:"times"`
	}
)

// dryDocument sorts a job's calls, as those in the background come in any order.
func (r *rehearsal) dryDocument(d *dryRecord) *dryDocument {
	if d == nil {
		return nil
	}
	document := &dryDocument{
		d.standIns, []callDocument{}, append([]missingThing{}, d.missing...),
		append([]string{}, d.forgiven...), append([]string{}, d.written...), append([]string{}, d.removed...),
	}
	step := func(g *dryrun.Group) int64 {
		if g.Step == nil {
			return -1
		}
		return int64(*g.Step)
	}
	family := func(g *dryrun.Group) job.ID {
		if j := d.jobs[g.Job]; j != nil {
			return j.Family()
		}
		return 0
	}
	for _, g := range slices.SortedFunc(slices.Values(d.groups), func(a, b *dryrun.Group) int {
		return cmp.Or(cmp.Compare(family(a), family(b)), cmp.Compare(d.task(a.Job), d.task(b.Job)), cmp.Compare(a.Job, b.Job), cmp.Compare(step(a), step(b)),
			slices.Compare(a.Ranks, b.Ranks), slices.Compare(a.Argv, b.Argv), cmp.Compare(a.Dir, b.Dir))
	}) {
		call := callDocument{d.label(g), g.Step, "", g.Argv, r.short(g.Dir), g.GPUs, g.Devices, g.Times}
		if g.Step != nil {
			call.Ranks = ranksOf(g)
		}
		document.Calls = append(document.Calls, call)
	}
	return document
}
