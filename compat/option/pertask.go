package option

import (
	"slices"
	"strconv"
	"strings"

	"sloop/compat/job"
	"sloop/compat/unit"
)

// Slurm keeps --cpus-per-task and --gpus-per-task as items of --tres-per-task.

// cutTRES splits an item such as "cpu=2" or "cpu:2".
func cutTRES(item string) (name, count string, counted bool) {
	return strings.Cut(strings.Replace(item, ":", "=", 1), "=")
}

func isCPUItem(item string) bool {
	name, _, _ := cutTRES(item)
	return name == "cpu"
}

func isGPUItem(item string) bool { return strings.HasPrefix(item, gresPrefix+job.GPU) }

// givenPerTask lists the items of --tres-per-task itself.
func (o *Options) givenPerTask() []string {
	return commaList(strings.ReplaceAll(o.Text("tres-per-task"), "gres:", gresPrefix))
}

// gpusPerTask is --gpus-per-task as items, the last first. Like Slurm, it drops those that count nothing.
func (o *Options) gpusPerTask() (items []string) {
	for _, item := range slices.Backward(commaList(asGPUs(o.Text("gpus-per-task")))) {
		colon := strings.LastIndexByte(item, ':')
		if count, _, _ := unit.LeadingInt(item[colon+1:]); count > 0 {
			items = append(items, item[:colon]+"="+item[colon+1:])
		}
	}
	return items
}

// perTask merges the three options, of which --tres-per-task gives way. New items go to the front.
func (o *Options) perTask() []string {
	items := o.givenPerTask()
	if gpus := o.gpusPerTask(); len(gpus) > 0 {
		at := max(slices.IndexFunc(items, isGPUItem), 0)
		items = slices.Insert(slices.DeleteFunc(items, isGPUItem), at, gpus...)
	}
	cpus := "cpu=" + strconv.Itoa(o.CPUsPerTask)
	switch i := slices.IndexFunc(items, isCPUItem); {
	case o.CPUsPerTask == 0:
		return slices.DeleteFunc(items, isCPUItem)
	case i < 0:
		return slices.Insert(items, 0, cpus)
	case !o.find("cpus-per-task").implied:
		items[i] = cpus
	}
	return items
}

func (o *Options) gresPerTask() []string {
	return slices.DeleteFunc(o.perTask(), func(item string) bool { return !strings.HasPrefix(item, gresPrefix) })
}

// TRESPerTask is the value of SLURM_TRES_PER_TASK, as in "cpu=2,gres/gpu=1".
func (o *Options) TRESPerTask() string { return strings.Join(o.perTask(), ",") }

// countsUnknownTRES reports whether --tres-per-task asks for what a task cannot have.
func (o *Options) countsUnknownTRES() bool {
	return slices.ContainsFunc(o.givenPerTask(), func(item string) bool {
		name, _, counted := cutTRES(item)
		return counted && !strings.EqualFold(name, "cpu") && !strings.HasPrefix(name, gresPrefix)
	})
}

func (o *Options) settleTRESPerTask() error {
	items := o.givenPerTask()
	for _, item := range items {
		name, _, _ := cutTRES(item)
		if among(name, "mem energy node billing vmem pages") || strings.HasPrefix(name, "fs/") || strings.HasPrefix(name, "bb/") {
			return fatal("Invalid TRES for --tres-per-task: %s", name)
		}
	}
	if i := slices.IndexFunc(items, isCPUItem); i >= 0 {
		_, count, _ := cutTRES(items[i])
		return o.settleCPUsPerTask(count)
	}
	return nil
}

func (o *Options) settleCPUsPerTask(text string) error {
	cpus, _ := strconv.Atoi(text)
	switch {
	case cpus < 1:
		return fatal("Invalid --tres-per-task=cpu=%d", cpus)
	case o.typed("cpus-per-task") && o.typed("tres-per-task"):
		return fatal("You can not have --tres-per-task=cpu= and --cpus-per-task please use one or the other")
	case o.typed("cpus-per-task"):
		return nil
	case o.Given("cpus-per-task") && !o.typed("tres-per-task") && cpus != o.CPUsPerTask:
		return fatal("cpus-per-task set by two different environment variables SLURM_CPUS_PER_TASK=%d != SLURM_TRES_PER_TASK=cpu=%d",
			o.CPUsPerTask, cpus)
	}
	listed := o.Given("cpus-per-task") && !o.typed("tres-per-task")
	o.given = append(o.given, setting{row: rowNamed("cpus-per-task", all), value: text, source: o.Source("tres-per-task"), implied: !listed})
	o.CPUsPerTask = cpus
	return nil
}
