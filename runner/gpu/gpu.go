// Package gpu finds the host's GPUs without any vendor's library, and says how
// to show a process some of them.
package gpu

import (
	"io/fs"
	"os"
	"strings"
)

// Vendor names a maker of GPUs.
type Vendor string

// The vendors that are known.
const (
	NVIDIA Vendor = "nvidia"
	AMD    Vendor = "amd"
)

// Device is a GPU or a MIG slice.
type Device struct {
	Vendor Vendor
	// Index is the vendor's number for the card: for NVIDIA, in the order of the PCI bus.
	Index int
	UUID  string
	// Type is the model in lower case, with underscores for spaces.
	Type string
	// MemoryBytes is 0 where the card shares the host's memory.
	MemoryBytes int64
	Slice       bool `json:",omitempty"`
	// Files are the device files that a process needs for this one.
	Files []string
}

// Discover returns the host's GPUs, in a lasting order. As nvidia-smi takes
// seconds on a cold card, its answer is kept in cacheFile, unless that is empty,
// until the host restarts or its driver or slices change.
func Discover(cacheFile string) []Device {
	devices, _ := Inspect(cacheFile)
	return devices
}

// Inspect is Discover, and also says why an nvidia-smi that exists told nothing.
func Inspect(cacheFile string) ([]Device, error) {
	root := os.DirFS("/")
	devices, err := cachedNVIDIA(root, cacheFile)
	return append(devices, findAMD(root)...), err
}

func typeName(model string) string { return strings.Join(strings.Fields(strings.ToLower(model)), "_") }

func readText(root fs.FS, name string) string {
	data, _ := fs.ReadFile(root, name)
	return string(data)
}

// valueOf returns the rest of the first line of text that starts with key.
func valueOf(text, key string) string {
	for line := range strings.Lines(text) {
		if value, ok := strings.CutPrefix(line, key); ok {
			return strings.TrimSpace(value)
		}
	}
	return ""
}
