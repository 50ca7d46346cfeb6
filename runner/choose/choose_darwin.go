package choose

import (
	"errors"

	"sloop/runner"
	"sloop/runner/process"
)

func prepare(runner.Kind, bool) error { return errors.New("it needs Linux") }

func enclosure(runner.Kind, runner.Options) process.Enclosure { return nil }

func sweepCgroup(runner.Options) {}

// Logout says why a runner's jobs outlive their user's logout.
func Logout(runner.Kind) string { return likeNohup }
