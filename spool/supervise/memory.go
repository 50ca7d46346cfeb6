package supervise

import (
	"runtime"

	"golang.org/x/sys/unix"

	"fmt"
	"syscall"

	"sloop/compat/job"
	"sloop/runner"
)

// onLimitKill ends the job where a limit that is not its own killed a process.
// It reports whether the limit was the job's own memory instead.
func (a *attempt) onLimitKill(kill *runner.Kill) (ownMemory bool) {
	switch kill.Cause {
	case runner.PoolMemory:
		cause := "the machine ran out of memory"
		if total := a.setting.Runner.TotalMemory; total > 0 {
			cause = fmt.Sprintf("all jobs together passed the %d MB that they may use", total)
		}
		a.fail(job.NodeFail, cause)
	case runner.Processes:
		a.fail(job.Failed, fmt.Sprintf("it passed the limit of %d processes", a.setting.Runner.MaxProcesses))
	}
	return kill.Cause == runner.OwnMemory
}

// injectOutOfMemory has the memory limit strike what is doing the work: the
// steps if there are any, and otherwise the script.
func (a *attempt) injectOutOfMemory() {
	if a.phase != running {
		return
	}
	a.setSuspended(false)
	a.result.Cause = "an out-of-memory kill was injected"
	victims := a.steps.running()
	for _, step := range victims {
		step.onKill(&runner.Kill{Cause: runner.OwnMemory, Count: 1})
		step.signalToEnd(syscall.SIGKILL)
	}
	switch {
	case len(victims) > 0:
	case a.batch != nil:
		a.batch.onKill(&runner.Kill{Cause: runner.OwnMemory, Count: 1})
		a.batch.kill()
	default:
		a.finish(job.KilledBy(job.OutOfMemorySignal))
	}
}

// withMemory adds to a process's limits its memory on the node, for `ulimit -m`
// to show. Linux enforces no such limit, but macOS would take it for one of address space.
func withMemory(limits []runner.Rlimit, memory job.Megabytes) []runner.Rlimit {
	if memory == 0 || runtime.GOOS != "linux" {
		return limits
	}
	return append(limits, runner.Rlimit{Resource: unix.RLIMIT_RSS, Soft: uint64(memory.Bytes())})
}

// memoryCap is what all the job's processes may hold, or 0 for no cap.
func (a *attempt) memoryCap() (total job.Megabytes) {
	for _, c := range a.components {
		if c.job.Allocation.HostMemory == 0 {
			return 0
		}
		total += c.job.Allocation.HostMemory
	}
	return a.capFor(total)
}

// leastMemoryCap is Slurm's MinRAMSpace, below which it limits nothing.
const leastMemoryCap job.Megabytes = 30

// capFor is the cap that goes with a request for memory, where 0 is none.
func (a *attempt) capFor(asked job.Megabytes) job.Megabytes {
	if asked == 0 || a.setting.Runner.MemoryUnenforced {
		return 0
	}
	return max(asked, leastMemoryCap)
}

// stepMemoryCap is what a step may hold, or 0 where the job's cap says it all.
func (a *attempt) stepMemoryCap(id job.StepID, shares []job.Share) job.Megabytes {
	if memory, limit := a.capFor(job.Total(shares).Memory), a.memoryCap(); limit == 0 && id.Numbered() || memory < limit {
		return memory
	}
	return 0
}
