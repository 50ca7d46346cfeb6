// Package gpu finds the host's GPUs without any vendor's library, and says how
// to show a process some of them.
package gpu

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"sloop/runner/host"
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

type cache struct {
	Key     string
	Devices []Device
	Problem string `json:",omitempty"`
}

func cachedNVIDIA(root fs.FS, file string) ([]Device, error) {
	program := lookPath("nvidia-smi", "/usr/lib/wsl/lib/nvidia-smi")
	if program == "" {
		return nil, nil
	}
	var saved cache
	key := host.BootID() + " " + program + " " + driverState(root)
	if data, err := os.ReadFile(file); err != nil || json.Unmarshal(data, &saved) != nil || saved.Key != key {
		saved = cache{Key: key}
		if saved.Devices, err = findNVIDIA(root, program); err != nil {
			saved.Problem = err.Error()
		}
		// A failure lasts only where there is no driver. A file that is torn or
		// missing costs one more query.
		if file != "" && (err == nil || driverState(root) == "") {
			data, _ := json.Marshal(saved)
			_ = os.WriteFile(file, data, 0o644)
		}
	}
	if saved.Problem != "" {
		return nil, fmt.Errorf("%s: %s", program, saved.Problem)
	}
	return saved.Devices, nil
}

// lookPath returns the first of the programs that exists, or "".
func lookPath(programs ...string) string {
	for _, program := range programs {
		if path, err := exec.LookPath(program); err == nil {
			return path
		}
	}
	return ""
}

// Variables returns the environment entries that show a process the chosen
// devices, which index all, and hide the others. visible are the devices that a
// fence leaves to it, which the vendors' libraries then number from 0; nil is no fence.
func Variables(all []Device, chosen, visible []int) []string {
	names := map[Vendor][]string{}
	for _, i := range chosen {
		if i < len(all) && !slices.Contains(names[all[i].Vendor], name(all, i, visible)) {
			names[all[i].Vendor] = append(names[all[i].Vendor], name(all, i, visible))
		}
	}
	has := func(vendor Vendor) bool {
		return slices.ContainsFunc(all, func(d Device) bool { return d.Vendor == vendor })
	}
	var entries []string
	// HIP filters by CUDA's variable too, so on AMD alone it must stay unset.
	if has(NVIDIA) {
		entries = append(entries, "CUDA_VISIBLE_DEVICES="+strings.Join(names[NVIDIA], ","), "CUDA_DEVICE_ORDER=PCI_BUS_ID")
	}
	if has(AMD) {
		entries = append(entries, "ROCR_VISIBLE_DEVICES="+strings.Join(names[AMD], ","))
	}
	if has(NVIDIA) && len(names[AMD]) > 0 { // it takes precedence over CUDA's
		ordinals := make([]string, len(names[AMD]))
		for i := range ordinals {
			ordinals[i] = strconv.Itoa(i)
		}
		entries = append(entries, "HIP_VISIBLE_DEVICES="+strings.Join(ordinals, ","))
	}
	return entries
}

// name prefers a number, which tools parse, to a UUID. But CUDA's numbers are
// not nvidia-smi's once a card is sliced.
func name(all []Device, i int, visible []int) string {
	device := all[i]
	if device.Vendor == NVIDIA && slices.ContainsFunc(all, func(d Device) bool { return d.Slice }) {
		return device.UUID
	}
	if visible == nil {
		return strconv.Itoa(device.Index)
	}
	before := 0
	for other := range i {
		if all[other].Vendor == device.Vendor && slices.Contains(visible, other) {
			before++
		}
	}
	return strconv.Itoa(before)
}

// Files returns the device files of the chosen devices, which index all.
func Files(all []Device, chosen []int) []string {
	var files []string
	for _, i := range chosen {
		if i < len(all) {
			files = append(files, all[i].Files...)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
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
