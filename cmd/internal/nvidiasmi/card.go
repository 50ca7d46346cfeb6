package nvidiasmi

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"strconv"
	"strings"
	"time"

	"sloop/spool/supervise/standin"
)

// card is an idle GPU, one of count on a node.
type card struct {
	standin.GPU
	node  string
	count int
}

func (c card) name() string {
	return "NVIDIA " + strings.ToUpper(cmp.Or(strings.TrimPrefix(c.Type, "nvidia_"), "gpu")) + " (sloop stand-in)"
}

func (c card) uuid() string {
	return fmt.Sprintf("GPU-%08x-0000-0000-0000-%012x", crc32.ChecksumIEEE([]byte(c.node)), c.Index)
}

// memory is in MiB: what the card's type says, as in a100_80gb, or what its model usually has.
func (c card) memory() int {
	model := strings.ToLower(c.Type)
	if before, _, sized := strings.Cut(model, "gb"); sized {
		if size, err := strconv.Atoi(before[len(strings.TrimRight(before, "0123456789")):]); err == nil {
			return size << 10
		}
	}
	for _, known := range []struct {
		model string
		size  int
	}{{"h200", 141}, {"h100", 80}, {"a100", 40}, {"l40", 48}, {"a40", 48}, {"v100", 32}, {"a10", 24}, {"l4", 24}} {
		if strings.Contains(model, known.model) {
			return known.size << 10
		}
	}
	return 16 << 10
}

const unknown = "[N/A]"

func (c card) value(field string) string {
	switch strings.TrimPrefix(field, "gpu_") {
	case "index":
		return strconv.Itoa(c.Index)
	case "count":
		return strconv.Itoa(c.count)
	case "name":
		return c.name()
	case "uuid":
		return c.uuid()
	case "bus_id", "pci.bus_id":
		return fmt.Sprintf("00000000:%02X:00.0", c.Index+1)
	case "timestamp":
		return time.Now().Format("2006/01/02 15:04:05.000")
	case "memory.total", "memory.free":
		return strconv.Itoa(c.memory())
	case "memory.used", "memory.reserved", "utilization.gpu", "utilization.memory":
		return "0"
	}
	return unknown
}

func unitOf(field string) string {
	switch family, _, _ := strings.Cut(field, "."); family {
	case "memory":
		return "MiB"
	case "utilization":
		return "%"
	}
	return ""
}

func header(fields []string) string {
	titles := make([]string, len(fields))
	for i, field := range fields {
		titles[i] = strings.TrimPrefix(field, "gpu_")
		if unit := unitOf(field); unit != "" {
			titles[i] += " [" + unit + "]"
		}
	}
	return strings.Join(titles, ", ")
}

func (c card) row(fields []string, units bool) string {
	values := make([]string, len(fields))
	for i, field := range fields {
		values[i] = c.value(field)
		if unit := unitOf(field); units && unit != "" && values[i] != unknown {
			values[i] += " " + unit
		}
	}
	return strings.Join(values, ", ")
}
