package main

import (
	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/serve"
)

func init() {
	roles = append(roles, serve.Dispatcher(slurmNames))
	ownCommands = append(ownCommands, serve.Serve(slurmNames), serve.Stop(), serve.Resume(),
		&cli.Command{Name: "commands", Summary: "list the Slurm commands that sloop provides", Run: printSlurmNames},
		&cli.Command{Name: "version", Summary: "print sloop's own version", Run: printVersion},
		&cli.Command{Name: "help", Summary: "list the commands, or describe one", Run: help},
	)
}
