package gpu

import (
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

// deviceName prefers a number, which tools parse, to a UUID. But CUDA's numbers are
// not nvidia-smi's once a card is sliced.
func deviceName(all []Device, i int, visible []int) string {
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
