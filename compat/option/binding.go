package option

import (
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

func checkMemBind(_ *Options, text string) error {
	inList := false
	for _, item := range commaList(text) {
		kind, list, _ := strings.Cut(item, ":")
		switch {
		case among(item, "help"):
			return listing(BadValueStatus, "--mem-bind takes none, rank, local, prefer, map_mem:LIST or mask_mem:LIST, and quiet or verbose.\n")
		case among(kind, "map_mem mapmem mask_mem maskmem"):
			if inList = true; list == "" {
				return rejected("missing list for \"--mem-bind=%s:<list>\"", kind)
			}
		case !among(item, "q quiet v verbose no none rank local p prefer") && !inList:
			return rejected("unrecognized --mem-bind argument \"%s\"", item)
		}
	}
	return nil
}
