package option

import (
	"slices"
	"strconv"
	"strings"

	"sloop/compat/job"
)

// gpusPerTask is --gpus-per-task in the form of --tres-per-task.
func (o *Options) gpusPerTask() []string {
	items := commaList(asGPUs(o.Text("gpus-per-task")))
	for i, item := range items {
		colon := strings.LastIndexByte(item, ':')
		items[i] = item[:colon] + "=" + item[colon+1:]
	}
	return slices.DeleteFunc(items, func(item string) bool { return strings.HasSuffix(item, "=0") })
}

// tresPerTask lists the items of --tres-per-task that begin with prefix.
func (o *Options) tresPerTask(prefix string) []string {
	return slices.DeleteFunc(commaList(o.Text("tres-per-task")), func(item string) bool { return !strings.HasPrefix(item, prefix) })
}

// gresPerTask merges --gpus-per-task, which wins, with --tres-per-task.
func (o *Options) gresPerTask() []string {
	items, gpus := o.tresPerTask(gresPrefix), o.gpusPerTask()
	if len(gpus) > 0 {
		items = slices.DeleteFunc(items, func(item string) bool { return strings.HasPrefix(item, gresPrefix+job.GPU) })
	}
	return append(items, gpus...)
}

// TRESPerTask is the value of SLURM_TRES_PER_TASK, as in "cpu=2,gres/gpu=1".
func (o *Options) TRESPerTask() string {
	items := o.gresPerTask()
	if o.CPUsPerTask > 0 {
		items = slices.Insert(items, 0, "cpu="+strconv.Itoa(o.CPUsPerTask))
	}
	return strings.Join(items, ",")
}

func (o *Options) settleTRESPerTask() error {
	for _, item := range commaList(o.Text("tres-per-task")) {
		name, count, _ := strings.Cut(strings.Replace(item, ":", "=", 1), "=")
		switch {
		case name == "cpu":
			if err := o.settleCPUsPerTask(count); err != nil {
				return err
			}
		case among(name, "mem energy node billing vmem pages") || strings.HasPrefix(name, "fs/") || strings.HasPrefix(name, "bb/"):
			return fatal("Invalid TRES for --tres-per-task: %s", name)
		}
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
	source := o.Source("tres-per-task")
	o.given = append(o.given, setting{rowNamed("cpus-per-task", all), text, source})
	o.CPUsPerTask = cpus
	return nil
}
