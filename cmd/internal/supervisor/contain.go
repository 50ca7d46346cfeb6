package supervisor

import (
	"sloop/cmd/internal/cli"
	"sloop/spool/contain"
)

// Contain is the process that takes a task, or a batch script, into its container.
var Contain = &cli.Command{Name: contain.Name, Run: func(call *cli.Call) int {
	status, err := contain.Run(call.Args, call.Err)
	if err != nil {
		call.Sayf("error: pyxis: %v", err)
		return 1
	}
	return status
}}
