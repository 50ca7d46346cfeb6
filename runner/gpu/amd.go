package gpu

import (
	"fmt"
	"io/fs"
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
		device.Type = typeName(readText(root, "sys/class/drm/"+render+"/device/product_name"))
		if device.Type == "" {
			version := number(properties, "gfx_target_version")
			device.Type = fmt.Sprintf("gfx%d%x%x", version/10000, version/100%100, version%100)
		}
		banks, _ := fs.Glob(root, node+"/mem_banks/*/properties")
		for _, bank := range banks {
			device.MemoryBytes += int64(number(readText(root, bank), "size_in_bytes"))
		}
		devices = append(devices, device)
	}
	return devices
}

func number(properties, key string) uint64 {
	value, _ := strconv.ParseUint(valueOf(properties, key+" "), 10, 64)
	return value
}
