package cli

import (
	"os"
	"os/signal"
	"syscall"

	"sloop/spool/layout"
)

// OutliveOwnJob lets a command that cancels or requeues the job that it runs in
// report that it did, though the job's SIGTERM comes before the answer.
func OutliveOwnJob() {
	if os.Getenv(layout.JobVariable) != "" {
		signal.Ignore(syscall.SIGTERM)
	}
}
