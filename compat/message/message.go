// Package message words things as Slurm's programs do, with the C library's
// names for errors and signals.
package message

import (
	"errors"
	"strconv"
	"strings"
	"syscall"
)

// firstRealTime is glibc's SIGRTMIN.
const firstRealTime = 34

// Strerror is strerror(3) of the error number in err, or else err's own text.
func Strerror(err error) string {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return capital(errno.Error())
	}
	return err.Error()
}

// Strsignal is strsignal(3), as in "Segmentation fault".
func Strsignal(signal syscall.Signal) string {
	if signal >= firstRealTime {
		return "Real-time signal " + strconv.Itoa(int(signal-firstRealTime))
	}
	return capital(signal.String())
}

func capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }
