package srun

import (
	"cmp"
	"os"
	"strconv"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/submit"
	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/option"
)

// check finds the mistakes that need no job to be found.
func (s *step) check(o *option.Options) error {
	_, notNumber := strconv.ParseUint(cmp.Or(o.Text("pty"), "0"), 10, 31)
	switch {
	case len(o.Operands) == 0:
		return fatal("No command given to execute.")
	case notNumber != nil:
		return fatal("--pty=%s must be numeric file descriptor", o.Text("pty"))
	case o.Pty && (typed(o, "input") || typed(o, "output") || typed(o, "error")):
		return failuref("--error/--input/--output are incompatible with --pty")
	case o.Async && o.JobID == nil:
		return failuref("--async is only valid for steps submitted within an existing job allocation.")
	case o.Async:
		return failuref("Unable to create step for job %d: Invalid feature specification", o.JobID.ID)
	case o.Relative != nil && o.JobID == nil:
		return fatal("--relative option invalid for job allocation request")
	case o.HetGroups != nil && o.JobID == nil:
		return failuref("--het-group expected to be used within an HetJob allocation")
	case o.WaitForChildren:
		return fatal("--wait-for-children only compatible with proctrack/cgroup plugin")
	case o.Given("bcast") && !executable(locate(o.Operands[0], s.caller.Dir, os.Getenv("PATH"))):
		return fatal("Can not execute %s", o.Operands[0])
	}
	if err := s.checkCPUBind(o); err != nil {
		return err
	}
	if err := checkMultiProg(o); err != nil {
		return err
	}
	if err := checkHostFile(o); err != nil {
		return err
	}
	if o.Tasks > job.MaxStepTasks && o.JobID == nil {
		return failuref("a step may have at most %d tasks, not %d", job.MaxStepTasks, o.Tasks)
	}
	return submit.CheckContainer(s.call, o)
}

// warnOfLargeTasks compares a step's tasks with those of the job that it is inside.
func warnOfLargeTasks(call *cli.Call, o *option.Options) {
	jobs, err := strconv.Atoi(os.Getenv("SLURM_CPUS_PER_TASK"))
	if err == nil && o.JobID != nil && o.CPUsPerTask > jobs && os.Getenv("SLURM_HET_SIZE") == "" {
		call.Infof("Job step's --cpus-per-task value exceeds that of job (%d > %d). Job step may never run.", o.CPUsPerTask, jobs)
	}
}

// checkMultiProg also takes the number of tasks from the file, where none is given.
func checkMultiProg(o *option.Options) error {
	if !o.MultiProg {
		return nil
	}
	file, err := readMultiProg(o)
	if err != nil {
		return err
	}
	o.Tasks = cmp.Or(o.Tasks, file.Tasks())
	if o.Tasks <= job.MaxStepTasks {
		_, err = file.Commands(o.Tasks)
	}
	return err
}

// checkHostFile keeps, of a file that has a node for each task, as many as there are tasks.
func checkHostFile(o *option.Options) error {
	fromVariable := !o.Given("nodelist") && !o.Given("nodefile") && os.Getenv("SLURM_HOSTFILE") != ""
	fromOption := strings.Contains(o.Text("nodelist"), "/") && typed(o, "ntasks")
	if !arbitrary(&o.Resources) || !fromVariable && !fromOption {
		return nil
	}
	nodes, err := hostlist.Expand(o.NodeList)
	if err != nil {
		return nil //nolint:nilerr // it is named with the other mistakes in node lists
	}
	tasks := cmp.Or(o.Tasks, o.MinNodes, len(nodes))
	if tasks > len(nodes) {
		return job.Refuse("Failure getting NodeNames from hostfile", "Too few NodeNames in Slurm Hostfile")
	}
	o.NodeList = strings.Join(nodes[:tasks], ",")
	return nil
}

// typed reports whether an option is on the command line, and not from a variable.
func typed(o *option.Options, long string) bool { return o.Source(long) == option.FromCommandLine }
