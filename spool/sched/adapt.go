package sched

import (
	"fmt"
	"slices"

	"sloop/compat/job"
	"sloop/compat/unit"
	"sloop/spool/sched/place"
)

func madeAtAdmission(a job.Adaptation) bool {
	return slices.Contains([]job.Rule{job.RuleName, job.RuleCPUs, job.RuleMemory, job.RuleNodes, job.RuleGPUs}, a.Rule)
}

// adapt records an adaptation or, if admission is strict, refuses the job with code.
func (a *admission) adapt(code job.Code, adaptation job.Adaptation) error {
	if a.how.Strict {
		return job.Refuse(code, "SLOOP_STRICT forbids this adaptation: "+adaptation.Text)
	}
	a.job.Adaptations = append(a.job.Adaptations, adaptation)
	return nil
}

// adaptSize records how the job is made to fit the host of an open cluster.
func (a *admission) adaptSize() error {
	d := &a.requests[0].demand
	if d.MinNodes > maxPretendNodes {
		return job.Refuse(ErrNodeCount, fmt.Sprintf("a job can have at most %d pretend nodes", maxPretendNodes))
	}
	if d.GPUs() > maxPretendGPUs {
		return job.Refuse(job.ErrInvalidGRES, fmt.Sprintf("a job can ask for at most %d GPUs", maxPretendGPUs))
	}
	cpus, memory := a.pretendSize(d)
	if max(cpus, d.LeastTasks()) > job.MaxPretendCPUs {
		return job.Refuse(job.ErrTooManyCPUs, fmt.Sprintf("a job can ask for at most %d CPUs or tasks", job.MaxPretendCPUs))
	}
	for _, adaptation := range append(a.sizeAdaptations(d, cpus, memory), a.gpuAdaptations(d)...) {
		if err := a.adapt(job.ErrNodeConfiguration, adaptation); err != nil {
			return err
		}
	}
	return nil
}

func (s *site) sizeAdaptations(d *place.Demand, cpus int, memory job.Megabytes) []job.Adaptation {
	host := s.nodes[0]
	var adaptations []job.Adaptation
	if d.MinNodes > 1 {
		adaptations = append(adaptations, job.Adaptation{
			Rule: job.RuleNodes, Text: fmt.Sprintf("asked for %d nodes and gets pretend ones, all on this host", d.MinNodes),
		})
	}
	if cpus > host.CPUs {
		adaptations = append(adaptations, job.Adaptation{
			Rule: job.RuleCPUs, Text: fmt.Sprintf("asked for %d CPUs and runs on this host's %d", cpus, host.CPUs),
		})
	}
	if memory > host.Memory {
		adaptations = append(adaptations, job.Adaptation{
			Rule: job.RuleMemory, Text: fmt.Sprintf("asked for %s of memory and is held to this host's %s", unit.Memory(memory), unit.Memory(host.Memory)), ChangesResult: true,
		})
	}
	return adaptations
}

func (s *site) gpuAdaptations(d *place.Demand) []job.Adaptation {
	asked, present := d.GPUs(), len(s.gpus)
	if slices.ContainsFunc(d.Needs, func(n place.Need) bool { return dividesGPU(n.Name) }) {
		asked = max(asked, 1)
	}
	fewer := func(text string) []job.Adaptation {
		return []job.Adaptation{{Rule: job.RuleGPUs, Text: "asked for " + text, ChangesResult: true}}
	}
	wish := s.hostGPUWish(d)
	switch {
	case asked == 0 || present == 0 && s.Runner.PretendGPUs:
		return nil
	case present == 0:
		return fewer(unit.Counted(asked, "GPU") + " and runs on the CPU, as this host has none")
	case asked > present:
		return fewer(fmt.Sprintf("%d GPUs and gets this host's %d", asked, present))
	case s.leastMemory(s.suitableGPUs(wish)) < wish.memory:
		return fewer(fmt.Sprintf("%s of GPU memory and gets a smaller GPU", unit.Memory(wish.memory)))
	}
	if slices.ContainsFunc(s.suitableGPUs(wish), func(i int) bool { return !s.Host.GPUs[i].Is(wish.kind) }) {
		return []job.Adaptation{{Rule: job.RuleName, Text: "asked for GPUs of type " + wish.kind + " and gets those that this host has"}}
	}
	return nil
}
