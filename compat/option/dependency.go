package option

import (
	"cmp"
	"math"
	"strings"

	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/unit"
)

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
	kind = job.ConditionType(strings.ToLower(name))
	switch kind {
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
