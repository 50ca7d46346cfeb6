// Sloop is Slurm's commands for one machine. The one binary takes its role from
// the name that it was called by, or else from its first argument.
package main

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"sloop/cmd/internal/cli"
)

// slurmCommands have a link each, ownCommands follow the word sloop, and roles
// are the processes that sloop itself starts.
var slurmCommands, ownCommands, roles []*cli.Command

func main() { os.Exit(run(filepath.Base(os.Args[0]), os.Args[1:])) }

func run(name string, args []string) int {
	command := find(name, slurmCommands, roles)
	if command == nil && len(args) > 0 {
		name, args = args[0], args[1:]
		if command = find(name, slurmCommands); command == nil {
			command, name = find(name, ownCommands), "sloop "+name
		}
	}
	if command == nil {
		fmt.Fprintf(os.Stderr, "sloop: unknown command %q\n", strings.TrimPrefix(name, "sloop "))
		return 2
	}
	call := &cli.Call{Name: name, Args: args, Out: bufio.NewWriterSize(os.Stdout, 32<<10), Err: os.Stderr}
	status := command.Run(call)
	if err := call.Out.Flush(); err != nil && status == 0 {
		return call.Fail("", err)
	}
	return status
}

func find(name string, lists ...[]*cli.Command) *cli.Command {
	for _, list := range lists {
		for _, command := range list {
			if command.Name == name {
				return command
			}
		}
	}
	return nil
}
