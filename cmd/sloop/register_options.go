package main

import "sloop/cmd/internal/sbatch"

func init() { slurmCommands = append(slurmCommands, sbatch.Command) }
