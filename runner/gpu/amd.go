package gpu

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
)

const topology = "sys/devices/virtual/kfd/kfd/topology/nodes/"

// findAMD numbers the cards as ROCm does: in the order of the topology's nodes,
// leaving out CPUs and the cards that a container was not given.
func findAMD(root fs.FS) (devices []Device) {
	nodes, _ := fs.ReadDir(root, strings.TrimSuffix(topology, "/"))
	for n := range nodes {
		node := topology + strconv.Itoa(n)
		properties := readText(root, node+"/properties")
		render := "renderD" + valueOf(properties, "drm_render_minor ")
		if _, err := fs.Stat(root, "dev/dri/"+render); err != nil || number(properties, "simd_count") == 0 {
			continue
		}
		device := Device{Vendor: AMD, Index: len(devices), Files: []string{"/dev/dri/" + render}}
		if id := number(properties, "unique_id"); id != 0 {
			device.UUID = fmt.Sprintf("GPU-%016x", id)
		}
		dir, version := "sys/class/drm/"+render+"/device", number(properties, "gfx_target_version")
		if files := drmFiles(root, dir); files != nil {
			device.Files = files
		}
		target := fmt.Sprintf("gfx%d%x%x", version/10000, version/100%100, version%100)
		device.Type, device.Integrated = cmp.Or(typeName(readText(root, dir+"/product_name")), target), isIntegrated(target)
		banks, _ := fs.Glob(root, node+"/mem_banks/*/properties")
		for _, bank := range banks {
			device.MemoryBytes += int64(number(readText(root, bank), "size_in_bytes"))
		}
		devices = append(devices, device)
	}
	return devices
}

// isIntegrated goes by the instruction set, as the topology shows a Ryzen's graphics like any card.
func isIntegrated(target string) bool {
	return strings.HasPrefix(target, "gfx115") ||
		slices.Contains(strings.Fields("gfx700 gfx703 gfx801 gfx810 gfx902 gfx909 gfx90c gfx1013 gfx1033 gfx1035 gfx1036 gfx1037 gfx1103"), target)
}

func number(properties, key string) uint64 {
	value, _ := strconv.ParseUint(valueOf(properties, key+" "), 10, 64)
	return value
}
