package srun

import (
	"cmp"
	"strconv"
	"strings"

	"sloop/compat/binding"
	"sloop/compat/option"
)

const cpuBindHelp = "--cpu-bind takes quiet or verbose, and one of none, sockets, cores, threads, ldoms,\n" +
	"map_cpu:CPU,..., mask_cpu:MASK,..., rank_ldom, map_ldom:DOMAIN,... and mask_ldom:MASK,...\n"

func (s *step) checkCPUBind(o *option.Options) error {
	switch b, err := cpuBinding(o); {
	case o.Text("cpu-bind") == "help":
		return &option.Error{Status: 1, Messages: []option.Message{{Level: option.Output, Text: cpuBindHelp}}}
	case err != nil:
		s.call.Fail("", err)
		return fatal("Failed to parse --cpu-bind= values.")
	case b.Obsolete:
		s.infof("Ignoring --cpu-bind=rank. Rank binding is obsolete.")
	}
	return nil
}

// cpuBinding is the one that was given, with the unit that other options imply.
func cpuBinding(o *option.Options) (b binding.Binding, err error) {
	if o.Given("cpu-bind") {
		b, err = binding.ParseCPU(o.Text("cpu-bind"))
	}
	switch {
	case b.Kind() != "":
	case o.ExternalLauncher:
		b.Method = binding.None
	case o.Given("hint"):
		b.Unit = binding.Threads
		if strings.HasSuffix(o.Text("hint"), "_bound") {
			b.Unit = binding.Cores
		}
	case o.Given("threads-per-core"):
		b.Unit = binding.Threads
	}
	b.Unit = cmp.Or(b.Unit, impliedUnit(o))
	return b, err
}

// impliedUnit is the finest that an option counts.
func impliedUnit(o *option.Options) binding.Unit {
	levels := 0
	if o.Given("extra-node-info") {
		levels = 1 + strings.Count(o.Text("extra-node-info"), ":")
	}
	switch perCore := o.Text("ntasks-per-core"); {
	case levels > 2 || perCore != "" && perCore != "1":
		return binding.Threads
	case perCore == "1" || levels == 2:
		return binding.Cores
	case o.Given("ntasks-per-socket") || levels == 1:
		return binding.Sockets
	}
	return ""
}

// bindingVariables tell the tasks of the bindings, which have been checked.
func (p *part) bindingVariables() []string {
	cpus, _ := cpuBinding(p.Options)
	memory := p.MemBind
	if p.ExternalLauncher && memory.Method == "" {
		memory.Method = binding.None
	}
	return append(cpus.Variables("SLURM_CPU_BIND"), memory.Variables("SLURM_MEM_BIND")...)
}

// gpuBind is the binding that was given, or that tasks for each GPU imply.
func (p *part) gpuBind() string {
	if text := p.GPUBind(); text != "" || p.TasksPerGPU == 0 {
		return text
	}
	return string(binding.Single) + ":" + strconv.Itoa(p.TasksPerGPU)
}
