package srun

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sloop/compat/option"
)

// binding is a value of --cpu-bind or --mem-bind, of which the tasks are told.
type binding struct {
	verbose bool
	// kind ends in a colon where a list follows it.
	kind, list string
}

const cpuBindHelp = "--cpu-bind takes quiet or verbose, and one of none, sockets, cores, threads, ldoms,\n" +
	"map_cpu:CPU,..., mask_cpu:MASK,..., rank_ldom, map_ldom:DOMAIN,... and mask_ldom:MASK,...\n"

func parseCPUBind(text string) (b binding, err error) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' }) {
		kind, list, _ := strings.Cut(strings.ToLower(word), ":")
		switch {
		case b.list != "" && strings.Trim(kind, "0123456789abcdefx*") == "":
			b.list += "," + word
		case slices.Contains([]string{"map_cpu", "mask_cpu", "map_ldom", "mask_ldom"}, kind):
			if list == "" {
				return b, fmt.Errorf(`missing list for "--cpu-bind=%s:<list>"`, kind)
			}
			b.kind, b.list = kind+":", list
		case kind == "q" || kind == "quiet" || kind == "v" || kind == "verbose":
			b.verbose = kind[0] == 'v'
		case kind == "no" || kind == "none":
			b.kind = "none"
		case kind == "rank" || kind == "rank_ldom":
			b.kind = kind
		case slices.Contains([]string{"socket", "core", "thread", "ldom"}, strings.TrimSuffix(kind, "s")):
			b.kind = strings.TrimSuffix(kind, "s") + "s"
		default:
			return b, fmt.Errorf("unrecognized --cpu-bind argument %q", word)
		}
	}
	return b, nil
}

func (s *step) checkCPUBind(o *option.Options) error {
	switch b, err := parseCPUBind(o.Text("cpu-bind")); {
	case o.Text("cpu-bind") == "help":
		return &option.Error{Status: 1, Messages: []option.Message{{Level: option.Output, Text: cpuBindHelp}}}
	case err != nil:
		s.call.Errorf("%v", err)
		return fatal("Failed to parse --cpu-bind= values.")
	case b.kind == "rank":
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
	case p.Text("hint") == "compute_bound" || p.Text("hint") == "memory_bound":
		b.kind = "cores"
	case p.Given("hint") || p.Given("threads-per-core"):
		b.kind = "threads"
	case p.Given("ntasks-per-core"):
		b.kind = "cores"
	case p.Given("ntasks-per-socket"):
		b.kind = "sockets"
	case !p.Given("cpu-bind"):
		return nil
	}
	return b.variables("SLURM_CPU_BIND")
}

// parseMemBind reads a value that has been checked.
func parseMemBind(text string) (b binding) {
	for _, word := range []string{"quiet", "q", "verbose", "v"} {
		if rest, found := strings.CutPrefix(text+",", word+","); found {
			b.verbose, text = word[0] == 'v', strings.TrimSuffix(rest, ",")
		}
	}
	end := strings.IndexByte(text, ':') + 1
	if end == 0 {
		end = len(text)
	}
	b.kind, b.list = text[:end], text[end:]
	return b
}

// typeName is how --verbose names a binding.
func (b binding) typeName() string {
	name := strings.TrimSuffix(b.kind, ":")
	if b.verbose {
		name = strings.TrimSuffix("verbose,"+name, ",")
	}
	return cmp.Or(name, "(null type)")
}

func (b binding) variables(name string) []string {
	verbosity := "quiet"
	if b.verbose {
		verbosity = "verbose"
	}
	return []string{
		name + "=" + strings.TrimSuffix(verbosity+","+b.kind+b.list, ","),
		name + "_LIST=" + b.list, name + "_TYPE=" + b.kind, name + "_VERBOSE=" + verbosity,
	}
}
