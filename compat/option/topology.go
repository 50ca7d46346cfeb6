package option

import (
	"math"
	"slices"
	"strings"

	"sloop/compat/binding"
	"sloop/compat/job"
)

// setNodeShape reads -B, whose every part is a number, a range or *.
func (o *Options) setNodeShape(text string) (err error) {
	shape := o.topology()
	parts := strings.Split(text, ":")
	for i, count := range []*int{&shape.SocketsPerNode, &shape.CoresPerSocket, &shape.ThreadsPerCore} {
		*count = 0
		if i >= len(parts) || parts[i] == "" || parts[i] == "*" {
			continue
		}
		least, _, _ := strings.Cut(parts[i], "-")
		*count, err = parseInt(least, [...]string{"first", "second", "third"}[i]+" arg of -B", 0)
		if err != nil {
			return err
		}
	}
	return nil
}

// hintRivals are the options that say what --hint would.
const hintRivals = "ntasks-per-core cores-per-socket threads-per-core sockets-per-node extra-node-info"

// anyTasksPerCore is Slurm's number for no limit, which --hint=multithread sets.
const anyTasksPerCore = math.MaxUint16

func (o *Options) settleHint() error {
	if o.Given("threads-per-core") && !o.Given("cpu-bind") && (o.typed("threads-per-core") || !o.typed("hint")) {
		o.say(Detail, "Setting --cpu-bind=threads as a default of --threads-per-core use")
	}
	if !o.Given("hint") || !o.hintPrevails() {
		return nil
	}
	shape := o.topology()
	for hint := range strings.SplitSeq(o.Text("hint"), ",") {
		switch strings.ToLower(hint) {
		case "compute_bound":
			shape.CoresPerSocket, shape.ThreadsPerCore = 0, 1
		case "memory_bound":
			shape.CoresPerSocket, shape.ThreadsPerCore = 1, 1
		case "nomultithread":
			shape.ThreadsPerCore = 1
		case "multithread":
			shape.ThreadsPerCore, shape.TasksPerCore = 0, anyTasksPerCore
		case "help":
			return listing(1, "--hint takes compute_bound, memory_bound, multithread or nomultithread.\n")
		default:
			return failed("unrecognized --hint argument \"%s\", see --hint=help", hint)
		}
	}
	return nil
}

// hintPrevails drops either --hint or its rivals. Only a typed hint prevails, and only over variables.
func (o *Options) hintPrevails() bool {
	rivals := slices.DeleteFunc(strings.Fields(hintRivals), func(long string) bool { return !o.Given(long) })
	if b, _ := binding.ParseCPU(o.Text("cpu-bind")); b.Kind() != "" { // srun refuses a bad one
		rivals = append(rivals, "cpu-bind")
	}
	switch {
	case len(rivals) == 0:
		return true
	case o.typed("hint") && !slices.ContainsFunc(rivals, o.typed):
		for _, rival := range rivals {
			o.forget(rival)
		}
		o.Topology = &job.Topology{TasksPerSocket: o.topology().TasksPerSocket}
		return true
	case o.typed("hint") || !slices.ContainsFunc(rivals, o.typed):
		o.say(Detail, "Following options are mutually exclusive with --hint: --ntasks-per-core, --cores-per-socket, --threads-per-core, "+
			"--sockets-per-node, -B and --cpu-bind (other than --cpu-bind=verbose). Ignoring --hint.")
	}
	o.forget("hint")
	return false
}

func (o *Options) settleTasksPerCore() error {
	switch shape := o.Topology; {
	case shape == nil:
	case shape.ThreadsPerCore > 0 && shape.TasksPerCore > shape.ThreadsPerCore:
		return failed("--ntasks-per-core (%d) can not be bigger than --threads-per-core (%d)", shape.TasksPerCore, shape.ThreadsPerCore)
	case shape.TasksPerCore == anyTasksPerCore:
		shape.TasksPerCore, o.multithread = 0, true
	}
	return nil
}
