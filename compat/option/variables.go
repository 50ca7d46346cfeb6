package option

import (
	"strconv"

	"sloop/compat/job"
	"sloop/compat/release"
)

// variables collects NAME=VALUE entries, and skips the empty values.
type variables []string

func (v *variables) text(name, value string) {
	if value != "" {
		*v = append(*v, name+"="+value)
	}
}

func (v *variables) count(name string, n int) {
	if n > 0 {
		v.text(name, strconv.Itoa(n))
	}
}

// SizeVariables are the variables, as NAME=VALUE, that tell of the tasks that were
// asked for. Those of a component of a heterogeneous job have a suffix instead.
func (o *Options) SizeVariables() []string {
	var v variables
	v.count("SLURM_NTASKS", o.Tasks)
	v.count("SLURM_NPROCS", o.Tasks)
	v.count("SLURM_CPUS_PER_TASK", o.CPUsPerTask)
	if o.Given("ntasks-per-node") {
		v.count("SLURM_NTASKS_PER_NODE", o.TasksPerNode)
	}
	v.text("SLURM_NTASKS_PER_GPU", o.Text("ntasks-per-gpu"))
	v.text("SLURM_NTASKS_PER_TRES", o.Text("ntasks-per-tres"))
	if shape := o.Topology; shape != nil {
		v.count("SLURM_NTASKS_PER_CORE", shape.TasksPerCore)
		v.count("SLURM_NTASKS_PER_SOCKET", shape.TasksPerSocket)
		v.count("SLURM_THREADS_PER_CORE", shape.ThreadsPerCore)
	}
	if o.multithread {
		v.count("SLURM_NTASKS_PER_CORE", anyTasksPerCore)
	}
	if o.Distribution != nil {
		v.text("SLURM_DISTRIBUTION", o.Distribution.Text)
		v.count("SLURM_DIST_PLANESIZE", o.Distribution.PlaneSize)
	}
	return v
}

// Variables are the other variables that follow from the options alone. Those
// that depend on what the job gets, its memory among them, are not here.
func (o *Options) Variables() []string { return append(o.resourceVariables(), o.settingVariables()...) }

func (o *Options) resourceVariables() []string {
	var v variables
	v.text("SLURM_GPUS", o.Text("gpus"))
	v.text("SLURM_GPUS_PER_NODE", o.Text("gpus-per-node"))
	v.text("SLURM_GPUS_PER_SOCKET", o.Text("gpus-per-socket"))
	v.text("SLURM_GPU_FREQ", o.Text("gpu-freq"))
	v.count("SLURM_CPUS_PER_GPU", o.CPUsPerGPU)
	if o.has(release.StepsInheritCPUs) {
		v.text("SLURM_TRES_PER_TASK", o.TRESPerTask())
		v.text("SLURM_TRES_BIND", o.TRESBind())
	} else {
		v.text("SLURM_TRES_PER_TASK", o.Text("tres-per-task"))
		v.text("SLURM_GPUS_PER_TASK", o.Text("gpus-per-task"))
		v.text("SLURM_GPU_BIND", o.Text("gpu-bind"))
	}
	if o.MemoryPer == job.PerGPU {
		v.text("SLURM_MEM_PER_GPU", strconv.Itoa(int(o.Memory)))
	}
	if text := o.MemBind.String(); text != "" {
		v.text("SLURM_MEM_BIND", text)
		v.text("SLURM_MEM_BIND_VERBOSE", o.MemBind.Verbosity())
	}
	return v
}

func (o *Options) settingVariables() []string {
	var v variables
	v.text("SLURM_HINT", o.Text("hint"))
	v.text("SLURM_NETWORK", o.Text("network"))
	v.text("SLURM_ACCTG_FREQ", o.Text("acctg-freq"))
	v.text("SLURM_CONTAINER", o.Text("container"))
	v.text("SLURM_CONTAINER_ID", o.Text("container-id"))
	v.text("SLURM_CONTAINER_TYPE", o.Text("container-type"))
	v.text("SLURM_JOB_SEGMENT_SIZE", o.Notes[job.NoteSegment])
	v.text("SLURM_CPU_FREQ_REQ", o.Notes[job.NoteCPUFreq])
	v.text("SLURM_PROFILE", o.Notes[job.NoteProfile])
	v.text("SLURM_OPEN_MODE", o.openModeLetter())
	v.text("SLURM_OOM_KILL_STEP", o.Notes[job.NoteOOMKillStep])
	if o.Overcommit {
		v.text("SLURM_OVERCOMMIT", "1")
	}
	return v
}

func (o *Options) openModeLetter() string {
	return [...]string{job.OpenAppend: "a", job.OpenTruncate: "t"}[o.OpenMode]
}
