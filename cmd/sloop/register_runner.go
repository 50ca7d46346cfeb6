package main

import (
	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/doctor"
	"sloop/spool/contain"
)

func init() {
	ownCommands = append(ownCommands, doctor.Command)
	roles = append(roles, &cli.Command{Name: contain.Name, Run: func(call *cli.Call) int {
		status, err := contain.Run(call.Args, call.Err)
		if err != nil {
			call.Sayf("error: pyxis: %v", err)
			return 1
		}
		return status
	}})
}
