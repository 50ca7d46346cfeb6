package unit

import (
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// ParseSignal reads a signal's number, or its name in any case, with or without
// "SIG". A number is not checked against the signals that exist.
func ParseSignal(text string) (signal syscall.Signal, ok bool) {
	text = strings.Trim(text, blanks)
	if n, rest, isNumber := LeadingInt(text); isNumber {
		return syscall.Signal(n), rest == "" && n > 0
	}
	signal = unix.SignalNum("SIG" + strings.TrimPrefix(strings.ToUpper(text), "SIG"))
	return signal, isNamed(signal)
}

// SignalName is a signal's name without "SIG", or else its number.
func SignalName(signal syscall.Signal) string {
	if isNamed(signal) {
		return strings.TrimPrefix(unix.SignalName(signal), "SIG")
	}
	return strconv.Itoa(int(signal))
}

// isNamed reports whether Slurm knows the signal by name. The others need their number.
func isNamed(signal syscall.Signal) bool {
	switch signal {
	case unix.SIGHUP, unix.SIGINT, unix.SIGQUIT, unix.SIGABRT, unix.SIGKILL, unix.SIGALRM, unix.SIGTERM, unix.SIGCHLD, unix.SIGUSR1,
		unix.SIGUSR2, unix.SIGPIPE, unix.SIGURG, unix.SIGCONT, unix.SIGSTOP, unix.SIGTSTP, unix.SIGTTIN, unix.SIGTTOU, unix.SIGXCPU:
		return true
	}
	return false
}
