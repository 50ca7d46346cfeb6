// Package site owns the places that a job finds here instead of a cluster's: its
// TMPDIR on each node, its owner's SCRATCH, and the site's own directories.
package site

import (
	"sloop/compat/job"
	"sloop/compat/jobenv"
)

// scratchVariable holds the SCRATCH that sloop chose, which tells it from the user's own.
const scratchVariable = "SLOOP_SCRATCH"

// Places are those of a running job.
type Places struct {
	Tmp     Tmp
	Scratch string
	// SlurmTmp says that the job gets SLURM_TMPDIR, which only some sites set.
	SlurmTmp bool
	// Maps say where the site's paths really are.
	Maps []job.PathMap
}

// Offer sets TMPDIR, SLURM_TMPDIR and SCRATCH where the user has not chosen them.
// None is ever empty, as scripts remove $TMPDIR/*. Within says that env comes
// from a process of this very job, whose choice of a shared directory is then meant.
func (p *Places) Offer(env *jobenv.Env, within bool) {
	offerTmp := func(name string) {
		if dir := env.Get(name); dir == "" || !within && IsSystemTmp(dir) {
			env.Set(name, p.Tmp.Dir())
		}
	}
	offerTmp("TMPDIR")
	if p.SlurmTmp {
		offerTmp("SLURM_TMPDIR")
	}
	if dir := env.Get("SCRATCH"); dir == "" || dir == env.Get(scratchVariable) {
		env.Set("SCRATCH", p.Scratch)
	}
	env.Set(scratchVariable, p.Scratch)
}
