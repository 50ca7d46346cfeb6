// Package load makes known loads of memory and CPU, for the tests of limits and usage.
package load

import (
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// Main turns a test binary that was called as
//
//	BINARY load [touch=MIB] [reserve=MIB] [cpu=DURATION] [sleep=DURATION]...
//
// into that load, and exits. Otherwise it returns. cpu is the process's total.
func Main() {
	if len(os.Args) < 2 || os.Args[1] != "load" {
		return
	}
	for _, arg := range os.Args[2:] {
		action, value, _ := strings.Cut(arg, "=")
		mebibytes, _ := strconv.Atoi(value)
		duration, _ := time.ParseDuration(value)
		switch action {
		case "reserve":
			reserve(mebibytes, syscall.PROT_NONE)
		case "touch":
			memory := reserve(mebibytes, syscall.PROT_READ|syscall.PROT_WRITE)
			for i := 0; i < len(memory); i += 4096 {
				memory[i] = 1
			}
		case "cpu":
			burn(duration)
		case "sleep":
			time.Sleep(duration)
		default:
			panic("unknown load " + arg)
		}
	}
	os.Exit(0)
}

func reserve(mebibytes, protection int) []byte {
	memory, err := syscall.Mmap(-1, 0, mebibytes<<20, protection, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		panic(err)
	}
	return memory
}

func burn(total time.Duration) {
	for used := (syscall.Rusage{}); time.Duration(used.Utime.Nano()+used.Stime.Nano()) < total; {
		if err := syscall.Getrusage(syscall.RUSAGE_SELF, &used); err != nil {
			panic(err)
		}
	}
}
