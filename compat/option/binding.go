package option

import (
	"fmt"
	"strconv"
	"strings"

	"sloop/compat/job"
)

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
	mistake := rejected("Invalid --gpu-bind argument: %s", text)
	switch ok, problem := parseBinding(text); {
	case problem != "":
		return mistake.after(Failure, "%s", problem)
	case !ok:
		return mistake
	}
	return nil
}

// parseBinding is as lax as Slurm, which looks only at how most bindings begin.
func parseBinding(text string) (ok bool, problem string) {
	text = strings.TrimPrefix(strings.ToLower(text), "verbose,")
	switch kind, list, found := strings.Cut(text, ":"); {
	case found && among(kind, "map_gpu mask_gpu map mask"):
		if item, bad := firstNonHex(list); bad != 0 {
			return false, fmt.Sprintf("Failed to validate %s, offending character is %c", item, bad)
		}
		return true, ""
	case found && among(kind, "single per_task"):
		return true, ""
	}
	return strings.HasPrefix(text, "none") || strings.HasPrefix(text, "closest"), ""
}

func isTRESBinding(text string) bool {
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '+' }) {
		name, binding, _ := strings.Cut(item, ":")
		if ok, _ := parseBinding(binding); !ok || !strings.HasPrefix(name, gresPrefix) {
			return false
		}
	}
	return true
}
