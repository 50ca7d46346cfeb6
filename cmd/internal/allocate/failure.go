package allocate

import (
	"errors"
	"os"
	"strconv"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/submit"
	"sloop/compat/getopt"
	"sloop/compat/job"
	"sloop/compat/option"
)

// IsMistake reports whether err is about the options, and so is for submit.Report.
func IsMistake(err error) bool {
	_, value := errors.AsType[*option.Error](err)
	_, syntax := errors.AsType[*getopt.SyntaxError](err)
	_, verbatim := errors.AsType[cli.Verbatim](err)
	return value || syntax || verbatim
}

// FailureStatus is the exit status after err, which the user may have chosen.
func FailureStatus(err error) int {
	status, _ := strconv.Atoi(os.Getenv("SLURM_EXIT_IMMEDIATE"))
	if status != 0 && (errors.Is(err, job.ErrNodesBusy) || errors.Is(err, ErrTimedOut)) {
		return status
	}
	return submit.FailureStatus()
}
