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
//	BINARY load [touch=MIB] [reserve=MIB] [cpu=DURATION] [sleep=DURATION] [mark=FILE] [until=FILE]
//		[map=FILE] [read=FILE] [write=FILE]...
//
// into that load, and exits. Otherwise it returns. cpu is the process's total.
// mark writes the CPU time so far to a file, and until waits for one. read and
// write touch each page of a file through its mapping.
func Main() {
	if len(os.Args) < 2 || os.Args[1] != "load" {
		return
	}
	mapped := map[string][]byte{}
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
		case "map", "read", "write":
			if mapped[value] == nil {
				mapped[value] = mapFile(value)
			}
			for i := 0; i < len(mapped[value]) && action != "map"; i += 4096 {
				if action == "write" || mapped[value][i] != 0 {
					mapped[value][i] = 1
				}
			}
		case "cpu":
			for cpuTime() < duration {
			}
		case "sleep":
			time.Sleep(duration)
		case "mark":
			check(os.WriteFile(value, []byte(cpuTime().String()+"\n"), 0o644))
		case "until":
			for syscall.Access(value, 0) != nil {
				time.Sleep(200 * time.Millisecond)
			}
		default:
			panic("unknown load " + arg)
		}
	}
	os.Exit(0)
}

func reserve(mebibytes, protection int) []byte {
	memory, err := syscall.Mmap(-1, 0, mebibytes<<20, protection, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	check(err)
	return memory
}

func mapFile(path string) []byte {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	check(err)
	defer file.Close()
	info, err := file.Stat()
	check(err)
	memory, err := syscall.Mmap(int(file.Fd()), 0, int(info.Size()), syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED)
	check(err)
	return memory
}

func cpuTime() time.Duration {
	var used syscall.Rusage
	check(syscall.Getrusage(syscall.RUSAGE_SELF, &used))
	return time.Duration(used.Utime.Nano() + used.Stime.Nano())
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
