package main

import "sloop/cmd/internal/squeue"

func init() { slurmCommands = append(slurmCommands, squeue.Command) }
