package dump

import (
	"cmp"
	"slices"

	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/compat/tree"
	"sloop/spool/cluster"
)

// resources describes what a job holds, core by core.
func (d *Document) resources(j *job.Job) {
	shares := jobtext.Shares(j)
	if shares == nil {
		d.Null("job_resources")
		return
	}
	d.Object("job_resources", func() {
		d.since(v45).Words("select_type", "CR_CORE_MEMORY")
		d.before(v45).Words("select_type", "CORE")
		d.count("nodes.count", len(shares))
		d.Words("nodes.select_type", "ONE_ROW")
		d.Text("nodes.list", jobtext.NodeList(shares))
		d.Bool("nodes.whole", j.Sized().Sharing == job.Exclusive || j.Sharing == job.ExclusiveUser)
		index := 0
		tree.Each(d.Writer, "nodes.allocation", shares, func(share job.Share) {
			d.count("index", index)
			d.share(j, share)
			index++
		})
		d.count("cpus", job.Total(shares).CPUs)
		d.optional("threads_per_core", int64(jobtext.Topology(j).ThreadsPerCore))
	})
}

// usedBySteps is what the steps that srun made hold of a node. Slurm marks the
// cores of a step only if it leaves some of the job's free.
func usedBySteps(j *job.Job, node string) (shares, marked []job.Share) {
	for _, step := range j.Steps {
		for _, share := range step.Shares {
			if !step.ID.Numbered() || step.State.Ended() || share.Node != node {
				continue
			}
			shares = append(shares, share)
			if job.Total(step.Shares).CPUs < jobtext.Size(j).CPUs {
				marked = append(marked, share)
			}
		}
	}
	return shares, marked
}

func (d *Document) share(j *job.Job, share job.Share) {
	steps, marked := usedBySteps(j, share.Node)
	used := job.Total(steps)
	d.Text("name", share.Node)
	d.count("cpus.count", len(share.CPUs))
	d.count("cpus.used", min(used.CPUs, len(share.CPUs)))
	d.Int("memory.used", int64(min(used.Memory, share.Memory)))
	d.Int("memory.allocated", int64(share.Memory))
	sockets, cores, threads := d.shapeOf(share)
	d.List("sockets", func() {
		for socket := range sockets {
			d.Object("", func() {
				d.count("index", socket)
				d.cores(share, marked, socket*cores*threads, cores, threads)
			})
		}
	})
}

func (d *Document) cores(held job.Share, steps []job.Share, firstCPU, cores, threads int) {
	d.List("cores", func() {
		for core := range cores {
			has := func(share job.Share) bool {
				_, ok := slices.BinarySearch(share.CPUs, firstCPU+core*threads)
				return ok
			}
			d.Object("", func() {
				d.count("index", core)
				d.flags("status", flag{"UNALLOCATED", !has(held)}, flag{"ALLOCATED", has(held)}, flag{"IN_USE", slices.ContainsFunc(steps, has)})
			})
		}
	})
}

// shapeOf counts the sockets of a share's node, the cores of each, and their threads.
func (d *Document) shapeOf(share job.Share) (sockets, cores, threads int) {
	// The open cluster has no record of the nodes that it makes up for a job.
	node := cmp.Or(d.cluster.Node(share.Node), &cluster.Node{})
	sockets, threads = max(1, node.Sockets), max(1, node.ThreadsPerCore)
	return sockets, max(node.CPUs, len(share.CPUs)) / sockets / threads, threads
}
