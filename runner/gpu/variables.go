package gpu

import (
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
)

// Variables returns the environment entries that show a process the chosen
// devices, which index all, and hide the others. visible are the devices that a
// fence leaves to it, which the vendors' libraries then number from 0; nil is no fence.
func Variables(all []Device, chosen, visible []int) []string {
	names := map[Vendor][]string{}
	for _, i := range chosen {
		if i < len(all) && !slices.Contains(names[all[i].Vendor], deviceName(all, i, visible)) {
			names[all[i].Vendor] = append(names[all[i].Vendor], deviceName(all, i, visible))
		}
	}
	has := func(vendor Vendor) bool {
		return slices.ContainsFunc(all, func(d Device) bool { return d.Vendor == vendor })
	}
	var entries []string
	// HIP filters by CUDA's variable too, so on AMD alone it must stay unset.
	if has(NVIDIA) {
		entries = append(entries, cudaVariable+"="+strings.Join(names[NVIDIA], ","), "CUDA_DEVICE_ORDER=PCI_BUS_ID")
	}
	if has(AMD) {
		entries = append(entries, rocrVariable+"="+strings.Join(names[AMD], ","))
	}
	if has(NVIDIA) && len(names[AMD]) > 0 { // it takes precedence over CUDA's
		ordinals := make([]string, len(names[AMD]))
		for i := range ordinals {
			ordinals[i] = strconv.Itoa(i)
		}
		entries = append(entries, hipVariable+"="+strings.Join(ordinals, ","))
	}
	return entries
}

// deviceName prefers a number, which tools parse, to a UUID. But CUDA's numbers are
// not nvidia-smi's once a card is sliced, or one ahead of it is lost.
func deviceName(all []Device, i int, visible []int) string {
	device := all[i]
	if device.Vendor == NVIDIA && slices.ContainsFunc(all, func(d Device) bool { return d.Slice }) {
		return device.UUID
	}
	if visible == nil && device.Vendor == NVIDIA && device.Index != i {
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

// Files returns the device files of the chosen devices, which index all, and
// those of the graphics that no one books, such as Intel's.
func Files(all []Device, chosen []int) []string { return filesOf(os.DirFS("/"), all, chosen) }

func filesOf(root fs.FS, all []Device, chosen []int) []string {
	var files []string
	entries, _ := fs.ReadDir(root, "dev/dri")
	for _, entry := range entries {
		file := "/dev/dri/" + entry.Name()
		if !entry.IsDir() && !slices.ContainsFunc(all, func(d Device) bool { return slices.Contains(d.Files, file) }) {
			files = append(files, file)
		}
	}
	for _, i := range chosen {
		if i < len(all) {
			files = append(files, all[i].Files...)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// The variables that hide devices from a process.
const (
	cudaVariable = "CUDA_VISIBLE_DEVICES"
	rocrVariable = "ROCR_VISIBLE_DEVICES"
	hipVariable  = "HIP_VISIBLE_DEVICES"
)

// Hiding names the variables that hide devices from a process.
var Hiding = []string{cudaVariable, rocrVariable, hipVariable}

// Visible indexes the devices that a process with these of the Hiding variables may use.
func Visible(all []Device, variables map[string]string) []int {
	by := map[Vendor][]int{}
	for i, device := range all {
		by[device.Vendor] = append(by[device.Vendor], i)
	}
	keep := func(vendor Vendor, variable string, numberOf func(place, i int) int) {
		list, set := variables[variable]
		if !set {
			return
		}
		var kept []int
		for name := range strings.SplitSeq(list, ",") {
			name, before := strings.TrimSpace(name), len(kept)
			for place, i := range by[vendor] {
				if name == strconv.Itoa(numberOf(place, i)) || len(name) > len("GPU-") && strings.HasPrefix(all[i].UUID, name) {
					kept = append(kept, i)
				}
			}
			if len(kept) == before { // as in the vendors' libraries, a bad name hides the rest
				break
			}
		}
		by[vendor] = kept
	}
	byIndex, byPlace := func(_, i int) int { return all[i].Index }, func(place, _ int) int { return place }
	_, hip := variables[hipVariable]
	onlyAMD := by[NVIDIA] == nil
	keep(NVIDIA, cudaVariable, byIndex)
	keep(AMD, rocrVariable, byIndex)
	keep(AMD, hipVariable, byPlace)
	if onlyAMD && !hip {
		keep(AMD, cudaVariable, byPlace)
	}
	return append(by[NVIDIA], by[AMD]...)
}
