package main

import "sloop/cmd/internal/cli"

func init() {
	ownCommands = append(ownCommands, &cli.Command{
		Name:    "commands",
		Summary: "list the Slurm commands that sloop provides",
		Run: func(call *cli.Call) int {
			for _, command := range slurmCommands {
				call.Printf("%s\n", command.Name)
			}
			return 0
		},
	})
}
