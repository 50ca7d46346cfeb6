package standin

import (
	"strconv"
	"strings"
)

// GPUsVariable lists a process's pretend GPUs, for nvidia-smi.
const GPUsVariable = "SLOOP_CARDS"

// GPU is a pretend one. Its Index is its number in CUDA_VISIBLE_DEVICES.
type GPU struct {
	Index int
	Type  string
}

// ListGPUs gives the value of GPUsVariable.
func ListGPUs(gpus []GPU) string {
	items := make([]string, len(gpus))
	for i, gpu := range gpus {
		items[i] = strconv.Itoa(gpu.Index) + ":" + gpu.Type
	}
	return strings.Join(items, ",")
}

// ParseGPUs undoes ListGPUs.
func ParseGPUs(text string) (gpus []GPU) {
	for item := range strings.SplitSeq(text, ",") {
		number, kind, _ := strings.Cut(item, ":")
		if index, err := strconv.Atoi(number); err == nil {
			gpus = append(gpus, GPU{index, kind})
		}
	}
	return gpus
}
