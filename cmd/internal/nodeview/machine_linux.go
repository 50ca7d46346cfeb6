package nodeview

import (
	"time"

	"golang.org/x/sys/unix"

	"sloop/compat/job"
)

func measure() Machine {
	var info unix.Sysinfo_t
	if unix.Sysinfo(&info) != nil {
		return Machine{}
	}
	return Machine{
		Booted:     job.TimeOf(time.Now().Add(-time.Duration(info.Uptime) * time.Second)),
		Load:       float64(info.Loads[1]) / (1 << unix.SI_LOAD_SHIFT),
		FreeMemory: job.Megabytes(info.Freeram>>10) * job.Megabytes(info.Unit) >> 10,
	}
}
