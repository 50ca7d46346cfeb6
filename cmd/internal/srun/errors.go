package srun

import (
	"errors"
	"fmt"

	"sloop/cmd/internal/allocate"
	"sloop/cmd/internal/submit"
	"sloop/compat/job"
	"sloop/compat/option"
)

// failuref makes an error in Slurm's words, which often start with a capital.
func failuref(format string, args ...any) error { return fmt.Errorf(format, args...) }

// fatal is failuref for the errors that Slurm calls fatal.
func fatal(format string, args ...any) error {
	return &option.Error{Status: 1, Messages: []option.Message{{Level: option.Fatal, Text: fmt.Sprintf(format, args...)}}}
}

// fail reports why no task was run, and returns the exit status.
func (s *step) fail(err error) int {
	if allocate.IsMistake(err) {
		return submit.Report(s.call, manual, err)
	}
	s.call.Fail("", err)
	return allocate.FailureStatus(err)
}

// refused reports why there is no job.
func (s *step) refused(err error) int {
	if allocate.IsMistake(err) || errors.Is(err, job.ErrInvalidGRES) {
		return s.fail(err)
	}
	if s.options.TestOnly {
		return submit.AnswerTest(s.call, s.options, nil, err)
	}
	s.call.Fail("Unable to allocate resources", err)
	return allocate.FailureStatus(err)
}
