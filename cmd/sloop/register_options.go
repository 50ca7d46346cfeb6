package main

import (
	"slices"

	"sloop/cmd/internal/check"
	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/complete"
	"sloop/cmd/internal/newscript"
	"sloop/cmd/internal/sbatch"
)

func init() {
	slurmCommands = append(slurmCommands, sbatch.Command)
	ownCommands = append(ownCommands, check.Command, newscript.Command,
		complete.New(func() []*cli.Command { return slices.Concat(slurmCommands, ownCommands) }))
}
