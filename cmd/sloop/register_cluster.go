package main

import (
	"sloop/cmd/internal/export"
	"sloop/cmd/internal/initialize"
	"sloop/cmd/internal/sacctmgr"
	"sloop/cmd/internal/sprio"
	"sloop/cmd/internal/sreport"
	"sloop/cmd/internal/sshare"
)

func init() {
	slurmCommands = append(slurmCommands, sacctmgr.Command, sprio.Command, sreport.Command, sshare.Command)
	ownCommands = append(ownCommands, initialize.Command, export.Command)
}
