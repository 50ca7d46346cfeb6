package main

import (
	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/serve"
)

func init() {
	roles = append(roles, serve.Dispatcher(slurmNames))
	ownCommands = append(ownCommands, serve.Serve(slurmNames), serve.Stop(), serve.Resume(), &cli.Command{
		Name:    "commands",
		Summary: "list the Slurm commands that sloop provides",
		Run: func(call *cli.Call) int {
			for _, name := range slurmNames() {
				call.Printf("%s\n", name)
			}
			return 0
		},
	})
}

func slurmNames() []string {
	names := make([]string, len(slurmCommands))
	for i, command := range slurmCommands {
		names[i] = command.Name
	}
	return names
}
