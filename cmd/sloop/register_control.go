package main

import (
	"sloop/cmd/internal/inject"
	"sloop/cmd/internal/rehearse"
	"sloop/cmd/internal/scancel"
	"sloop/cmd/internal/scontrol"
	"sloop/cmd/internal/sinfo"
)

func init() {
	slurmCommands = append(slurmCommands, scancel.Command, scontrol.Command, sinfo.Command)
	ownCommands = append(ownCommands, rehearse.NewCommand(slurmNames), inject.Command)
}
