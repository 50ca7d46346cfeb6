package option

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"sloop/compat/job"
	"sloop/compat/unit"
)

// maxArrayIndex is the highest that any Slurm allows. It bounds the work of reading a list.
const maxArrayIndex = 4_000_000

// parseArray reads the value of --array. An empty one gives nil.
func parseArray(text string) (*job.Array, error) {
	items := commaList(text)
	if len(items) == 0 {
		return nil, nil
	}
	// The throttle may follow any item, and what is not a number there means none.
	_, throttle, _ := strings.Cut(text, "%")
	most, _, _ := unit.LeadingInt(throttle)
	for i, item := range items {
		item, _, _ = strings.Cut(item, "%")
		items[i] = cmp.Or(strings.TrimSuffix(strings.TrimPrefix(item, "["), "]"), "0")
	}
	list := strings.Join(items, ",")
	tasks, ok := parseIndices(list)
	if !ok {
		return nil, job.Refuse(job.ErrInvalidArray)
	}
	array := &job.Array{Tasks: tasks, Throttle: int(min(max(most, 0), math.MaxInt32))}
	if _, after, stepped := strings.Cut(list, ":"); stepped {
		step, _, _ := unit.LeadingInt(after)
		array.Step = uint32(step)
	}
	return array, nil
}

func parseIndices(list string) (job.Indices, bool) {
	var runs job.Indices
	total := 0
	for _, item := range commaList(list) {
		run, ok := parseRun(item)
		if !ok {
			return nil, false
		}
		total += (job.Indices{run}).Len()
		if total > 2*maxArrayIndex {
			return nil, false
		}
		runs = append(runs, run)
	}
	if len(runs) == 1 {
		return runs, true
	}
	return job.IndicesOf(slices.Collect(runs.All())), true
}

// parseRun reads FIRST[-LAST[:STEP]].
func parseRun(text string) (job.Run, bool) {
	first, rest, ok := unit.LeadingInt(text)
	last, step := first, int64(1)
	if after, ranged := strings.CutPrefix(rest, "-"); ok && ranged {
		last, rest, ok = unit.LeadingInt(after)
		if after, stepped := strings.CutPrefix(rest, ":"); ok && stepped {
			step, rest, ok = unit.LeadingInt(after)
		}
	}
	if !ok || rest != "" || first < 0 || last < first || last > maxArrayIndex || step < 1 || step > maxArrayIndex {
		return job.Run{}, false
	}
	last -= (last - first) % step
	if last == first {
		step = 1
	}
	return job.Run{First: uint32(first), Last: uint32(last), Step: uint32(step)}, true
}
