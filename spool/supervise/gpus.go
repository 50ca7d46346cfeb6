package supervise

import (
	"slices"

	"sloop/compat/job"
	"sloop/compat/jobenv"
	"sloop/runner"
	"sloop/runner/gpu"
	"sloop/spool/steps"
	"sloop/spool/supervise/standin"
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
	// missing is how many a step asked for on the node, if it did not take the job's.
	missing *int
}

// showGPUs sets the variables that show a process its GPUs, and hide the others.
func (a *attempt) showGPUs(env *jobenv.Env, view gpuView) {
	devices := a.realGPUs()
	env.Unset(standin.GPUsVariable)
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
		if a.setting.Open && a.setting.Host.OfferedGPUs() == nil {
			a.showMissingGPUs(env, view)
		}
		env.Unset(gpu.Hiding...) // the submitter's would filter the job's once more
		env.Add(gpu.Variables(devices, a.stillPresent(view.onHost()), visible)...)
	case len(view.bound) > 0:
		a.showPretendGPUs(env, view)
	case a.setting.Open:
		a.showMissingGPUs(env, view)
	}
}

// pretendsGPUs reports whether a node has GPUs that are only numbers.
func (a *attempt) pretendsGPUs(node string) bool {
	return len(a.realGPUs()) == 0 && (slices.Contains(a.setting.GPUNodes, node) || a.setting.Open && a.setting.Runner.PretendGPUs)
}

func (a *attempt) showPretendGPUs(env *jobenv.Env, view gpuView) {
	numbers := view.bound
	if a.setting.Runner.GPUsFromZero {
		numbers = view.fromZero()
	}
	gpus := make([]standin.GPU, len(numbers))
	for i, number := range numbers {
		gpus[i] = standin.GPU{Index: number, Type: a.askedGPUType()}
		for _, grant := range view.share.GRES {
			if grant.Name == job.GPU && grant.Type != "" && slices.Contains(grant.Devices, view.bound[i]) {
				gpus[i].Type = grant.Type
			}
		}
	}
	env.Set(cudaVariable, jobenv.List(numbers))
	env.Set(standin.GPUsVariable, standin.ListGPUs(gpus))
}

func (a *attempt) askedGPUType() string {
	for _, asked := range a.job().GRES {
		if asked.Name == job.GPU {
			return asked.Type
		}
	}
	return ""
}

// showMissingGPUs gives a job that runs on the CPU the variables of the GPUs that it asked for, and no device.
func (a *attempt) showMissingGPUs(env *jobenv.Env, view gpuView) {
	at := slices.IndexFunc(a.components, func(c *component) bool { return c.job.Allocation == view.allocation })
	count := gpusAskedOn(a.components[max(at, 0)].job.GRES, view.allocation.Shares, view.node)
	if count == 0 {
		return
	}
	env.Set(cudaVariable, "")
	if view.missing != nil {
		count = min(count, *view.missing)
	}
	if count > 0 {
		env.Set(view.variable, jobenv.List(firstNumbers(count)))
		env.SetInt("SLURM_GPUS_ON_NODE", count)
	}
}

// gpusAskedOn is how many of the GPUs that are asked for fall on one of the shares.
func gpusAskedOn(asked []job.GRESRequest, shares []job.Share, node int) int {
	const most = 1024
	var per [job.PerJob + 1]int
	for _, g := range asked {
		if g.Name == job.GPU && g.Per <= job.PerJob {
			per[g.Per] += int(min(g.Count, int64(most*len(shares))))
		}
	}
	evenPart := (per[job.PerJob] + len(shares) - 1 - node) / len(shares)
	return min(most, max(per[job.PerNode], per[job.PerSocket], per[job.PerTask]*shares[node].Tasks, evenPart))
}

func firstNumbers(count int) []int {
	numbers := make([]int, count)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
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
