package main

import (
	"sloop/cmd/internal/sattach"
	"sloop/cmd/internal/sbcast"
)

func init() { slurmCommands = append(slurmCommands, sattach.Command, sbcast.Command) }
