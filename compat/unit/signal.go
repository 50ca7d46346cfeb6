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
	return signal, signal != 0
}

// SignalName is a signal's name without "SIG", or else its number.
func SignalName(signal syscall.Signal) string {
	if name := unix.SignalName(signal); name != "" {
		return strings.TrimPrefix(name, "SIG")
	}
	return strconv.Itoa(int(signal))
}
