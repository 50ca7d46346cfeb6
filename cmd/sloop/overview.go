package main

import (
	"sloop/cmd/internal/cli"
)

// version is set by the linker in a release.
var version = "0.3.0-dev"

// overview answers all that is not one of the commands.
func overview(call *cli.Call) int {
	switch {
	case len(call.Args) == 0 || call.Args[0] == "--help" || call.Args[0] == "-h":
		return help(&cli.Call{Out: call.Out})
	case call.Args[0] == "--version" || call.Args[0] == "-V":
		return printVersion(call)
	}
	call.Errorf("unknown command %q; `sloop help` lists them", call.Args[0])
	return 2
}

func help(call *cli.Call) int {
	if len(call.Args) > 0 && call.Args[0] != "help" {
		command, asked := choose("sloop", []string{call.Args[0], "--help"})
		asked.Out, asked.Err = call.Out, call.Err
		return command.Run(asked)
	}
	call.Printf("Usage: sloop COMMAND [ARGUMENT]...\n\nSlurm's commands for one machine. `sloop COMMAND --help` describes one.\n")
	list := func(title string, commands []*cli.Command) {
		call.Printf("\n%s\n", title)
		for _, command := range commands {
			if command.Summary != "" {
				call.Printf("  %-10s%s\n", command.Name, command.Summary)
			}
		}
	}
	list("Slurm's commands, which also work without the word sloop:", slurmCommands)
	list("sloop's own:", ownCommands())
	return 0
}

func printVersion(call *cli.Call) int {
	call.Printf("sloop %s\n", version)
	return 0
}

func printSlurmNames(call *cli.Call) int {
	for _, name := range slurmNames() {
		call.Printf("%s\n", name)
	}
	return 0
}
