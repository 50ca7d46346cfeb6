// Package jobenv owns the variables that Slurm gives to jobs, steps and tasks.
package jobenv

import (
	"slices"
	"strconv"
	"strings"
)

// Env is an environment that is being put together. It keeps its order.
type Env struct {
	// entries holds "" where a variable was unset.
	entries []string
	index   map[string]int
}

// roomToGrow is about how many variables Slurm adds to an environment.
const roomToGrow = 64

// NewEnv starts from NAME=value entries. Of two with one name, the later counts.
func NewEnv(entries []string) *Env {
	size := len(entries) + roomToGrow
	env := &Env{entries: make([]string, 0, size), index: make(map[string]int, size)}
	env.Add(entries...)
	return env
}

// Add sets NAME=value entries.
func (e *Env) Add(entries ...string) {
	for _, entry := range entries {
		name, _, _ := strings.Cut(entry, "=")
		if at, ok := e.index[name]; ok {
			e.entries[at] = entry
		} else {
			e.index[name] = len(e.entries)
			e.entries = append(e.entries, entry)
		}
	}
}

// Set sets a variable.
func (e *Env) Set(name, value string) { e.Add(name + "=" + value) }

// SetInt sets a variable to a number.
func (e *Env) SetInt(name string, value int) { e.Set(name, strconv.Itoa(value)) }

// Default sets a variable that is not set yet.
func (e *Env) Default(name, value string) {
	if !e.Has(name) {
		e.Set(name, value)
	}
}

// Unset removes variables.
func (e *Env) Unset(names ...string) {
	for _, name := range names {
		if at, ok := e.index[name]; ok {
			e.entries[at] = ""
			delete(e.index, name)
		}
	}
}

// Has reports whether a variable is set, even to nothing.
func (e *Env) Has(name string) bool {
	_, ok := e.index[name]
	return ok
}

// Get returns a variable's value, or "".
func (e *Env) Get(name string) string {
	at, ok := e.index[name]
	if !ok {
		return ""
	}
	_, value, _ := strings.Cut(e.entries[at], "=")
	return value
}

// Entries returns the variables as NAME=value, in a new slice.
func (e *Env) Entries() []string {
	return slices.DeleteFunc(slices.Clone(e.entries), func(entry string) bool { return entry == "" })
}

func (e *Env) setGiven(name, value string) {
	if value != "" {
		e.Set(name, value)
	}
}
