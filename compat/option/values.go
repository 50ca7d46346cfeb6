package option

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/unit"
)

// ParseNodes reads a number of nodes, a range, or a list of the sizes that will do.
func ParseNodes(text string) (least, most int, err error) {
	if strings.ContainsAny(text, ",:") {
		sizes, ok := parseIndices(text)
		if !ok || len(sizes) == 0 {
			return 0, 0, rejected("\"%s\" is not a valid node count", text)
		}
		return int(sizes.First()), int(sizes.Last()), nil
	}
	low, high, ranged := strings.Cut(text, "-")
	if ranged && low == "" {
		low = "1"
	}
	if least, err = parseNodeCount(low); err != nil || !ranged {
		return least, least, err
	}
	if most = -1; high != "" {
		most, err = parseNodeCount(high)
	}
	if err == nil && most != 0 && most < least {
		err = rejected("Maximum node count %d is less than minimum node count %d", most, least)
	}
	return least, most, err
}

func parseNodeCount(text string) (int, error) {
	n, ok := unit.ParseCount(text)
	if !ok || n > math.MaxInt32 {
		return 0, rejected("\"%s\" is not a valid node count", text)
	}
	return int(n), nil
}

// maxArrayIndex is the highest that any Slurm allows. It bounds the work of reading a list.
const maxArrayIndex = 4_000_000

// ParseArray reads the value of --array. An empty one gives nil.
func ParseArray(text string) (*job.Array, error) {
	items := commaList(text)
	if len(items) == 0 {
		return nil, nil
	}
	// The throttle may follow any item, and what is not a number there means none.
	_, throttle, _ := strings.Cut(text, "%")
	most, _, _ := unit.LeadingInt(throttle)
	for i, item := range items {
		item, _, _ = strings.Cut(item, "%")
		items[i] = cmp.Or(strings.Trim(item, "[]"), "0")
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
		if total += (job.Indices{run}).Len(); total > 2*maxArrayIndex {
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
	if last -= (last - first) % step; last == first {
		step = 1
	}
	return job.Run{First: uint32(first), Last: uint32(last), Step: uint32(step)}, true
}

// ParseDependency reads the value of --dependency. An empty one, or "0", gives nil.
func ParseDependency(text string) (*job.Dependency, error) {
	if text == "" || text == "0" {
		return nil, nil
	}
	dependency, joint := &job.Dependency{Any: strings.Contains(text, "?")}, ","
	if dependency.Any {
		joint = "?"
	}
	type identity struct {
		kind job.ConditionType
		job  job.ID
		task uint32
	}
	seen := map[identity]bool{}
	for item := range strings.SplitSeq(text, joint) {
		kind, targets, ok := cutConditionType(item)
		for _, target := range expandTasks(strings.Split(targets, ":")) {
			condition, valid := parseCondition(kind, target)
			if !ok || !valid {
				return nil, job.Refuse(job.ErrDependency)
			}
			id := identity{kind, condition.Job, *cmp.Or(condition.Task, new(uint32(math.MaxUint32)))}
			if !seen[id] {
				seen[id] = true
				dependency.Conditions = append(dependency.Conditions, condition)
			}
		}
	}
	return dependency, nil
}

func cutConditionType(item string) (kind job.ConditionType, targets string, ok bool) {
	name, targets, found := strings.Cut(item, ":")
	switch kind = job.ConditionType(strings.ToLower(name)); kind {
	case job.After, job.AfterAny, job.AfterOK, job.AfterNotOK, job.AfterCorr, job.AfterBurstBuffer:
		return kind, targets, found
	case job.Singleton:
		return kind, "", !found
	}
	return job.AfterAny, item, !found && !strings.Contains(item, "+")
}

// maxNamedTasks bounds what one list of tasks in a dependency comes to.
const maxNamedTasks = 10_000

// expandTasks turns each target such as 12_[1-3] into one for each task.
func expandTasks(targets []string) []string {
	var expanded []string
	for _, target := range targets {
		if tasks, err := hostlist.Expand(target); err == nil && strings.Contains(target, "_[") && len(tasks) <= maxNamedTasks {
			expanded = append(expanded, tasks...)
		} else {
			expanded = append(expanded, target)
		}
	}
	return expanded
}

// parseCondition reads JOB[_TASK|_*][+MINUTES][(STATE)]. The state is what squeue adds.
func parseCondition(kind job.ConditionType, text string) (job.Condition, bool) {
	condition := job.Condition{Type: kind}
	if kind == job.Singleton {
		return condition, true
	}
	id, rest, _ := unit.LeadingInt(text)
	ok := id > 0 && id <= math.MaxUint32
	condition.Job = job.ID(id)
	if after, whole := strings.CutPrefix(rest, "_*"); whole {
		rest = after
	} else if after, one := strings.CutPrefix(rest, "_"); one {
		var task int64
		task, rest, one = unit.LeadingInt(after)
		condition.Task, ok = new(uint32(task)), ok && one && task >= 0 && task <= maxArrayIndex
	}
	if after, delayed := strings.CutPrefix(rest, "+"); delayed {
		var minutes int64
		minutes, rest, _ = unit.LeadingInt(after)
		condition.Delay, ok = job.Minutes(minutes), ok && minutes > 0 && minutes <= math.MaxInt32
	}
	return condition, ok && (rest == "" || rest[0] == '(' && strings.HasSuffix(rest, ")"))
}

// ErrInvalidLicense refuses licences that cannot be read.
const ErrInvalidLicense job.Code = "Invalid license specification"

// ParseLicenses reads a list of NAME[:COUNT]. The counts of a repeated name add up.
func ParseLicenses(text string) ([]job.License, error) {
	var licenses []job.License
	index := map[string]int{}
	// Of alternatives, the first is taken.
	text, _, _ = strings.Cut(text, "|")
	for _, item := range commaList(strings.ReplaceAll(text, ";", ",")) {
		name, number, counted := strings.Cut(strings.Replace(item, "=", ":", 1), ":")
		count, err := strconv.ParseUint(number, 10, 31)
		if !counted {
			count, err = 1, nil
		}
		if err != nil || name == "" || strings.ContainsAny(name, " \t") {
			return nil, job.Refuse(ErrInvalidLicense)
		}
		if _, known := index[name]; !known {
			index[name] = len(licenses)
			licenses = append(licenses, job.License{Name: name, Uncounted: !counted})
		}
		license := &licenses[index[name]]
		license.Count += int(count)
		license.Uncounted = license.Uncounted && license.Count == 1
	}
	return licenses, nil
}

// mailEvents is in the order in which Slurm shows them.
var mailEvents = [...]struct {
	name  string
	event job.MailType
}{
	{"ARRAY_TASKS", job.MailArrayTasks}, {"INVALID_DEPEND", job.MailInvalidDepend}, {"BEGIN", job.MailBegin},
	{"END", job.MailEnd}, {"FAIL", job.MailFail}, {"REQUEUE", job.MailRequeue}, {"STAGE_OUT", job.MailStageOut},
	{"TIME_LIMIT_50", job.MailTimeLimit50}, {"TIME_LIMIT_80", job.MailTimeLimit80},
	{"TIME_LIMIT_90", job.MailTimeLimit90}, {"TIME_LIMIT", job.MailTimeLimit},
}

// ParseMailType reads a list of events. Unknown words pass, if any word is known.
func ParseMailType(text string) (events job.MailType, ok bool) {
	for _, word := range commaList(strings.ToUpper(text)) {
		switch word {
		case "NONE":
			return 0, true
		case "ALL":
			events |= job.MailInvalidDepend | job.MailBegin | job.MailEnd | job.MailFail | job.MailRequeue | job.MailStageOut
		}
		for _, known := range mailEvents {
			if known.name == word {
				events |= known.event
			}
		}
	}
	return events, events != 0
}

// FormatMailType lists events as scontrol does.
func FormatMailType(events job.MailType) string {
	var names []string
	for _, known := range mailEvents {
		if events&known.event != 0 {
			names = append(names, known.name)
		}
	}
	return cmp.Or(strings.Join(names, ","), "NONE")
}

// ParseDistribution reads NODES[:SOCKETS[:CORES]][,Pack|NoPack] or plane=SIZE.
func ParseDistribution(text string) (*job.Distribution, error) {
	var d job.Distribution
	pack := ""
	for _, item := range commaList(strings.ToLower(text)) {
		switch name, size, _ := strings.Cut(item, "="); name {
		case "pack":
			d.Pack, pack = job.Yes, name
		case "nopack":
			d.Pack, pack = job.No, name
		case string(job.Plane):
			d.Nodes, d.Text = job.Plane, name
			if d.PlaneSize, _ = strconv.Atoi(size); d.PlaneSize < 1 {
				return nil, invalid("distribution").after(Failure, "Invalid plane size or size not specified")
			}
		default:
			levels, ok := parseLevels(item)
			if !ok {
				return nil, invalid("distribution")
			}
			d.Nodes, d.Text = job.Method(levels[0]), strings.Join(levels, ":")
		}
	}
	if d.Text = strings.Trim(d.Text+","+pack, ","); d.Text == "" {
		return nil, invalid("distribution")
	}
	return &d, nil
}

// parseLevels reads the methods for nodes, sockets and cores, where * is the default.
func parseLevels(text string) (levels []string, ok bool) {
	if among(text, "arbitrary hostfile") {
		return []string{string(job.Arbitrary)}, true
	}
	levels = strings.Split(text, ":")
	for i, method := range levels {
		switch {
		case i > 2:
			return nil, false
		case method == "*" && i == 2:
			levels[i] = levels[1]
		case method == "*":
			levels[i] = string([...]job.Method{job.Block, job.Cyclic}[i])
		case !among(method, "block cyclic") && (i == 0 || method != "fcyclic"):
			return nil, false
		}
	}
	return levels, true
}
