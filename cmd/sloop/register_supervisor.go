package main

import (
	"sloop/cmd/internal/module"
	"sloop/cmd/internal/supervisor"
)

func init() {
	ownCommands = append(ownCommands, module.Command)
	roles = append(roles, supervisor.Command, supervisor.Errand)
}
