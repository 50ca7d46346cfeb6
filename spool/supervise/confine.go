package supervise

import (
	"cmp"
	"os"
	"strconv"
	"syscall"

	"sloop/compat/job"
	"sloop/runner"
	"sloop/runner/gpu"
	"sloop/spool/contain"
	"sloop/spool/stub"
)

// stepVariable marks the processes of one step, so that a daemon can be traced.
const stepVariable = "SLOOP_STEP"

func (a *attempt) confine() (err error) {
	if err := a.equip(); err != nil {
		return err
	}
	setting := a.setting
	spec := runner.Spec{
		ID:         uint32(a.job().ID),
		Limits:     runner.Limits{Memory: a.memoryCap().Bytes(), Processes: setting.Runner.MaxProcesses},
		Marker:     marker(a.spool, a.id, a.job().ID),
		PoolMemory: setting.Runner.TotalMemory.Bytes(),
	}
	for _, c := range a.components {
		spec.CPUs = append(spec.CPUs, c.job.Allocation.HostCPUs...)
	}
	spec.CPUs = asSet(spec.CPUs)
	if devices := a.realGPUs(); len(devices) > 0 {
		if os.Geteuid() == 0 && len(a.heldGPUs()) > 0 {
			gpu.LoadDrivers(devices)
		}
		spec.Devices, spec.Fence = gpu.Files(devices, a.heldGPUs()), true
	}
	if setting.Shared {
		spec.Owner = a.credential()
	}
	a.confined, err = a.runner.Confine(spec)
	return err
}

func (a *attempt) credential() *syscall.Credential {
	owner := &syscall.Credential{Uid: uint32(a.job().UID), Gid: uint32(a.job().GID)}
	for _, group := range a.launch.Groups {
		owner.Groups = append(owner.Groups, uint32(group))
	}
	return owner
}

// openStepGroup opens the group of a step that has these shares of component c,
// and returns it with the name that marks its processes.
func (a *attempt) openStepGroup(c *component, id job.StepID, shares []job.Share, w watcher) (runner.Group, string, error) {
	name := c.job.ID.String() + "." + id.String() + "-" + strconv.Itoa(len(a.status.Steps))
	spec := runner.GroupSpec{Name: "step-" + name, Marker: stepVariable + "=" + name, Memory: a.stepMemoryCap(id, shares).Bytes()}
	group, err := a.confined.NewGroup(spec)
	if err == nil {
		a.watchers[group] = w
	}
	return group, name, err
}

// contain has a command run in a container, if one was asked for, and else among the job's paths.
func (a *attempt) contain(command runner.Command, container *job.Container, step *job.Step, name string) runner.Command {
	if a.rehearsal.Stub == stub.All { // an image is a program too
		container = nil
	}
	if container == nil && a.places.Unmounted {
		return a.relocate(command)
	}
	if container == nil {
		return command
	}
	command.Dir, container = a.places.Maps.ResolveOutput(command.Dir), a.relocateMounts(*container)
	size := job.Total(step.Shares)
	plan := contain.Step{
		Engine: a.setting.Runner.ContainerEngine,
		Key:    string(a.id) + "-" + strconv.Itoa(a.job().Restarts) + "-" + name,
		Tasks:  size.Tasks,
		Memory: cmp.Or(a.stepMemoryCap(step.ID, step.Shares), a.memoryCap()).Bytes(),
	}
	if step.ID == job.BatchStep {
		plan.Script = command.Path
	}
	return contain.Wrap(command, container, plan)
}

// closeGroup kills what is left of a group, and returns what it used.
func (a *attempt) closeGroup(group runner.Group) runner.Usage {
	delete(a.watchers, group)
	usage, err := group.Close()
	logFailure("end all the processes of job "+a.job().ID.String(), err)
	return usage
}

// leaveGroup closes the group of a step that is over, unless an ssh has left a daemon in it.
func (s *step) leaveGroup() runner.Usage {
	a := s.attempt
	if s.request.Login && !s.clientGone && !s.aborted {
		if usage := s.group.Usage(); len(usage.PIDs) > 0 {
			a.daemons = append(a.daemons, s.group)
			return usage
		}
	}
	return a.closeGroup(s.group)
}

func rlimits(limits []job.Rlimit) []runner.Rlimit {
	converted := make([]runner.Rlimit, len(limits))
	for i, limit := range limits {
		converted[i] = runner.Rlimit(limit)
	}
	return converted
}

func (a *attempt) openChore() (runner.Group, error) {
	a.chores++
	return a.confined.NewGroup(runner.GroupSpec{Name: "chore-" + strconv.Itoa(a.chores)})
}
