package option

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sloop/compat/binding"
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
		if text, ok := strings.CutPrefix(item, gpuBindPrefix); ok {
			return text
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
		return !strings.HasPrefix(list, "-"), ""
	}
	return strings.HasPrefix(text, "none") || strings.HasPrefix(text, "closest"), ""
}

func isTRESBinding(text string) bool {
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '+' }) {
		name, way, _ := strings.Cut(item, ":")
		if ok, _ := parseBinding(way); !ok || !strings.HasPrefix(name, gresPrefix) {
			return false
		}
	}
	return true
}

// firstNonHex finds, in a list of [0x]NUMBER[*TIMES], the first character that does not belong.
func firstNonHex(list string) (item string, bad byte) {
	for item := range strings.SplitSeq(list, ",") {
		number, _, _ := strings.Cut(item, "*")
		if rest := strings.TrimLeft(strings.TrimPrefix(number, "0x"), "0123456789abcdefABCDEF"); rest != "" {
			return number, rest[0]
		}
	}
	return "", 0
}

// setMemBind adds to what earlier uses of the option have said.
func (o *Options) setMemBind(text string) (err error) {
	if slices.Contains(commaList(strings.ToLower(text)), "help") {
		return listing(BadValueStatus, "--mem-bind takes none, rank, local, prefer, map_mem:LIST or mask_mem:LIST, and quiet or verbose.\n")
	}
	if earlier := o.MemBind.String(); earlier != "" {
		text = earlier + ";" + text
	}
	o.MemBind, err = binding.ParseMemory(text)
	if err != nil {
		mistake := rejected("%v", err)
		if refusal, ok := errors.AsType[*job.Refusal](err); ok {
			return mistake.after(Failure, "%s", strings.Join(refusal.Details, "; "))
		}
		return mistake
	}
	return nil
}
