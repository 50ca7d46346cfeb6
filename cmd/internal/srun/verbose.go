package srun

import (
	"cmp"
	"fmt"
	"strings"

	"sloop/compat/binding"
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

// announceJob tells, for --verbose, what a part is about to ask of.
func (s *step) announceJob(p *part) {
	if s.options.Verbose == 0 {
		return
	}
	shares := p.record.Allocation.Shares
	nodes := hostlist.Compress(job.NodeNames(shares))
	if s.alone {
		s.verbosef("Nodes %s are ready for job", nodes)
	}
	s.verbosef("jobid %d: nodes(%d):`%s', cpu counts: %s", p.record.ID, len(shares), nodes, cpuCounts(p.record))
}

func (p *part) cpuBindName() string {
	b, _ := cpuBinding(p.Options) // it has been checked
	if b.Verbose {
		return list("verbose", b.Kind())
	}
	return cmp.Or(b.Kind(), "(null type)")
}

// announceLaunch tells, for --verbose, where the tasks are about to start.
func (s *step) announceLaunch() {
	if s.options.Verbose == 0 {
		return
	}
	for _, p := range s.parts {
		s.verbosef("CpuBindType=%s", p.cpuBindName())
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
func cpuCounts(j *job.Job) string {
	runs := strings.Split(jobenv.CPUsPerNode(j, j.Allocation.Shares), ",")
	for i, run := range runs {
		if !strings.HasSuffix(run, ")") {
			runs[i] += "(x1)"
		}
	}
	return strings.Join(runs, ",")
}

// announceGPUs writes among a task's errors which GPUs it has, for --gpu-bind=verbose,....
func (s *step) announceGPUs(t *task) {
	if len(t.place.GPUs) == 0 || !binding.ParseGPU(t.part.gpuBind()).Verbose {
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
