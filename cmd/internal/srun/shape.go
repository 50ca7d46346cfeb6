package srun

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/option"
	"sloop/spool/contain"
	"sloop/spool/wire"
)

// request is what to ask the supervisor for the i-th part, once those before it are granted.
func (s *step) request(i int) (*wire.StepRequest, error) {
	p := s.parts[i]
	request := &wire.StepRequest{
		Job: p.record.ID, Name: path.Base(p.Operands[0]), SubmitLine: s.caller.Line[:min(len(s.caller.Line), wire.MaxStepText)],
		Immediate: p.Immediate == job.Second, OOMKillsStep: p.OOMKillStep == job.Yes, Container: p.Container,
	}
	if contain.Wanted(p.Container) {
		if err := contain.Check(p.Container, s.job.Setting.Runner.ContainerEngine); err != nil {
			return nil, err
		}
	}
	if typed(p.Options, "job-name") || s.alone && p.Given("job-name") {
		request.Name = p.Name
	}
	if i > 0 {
		request.Number = &s.id
	}
	if p.Interactive {
		request.Name, request.Interactive = job.InteractiveStep.String(), true
		return request, nil
	}
	request.StepShape = job.StepShape{
		Resources: p.Resources, NoGRES: p.NoGRES, Relative: p.Relative, Overlap: p.Overlap, Launcher: p.ExternalLauncher,
		GPUBind: p.gpuBind(), CPUBind: p.Text("cpu-bind"), Exact: s.exact(p),
	}
	if s.alone {
		fill(&request.StepShape, p.record)
		if p.Distribution == nil && !s.choosesLayout(p) {
			request.Distribution = &job.Distribution{Nodes: job.Block}
		}
		return request, nil
	}
	if p.Given("begin") {
		s.call.Errorf("--begin is ignored because nodes are already allocated.")
	}
	request.TimeLimit, request.GRES = p.TimeLimit, s.gres(p)
	if len(s.parts) > 1 && len(s.job.Components) == 1 {
		request.HetPart = i + 1
		if err := s.avoidEarlierParts(i, &request.StepShape); err != nil {
			return nil, err
		}
	}
	if err := s.fit(p, &request.StepShape); err != nil {
		return nil, err
	}
	if err := s.matchHardware(p, &request.StepShape); err != nil {
		return nil, p.refusal(err)
	}
	return request, nil
}

// gres is what a step in a running job asks of its generic resources. GPUs that
// are typed replace those that the job's variables count.
func (s *step) gres(p *part) []job.GRESRequest {
	if p.GPUs(job.PerSocket) > 0 {
		s.call.Infof("warning: Ignoring --gpus-per-socket because it can only be specified at job allocation time, not during step allocation.")
	}
	own := slices.ContainsFunc([]string{"gpus", "gpus-per-node", "gpus-per-task"}, func(long string) bool { return typed(p.Options, long) })
	ownGRES := typed(p.Options, "gres") && strings.Contains(p.Text("gres"), job.GPU)
	return slices.DeleteFunc(slices.Clone(p.GRES), func(r job.GRESRequest) bool {
		inherited := r.Per == job.PerJob && !typed(p.Options, "gpus") ||
			r.Per == job.PerNode && r.Name == job.GPU && !typed(p.Options, "gpus-per-node") && !ownGRES
		return r.Per == job.PerSocket || inherited && (own || ownGRES)
	})
}

func (p *part) gpuBind() string {
	if binding := p.GPUBind(); binding != "" || p.TasksPerGPU == 0 {
		return binding
	}
	return fmt.Sprint("single:", p.TasksPerGPU)
}

// exact reports whether the part takes only the CPUs that its tasks need.
func (s *step) exact(p *part) bool {
	if jobs, err := strconv.Atoi(os.Getenv("SLURM_CPUS_PER_TASK")); err == nil && !s.alone && p.CPUsPerTask > jobs && p.record.HetID == 0 {
		s.infof("Job step's --cpus-per-task value exceeds that of job (%d > %d). Job step may never run.", p.CPUsPerTask, jobs)
	}
	if p.CPUsPerTask > 0 && p.Whole {
		s.infof("Ignoring --whole since -c/--cpus-per-task used")
	}
	// A step that made its job, and does not count its tasks, has all of that job.
	exclusive := p.Sharing == job.Exclusive && (!s.alone || p.Tasks > 0 || p.TasksPerNode > 0)
	return p.Exact || p.CPUsPerTask > 0 || !p.Whole && (p.CPUsPerGPU > 0 || exclusive)
}

// choosesLayout reports whether a step with no --distribution has one picked by
// its size. In a job of its own, Slurm does that only along with a memory request.
func (s *step) choosesLayout(p *part) bool {
	return !s.alone || len(s.parts) > 1 || p.Memory > 0 && p.MemoryPer != job.PerGPU
}

// fill shapes a step that is all of a job that was made for it.
func fill(shape *job.StepShape, record *job.Job) {
	nodes := len(record.Allocation.Shares)
	if shape.Tasks > 0 {
		nodes = min(nodes, shape.Tasks)
	}
	shape.MinNodes, shape.MaxNodes, shape.Exclude, shape.Relative = nodes, nodes, "", nil
	if !arbitrary(shape) {
		shape.NodeList = ""
	}
}

func arbitrary(shape *job.StepShape) bool {
	return shape.Distribution != nil && shape.Distribution.Nodes == job.Arbitrary
}

// avoidEarlierParts keeps the parts of a step in an ordinary job on different nodes.
func (s *step) avoidEarlierParts(i int, shape *job.StepShape) error {
	var taken []string
	for _, earlier := range s.parts[:i] {
		taken = append(taken, job.NodeNames(earlier.grant.Step.Shares)...)
	}
	if !typed(s.parts[i].Options, "nodes") {
		shape.MinNodes, shape.MaxNodes = 1, 1
	}
	if all := len(s.parts[i].record.Allocation.Shares); len(taken)+shape.MinNodes > all {
		return failuref("Allocation failure of %d nodes: job size of %d, already allocated %d nodes to previous components.",
			shape.MinNodes, all, len(taken))
	}
	if shape.Exclude != "" {
		taken = append(taken, shape.Exclude)
	}
	shape.Exclude = strings.Join(taken, ",")
	return nil
}

// fit settles the counts of a step in a running job, where options and the
// job's variables may be at odds.
func (s *step) fit(p *part, shape *job.StepShape) error {
	listed, listErr := hostlist.Expand(shape.NodeList)
	excluded, excludeErr := hostlist.Expand(shape.Exclude)
	if listErr != nil || excludeErr != nil {
		return fatal("Invalid node list specified")
	}
	nodes := job.NodeNames(p.record.Allocation.Shares)
	all := len(nodes)
	usable := len(slices.DeleteFunc(nodes, func(node string) bool { return slices.Contains(excluded, node) }))
	if i := slices.IndexFunc(listed, func(node string) bool { return slices.Contains(excluded, node) }); i >= 0 && usable > 0 {
		return job.Refuse("Job not submitted.", "Requested node "+listed[i]+" is also in the excluded list.")
	}
	named := s.settleCounts(p, shape, listed)
	least := max(1, shape.MinNodes)
	switch {
	case shape.Relative != nil && *shape.Relative+least > all:
		origin := "--nodes"
		if p.Source("nodes") == option.FromEnvironment {
			origin = "SLURM_JOB_NUM_NODES"
		}
		return failuref("--relative and %s option incompatible with count of allocated nodes (%d+%d>%d)", origin, *shape.Relative, least, all)
	case usable == 0:
		return failuref("Hostlist is empty!  Can't run job.")
	case least > usable && usable < all:
		return job.Refuse("Are required nodes explicitly excluded?", fmt.Sprintf("Only allocated %d nodes asked for %d", usable, least))
	case least > usable:
		return failuref("Only allocated %d nodes asked for %d", usable, least)
	case shape.MaxNodes > 0 && named > shape.MaxNodes:
		return p.refusal(job.ErrNodeConfiguration)
	}
	if shape.Relative != nil {
		usable -= *shape.Relative
	}
	if most := cmp.Or(shape.MaxNodes, usable); shape.TasksPerNode > 0 && shape.Tasks > shape.TasksPerNode*most {
		s.call.Infof("warning: can't honor --ntasks-per-node set to %d which doesn't match the requested tasks %d "+
			"with the maximum number of requested nodes %d. Ignoring --ntasks-per-node.", shape.TasksPerNode, shape.Tasks, most)
		shape.TasksPerNode = 0
	}
	if shape.MinNodes == 0 && shape.TasksPerNode == 0 {
		shape.MinNodes = min(usable, cmp.Or(shape.Tasks, usable))
		shape.MaxNodes = shape.MinNodes
	}
	return nil
}

// settleCounts works out the nodes and the tasks from each other, and returns
// how many different nodes are listed.
func (s *step) settleCounts(p *part, shape *job.StepShape, listed []string) (distinct int) {
	distinct = len(slices.Compact(slices.Sorted(slices.Values(listed))))
	nodesTyped, tasksTyped := typed(p.Options, "nodes"), typed(p.Options, "ntasks")
	if !nodesTyped && shape.Distribution != nil && shape.Distribution.Pack == job.Yes {
		shape.MinNodes, shape.MaxNodes = 1, 0
	}
	if arbitrary(shape) && distinct > 0 || !nodesTyped && distinct > shape.MinNodes {
		shape.MinNodes, shape.MaxNodes = distinct, distinct
	}
	switch {
	case tasksTyped:
	case arbitrary(shape):
		shape.Tasks = len(listed)
	case nodesTyped && shape.TasksPerNode > 0 && shape.MaxNodes > shape.MinNodes:
		shape.Tasks = 0 // it follows from the nodes that are granted
	case nodesTyped && shape.TasksPerNode > 0:
		shape.Tasks = shape.MinNodes * shape.TasksPerNode
	}
	if shape.Tasks > 0 && shape.Tasks < shape.MinNodes {
		s.call.Infof("warning: can't run %d processes on %d nodes, setting nnodes to %d", shape.Tasks, shape.MinNodes, shape.Tasks)
		shape.MinNodes, shape.MaxNodes = shape.Tasks, shape.Tasks
	}
	return distinct
}
