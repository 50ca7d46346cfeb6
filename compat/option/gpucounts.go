package option

import (
	"cmp"

	"sloop/compat/job"
)

// gpuMistake is a refusal that Slurm's commands make by themselves, so they
// print it without the words that introduce the controller's.
func gpuMistake(format string, args ...any) error {
	return failed("%s", job.ErrInvalidGRES).after(Failure, format, args...)
}

// gpuCounts are the numbers that must agree in a request for GPUs. Zero is not given.
type gpuCounts struct {
	total, perNode, perSocket, perTask int

	tasks, minNodes, maxNodes                          int
	sockets, tasksPerNode, tasksPerSocket, tasksPerGPU int
}

// checkGPUCounts checks each type of GPU by itself, and settles the tasks and nodes that follow from its counts.
func (o *Options) checkGPUCounts() error {
	var types []string
	counts := map[string]*gpuCounts{}
	for _, request := range o.GRES {
		if request.Name != job.GPU || request.Count == 0 {
			continue
		}
		if counts[request.Type] == nil {
			types, counts[request.Type] = append(types, request.Type), o.newGPUCounts()
		}
		*counts[request.Type].of(request.Per) = int(request.Count)
	}
	if len(types) == 0 {
		return o.checkWithoutGPUs()
	}
	for _, name := range types {
		c := counts[name]
		for _, check := range [...]func() error{c.checkOrder, c.checkNodes, c.checkTasks, c.checkTasksPerPlace} {
			if err := check(); err != nil {
				return err
			}
		}
		if c.total > 0 && len(types) == 1 {
			o.capNodes(c.total)
		}
		o.settleTasksOfGPUs(c)
	}
	if len(types) > 1 && counts[""] != nil {
		return failed("Invalid GRES specification (with and without type identification)")
	}
	return nil
}

func (o *Options) settleTasksOfGPUs(c *gpuCounts) {
	switch {
	case c.perTask > 0:
		o.Tasks = cmp.Or(c.tasks, c.total/c.perTask)
		o.TasksPerNode = cmp.Or(c.perNode/c.perTask, o.TasksPerNode)
	case c.total > 0 && c.perNode > 0 && c.tasks == 0 && c.tasksPerNode > 0:
		o.Tasks = c.total / c.perNode * c.tasksPerNode
	}
}

func (o *Options) checkWithoutGPUs() error {
	switch tasks := o.askedTasks(); {
	case o.TasksPerGPU > 0 && tasks == 0:
		return gpuMistake("gres_job_state_validate: --ntasks-per-tres needs either a GRES GPU specification or a node/ntask specification")
	case o.TasksPerGPU > tasks:
		o.say(Failure, "gres_job_state_validate: Failed to add generated GRES gres/gpu:0 (via ntasks_per_tres) to gres_list")
	case o.TasksPerGPU > 0 && tasks%o.TasksPerGPU != 0:
		return gpuMistake("Failed to validate job spec, -n/--ntasks has to be a multiple of --ntasks-per-gpu.")
	case o.TasksPerGPU > 0:
	case o.MemoryPer == job.PerGPU && o.Memory > 0:
		return gpuMistake("Requested mem_per_tres=gres/gpu:%d but did not request any GPU.", o.Memory)
	case o.CPUsPerGPU > 0:
		return gpuMistake("Requested cpus_per_tres=gres/gpu:%d but did not request any GPU.", o.CPUsPerGPU)
	}
	return nil
}

// askedTasks leaves out a number of tasks that follows from --ntasks-per-node without --nodes, which only srun counts.
func (o *Options) askedTasks() int {
	if !o.Given("ntasks") && !o.Given("nodes") && o.TasksPerNode > 0 && o.caller.Command != Srun {
		return 0
	}
	return o.Tasks
}

func (o *Options) newGPUCounts() *gpuCounts {
	shape := cmp.Or(o.Topology, &job.Topology{})
	c := &gpuCounts{
		tasks: o.askedTasks(), minNodes: o.MinNodes, maxNodes: o.MaxNodes, sockets: shape.SocketsPerNode,
		tasksPerNode: o.TasksPerNode, tasksPerSocket: shape.TasksPerSocket, tasksPerGPU: o.TasksPerGPU,
	}
	if c.tasks == 0 && c.minNodes == c.maxNodes && o.CPUsPerTask == 0 {
		c.tasks = c.minNodes
	}
	if c.minNodes == 0 && c.tasks > 0 && c.tasksPerNode > 0 {
		c.minNodes = (c.tasks + c.tasksPerNode - 1) / c.tasksPerNode
	}
	return c
}

func (c *gpuCounts) of(per job.Scope) *int {
	return [...]*int{job.PerJob: &c.total, job.PerNode: &c.perNode, job.PerSocket: &c.perSocket, job.PerTask: &c.perTask}[per]
}

func (c *gpuCounts) checkOrder() error {
	switch {
	case c.total > 0 && max(c.perNode, c.perSocket, c.perTask) > c.total:
		return gpuMistake("Failed to ensure --gpus >= --gres=gpu/--gpus-per-node >= --gpus-per-socket")
	case c.perNode > 0 && max(c.perSocket, c.perTask) > c.perNode:
		return gpuMistake("Failed to ensure --gpus >= --gpus-per-task")
	case c.perSocket > 0 && c.sockets == 0:
		return gpuMistake("--gpus-per-socket option requires --sockets-per-node specification")
	}
	return nil
}

func (c *gpuCounts) checkNodes() error {
	if c.total > 0 && c.perNode > 0 {
		nodes := c.total / c.perNode
		switch {
		case c.total%c.perNode != 0:
			return gpuMistake("Failed to validate job spec, --gpus is not multiple of --gres=gpu/--gpus-per-node")
		case nodes < c.minNodes || c.maxNodes > 0 && nodes > c.maxNodes:
			const unset = 1<<32 - 2
			return gpuMistake("Failed to validate job spec. Based on --gpu and --gres=gpu/--gpus-per-node required nodes (%d) "+
				"doesn't fall between min_nodes (%d) and max_nodes (%d) boundaries.", nodes, c.minNodes, cmp.Or(int64(c.maxNodes), unset))
		}
	}
	return divides(c.perNode, c.perSocket, c.sockets, "--gres=gpu/--gpus-per-node", "--gpus-per-socket",
		"required number of sockets differ from --sockets-per-node")
}

func (c *gpuCounts) checkTasks() error {
	switch {
	case c.perTask == 0:
	case c.total%c.perTask != 0:
		return gpuMistake("Failed to validate job spec, --gpus not multiple of --gpus-per-task")
	case c.total > 0 && c.tasks > 0 && c.total/c.perTask != c.tasks:
		return gpuMistake("Failed to validate job spec. Based on --gpus and --gpus-per-task number of requested tasks differ from -n/--ntasks.")
	case c.total == 0 && c.tasks == 0:
		return gpuMistake("Failed to validate job spec. --gpus-per-task or --tres-per-task used without either --gpus or -n/--ntasks is not allowed.")
	}
	return nil
}

func (c *gpuCounts) checkTasksPerPlace() error {
	if err := divides(c.perNode, c.perTask, c.tasksPerNode, "--gres=gpu/--gpus-per-node", "--gpus-per-task",
		"requested number of tasks per node differ from --ntasks-per-node"); err != nil {
		return err
	}
	if err := divides(c.perSocket, c.perTask, c.tasksPerSocket, "--gpus-per-socket", "--gpus-per-task",
		"requested number of tasks per sockets differ from --ntasks-per-socket"); err != nil {
		return err
	}
	if c.total > 0 && c.total < c.minNodes {
		return gpuMistake("Failed to validate job spec, --gpus < -N")
	}
	return nil
}

// divides checks that whole is a multiple of part, and by quotient, as far as those are given.
func divides(whole, part, quotient int, wholeName, partName, mismatch string) error {
	switch {
	case whole == 0 || part == 0:
	case whole%part != 0:
		return gpuMistake("Failed to validate job spec, %s not multiple of %s.", wholeName, partName)
	case quotient > 0 && whole/part != quotient:
		return gpuMistake("Failed to validate job spec. Based on %s and %s %s.", wholeName, partName, mismatch)
	}
	return nil
}
