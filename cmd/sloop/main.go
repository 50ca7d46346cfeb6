// Sloop is Slurm's commands for one machine. The one binary takes its role from
// the name that it was called by, or else from its first argument.
package main

import (
	"os"
	"path/filepath"

	"sloop/cmd/internal/cli"
)

func main() {
	command, call := choose(filepath.Base(os.Args[0]), os.Args[1:])
	call.UseStandardStreams()
	status := command.Run(call)
	if err := call.Out.Flush(); err != nil && status == 0 {
		status = call.Fail("", err)
	}
	os.Exit(status)
}

func choose(name string, args []string) (*cli.Command, *cli.Call) {
	if command := find(name, slurmCommands); command != nil {
		return command, &cli.Call{Name: name, Args: args}
	}
	if command := find(name, roles()); command != nil {
		return command, &cli.Call{Name: name, Args: args}
	}
	if len(args) > 0 {
		if command := find(args[0], slurmCommands); command != nil {
			return command, &cli.Call{Name: args[0], Args: args[1:]}
		}
		if command := find(args[0], ownCommands()); command != nil {
			return command, &cli.Call{Name: "sloop " + args[0], Args: args[1:]}
		}
	}
	return &cli.Command{Run: overview}, &cli.Call{Name: "sloop", Args: args}
}

func find(name string, commands []*cli.Command) *cli.Command {
	for _, command := range commands {
		if command.Name == name {
			return command
		}
	}
	return nil
}
