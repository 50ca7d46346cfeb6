package submit

import "syscall"

// Niceness is this process's nice value.
func Niceness() int {
	priority, _ := syscall.Getpriority(syscall.PRIO_PROCESS, 0) // it cannot fail for the caller itself
	return 20 - priority                                        // the kernel counts down from 20
}
