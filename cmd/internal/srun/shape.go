package srun

import (
	"path"

	"sloop/compat/job"
	"sloop/spool/contain"
	"sloop/spool/wire"
)

// request is what to ask the supervisor for the i-th part, once those before it are granted.
func (s *step) request(i int) (*wire.StepRequest, error) {
	p := s.parts[i]
	request := &wire.StepRequest{
		Job: p.record.ID, Name: path.Base(p.Operands[0]), SubmitLine: s.caller.Line[:min(len(s.caller.Line), wire.MaxStepText)],
		Immediate: p.Immediate == job.Second, OOMKillsStep: p.OOMKillStep == job.Yes, Container: p.Container, NoKill: p.NoKill,
	}
	if contain.Wanted(p.Container) {
		if err := contain.Check(p.Container, s.job.Setting.Runner.ContainerEngine); err != nil {
			return nil, err
		}
	}
	if typed(p.Options, "job-name") {
		request.Name = p.Name
	}
	if i > 0 {
		request.Number = &s.id
	}
	s.announceJob(p)
	if p.Interactive {
		request.Name, request.Interactive = job.InteractiveStep.String(), true
		return request, nil
	}
	if !s.alone {
		request.TimeLimit = p.TimeLimit
		if s.dividesJob() {
			request.HetPart = i + 1
		}
	}
	if err := s.settleShape(i); err != nil {
		return nil, err
	}
	request.StepShape, request.Notes = p.shape, s.notes(p)
	return request, nil
}

// settleShape turns the i-th part's options into its shape.
func (s *step) settleShape(i int) error {
	p := s.parts[i]
	p.shape = job.StepShape{
		Resources: p.Resources, Relative: p.Relative, Overlap: p.Overlap, Launcher: p.ExternalLauncher,
		GPUBind: p.gpuBind(), CPUBind: p.Text("cpu-bind"),
	}
	s.settleGRES(p)
	if s.alone {
		p.fillJob()
	} else if err := s.fitJob(i); err != nil {
		return err
	}
	if err := p.checkGRES(); err != nil {
		return err
	}
	p.shape.Exact = s.exact(p)
	if p.Distribution == nil {
		p.shape.Distribution = s.defaultLayout(p)
	}
	return nil
}

// exact reports whether the part takes only the CPUs that its tasks need.
func (s *step) exact(p *part) bool {
	// A step that made its job, and does not count its tasks, has all of that job.
	exclusive := p.Sharing == job.Exclusive && (!s.alone || p.Tasks > 0 || p.TasksPerNode > 0)
	sized := p.CPUsPerTask > 0 && !p.Overcommit
	switch {
	case p.Whole && sized:
		s.infof("Ignoring --whole since -c/--cpus-per-task used")
	case p.Whole && p.CPUsPerGPU > 0:
		s.infof("Ignoring --whole since --cpus-per-gpu used")
	case sized && !p.Exact && !exclusive:
		s.verbosef("Implicitly setting --exact, because -c/--cpus-per-task given.")
	}
	return p.Exact || sized || p.CPUsPerGPU > 0 || exclusive && !p.Whole
}

// defaultLayout is picked by the part's size, and has no Text where Slurm leaves
// it open: for --mem=0, and in a job of the step's own that asks for no memory.
func (s *step) defaultLayout(p *part) *job.Distribution {
	allMemory := p.MemoryPer == job.PerNode && p.Memory == 0
	noMemory := p.Memory == 0 || p.MemoryPer == job.PerGPU
	if allMemory || noMemory && s.alone && len(s.parts) == 1 {
		return &job.Distribution{Nodes: job.Block}
	}
	method := job.Block
	if tasks := max(p.shape.Tasks, p.shape.GPUCount()*p.shape.TasksPerGPU); 0 < tasks && tasks <= p.shape.MinNodes {
		method = job.Cyclic
	}
	return &job.Distribution{Nodes: method, Text: string(method)}
}

// fitJob shapes the i-th part of a step in a job that is running already.
func (s *step) fitJob(i int) error {
	p := s.parts[i]
	if p.Given("begin") {
		s.call.Errorf("--begin is ignored because nodes are already allocated.")
	}
	if s.dividesJob() {
		if err := p.avoid(s.parts[:i]); err != nil {
			return err
		}
	}
	if err := s.settleCounts(p); err != nil {
		return err
	}
	if err := s.matchHardware(p); err != nil {
		return p.refusal(err)
	}
	return nil
}
