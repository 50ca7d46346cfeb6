//go:build differential

package differential

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Request is one job, as probe.sh submits it.
type Request struct {
	Options []string
	// Step has the options of an srun in the script, and is nil where there is none.
	Step []string
	// Copies is how many more such jobs are submitted while the first runs.
	Copies int
}

// String is the shell command that makes the request.
func (r Request) String() string {
	var words []string
	if r.Copies > 0 {
		words = append(words, fmt.Sprint("COPIES=", r.Copies+1))
	}
	if r.Step != nil {
		words = append(words, "STEP='"+strings.Join(r.Step, " ")+"'")
	}
	return line(slices.Concat(words, []string{"try"}, r.Options)...)
}

// smaller lists the requests that lack one part of r.
func (r Request) smaller() (all []Request) {
	without := func(words []string, i int) []string { return slices.Delete(slices.Clone(words), i, i+1) }
	if r.Copies > 0 {
		all = append(all, Request{r.Options, r.Step, r.Copies - 1})
	}
	if r.Step != nil {
		all = append(all, Request{r.Options, nil, r.Copies})
	}
	for i := range r.Options {
		all = append(all, Request{without(r.Options, i), r.Step, r.Copies})
	}
	for i := range r.Step {
		all = append(all, Request{r.Options, without(r.Step, i), r.Copies})
	}
	return all
}

// usage is an option, with the number of repositories that use it and the values to draw from.
type usage struct {
	option       string
	repositories float64
	values       []string
}

// The repositories that were counted, and those of them whose scripts call srun.
const allRepositories, srunRepositories = 8518, 2153

func numbers(values ...int) []string { return strings.Fields(strings.Trim(fmt.Sprint(values), "[]")) }

// jobUsage lists the options that bear on a job's fate. A request has at most one of each group.
func (s *Site) jobUsage() [][]usage {
	f, share := strings.Fields, s.memory/s.cpus
	return [][]usage{
		{{"--gres", 3176, f("gpu:1 gpu:1 gpu:1 gpu:1 gpu:2 gpu:2 gpu:4 gpu gpu:a100:1 gpu:v100:2")}, {"--gpus", 372, f("1 1 2 4 a100:1")},
			{"--gpus-per-node", 322, f("1 1 2 4")}, {"--gpus-per-task", 162, f("1 1 2")}},
		{{"--time", 6988, f("10 30:00 1:00:00 1:00:00 4:00:00 12:00:00 24:00:00 2-00:00:00 3-00:00")}},
		{{"--nodes", 5252, f("1 1 1 1 1 1 1 1 1 1 2 2 2 1-2 4")}},
		{{"--cpus-per-task", 4159, numbers(1, 1, 1, 2, 2, 3, 4, 4, s.cpus/2, s.cpus)}, {"--cpus-per-gpu", 129, f("1 2 4")}},
		{{"--mem", 3620, append(numbers(0, 500, s.memory/4, s.memory/2, s.memory*7/8, 3*s.memory), f("1G 2G 2G 4G 4G 8G")...)},
			{"--mem-per-cpu", 1204, append(numbers(100, 500, share, share, 3*share), f("1G 2G 4G")...)}, {"--mem-per-gpu", 60, f("1G 2G")}},
		{{"--ntasks", 3476, numbers(1, 1, 1, 1, 1, 1, 2, 2, 3, 4, s.cpus, 2*s.cpus)}},
		{{"--ntasks-per-node", 2655, numbers(1, 1, 1, 1, 2, 2, 4, s.cpus/2, s.cpus)}},
		{{"--constraint", 828, f("intel amd")}},
		{{"--exclusive", 659, nil}, {"--oversubscribe", 20, nil}},
		{{"--exclude", 224, f("node1 gpu1")}, {"--nodelist", 190, f("node2 gpu2 node[1-2]")}},
		{{"--hint", 169, f("nomultithread nomultithread nomultithread compute_bound multithread")}, {"--ntasks-per-core", 71, f("1 1 2")}, {"--threads-per-core", 54, f("1 1 2")}},
		{{"--no-requeue", 121, nil}, {"--requeue", 106, nil}},
		{{"--ntasks-per-socket", 43, f("1 2")}},
		{{"--distribution", 42, f("cyclic block block:block")}},
		{{"--overcommit", 36, nil}},
		{{"--cores-per-socket", 27, f("1 2")}},
		{{"--mincpus", 14, f("2 4")}},
		{{"--time-min", 14, f("10")}},
	}
}

func stepUsage() [][]usage {
	f := strings.Fields
	return [][]usage{
		{{"--ntasks", 718, f("1 1 2 4")}}, {{"--nodes", 372, f("1 1 2")}}, {{"--cpus-per-task", 234, f("1 2 4")}},
		{{"--ntasks-per-node", 153, f("1 2")}}, {{"--exclusive", 57, nil}, {"--overlap", 13, nil}, {"--exact", 9, nil}},
		{{"--gres", 53, f("gpu:1")}, {"--gpus", 24, f("1")}, {"--gpus-per-task", 18, f("1")}},
		{{"--mem", 32, f("500 1G")}, {"--mem-per-cpu", 12, f("100")}}, {{"--hint", 24, f("nomultithread")}},
	}
}

// options draws from groups, each option as often as so many repositories have it. The list is never nil.
func (d dice) options(groups [][]usage, repositories float64, favoured string) []string {
	options := []string{}
	for _, group := range groups {
		left := d.Float64() * repositories
		for _, u := range group {
			if left -= u.repositories; left < 0 || favoured != "" && strings.Contains(u.option, favoured) && d.chance(60) {
				if u.values != nil {
					u.option += "=" + oneOf(d, u.values...)
				}
				options = append(options, u.option)
				break
			}
		}
	}
	return options
}

// countTasksOnce makes --ntasks agree with --ntasks-per-node, as it does in most scripts that give both.
func (r Request) countTasksOnce() {
	find := func(option string) (at, count int) {
		at = slices.IndexFunc(r.Options, func(word string) bool { return strings.HasPrefix(word, option) })
		if at >= 0 {
			count, _ = strconv.Atoi(r.Options[at][len(option):]) // a range counts as none
		}
		return at, count
	}
	_, nodes := find("--nodes=")
	_, each := find("--ntasks-per-node=")
	if at, _ := find("--ntasks="); at >= 0 && each > 0 {
		r.Options[at] = fmt.Sprint("--ntasks=", max(1, nodes)*each)
	}
}

func (s *Site) drawRequest(d dice, favoured string) Request {
	r := Request{Options: d.options(s.jobUsage(), allRepositories, favoured)}
	if d.chance(80) {
		r.countTasksOnce()
	}
	// Most who want a GPU know where to find one.
	partition := d.maybe(50, "batch", "batch", "batch", "debug", "debug", "gpu", "debug,batch")
	if slices.ContainsFunc(r.Options, func(option string) bool { return strings.Contains(option, "gpu") }) {
		partition = d.maybe(90, "gpu")
	}
	if partition != "" {
		r.Options = append(r.Options, "--partition="+partition)
	}
	if d.chance(100 * srunRepositories / allRepositories) {
		r.Step = d.options(stepUsage(), srunRepositories, "")
	}
	if d.chance(10) {
		r.Copies = oneOf(d, 1, 2)
	}
	return r
}
