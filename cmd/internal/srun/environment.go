package srun

import (
	"os"
	"slices"
	"strings"

	"sloop/cmd/internal/submit"
	"sloop/compat/job"
	"sloop/compat/jobenv"
)

// The ports that SLURM_SRUN_COMM_PORT is among.
const firstPort, ports = 32768, 28000

// environment returns the variables that all the tasks of a part share.
func (s *step) environment(p *part) *jobenv.Env {
	env := jobenv.NewEnv(slices.DeleteFunc(os.Environ(), inheritedMPI))
	s.describeJob(env, p)
	s.describeOptions(env, p)
	if s.alone {
		jobenv.PaidCPUs(env, p.record)
	}
	p.CheckExport()
	submit.Say(s.call, p.Options)
	env = p.exported(env)
	p.describeForDaemon(env)
	env.Unset("SLURM_GPUS_ON_NODE", "SLURM_STEP_GPUS") // the supervisor sets those that hold
	s.view.Job, s.view.Umask, s.view.Port = p.record, submit.Umask(), firstPort+os.Getpid()%ports
	s.view.KeepCounts = p.PreserveEnv && !s.alone
	s.view.Describe(env)
	if leader := s.job.Components[0]; leader.HetID != 0 {
		var spanned []*job.Job
		for _, p := range s.parts {
			spanned = append(spanned, p.record)
		}
		jobenv.Span(env, spanned)
		env.Add("SLURM_JOB_ID="+leader.ID.String(), "SLURM_JOBID="+leader.ID.String())
	}
	return env
}

// exported is what --export lets through of env.
func (p *part) exported(env *jobenv.Env) *jobenv.Env {
	export := p.Export()
	switch {
	case export.All && export.Items == nil:
		return env
	case export.All:
		// Unlike sbatch, srun lets the caller's value win.
		export.Items = slices.DeleteFunc(export.Items, func(item string) bool {
			name, _, _ := strings.Cut(item, "=")
			return env.Has(name)
		})
	case strings.HasPrefix(strings.ToUpper(p.Text("export")), "NONE"):
		export.Items = nil
	}
	return jobenv.NewEnv(export.Apply(env.Entries()))
}

// describeJob sets what a job script would have been told, where there is none.
func (s *step) describeJob(env *jobenv.Env, p *part) {
	switch {
	case s.alone:
		jobenv.Allocation(env, p.record, s.view.Cluster)
		jobenv.Submitted(env, p.record)
		jobenv.Launchers(env)
		jobenv.Unbound(env, p.record)
		if len(s.parts) > 1 {
			jobenv.Pack(env, s.job.Components)
		}
	case env.Get("SLURM_JOB_ID") != s.job.Components[0].ID.String():
		env.Unset("SLURM_JOB_NODELIST")
		env.Set("SLURM_JOB_NAME", p.grant.Step.Name)
	case p.Given("job-name"):
		env.Set("SLURM_JOB_NAME", p.Name)
	default:
		env.Set("SLURM_JOB_NAME", p.grant.Step.Name)
	}
	if len(s.parts) == 1 && p.record.Defaulted&job.DefaultMemory == 0 {
		jobenv.Memory(env, p.record.Sized())
	}
}

// describeOptions sets the variables in which options leave a trace.
func (s *step) describeOptions(env *jobenv.Env, p *part) {
	env.SetInt("SRUN_DEBUG", p.logLevel())
	env.SetInt("SLURM_PRIO_PROCESS", s.caller.Nice)
	if p.Interactive {
		return
	}
	for _, entry := range append(p.SizeVariables(), p.Variables()...) {
		switch name, value, _ := strings.Cut(entry, "="); name {
		case "SLURM_NTASKS", "SLURM_NPROCS", "SLURM_OPEN_MODE", "SLURM_HINT", "SLURM_ACCTG_FREQ", "SLURM_PROFILE":
		case "SLURM_NTASKS_PER_NODE":
			if p.shape.TasksPerNode > 0 {
				env.Add(entry)
			}
		case "SLURM_NTASKS_PER_GPU":
			env.Set("SLURM_NTASKS_PER_TRES", value)
		default:
			env.Add(entry)
		}
	}
	if layout := p.shape.Distribution.Text; layout != "" {
		env.Set("SLURM_DISTRIBUTION", layout)
	}
	if text := p.gpuBind(); text != "" {
		env.Set("SLURM_TRES_BIND", "gres/gpu:"+text)
	}
	if p.Label {
		env.Add("SLURM_LABELIO=1")
	}
	if p.MPI != "" && s.protocol != noMPI {
		env.Set("SLURM_MPI_TYPE", p.MPI)
	}
	env.Add(p.bindingVariables()...)
}

// describeForDaemon sets the variables that are the node's, and so outlive --export.
func (p *part) describeForDaemon(env *jobenv.Env) {
	if text := p.gpuBind(); text != "" && !p.Interactive {
		env.Set("SLURMD_TRES_BIND", "gres/gpu:"+text)
	}
	if speed := p.Text("gpu-freq"); speed != "" && !p.Interactive {
		env.Set("SLURMD_TRES_FREQ", "gpu:"+speed)
	}
}

// logLevel is how much srun says, on the scale of Slurm's logs.
func (p *part) logLevel() int {
	const errorsOnly, normal = 2, 3
	if p.Quiet {
		return errorsOnly
	}
	return normal + p.Verbose
}
