package nodeview

import (
	"sync"

	"golang.org/x/sys/unix"

	"sloop/compat/job"
)

// Machine is the real host, which every node reports as its own.
type Machine struct {
	Arch, OS   string
	Booted     job.Time
	Load       float64
	FreeMemory job.Megabytes
}

var machine struct {
	sync.Once
	Machine
}

// Host returns the machine as it was when first asked about.
func Host() Machine {
	machine.Do(func() {
		machine.Machine = measure()
		var name unix.Utsname
		if unix.Uname(&name) == nil {
			machine.Arch = unix.ByteSliceToString(name.Machine[:])
			machine.OS = unix.ByteSliceToString(name.Sysname[:]) + " " +
				unix.ByteSliceToString(name.Release[:]) + " " + unix.ByteSliceToString(name.Version[:])
		}
	})
	return machine.Machine
}

// Port is the one that Slurm gives a node by default. Nothing listens on it.
const Port = 6818
