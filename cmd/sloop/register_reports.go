package main

import (
	"sloop/cmd/internal/monitor"
	"sloop/cmd/internal/sacct"
	"sloop/cmd/internal/seff"
	"sloop/cmd/internal/squeue"
	"sloop/cmd/internal/sstat"
)

func init() {
	slurmCommands = append(slurmCommands, squeue.Command, sacct.Command, sstat.Command, seff.Command)
	ownCommands = append(ownCommands, monitor.Command)
}
