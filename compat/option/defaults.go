package option

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"sloop/compat/jobenv"
)

func (o *Options) applyVariables(hetGroup int) error {
	command := o.caller.Command
	values := map[string]string{}
	for _, entry := range slices.Backward(o.caller.Environment) {
		if family, _, _ := strings.Cut(entry, "_"); slices.Contains([]string{"SLURM", "SLURMD", "SBATCH", "SALLOC", "SRUN", "PYXIS"}, family) {
			name, value, _ := strings.Cut(entry, "=")
			values[name] = value
		}
	}
	for i := 0; i < len(table) && len(values) > 0; i++ {
		r := &table[i]
		if r.env == "" || r.in&command == 0 {
			continue
		}
		for name := range r.variables(command) {
			name = variableIn(o.caller.Slurm, name)
			value, ok := values[name]
			if hetGroup != NoGroup {
				if own, found := values[name+jobenv.HetSuffixes(hetGroup)[0]]; found {
					value, ok = own, true
				}
			}
			if !ok || !r.offeredBy(command, o.caller.Slurm) {
				continue
			}
			if err := o.applyVariable(r, value); err != nil {
				return err
			}
		}
	}
	return nil
}

func (o *Options) applyVariable(r *row, value string) error {
	if r.long == verboseOption {
		var err error
		o.Verbose, err = parseInt(value, "--"+r.long, 0)
		if o.Verbose == 0 {
			return err
		}
	}
	if r.arg == "" || r.long == loginOption {
		if !switchedOn(value) {
			return nil
		}
		value = ""
	}
	return o.apply(setting{row: r, value: value, source: FromEnvironment})
}

// switchedOn reads the variable of a flag.
func switchedOn(value string) bool {
	n, err := strconv.Atoi(value)
	return value == "" || strings.EqualFold(value, "yes") || err == nil && n != 0
}

// variables yields the names of those that command reads for r.
func (r *row) variables(command Command) iter.Seq[string] {
	return func(yield func(string) bool) {
		for name := range strings.FieldsSeq(r.env) {
			reader := Srun
			switch {
			case name[0] == '*':
				name, reader = command.prefix()+name[len("*_"):], command
			case name[0] == '!':
				name, reader = name[1:], command
			case strings.HasPrefix(name, Sbatch.prefix()):
				reader = Sbatch
			case strings.HasPrefix(name, Salloc.prefix()):
				reader = Salloc
			}
			if reader == command && !yield(name) {
				return
			}
		}
	}
}

func (c Command) prefix() string {
	return [...]string{Sbatch: "SBATCH_", Salloc: "SALLOC_", Srun: "SLURM_"}[c]
}
