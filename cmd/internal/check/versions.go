package check

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sloop/cmd/internal/shell"
	"sloop/compat/filename"
	"sloop/compat/option"
	"sloop/compat/release"
)

// acrossReleases joins what check finds under each release of Slurm. A finding that only some have names
// them, and is a note unless the latest is among them.
func acrossReleases(check func(release.Version) []Finding) []Finding {
	found := map[release.Version][]Finding{}
	for _, v := range release.Witnesses() {
		found[v] = check(v)
	}
	findings := slices.Clone(found[release.Latest])
	if !slices.ContainsFunc(release.Witnesses(), func(v release.Version) bool { return !slices.Equal(findings, found[v]) }) {
		return findings
	}
	// The releases may word one mistake differently.
	type mistake struct {
		line int
		rule Rule
	}
	holds := map[mistake][]release.Version{}
	for _, v := range slices.Backward(release.All()) {
		if _, checked := found[v]; !checked {
			found[v] = check(v)
		}
		for _, f := range found[v] {
			m := mistake{f.Line, f.Rule}
			if holds[m] == nil && v != release.Latest {
				f.Severity = Note
				findings = append(findings, f)
			}
			holds[m] = slices.Compact(slices.Insert(holds[m], 0, v))
		}
	}
	for i, f := range findings {
		if some := holds[mistake{f.Line, f.Rule}]; len(some) < len(release.All()) {
			findings[i].Versions = release.Describe(some)
		}
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(a.Line, b.Line) })
	return findings
}

// checkLogDirectories is for a Slurm that makes none. What this machine lacks outside the project says nothing of the cluster.
func (r *review) checkLogDirectories(o *option.Options) {
	if r.cluster.Slurm.Has(release.MakesLogDirectories) || o.Given("chdir") {
		return
	}
	for _, long := range []string{"output", "error"} {
		dir := filepath.Dir(o.Text(long))
		exists := func(from string) bool {
			_, err := os.Stat(filename.Under(from, dir))
			return err == nil
		}
		if filepath.IsAbs(dir) && !strings.Contains(dir, "%j") || strings.ContainsAny(dir, "$~") || exists(".") || exists(filepath.Dir(r.name)) {
			continue
		}
		r.warnOnce(cmp.Or(r.lineOf[long], 1), ruleLogDirectory, "unless the directory "+dir+" exists, the job fails at once and leaves no log",
			"make it before you submit the job, and keep patterns such as %j out of it")
	}
}

// checkInheritedCPUs is for a Slurm whose srun does not take the job's --cpus-per-task.
func (b *body) checkInheritedCPUs(c *shell.Command, step *call) {
	if !b.cluster.Slurm.Has(release.StepsInheritCPUs) && b.job.CPUsPerTask > 1 && !step.given("cpus-per-task cpus-per-gpu") && !b.Sets["SRUN_CPUS_PER_TASK"] {
		b.warnOnce(c.Line, ruleStepCPUs, "srun does not take the job's --cpus-per-task, so a task may be bound to one CPU",
			"put `export SRUN_CPUS_PER_TASK=$SLURM_CPUS_PER_TASK` before it")
	}
}
