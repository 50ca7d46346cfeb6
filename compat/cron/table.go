package cron

import (
	"fmt"
	"strings"
)

// Entry is one job of a table.
type Entry struct {
	// First and Last are the lines of its first #SCRON and of its command, counted from 1.
	First, Last int
	// Options has what follows each #SCRON.
	Options  []string
	Times    string
	Schedule Schedule
	Command  string
}

// ReadTable returns the entries of a table, with its variables filled in.
func ReadTable(text string) (entries []Entry, err error) {
	variables := map[string]string{}
	var e Entry
	for i, line := range strings.Split(strings.TrimPrefix(text, "\ufeff"), "\n") {
		line = strings.TrimSpace(line)
		if e.Last = i + 1; e.Options == nil {
			e.First = e.Last
		}
		if strings.Contains(line, "\r") {
			return nil, fmt.Errorf("line %d: lines end with a carriage return alone; save the table with Unix line ends", e.Last)
		}
		name, value, assigns := strings.Cut(line, "=")
		switch options, isDirective := strings.CutPrefix(line, "#SCRON"); {
		case isDirective:
			e.Options = append(e.Options, strings.TrimSpace(options))
		case line == "" || line[0] == '#':
		case assigns && isName(strings.TrimSpace(name)):
			variables[strings.TrimSpace(name)] = unquoted(strings.TrimSpace(value))
		default:
			if err := e.read(line, variables); err != nil {
				return nil, fmt.Errorf("line %d: %w", e.Last, err)
			}
			entries, e = append(entries, e), Entry{}
		}
	}
	return entries, nil
}

func nameLength(text string) int {
	return len(text) - len(strings.TrimLeft(text, "_0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"))
}

func isName(text string) bool { return text != "" && nameLength(text) == len(text) }

func unquoted(text string) string {
	if last := len(text) - 1; last > 0 && text[0] == text[last] && (text[0] == '"' || text[0] == '\'') {
		return text[1:last]
	}
	return text
}

func (e *Entry) read(line string, variables map[string]string) (err error) {
	count, words := len(bounds), strings.Fields(line)
	if line[0] == '@' {
		count = 1
	}
	if len(words) <= count {
		return fmt.Errorf("%.60q is not a schedule and a command", line)
	}
	e.Times = strings.Join(words[:count], " ")
	if e.Schedule, err = Parse(e.Times); err != nil {
		return fmt.Errorf("%.60q is %w", e.Times, err)
	}
	for _, word := range words[:count] {
		line = strings.TrimSpace(strings.TrimPrefix(line, word))
	}
	// Any other variable is left for the shell.
	pieces := strings.Split(line, "$")
	e.Command = pieces[0]
	for _, piece := range pieces[1:] {
		if value, known := variables[piece[:nameLength(piece)]]; known {
			e.Command += value + piece[nameLength(piece):]
		} else {
			e.Command += "$" + piece
		}
	}
	return nil
}

// Script is what the entry's job runs.
func (e *Entry) Script() string {
	text := "#!/bin/sh\n# This job was submitted through scrontab\n"
	for _, options := range e.Options {
		text += "#SCRON " + options + "\n"
	}
	return text + "# crontab time request was: '" + e.Times + "'\n" + e.Command + "\n"
}

// Disable marks the lines of the entries that fail the test, as those of a cancelled job are.
func Disable(text string, active func(Entry) bool) string {
	entries, _ := ReadTable(text) // it was read before it was stored
	lines := strings.Split(strings.TrimPrefix(text, "\ufeff"), "\n")
	for _, e := range entries {
		for i := e.First - 1; i < e.Last && !active(e); i++ {
			if i == e.Last-1 || strings.HasPrefix(strings.TrimSpace(lines[i]), "#SCRON") {
				lines[i] = "#DISABLED: " + lines[i]
			}
		}
	}
	return strings.Join(lines, "\n")
}
