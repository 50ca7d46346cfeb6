package squeue

import (
	"slices"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/compat/queue"
	"sloop/compat/report"
)

// topic is a list that can be asked for in place of the queue.
type topic uint8

const (
	none topic = iota
	states
	letters
	fields
)

func (s *settings) printTopic(call *cli.Call) {
	table := queue.JobFields()
	if s.Steps {
		table = queue.StepFields()
	}
	// Slurm still takes this field, but no longer lists it.
	table = slices.DeleteFunc(table, func(f report.Field[queue.Row]) bool { return f.Name == "tres-per-node" })
	switch s.topic {
	case states:
		call.Printf("%s\n", strings.ReplaceAll(stateNames, ",", "\n"))
	case fields:
		report.WriteNames(call.Out, table.Names(), 20, 4, "")
	default:
		var names []string
		for _, field := range table {
			if field.Letter != 0 {
				names = append(names, "%"+string(field.Letter))
			}
		}
		report.WriteNames(call.Out, names, 6, 8, "")
	}
}
