package live

import (
	"cmp"
	"slices"
	"strconv"

	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/compat/option"
	"sloop/spool/sched"
)

// The parts of an update that change the size of a job.

const (
	errCPUCount   job.Code = "CPU count specification invalid"
	errNoExtern   job.Code = "Requested operation requires extern step"
	pendingSizing          = whilePending | sizing
)

// countEdits change the numbers of CPUs, nodes and tasks.
func (a *jobUpdate) countEdits() []edit {
	p := a.patch
	return []edit{
		with(pendingSizing, p.MinCPUsPerNode, a.setCPUsPerNode),
		with(pendingSizing, p.CPUs, a.setCPUs),
		with(pendingSizing, p.CPUsPerTask, a.setCPUsPerTask),
		with(sizing, p.Nodes, a.setNodes),
		with(pendingSizing, p.Tasks, a.setTasks),
	}
}

// nodeEdits change what a job needs of each node.
func (a *jobUpdate) nodeEdits() []edit {
	p, j := a.patch, a.job
	return []edit{
		a.memoryEdit(p.MemoryPerCPU, job.PerCPU),
		a.memoryEdit(p.MemoryPerNode, job.PerNode),
		assign(whilePending, p.TmpDisk, &j.TmpDisk),
		a.topologyEdit(p.SocketsPerNode, func(t *job.Topology) *int { return &t.SocketsPerNode }),
		a.topologyEdit(p.CoresPerSocket, func(t *job.Topology) *int { return &t.CoresPerSocket }),
		a.topologyEdit(p.ThreadsPerCore, func(t *job.Topology) *int { return &t.ThreadsPerCore }),
		assign(pendingSizing|privileged, p.Sharing, &j.Sharing),
		assign(whilePending|privileged, p.Contiguous, &j.Contiguous),
		assign(whilePending|naming, p.Constraint, &j.Constraint),
		assign(whilePending|naming, p.Prefer, &j.Prefer),
	}
}

func (a *jobUpdate) setCPUsPerNode(cpus int) error {
	if j := a.job; cpus > 0 {
		j.MinCPUsPerNode, j.CPUs = cpus, cpus*cmp.Or(a.patch.Nodes, &job.Range{Least: j.Asked.Nodes}).Least
	}
	return nil
}

func (a *jobUpdate) setCPUs(cpus job.Range) error {
	a.job.CPUs = cpus.Least
	if cpus.Most > cpus.Least {
		a.ownNotes()[job.NoteMostCPUs] = strconv.Itoa(cpus.Most)
	}
	return nil
}

func (a *jobUpdate) setCPUsPerTask(cpus int) error {
	j := a.job
	if cpus == 0 {
		return errCPUCount
	}
	// Slurm lists them under TresPerTask only if the job had some from the start.
	listed := jobtext.TRESPer(j, job.PerTask)
	if notes := a.ownNotes(); j.CPUsPerTask == 0 && a.patch.GRESPerTask == nil {
		notes[job.NoteTRESPerTask] = listed
	} else {
		delete(notes, job.NoteTRESPerTask)
	}
	j.CPUsPerTask, j.CPUs = cpus, a.leastCPUs()
	return nil
}

// leastCPUs is the job's NumCPUs so far.
func (a *jobUpdate) leastCPUs() int { return cmp.Or(a.job.CPUs, a.job.Asked.CPUs) }

func (a *jobUpdate) setNodes(nodes job.Range) error {
	j := a.job
	switch {
	case nodes.Least == 0:
		return sched.ErrNodeCount
	case j.State != job.Pending && j.TasksPerNode > 0 && nodes.Least < len(j.Allocation.Shares):
		return job.ErrNotPending // the number of its tasks would change too
	case j.State != job.Pending && nodes.Least <= len(j.Allocation.Shares):
		return a.keepNodes(job.NodeNames(j.Allocation.Shares[:nodes.Least]))
	case j.State != job.Pending:
		return job.ErrNotSupported
	}
	// Tasks that only follow from the nodes go on doing so.
	if j.TasksPerNode > 0 && (j.Tasks == 0 || j.Tasks == j.MinNodes*j.TasksPerNode) && nodes.Most <= nodes.Least {
		j.Tasks = min(j.Tasks, 1) * nodes.Least * j.TasksPerNode
		j.CPUs = cmp.Or(a.patch.CPUs, &job.Range{Least: 1}).Least
	}
	j.MinNodes, j.MaxNodes, j.NodeCounts = nodes.Least, cmp.Or(nodes.Most, nodes.Least), nil
	tasks := max(*cmp.Or(a.patch.Tasks, &j.Tasks), j.MinNodes*max(1, j.TasksPerNode))
	j.CPUs = max(tasks*max(1, j.CPUsPerTask), a.leastCPUs())
	return nil
}

func (a *jobUpdate) setTasks(tasks int) error {
	p, j := a.patch, a.job
	switch {
	case tasks == 0:
		return nil
	case tasks < j.MinNodes && p.Nodes == nil:
		return job.ErrTaskCount
	case p.CPUs == nil && p.MinCPUsPerNode == nil && p.Nodes == nil:
		j.CPUs = tasks
	}
	j.Tasks = tasks
	return nil
}

func (a *jobUpdate) setTasksPerNode(tasks int) error {
	j := a.job
	j.TasksPerNode = tasks
	if j.Tasks == 0 && j.MaxNodes <= j.MinNodes && a.patch.CPUs == nil {
		j.CPUs = tasks * max(1, j.MinNodes)
	}
	return nil
}

func (a *jobUpdate) setNodeList(list string) error {
	if a.job.State == job.Pending {
		a.job.NodeList = list
		return nil
	}
	names, err := hostlist.Expand(list)
	if err != nil {
		return sched.ErrInvalidNodeName
	}
	return a.keepNodes(names)
}

func (a *jobUpdate) memoryEdit(memory *job.Megabytes, per job.Scope) edit {
	return with(sizing, memory, func(memory job.Megabytes) error {
		if a.job.State != job.Pending {
			return errNoExtern
		}
		a.job.Memory, a.job.MemoryPer = memory, per
		delete(a.ownNotes(), job.NoteNoGPUMemory)
		return nil
	})
}

func (a *jobUpdate) topologyEdit(count *int, field func(*job.Topology) *int) edit {
	return with(pendingSizing, count, func(count int) error {
		topology := *cmp.Or(a.job.Topology, &job.Topology{})
		*field(&topology) = count
		a.job.Topology = &topology
		return nil
	})
}

// gresLists has the generic resources of a patch by what they are counted per.
func gresLists(p *job.Patch) []*string {
	return []*string{job.PerNode: p.GRESPerNode, job.PerTask: p.GRESPerTask, job.PerSocket: p.GRESPerSocket, job.PerJob: p.GRESPerJob}
}

// gresEdit changes the generic resources and what is counted per GPU, which must suit each other.
func (a *jobUpdate) gresEdit() edit {
	p, j := a.patch, a.job
	if cmp.Or(gresLists(p)...) == nil && p.CPUsPerGPU == nil && p.MemoryPerGPU == nil {
		return edit{}
	}
	return edit{whilePending | naming, func() error {
		for per, list := range gresLists(p) {
			if err := replaceGRES(&j.Resources, job.Scope(per), list); err != nil {
				return err
			}
		}
		if p.GRESPerTask != nil {
			delete(a.ownNotes(), job.NoteTRESPerTask)
		}
		j.CPUsPerGPU = *cmp.Or(p.CPUsPerGPU, &j.CPUsPerGPU)
		if j.CPUsPerGPU > 0 {
			j.CPUs = 0 // they follow from the GPUs
		}
		if p.MemoryPerGPU != nil {
			j.Memory, j.MemoryPer = *p.MemoryPerGPU, job.PerGPU
			delete(a.ownNotes(), job.NoteNoGPUMemory)
		}
		return checkGRESBasis(&j.Resources)
	}}
}

func replaceGRES(r *job.Resources, per job.Scope, list *string) error {
	if list == nil {
		return nil
	}
	asked, err := option.ParseGRES(*list, per)
	others := slices.DeleteFunc(slices.Clone(r.GRES), func(g job.GRESRequest) bool { return g.Per == per })
	r.GRES = append(others, asked...)
	return err
}

// checkGRESBasis refuses an amount per GPU or per socket where the job has no number of those.
func checkGRESBasis(r *job.Resources) error {
	hasGPUs := slices.ContainsFunc(r.GRES, func(g job.GRESRequest) bool { return g.Name == job.GPU && g.Count > 0 })
	perSocket := slices.ContainsFunc(r.GRES, func(g job.GRESRequest) bool { return g.Per == job.PerSocket })
	if !hasGPUs && (r.CPUsPerGPU > 0 || r.MemoryPer == job.PerGPU) || perSocket && (r.Topology == nil || r.Topology.SocketsPerNode == 0) {
		return job.ErrInvalidGRES
	}
	return nil
}

// shownSize is what Slurm reports as requested after a patch. It brings up to date
// only the figures that the patch bears on directly, although the job gets all
// that it now asks for.
func (a *jobUpdate) shownSize() job.Size {
	p, j, old, fresh := a.patch, a.job, a.before.Asked, a.job.Asked
	size := fresh
	size.NodeCPUs = max(*cmp.Or(p.MinCPUsPerNode, &old.NodeCPUs), j.TasksPerNode)
	size.Nodes, size.Memory = old.Nodes, old.Memory
	size.CPUs = cmp.Or(j.CPUs, old.CPUs)
	if j.CPUs == 0 && j.CPUsPerGPU > 0 {
		size.CPUs = fresh.CPUs
	}
	if p.Nodes != nil {
		size.Nodes = j.MinNodes
	}
	if p.Tasks == nil && cmp.Or(gresLists(p)...) == nil {
		size.GPUs = old.GPUs
	}
	if j.Tasks > 0 {
		size.Tasks = j.Tasks
	} else if p.TasksPerNode != nil && j.MaxNodes > j.MinNodes {
		size.Tasks = old.Tasks
	}
	grown := p.Nodes != nil && size.CPUs > old.CPUs && (p.CPUs == nil || size.CPUs > p.CPUs.Least)
	switch {
	case !grown && p.MemoryPerCPU == nil && p.MemoryPerNode == nil:
	case j.MemoryPer == job.PerCPU && j.Memory > 0:
		size.Memory = j.Memory * job.Megabytes(size.CPUs)
	case j.MemoryPer == job.PerNode && j.Memory > 0:
		size.Memory = j.Memory * job.Megabytes(size.Nodes)
	default:
		size.Memory = fresh.Memory
	}
	// Only a number of tasks that came with the submission bounds the nodes.
	if a.before.Tasks == 0 && j.MaxNodes == 0 {
		size.MostNodes = 0
		if j.CPUsPerTask <= 1 && j.TasksPerNode == 0 {
			size.MostNodes = size.LeastNodes
		}
	}
	return size
}

// checkCPUsExist tells of a pending job that wants more CPUs than any of its partitions has.
func (q *Queue) checkCPUsExist(j *job.Job) error {
	if q.cluster.Open || j.State != job.Pending {
		return nil
	}
	cpusOf := make(map[string]int, len(q.cluster.Nodes))
	for _, node := range q.cluster.Nodes {
		cpusOf[node.Name] = node.CPUs
	}
	for _, partition := range q.cluster.Partitions {
		total := 0
		for _, name := range partition.Nodes {
			total += cpusOf[name]
		}
		if total >= jobtext.Size(j).CPUs && slices.Contains(j.Partitions, partition.Name) {
			return nil
		}
	}
	return sched.ErrPartitionConfig
}
