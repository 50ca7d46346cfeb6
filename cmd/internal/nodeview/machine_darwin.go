package nodeview

import (
	"encoding/binary"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"sloop/compat/job"
)

func measure() Machine {
	var m Machine
	if boot, err := unix.SysctlTimeval("kern.boottime"); err == nil {
		m.Booted = job.TimeOf(time.Unix(boot.Unix()))
	}
	// struct loadavg is three 32-bit averages, then their 64-bit scale.
	if raw, err := unix.SysctlRaw("vm.loadavg"); err == nil && len(raw) >= 24 {
		m.Load = float64(binary.NativeEndian.Uint32(raw[4:])) / float64(binary.NativeEndian.Uint64(raw[16:]))
	}
	if pages, err := unix.SysctlUint32("vm.page_free_count"); err == nil {
		m.FreeMemory = job.Megabytes(int64(pages) * int64(os.Getpagesize()) >> 20)
	}
	return m
}
