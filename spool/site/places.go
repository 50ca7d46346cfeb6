// Package site owns the places that a job finds here instead of a cluster's: its
// TMPDIR on each node, its owner's SCRATCH, and the site's own directories.
package site

import (
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"sloop/compat/job"
	"sloop/compat/jobenv"
	"sloop/compat/sitepath"
)

const (
	// scratchVariable holds the SCRATCH that sloop chose, which tells it from the user's own.
	scratchVariable = "SLOOP_SCRATCH"
	// MapsVariable holds a job's maps, for the jobs that it submits and for its shells.
	MapsVariable = "SLOOP_MAPS"
	// unmountedVariable has those shells follow the maps themselves.
	unmountedVariable = "SLOOP_UNMOUNTED"
)

// Places are those of a running job.
type Places struct {
	Tmp     Tmp
	Scratch string
	// SlurmTmp says that the job gets SLURM_TMPDIR, which only some sites set.
	SlurmTmp bool
	// Maps say where the site's paths really are.
	Maps sitepath.Maps
	// Unmounted is set where the job's processes do not see them there.
	Unmounted bool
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
	env.Unset(MapsVariable, unmountedVariable)
	if len(p.Maps) > 0 {
		env.Set(MapsVariable, p.Maps.String())
	}
	if p.Unmounted {
		env.Set(unmountedVariable, "1")
	}
}

// Rewritable returns the maps whose paths may be replaced in a script. That leaves out a
// directory that was provided in case, for what may be no path at all, as in --url /api/v1,
// and one that the script has in a pattern.
func (p *Places) Rewritable(script string) sitepath.Maps {
	var stored []string
	for mention := range sitepath.Scan(script) {
		if top := sitepath.Top(mention.Path); mention.Use == sitepath.Stored && !slices.Contains(stored, top) {
			stored = append(stored, top)
		}
	}
	return slices.DeleteFunc(slices.Clone(p.Maps), func(m job.PathMap) bool {
		return sitepath.InPattern(script, m.Path) || IsKept(m, p.Scratch) && m.Path == sitepath.Top(m.Path) && !sitepath.IsStorage(m.Path) && !slices.Contains(stored, m.Path)
	})
}

// Reach returns the path by which this process writes to what a node calls path.
func (p *Places) Reach(path, node string) string { return p.onNode(p.Maps.ResolveOutput(path), node) }

// ReachInput is Reach for a path that is only read.
func (p *Places) ReachInput(path, node string) string { return p.onNode(p.Maps.Resolve(path), node) }

func (p *Places) onNode(path, node string) string {
	if len(p.Tmp.Nodes) < 2 {
		return path
	}
	from, _ := os.Hostname() // one that is no node's stands for the first
	if !filepath.IsAbs(path) {
		dir, _ := syscall.Getwd()
		if absolute := filepath.Join(dir, path); sitepath.Within(absolute, p.Tmp.Root) {
			path = absolute
		}
	}
	return p.Tmp.OnNode(path, from, node)
}
