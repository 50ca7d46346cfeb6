package option

import (
	"slices"
	"strings"

	"sloop/compat/job"
	"sloop/compat/release"
	"sloop/compat/unit"
)

// check settles the options that bear on each other, in Slurm's order.
func (o *Options) check() error {
	for _, step := range [...]func() error{
		o.checkTasksPerGPU, o.checkGPUSpellings, o.checkSpecialCores, o.settleMemory, o.checkSharing, o.settleTRESPerTask, o.settleCPUsPerGPU,
		o.checkPairs, o.settleHint, o.settleTasksPerCore, o.readNodeLists, o.settleSwitches, o.checkUnsupported, o.checkPropagate, o.collectGRES,
	} {
		if err := step(); err != nil {
			return err
		}
	}
	if o.caller.Command == Srun {
		return nil // It may be a step, whose counts follow from its job's.
	}
	return o.settleCounts()
}

// typed reports whether an option was given, and not by a variable.
func (o *Options) typed(long string) bool {
	return o.Given(long) && o.Source(long) != FromEnvironment
}

// clash reports whether two options that exclude each other are both in effect,
// after forgetting one that came from a variable in favour of one that was typed.
func (o *Options) clash(a, b string) bool {
	switch {
	case !o.Given(a) || !o.Given(b):
		return false
	case o.typed(a) == o.typed(b):
		return true
	case o.typed(a):
		o.forget(b)
	default:
		o.forget(a)
	}
	return false
}

func (o *Options) checkTasksPerGPU() error {
	if !o.Given("ntasks-per-gpu") {
		return nil
	}
	for _, rival := range []string{"gpus-per-task", "gpus-per-socket", "ntasks-per-node"} {
		if o.typed(rival) {
			return fatal("--%s is mutually exclusive with --ntasks-per-gpu and SLURM_NTASKS_PER_GPU", rival)
		}
	}
	if o.typed("ntasks-per-gpu") && o.Given("ntasks-per-node") {
		return fatal("SLURM_NTASKS_PER_NODE is mutually exclusive with --ntasks-per-gpu and SLURM_NTASKS_PER_GPU")
	}
	if o.typed("ntasks-per-gpu") && slices.ContainsFunc(o.givenPerTask(), isGPUItem) {
		rival := "SLURM_TRES_PER_TASK"
		if o.typed("tres-per-task") {
			rival = "--tres-per-task"
		}
		return fatal("%s is mutually exclusive with --ntasks-per-gpu and SLURM_NTASKS_PER_GPU", rival)
	}
	return nil
}

// checkGPUSpellings refuses two options that say the same thing.
func (o *Options) checkGPUSpellings() error {
	switch {
	case o.Given("ntasks-per-gpu") && o.Given("ntasks-per-tres") && o.Text("ntasks-per-gpu") != o.Text("ntasks-per-tres"):
		return fatal("Inconsistent values set to --ntasks-per-gpu=%s and --ntasks-per-tres=%s ", o.Text("ntasks-per-gpu"), o.Text("ntasks-per-tres"))
	case o.typed("gpus-per-task") && o.typed("tres-per-task") && slices.ContainsFunc(o.givenPerTask(), isGPUItem):
		return fatal("You can not have --tres-per-task=gres/gpu= and --gpus-per-task please use one or the other")
	case o.Given("gpus-per-node") && strings.Contains(o.Text("gres"), job.GPU) && o.has(release.OneGPUSpelling):
		return fatal("--gpus-per-node and --gres=gpu are mutually exclusive.")
	case o.JobID != nil && o.typed("gres") && !o.typed("gpus-per-node"):
		// A step that names its own resources does not also get the job's.
		o.forget("gpus-per-node")
	}
	return nil
}

func (o *Options) checkSpecialCores() error {
	const ignoring = "Ignoring %s since it's not allowed by configuration (AllowSpecResourcesUsage = No)"
	switch {
	case o.clash("core-spec", "thread-spec"):
		return fatal("-S/--core-spec and --thred-spec options are mutually exclusive")
	case o.Given("core-spec"):
		o.say(Failure, ignoring, "-S")
	case o.Given("thread-spec"):
		o.say(Failure, ignoring, "--thread-spec")
	}
	return nil
}

func (o *Options) settleMemory() error {
	ways := [...]struct {
		long string
		per  job.Scope
	}{{"mem", job.PerNode}, {"mem-per-cpu", job.PerCPU}, {"mem-per-gpu", job.PerGPU}}
	anyTyped := o.typed("mem") || o.typed("mem-per-cpu") || o.typed("mem-per-gpu")
	for _, way := range ways {
		switch {
		case !o.Given(way.long):
		case anyTyped && !o.typed(way.long):
			o.forget(way.long)
		case o.MemoryPer != 0 && anyTyped:
			return fatal("--mem, --mem-per-cpu, and --mem-per-gpu are mutually exclusive.")
		case o.MemoryPer != 0:
			return fatal("SLURM_MEM_PER_CPU, SLURM_MEM_PER_GPU, and SLURM_MEM_PER_NODE are mutually exclusive.")
		default:
			o.MemoryPer = way.per
			o.Memory, _ = unit.ParseMegabytes(o.Text(way.long))
		}
	}
	switch {
	case o.Memory == 0 && o.MemoryPer == job.PerCPU:
		o.MemoryPer = job.PerNode // Nothing for each CPU is all that a node has.
	case o.Memory == 0 && o.MemoryPer == job.PerGPU:
		o.note(job.NoteNoGPUMemory, "yes")
	}
	return nil
}

func (o *Options) checkSharing() error {
	if o.Given("exclusive") && o.Given("oversubscribe") {
		return fatal("--exclusive and --oversubscribe options are mutually exclusive")
	}
	return nil
}

func (o *Options) settleCPUsPerGPU() error {
	if o.clash("cpus-per-task", "cpus-per-gpu") {
		return fatal("--cpus-per-task, --tres-per-task=cpu:#, and --cpus-per-gpu are mutually exclusive")
	}
	if !o.Given("cpus-per-task") {
		o.CPUsPerTask = 0
	}
	if !o.Given("cpus-per-gpu") {
		o.CPUsPerGPU = 0
	}
	return nil
}

func (o *Options) checkPairs() error {
	switch {
	case o.Quiet && o.Verbose > 0:
		return failed("don't specify both --verbose (-v) and --quiet (-Q)")
	case o.Given("bb") && o.Given("bbf"):
		return failed("Cannot specify both --burst-buffer and --bbf")
	case o.Begin != 0 && o.Deadline != 0 && o.Begin > o.Deadline:
		return failed("Incompatible begin and deadline time specification")
	case o.typed("exclusive") && o.Sharing == job.Exclusive && o.typed("overlap"):
		return failed("--exclusive and --overlap are mutually exclusive")
	case o.typed("nodes") && o.Distribution != nil && o.Distribution.Nodes == job.Arbitrary:
		return failed("--nodes is incompatible with --distribution=arbitrary")
	case o.Whole && (o.Exact || o.Sharing == job.Exclusive):
		return failed("--exact and --whole are mutually exclusive.")
	case o.Relative != nil && (o.NodeList != "" || o.Exclude != ""):
		return failed("-r,--relative not allowed with -w,--nodelist or -x,--exclude.")
	}
	return nil
}

func (o *Options) checkUnsupported() error {
	if o.Given("bbf") {
		if _, err := o.caller.ReadFile(o.Text("bbf")); err != nil {
			return failed("Invalid --bbf specification")
		}
	}
	switch _, hasDisplay := o.caller.Lookup("DISPLAY"); {
	case o.Given("resv-ports") && o.caller.Command != Srun && !o.Given("stepmgr"):
		return failed("Slurmstepd step management must be enabled to use --resv-ports for job allocations")
	case o.Given("x11") && !hasDisplay:
		return rejected("No DISPLAY variable set, cannot setup x11 forwarding.")
	case o.Given("no-allocate"):
		return failed("--no-allocate is not supported: every task belongs to a job")
	}
	return nil
}
