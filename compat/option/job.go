package option

import (
	"cmp"
	"path"
	"strings"

	"sloop/compat/job"
)

const errNodeCount job.Code = "Node count specification invalid"

// NewJob completes o.Request as that of a job of its own, which a step's is not.
// Its error is an *Error, or else a *job.Refusal for what only Slurm's controller
// would refuse, which the command reports as it does the dispatcher's.
func (o *Options) NewJob() (err error) {
	if err := o.settleCounts(); err != nil {
		return err
	}
	if err := o.checkGPUCounts(); err != nil {
		return err
	}
	o.Kind, o.SubmitDir, o.WorkDir = o.caller.Command.kind(), o.caller.Dir, cmp.Or(o.WorkDir, o.caller.Dir)
	o.SubmitLine, o.SubmitHost, o.SubmitSession = o.caller.Line, o.caller.Host, o.caller.Session
	if o.Name == "" && !o.Given("job-name") {
		o.Name = o.defaultName()
	}
	if o.Array, err = ParseArray(o.Text("array")); err != nil {
		return err
	}
	if o.Licenses, err = ParseLicenses(o.Text("licenses") + "," + o.Text("resources")); err != nil {
		return err
	}
	if o.Dependency, err = ParseDependency(o.Text("dependency")); err != nil {
		return err
	}
	return o.refusal()
}

func (o *Options) defaultName() string {
	switch {
	case len(o.Operands) > 0:
		return path.Base(o.Operands[0])
	case o.NoShell:
		return "no-shell"
	case o.caller.Command == Salloc:
		return "interactive"
	}
	return o.caller.Command.String()
}

func (o *Options) refusal() error {
	switch {
	case o.Given("nodes") && o.MinNodes == 0 && o.caller.Command == Srun:
		return job.Refuse(errNodeCount)
	case o.Given("tres-bind") && !isTRESBinding(o.Text("tres-bind")), len(o.tresPerTask("license/")) > 0:
		return job.Refuse(ErrInvalidTRES)
	case strings.EqualFold(o.Text("requeue"), "expedite"), o.Given("external"):
		return job.Refuse(job.ErrNotSupported)
	}
	return nil
}

// ErrInvalidGRES is a refusal that Slurm's commands make by themselves, so
// they print it without the words that introduce the controller's.
const ErrInvalidGRES job.Code = "Invalid generic resource (gres) specification"

func (o *Options) checkGPUCounts() error {
	total, perNode, perSocket, perTask := o.GPUs(job.PerJob), o.GPUs(job.PerNode), o.GPUs(job.PerSocket), o.GPUs(job.PerTask)
	refuse := func(format string, args ...any) error {
		return failed("%s", ErrInvalidGRES).after(Failure, format, args...)
	}
	switch {
	case total+perNode+perSocket+perTask == 0 && o.CPUsPerGPU > 0:
		return refuse("Requested cpus_per_tres=gres/gpu:%d but did not request any GPU.", o.CPUsPerGPU)
	case perSocket > 0 && (o.Topology == nil || o.Topology.SocketsPerNode == 0):
		return refuse("--gpus-per-socket option requires --sockets-per-node specification")
	case perTask > 0 && total == 0 && o.Tasks == 0:
		return refuse("Failed to validate job spec. --gpus-per-task or --tres-per-task used without either --gpus or -n/--ntasks is not allowed.")
	case total > 0 && total < o.MinNodes:
		return refuse("Failed to validate job spec, --gpus < -N")
	}
	return nil
}
