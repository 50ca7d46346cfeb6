package main

import "sloop/cmd/internal/supervisor"

func init() { roles = append(roles, supervisor.Command, supervisor.Errand, supervisor.Module) }
