package job

import (
	"bytes"
	"slices"
	"strings"
)

// Payload is the bulky part of a batch job, which only its supervisor needs.
type Payload struct {
	Script []byte
	// Environment is what sbatch exports, with the SLURM_* variables that are
	// known at submission.
	Environment Environment
	Umask       uint32
	Limits      []Rlimit
	// Nice is that of the process that submitted the job.
	Nice int
	// FreeOf are the handicaps that it did not have, and Ceilings are its hard limits.
	FreeOf   Handicaps
	Ceilings []uint64
	// LoginEnvironment puts the user's login environment under Environment, as
	// --get-user-env and --export=NONE do.
	LoginEnvironment bool
}

// WrapHeader is what sbatch puts ahead of the command of --wrap.
const WrapHeader = "#!/bin/sh\n# This script was created by sbatch --wrap.\n\n"

// Equal reports whether two jobs could share one payload.
func (p *Payload) Equal(other *Payload) bool {
	return bytes.Equal(p.Script, other.Script) && bytes.Equal(p.Environment, other.Environment) &&
		p.Umask == other.Umask && p.Nice == other.Nice && p.FreeOf == other.FreeOf && slices.Equal(p.Ceilings, other.Ceilings) &&
		slices.Equal(p.Limits, other.Limits) && p.LoginEnvironment == other.LoginEnvironment
}

// Handicaps is a set of settings that every child of a process inherits.
type Handicaps uint8

// The handicaps, as chrt, ionice and setpriv give them.
const (
	IdleCPU Handicaps = 1 << iota
	IdleDisk
	NoNewPrivileges

	AllHandicaps = IdleCPU | IdleDisk | NoNewPrivileges
)

// Rlimit is a soft resource limit that a job inherits.
type Rlimit struct {
	Resource int
	Soft     uint64
}

// Environment is a list of NAME=value entries, each ended by a NUL byte.
type Environment []byte

// PackEnvironment joins entries.
func PackEnvironment(entries []string) Environment {
	if len(entries) == 0 {
		return nil
	}
	return Environment(strings.Join(entries, "\x00") + "\x00")
}

// Entries splits e.
func (e Environment) Entries() []string {
	if len(e) == 0 {
		return nil
	}
	return strings.Split(strings.TrimSuffix(string(e), "\x00"), "\x00")
}
