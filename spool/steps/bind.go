package steps

import (
	"fmt"
	"slices"

	"sloop/compat/binding"
	"sloop/compat/job"
)

// bind gives each task its part of its node's share.
func (p *Pool) bind(want *demand, lease *Lease, ranks []int) {
	cpuBinding, _ := binding.ParseCPU(want.CPUBind) // srun has refused a bad one, and an empty one binds by default
	gpuBinding := binding.ParseGPU(want.GPUBind)
	lease.Tasks = make([]job.TaskPlace, len(ranks))
	placed := make([]int, len(lease.Shares))
	for rank, at := range ranks {
		share, nth := lease.Shares[at], placed[at]
		gpus := GPUsOf(share)
		if have := p.nodes[lease.Nodes[at]].gpusIn(lease.holds[at].takes); len(have) > 0 {
			var warnings []string
			gpus, warnings = bindGPUs(gpuBinding, want.GPUBind, nth, have)
			for _, text := range warnings {
				lease.Warnings = append(lease.Warnings, Warning{rank, text})
			}
		}
		lease.Tasks[rank] = job.TaskPlace{Node: at, CPUs: want.bindCPUs(cpuBinding, nth, share), GPUs: gpus}
		placed[at]++
	}
}

// bindGPUs returns the GPUs of a node's nth task under b, which was given as
// text. A task that would get none gets the first.
func bindGPUs(b binding.Binding, text string, nth int, have []int) (gpus []int, warnings []string) {
	gpus = have
	switch b.Method {
	case binding.PerTask:
		gpus = have[min(nth*b.Count(), len(have)):min((nth+1)*b.Count(), len(have))]
		if len(gpus) < b.Count() {
			warnings = append(warnings, fmt.Sprintf("Not enough gres to bind %d per task", b.Count()))
		}
	case binding.Single:
		gpus = runOf(have, nth/b.Count(), 1)
		if len(have) > 1 && nth >= len(have)*b.Count() {
			const noSlot = "_get_single_usable_gres Can't find free slot for local_proc_id = %d, continue using block distribution"
			return runOf(have, nth, 1), []string{fmt.Sprintf(noSlot, nth)}
		}
	case binding.MapGPU, binding.MaskGPU:
		gpus = b.Listed(nth, have)
	}
	if len(gpus) > 0 {
		return asSet(gpus), warnings
	}
	return have[:1], append(warnings, fmt.Sprintf("Bind request gres/gpu:%.200s does not specify any devices within the "+
		"allocation for task %d. Binding to the first device in the allocation instead.", text, nth))
}

// bindCPUs returns the CPUs of a node's nth task. Left to itself, Slurm binds tasks
// only where they fill the step's share exactly.
func (d *demand) bindCPUs(b binding.Binding, nth int, share job.Share) []int {
	threads, used := share.Core(&d.Resources)
	each := d.cpusPerTask() * threads / used
	switch {
	case b.Method == binding.MapCPU || b.Method == binding.MaskCPU:
		if listed := b.Listed(nth, share.CPUs); len(listed) > 0 {
			return listed
		}
	case b.Method != "":
	case b.Unit == binding.Cores || b.Unit == binding.Threads,
		b.Unit == "" && share.Tasks*each == len(share.CPUs) && !d.Launcher:
		return runOf(share.CPUs, nth, each)
	}
	return share.CPUs
}

// runOf returns the nth run of so many of numbers, going round, as a sorted set.
func runOf(numbers []int, nth, length int) []int {
	run := make([]int, min(length, len(numbers)))
	for i := range run {
		run[i] = numbers[(nth*length+i)%len(numbers)]
	}
	return asSet(run)
}

func asSet(numbers []int) []int { return slices.Compact(slices.Sorted(slices.Values(numbers))) }
