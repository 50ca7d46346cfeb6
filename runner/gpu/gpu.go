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
	// Integrated marks the graphics of a processor, which drive the screen.
	Integrated bool `json:",omitempty"`
}

// Discover returns the host's GPUs, in a lasting order. As nvidia-smi takes
// seconds on a cold card, its answer is kept in cacheFile, unless that is empty,
// until the host restarts or its driver or slices change.
func Discover(cacheFile string) []Device {
	devices, _ := Inspect(cacheFile)
	return devices
}

// Inspect is Discover, and also says why an nvidia-smi that exists told nothing, or not all.
func Inspect(cacheFile string) ([]Device, error) {
	root := os.DirFS("/")
	devices, err := cachedNVIDIA(root, cacheFile)
	return append(devices, findAMD(root)...), err
}

// typeName leaves out what a GRES cannot hold, such as the brackets of "Orin (nvgpu)".
func typeName(model string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(model), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '.' && r != '-'
	}), "_")
}

// drmFiles returns the files under /dev/dri of the device that has this directory in /sys.
func drmFiles(root fs.FS, dir string) (files []string) {
	entries, _ := fs.ReadDir(root, dir+"/drm")
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, "card") || strings.HasPrefix(name, "renderD") {
			files = append(files, "/dev/dri/"+name)
		}
	}
	return files
}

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
