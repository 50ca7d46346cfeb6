package main

import "sloop/cmd/internal/why"

func init() { ownCommands = append(ownCommands, why.Command) }
