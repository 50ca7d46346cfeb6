package option

import (
	"sloop/compat/getopt"
	"sloop/compat/release"
)

// offeredBy reports whether a command has r in a version of Slurm.
func (r *row) offeredBy(command Command, v release.Version) bool {
	return r.in&command != 0 && v.HasOption(command.String(), r.long)
}

// syntaxIn is r's syntax in a version of Slurm.
func (r *row) syntaxIn(v release.Version) getopt.Row {
	syntax := r.syntax()
	if r.long == "requeue" && !v.Has(release.RequeueTakesValue) {
		syntax.Arg, syntax.Optional = "", false
	}
	return syntax
}

// variableIn is the name under which a version of Slurm reads one of today's variables.
func variableIn(v release.Version, name string) string {
	if name == "SLURM_CPUS_PER_TASK" && !v.Has(release.StepsInheritCPUs) {
		return "SRUN_CPUS_PER_TASK"
	}
	return name
}

// has reports whether the caller's version of Slurm has a trait.
func (o *Options) has(t release.Trait) bool { return o.caller.Slurm.Has(t) }
