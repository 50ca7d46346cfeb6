package supervise

import (
	"slices"

	"sloop/compat/job"
	"sloop/compat/jobenv"
	"sloop/runner"
	"sloop/runner/gpu"
	"sloop/spool/steps"
)

const cudaVariable = "CUDA_VISIBLE_DEVICES"

// hostGPUs remembers the host's GPUs from one job to the next.
type hostGPUs struct {
	devices []gpu.Device
	known   bool
}

// realGPUs returns the host's GPUs, or none where GPUs are only pretended.
func (s *supervisor) realGPUs() []gpu.Device {
	if !s.gpus.known && len(s.setting.Host.GPUs) > 0 {
		s.gpus = hostGPUs{devices: gpu.Discover(s.spool.GPUCache()), known: true}
	}
	return s.gpus.devices
}

// heldGPUs indexes the real GPUs of all the job's components.
func (a *attempt) heldGPUs() []int {
	held := []int{}
	for _, c := range a.components {
		held = append(held, c.job.Allocation.HostGPUs...)
	}
	return a.stillPresent(held)
}

// stillPresent leaves out a card that has gone since the job was placed.
func (a *attempt) stillPresent(indices []int) []int {
	return slices.DeleteFunc(asSet(indices), func(index int) bool { return index >= len(a.realGPUs()) })
}

// gpuView is the GPUs of one process.
type gpuView struct {
	allocation *job.Allocation
	// node indexes the allocation's shares, and share is the step's part of it.
	node  int
	share job.Share
	// bound are the node's numbers of those that the process sees.
	bound []int
	// variable is the one in which Slurm lists them.
	variable string
}

// showGPUs sets the variables that show a process its GPUs, and hide the others.
func (a *attempt) showGPUs(env *jobenv.Env, view gpuView) {
	devices := a.realGPUs()
	if slices.Contains(a.setting.GPUNodes, view.share.Node) {
		env.Unset(cudaVariable, view.variable, "SLURM_GPUS_ON_NODE", "SLURM_SHARDS_ON_NODE")
	}
	if len(view.bound) > 0 {
		env.Set(view.variable, jobenv.List(view.bound))
		env.SetInt("SLURM_GPUS_ON_NODE", len(steps.GPUsOf(view.share)))
	}
	for _, grant := range view.share.GRES {
		if grant.Name == job.Shard {
			env.SetInt("SLURM_SHARDS_ON_NODE", int(grant.Count))
		}
	}
	switch {
	case len(devices) > 0:
		var visible []int
		if a.confined.Enforced().Devices == runner.ByKernel {
			visible = a.heldGPUs()
		}
		env.Add(gpu.Variables(devices, a.stillPresent(view.onHost()), visible)...)
	case len(view.bound) > 0 && a.setting.Runner.GPUsFromZero:
		env.Set(cudaVariable, jobenv.List(view.fromZero()))
	case len(view.bound) > 0:
		env.Set(cudaVariable, jobenv.List(view.bound))
	}
}

// fromZero numbers the GPUs that the process sees among the job's own, as behind a fence.
func (v gpuView) fromZero() []int {
	own := steps.GPUsOf(v.allocation.Shares[v.node])
	numbers := make([]int, len(v.bound))
	for i, device := range v.bound {
		numbers[i] = slices.Index(own, device)
	}
	return numbers
}

// onHost indexes the host's GPUs behind those that the process sees.
func (v gpuView) onHost() (indices []int) {
	host := v.allocation.HostGPUs
	for node, share := range v.allocation.Shares {
		for _, grant := range share.GRES {
			for _, device := range grant.Devices[:min(len(grant.Devices), len(host))] {
				if node == v.node && slices.Contains(v.bound, device) {
					indices = append(indices, host[0])
				}
				host = host[1:]
			}
		}
	}
	return indices
}
