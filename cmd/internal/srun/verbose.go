package srun

import (
	"fmt"
	"strings"

	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/jobenv"
	"sloop/spool/steps"
)

func (s *step) verbosef(format string, args ...any) {
	if s.options.Verbose > 0 {
		s.call.Infof(format, args...)
	}
}

// announceLaunch tells, for --verbose, where the tasks are about to start.
func (s *step) announceLaunch() {
	if s.options.Verbose == 0 {
		return
	}
	for _, p := range s.parts {
		shares := p.record.Allocation.Shares
		nodes := hostlist.Compress(job.NodeNames(shares))
		if s.alone {
			s.verbosef("Nodes %s are ready for job", nodes)
		}
		s.verbosef("jobid %d: nodes(%d):`%s', cpu counts: %s", p.record.ID, len(shares), nodes, cpuCounts(shares))
		binding, _ := parseCPUBind(p.Text("cpu-bind")) // it has been checked
		s.verbosef("CpuBindType=%s", binding.typeName())
		group(p.tasks, nodeOf, func(node string, ranks []uint32) {
			list := rankList(ranks)
			if len(ranks) > 1 {
				list = "[" + list + "]"
			}
			s.verbosef("launching %s on host %s, %d tasks: %s", s.nameOf(p), node, len(ranks), list)
		})
	}
}

// announceStarted follows announceLaunch once the tasks have been handed over.
func (s *step) announceStarted() {
	if s.options.Verbose > 0 {
		group(s.tasks, nodeOf, func(node string, ranks []uint32) { s.verbosef("Node %s, %d tasks started", node, len(ranks)) })
	}
}

func nodeOf(t *task) string { return t.node }

// cpuCounts differs from the variable's form in writing "(x1)" too.
func cpuCounts(shares []job.Share) string {
	counts := make([]int, len(shares))
	for i, share := range shares {
		counts[i] = len(share.CPUs)
	}
	runs := strings.Split(jobenv.PerNode(counts), ",")
	for i, run := range runs {
		if !strings.HasSuffix(run, ")") {
			runs[i] += "(x1)"
		}
	}
	return strings.Join(runs, ",")
}

// announceGPUs writes among a task's errors which GPUs it has, for --gpu-bind=verbose,....
func (s *step) announceGPUs(t *task) {
	if !strings.HasPrefix(t.part.gpuBind(), "verbose,") || len(t.place.GPUs) == 0 {
		return
	}
	mask := func(gpus []int) (bits uint64) {
		for _, gpu := range gpus {
			bits |= 1 << gpu
		}
		return bits
	}
	all, list := steps.GPUsOf(t.part.grant.Step.Shares[t.place.Node]), jobenv.List(t.place.GPUs)
	s.log(t, fmt.Sprintf("gpu-bind: usable_gres=0x%X; bit_alloc=0x%X; local_inx=0; global_list=%s; local_list=%s",
		mask(t.place.GPUs), mask(all), list, list))
}
