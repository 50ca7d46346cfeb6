package cli

import (
	"fmt"
	"time"
)

// Fatalf is the error "COMMAND: fatal: message".
func Fatalf(command, format string, args ...any) error {
	return Verbatim(command + ": fatal: " + fmt.Sprintf(format, args...))
}

// Stamp is a moment as Slurm prints it above a listing, whatever SLURM_TIME_FORMAT says.
func Stamp(moment time.Time) string { return moment.Format("Mon Jan 02 15:04:05 2006") }
