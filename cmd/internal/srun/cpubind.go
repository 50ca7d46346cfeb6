package srun

import (
	"fmt"
	"slices"
	"strings"

	"sloop/compat/option"
)

// cpuBinding is a value of --cpu-bind. The supervisor acts on it; srun checks
// it, and tells the tasks of it.
type cpuBinding struct {
	verbose bool
	// kind ends in a colon where a list follows it.
	kind, list string
}

const cpuBindHelp = "--cpu-bind takes quiet or verbose, and one of none, sockets, cores, threads, ldoms,\n" +
	"map_cpu:CPU,..., mask_cpu:MASK,..., rank_ldom, map_ldom:DOMAIN,... and mask_ldom:MASK,...\n"

func parseCPUBind(text string) (binding cpuBinding, err error) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' }) {
		kind, list, _ := strings.Cut(strings.ToLower(word), ":")
		switch {
		case binding.list != "" && strings.Trim(kind, "0123456789abcdefx*") == "":
			binding.list += "," + word
		case slices.Contains([]string{"map_cpu", "mask_cpu", "map_ldom", "mask_ldom"}, kind):
			if list == "" {
				return binding, fmt.Errorf(`missing list for "--cpu-bind=%s:<list>"`, kind)
			}
			binding.kind, binding.list = kind+":", list
		case kind == "q" || kind == "quiet" || kind == "v" || kind == "verbose":
			binding.verbose = kind[0] == 'v'
		case kind == "no" || kind == "none":
			binding.kind = "none"
		case kind == "rank" || kind == "rank_ldom":
			binding.kind = kind
		case slices.Contains([]string{"socket", "core", "thread", "ldom"}, strings.TrimSuffix(kind, "s")):
			binding.kind = strings.TrimSuffix(kind, "s") + "s"
		default:
			return binding, fmt.Errorf("unrecognized --cpu-bind argument %q", word)
		}
	}
	return binding, nil
}

func (s *step) checkCPUBind(o *option.Options) error {
	switch binding, err := parseCPUBind(o.Text("cpu-bind")); {
	case o.Text("cpu-bind") == "help":
		return &option.Error{Status: 1, Messages: []option.Message{{Level: option.Output, Text: cpuBindHelp}}}
	case err != nil:
		s.call.Errorf("%v", err)
		return fatal("Failed to parse --cpu-bind= values.")
	case binding.kind == "rank":
		s.infof("Ignoring --cpu-bind=rank. Rank binding is obsolete.")
	}
	return nil
}

// cpuBindVariables tell of the binding that was given, or that other options imply.
func (p *part) cpuBindVariables() []string {
	b, _ := parseCPUBind(p.Text("cpu-bind")) // it has been checked
	switch {
	case b.kind == "rank":
		return nil
	case b.kind != "":
	case p.ExternalLauncher:
		b.kind = "none"
	case p.Text("hint") == "compute_bound":
		b.kind = "cores"
	case p.Given("hint") || p.Given("threads-per-core"):
		b.kind = "threads"
	case !p.Given("cpu-bind"):
		return nil
	}
	verbosity := "quiet"
	if b.verbose {
		verbosity = "verbose"
	}
	return []string{
		"SLURM_CPU_BIND=" + strings.TrimSuffix(verbosity+","+b.kind+b.list, ","),
		"SLURM_CPU_BIND_VERBOSE=" + verbosity, "SLURM_CPU_BIND_TYPE=" + b.kind, "SLURM_CPU_BIND_LIST=" + b.list,
	}
}
