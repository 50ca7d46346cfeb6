package option

import (
	"slices"
	"strconv"
	"strings"

	"sloop/compat/job"
	"sloop/compat/unit"
)

// ErrInvalidTRES refuses a generic resource, or a binding, that cannot be read.
const ErrInvalidTRES job.Code = "Invalid Trackable RESource (TRES) specification"

const gresPrefix = "gres/"

// ParseGRES reads a list of [gres/]NAME[:TYPE][:COUNT], where = may stand before
// the count. The last of a repeated resource wins.
func ParseGRES(text string, per job.Scope) ([]job.GRESRequest, error) {
	var requests []job.GRESRequest
	for _, item := range commaList(text) {
		item = strings.TrimPrefix(item, gresPrefix)
		request := job.GRESRequest{Count: 1, Per: per, Text: gresPrefix + item}
		parts := strings.Split(strings.Replace(item, "=", ":", 1), ":")
		last := parts[len(parts)-1]
		if count, counted := unit.ParseCount(last); counted && len(parts) > 1 {
			request.Count, parts = count, parts[:len(parts)-1]
		} else if len(parts) > 2 || last == "" && len(parts) > 1 {
			return nil, job.Refuse(ErrInvalidTRES)
		}
		if request.Name = parts[0]; len(parts) > 1 {
			request.Type = parts[1]
		}
		if request.Name != "" {
			requests = append(requests, request)
		}
	}
	return requests, nil
}

func listGRES(_ *Options, text string) error {
	if among(text, "help list") {
		return listing(0, "Valid gres options are:\ngpu[[:type]:count]\n")
	}
	return nil
}

// asGPUs turns the value of an option such as --gpus into a list for ParseGRES.
func asGPUs(text string) string {
	items := commaList(text)
	for i, item := range items {
		items[i] = gresPrefix + job.GPU + ":" + item
	}
	return strings.Join(items, ",")
}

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

// collectGRES gathers every option that asks for a generic resource.
func (o *Options) collectGRES() error {
	gres := o.Text("gres")
	if o.NoGRES = strings.EqualFold(gres, "none"); o.NoGRES {
		gres = ""
	}
	for _, list := range [...]struct {
		text string
		per  job.Scope
	}{
		{asGPUs(o.Text("gpus")), job.PerJob},
		{asGPUs(o.Text("gpus-per-node")), job.PerNode},
		{gres, job.PerNode},
		{asGPUs(o.Text("gpus-per-socket")), job.PerSocket},
		{strings.Join(o.gresPerTask(), ","), job.PerTask},
	} {
		requests, err := ParseGRES(list.text, list.per)
		if err != nil {
			return failed("%v", err)
		}
		o.GRES = append(o.GRES, requests...)
	}
	if binding := o.TRESBind(); binding != "" {
		o.note(job.NoteTRESBind, binding)
	}
	return nil
}

// GPUs counts the GPUs that are asked for per scope.
func (o *Options) GPUs(per job.Scope) (count int) {
	for _, request := range o.GRES {
		if request.Name == job.GPU && request.Per == per {
			count += int(request.Count)
		}
	}
	return count
}

const gpuBindPrefix = gresPrefix + job.GPU + ":"

// TRESBind is the binding that was given or is implied, as in "gres/gpu:per_task:1".
func (o *Options) TRESBind() string {
	switch {
	case o.Text("gpu-bind") != "":
		return gpuBindPrefix + o.Text("gpu-bind")
	case o.Text("tres-bind") != "":
		return o.Text("tres-bind")
	case o.GPUs(job.PerTask) > 0:
		return gpuBindPrefix + "per_task:" + strconv.Itoa(o.GPUs(job.PerTask))
	}
	return ""
}

// GPUBind is the part of TRESBind that concerns GPUs, as in "per_task:1".
func (o *Options) GPUBind() string {
	for item := range strings.SplitSeq(o.TRESBind(), "+") {
		if binding, ok := strings.CutPrefix(item, gpuBindPrefix); ok {
			return binding
		}
	}
	return ""
}

func checkGPUBind(_ *Options, text string) error {
	if !isBinding(text) {
		return rejected("Invalid --gpu-bind argument: %s", text)
	}
	return nil
}

func isBinding(text string) bool {
	kind, value, _ := strings.Cut(strings.TrimPrefix(strings.ToLower(text), "verbose,"), ":")
	switch kind {
	case "none", "closest":
		return value == ""
	case "single", "per_task":
		return isNumber(value)
	case "map_gpu", "mask_gpu", "map", "mask":
		return value != "" && strings.Trim(value, "0123456789abcdefx,*") == ""
	}
	return false
}

func isTRESBinding(text string) bool {
	for item := range strings.SplitSeq(text, "+") {
		if name, binding, _ := strings.Cut(item, ":"); !strings.HasPrefix(name, gresPrefix) || !isBinding(binding) {
			return false
		}
	}
	return true
}
