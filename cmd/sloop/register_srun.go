package main

import (
	"sloop/cmd/internal/salloc"
	"sloop/cmd/internal/sattach"
	"sloop/cmd/internal/sbcast"
	"sloop/cmd/internal/srun"
)

func init() {
	slurmCommands = append(slurmCommands, srun.Command, salloc.Command, sattach.Command, sbcast.Command)
	roles = append(roles, srun.TaskProlog, srun.StandIn)
}
