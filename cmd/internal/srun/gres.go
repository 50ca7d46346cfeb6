package srun

import (
	"slices"

	"sloop/compat/job"
)

// settleGRES works out what a part asks of generic resources. The job's
// variables count as options, but for those that a typed option replaces.
func (s *step) settleGRES(p *part) {
	if !s.alone && p.GPUs(job.PerSocket) > 0 {
		s.call.Infof("warning: Ignoring --gpus-per-socket because it can only be specified at job allocation time, not during step allocation.")
	}
	replaced := typed(p.Options, "gpus") && p.Given("gpus-per-node") && !typed(p.Options, "gpus-per-node")
	p.shape.GRES = slices.DeleteFunc(slices.Clone(p.GRES), func(r job.GRESRequest) bool {
		return p.NoGRES || r.Count == 0 || r.Per == job.PerSocket || r.Per == job.PerNode && r.Name == job.GPU && replaced
	})
	p.shape.InheritsGRES = !p.NoGRES && !slices.ContainsFunc(p.GRES, func(r job.GRESRequest) bool { return r.Per != job.PerSocket })
}

// checkGRES finds what is at odds in the GRES of a part whose tasks are counted.
func (p *part) checkGRES() error {
	shape := &p.shape
	unknown := func(r job.GRESRequest) bool {
		return r.Name != job.GPU && !slices.ContainsFunc(p.record.GRES, func(held job.GRESRequest) bool { return held.Name == r.Name })
	}
	named := func(typed bool) bool {
		return slices.ContainsFunc(shape.GRES, func(r job.GRESRequest) bool { return r.Name == job.GPU && (r.Type != "") == typed })
	}
	switch {
	case named(true) && named(false):
		return failuref("Invalid GRES specification (with and without type identification)")
	case slices.ContainsFunc(shape.GRES, unknown):
		return job.ErrInvalidGRES
	case shape.TasksPerGPU == 0 || shape.GPUCount() > 0:
	case shape.Tasks == 0:
		return job.Refuse("Unspecified error", "_handle_ntasks_per_tres_step: ntasks_per_tres was specified, but there was "+
			"either no task count or no GPU specification to go along with it, or both were already specified.")
	case shape.Tasks%shape.TasksPerGPU != 0:
		return job.ErrInvalidGRES
	}
	return nil
}
