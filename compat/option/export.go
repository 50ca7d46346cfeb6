package option

import (
	"slices"
	"strconv"
	"strings"

	"sloop/compat/job"
)

// Export is the value of --export.
type Export struct {
	// All passes on the whole environment.
	All bool
	// Bare is NIL, which unlike NONE does not bring the login environment.
	Bare bool
	// Items are NAME or NAME=VALUE.
	Items []string
}

// ParseExport splits text at the commas that are outside quotes, which it keeps.
func ParseExport(text string) Export {
	var export Export
	var quote byte
	start := 0
	for i := 0; i <= len(text); i++ {
		switch {
		case i == len(text) || text[i] == ',' && quote == 0:
			export.add(text[start:i])
			start = i + 1
		case text[i] == quote:
			quote = 0
		case quote == 0 && (text[i] == '"' || text[i] == '\''):
			quote = text[i]
		}
	}
	return export
}

func (e *Export) add(item string) {
	switch strings.ToUpper(item) {
	case "ALL":
		e.All = true
	case "NIL":
		e.Bare = true
	case "NONE", "":
	default:
		e.Items = append(e.Items, item)
	}
}

// Export is what --export asks for, which is everything where it is not given.
func (o *Options) Export() Export {
	if !o.Given("export") {
		return Export{All: true}
	}
	return ParseExport(o.Text("export"))
}

// Apply returns the entries of environment that pass, with e's own over them.
// Slurm's variables always pass.
func (e Export) Apply(environment []string) []string {
	named := map[string]bool{}
	var defined []string
	for _, item := range e.Items {
		if strings.Contains(item, "=") {
			defined = append(defined, item)
		} else {
			named[item] = true
		}
	}
	if !e.All {
		environment = slices.DeleteFunc(slices.Clone(environment), func(entry string) bool {
			return !named[variableName(entry)] && !strings.HasPrefix(entry, "SLURM_")
		})
	}
	return Override(environment, defined)
}

func variableName(entry string) string {
	name, _, _ := strings.Cut(entry, "=")
	return name
}

// Override returns environment with entries in place of those of the same names.
func Override(environment, entries []string) []string {
	last := make(map[string]int, len(entries))
	for i, entry := range entries {
		last[variableName(entry)] = i
	}
	merged := make([]string, 0, len(environment)+len(entries))
	for _, entry := range environment {
		if _, replaced := last[variableName(entry)]; !replaced {
			merged = append(merged, entry)
		}
	}
	for i, entry := range entries {
		if last[variableName(entry)] == i {
			merged = append(merged, entry)
		}
	}
	return merged
}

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
	if o.Distribution != nil {
		v.text("SLURM_DISTRIBUTION", o.Distribution.Text)
		v.count("SLURM_DIST_PLANESIZE", o.Distribution.PlaneSize)
	}
	return v
}

// Variables are the other variables that follow from the options alone. Those
// that depend on what the job gets, its memory among them, are not here.
func (o *Options) Variables() []string {
	var v variables
	for _, pair := range [...][2]string{
		{"SLURM_GPUS", "gpus"}, {"SLURM_GPUS_PER_NODE", "gpus-per-node"}, {"SLURM_GPUS_PER_SOCKET", "gpus-per-socket"},
		{"SLURM_GPU_FREQ", "gpu-freq"}, {"SLURM_HINT", "hint"}, {"SLURM_NETWORK", "network"},
		{"SLURM_ACCTG_FREQ", "acctg-freq"}, {"SLURM_CONTAINER", "container"}, {"SLURM_CONTAINER_ID", "container-id"},
		{"SLURM_MEM_BIND", "mem-bind"}, {"SLURM_JOB_SEGMENT_SIZE", "segment"},
	} {
		v.text(pair[0], o.Text(pair[1]))
	}
	v.count("SLURM_CPUS_PER_GPU", o.CPUsPerGPU)
	v.text("SLURM_TRES_PER_TASK", o.TRESPerTask())
	v.text("SLURM_TRES_BIND", o.TRESBind())
	v.text("SLURM_CPU_FREQ_REQ", o.Notes[job.NoteCPUFreq])
	v.text("SLURM_PROFILE", o.Notes[job.NoteProfile])
	v.text("SLURM_OPEN_MODE", [...]string{job.OpenAppend: "a", job.OpenTruncate: "t"}[o.OpenMode])
	v.text("SLURM_OOM_KILL_STEP", [...]string{job.Yes: "1", job.No: "0"}[o.OOMKillStep])
	if o.MemoryPer == job.PerGPU {
		v.count("SLURM_MEM_PER_GPU", int(o.Memory))
	}
	if o.Overcommit {
		v.text("SLURM_OVERCOMMIT", "1")
	}
	return v
}

// limitNames are the resource limits that --propagate knows.
const limitNames = "as core cpu data fsize memlock nofile nproc rss stack"

func (o *Options) checkPropagate() error {
	for _, name := range commaList(o.Text("propagate")) {
		if !among(strings.TrimPrefix(name, "RLIMIT_"), "all none "+limitNames) {
			return failed("--propagate=%s is not valid.", o.Text("propagate")).after(Failure, "Bad rlimit name: %s", name)
		}
	}
	return nil
}

// Propagates reports whether the job inherits the resource limit of this name, as in "NOFILE".
func (o *Options) Propagates(limit string) bool {
	names := commaList(strings.ReplaceAll(strings.ToUpper(o.Text("propagate")), "RLIMIT_", ""))
	return len(names) == 0 || slices.Contains(names, "ALL") || slices.Contains(names, limit)
}
