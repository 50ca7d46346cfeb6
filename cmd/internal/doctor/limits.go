package doctor

import (
	"fmt"
	"os"
	"runtime"
	"slices"

	"sloop/runner"
	"sloop/runner/choose"
	"sloop/spool/cluster"
	"sloop/spool/layout"
)

const (
	fixByService = "sudo ./install.sh --system"
	fixDelegate  = `sudo mkdir -p /etc/systemd/system/user@.service.d && printf '[Service]\nDelegate=cpu cpuset memory pids\n' | ` +
		`sudo tee /etc/systemd/system/user@.service.d/sloop.conf && sudo systemctl daemon-reload`
)

func examineRunner(c *cluster.Cluster, spool layout.Spool, hasGPUs bool) ([]finding, error) {
	kind := runner.Kind(c.Runner.Backend)
	findings := []finding{{topic: "Runner", text: string(kind)}}
	if _, inside := spool.Enclosing(); inside {
		return append(findings, finding{topic: "Limits", text: "cannot be read back from inside a job"}), nil
	}
	if c.Shared && os.Geteuid() != 0 {
		return append(findings, finding{"Limits", "only root can read back the service's", "sudo sloop doctor"}), nil
	}
	fix := fixController(kind)
	if kind == runner.Process {
		findings = append(findings, whyNoBetter()...)
	}
	held, err := readBack(kind, c, spool, hasGPUs)
	if err != nil {
		return findings, err
	}
	memory := describeLimit("Memory", held.Memory, "each job's and step's request", fix)
	if c.Runner.MemoryUnenforced {
		memory = finding{"Memory", "measured, but not enforced, as enforce_memory is false", ""}
	}
	limits := []finding{
		describeLimit("CPUs", held.CPUs, "each job's own", fix),
		memory,
		describeLimit("Swap", held.Swap, "none beyond that", fix),
		describeLimit("All jobs", held.PoolMemory, fmt.Sprintf("%d MiB together", c.Runner.TotalMemory), fix),
		describeProcessCap(held.Processes, c.Runner.MaxProcesses, fix),
	}
	if hasGPUs {
		limits = append(limits, describeFence(held.Devices, kind))
	}
	return slices.Concat(findings, limits, []finding{describeLogout(kind)}), nil
}

// readBack confines a job with no processes, as a supervisor would.
func readBack(kind runner.Kind, c *cluster.Cluster, spool layout.Spool, fence bool) (runner.Enforcement, error) {
	dir, err := os.MkdirTemp("", "sloop-doctor")
	if err != nil {
		return runner.Enforcement{}, err
	}
	defer os.RemoveAll(dir)
	if _, err := choose.Choose(string(kind)); err != nil {
		return runner.Enforcement{}, err
	}
	opened, err := choose.Open(kind, runner.Options{Pool: string(spool), Dir: dir})
	if err != nil {
		return runner.Enforcement{}, err
	}
	job, err := opened.Confine(runner.Spec{
		Limits:     runner.Limits{CPUs: c.Host.CPUs, Memory: c.Host.Memory.Bytes(), Processes: c.Runner.MaxProcesses},
		PoolMemory: c.Runner.TotalMemory.Bytes(), Fence: fence,
	})
	if err != nil {
		return runner.Enforcement{}, fmt.Errorf("cannot confine a job: %w", err)
	}
	return job.Enforced(), job.Close()
}

// whyNoBetter explains the process runner, with the one fix for all its shortfalls.
func whyNoBetter() (findings []finding) {
	best, obstacles := choose.Best()
	if best != runner.Process {
		return []finding{{text: fmt.Sprintf("the %s runner would work, but another was named or the dispatcher started elsewhere", best),
			fix: "export SLOOP_RUNNER=" + string(best)}}
	}
	for _, obstacle := range obstacles {
		findings = append(findings, finding{text: "not " + obstacle.Error()})
	}
	findings[len(findings)-1].fix = fixHost()
	return findings
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// fixHost returns what would give this host a runner with cgroups.
func fixHost() string {
	switch {
	case runtime.GOOS != "linux":
		return ""
	case exists("/proc/sys/fs/binfmt_misc/WSLInterop") && !exists("/run/systemd/system"):
		return `printf '[boot]\nsystemd=true\n' | sudo tee -a /etc/wsl.conf && wsl.exe --shutdown`
	case !exists("/sys/fs/cgroup/cgroup.controllers"):
		return "boot the host with systemd.unified_cgroup_hierarchy=1"
	case exists("/run/systemd/system"):
		return "loginctl enable-linger && sloop stop"
	}
	return "export SLOOP_RUNNER=cgroup, in a container that may write its cgroup (docker run --privileged)"
}

// fixController returns what would give a runner with cgroups a controller that it lacks.
func fixController(kind runner.Kind) string {
	if kind == runner.Systemd && os.Geteuid() != 0 {
		return fixDelegate
	}
	return ""
}

func describeLimit(topic string, method runner.Method, what, fix string) finding {
	switch method {
	case runner.ByKernel:
		return finding{topic: topic, text: what + ": enforced by the kernel"}
	case runner.ByAffinity:
		return finding{topic, what + ": pinned by affinity, which a program can widen", fix}
	case runner.BySampling:
		return finding{topic, what + ": sampled, so enforced a moment late", fix}
	default:
		return finding{topic: topic, text: what + ": not enforced"}
	}
}

func describeProcessCap(method runner.Method, most int, fix string) finding {
	if most == 0 {
		return finding{topic: "Processes", text: "no cap is set (max_processes under [runner])"}
	}
	return describeLimit("Processes", method, fmt.Sprintf("%d a job", most), fix)
}

func describeFence(method runner.Method, kind runner.Kind) finding {
	f := finding{topic: "GPU fence", text: "none: only variables hide other jobs' GPUs"}
	switch {
	case method == runner.ByKernel:
		f.text = "other jobs' GPUs cannot be opened: enforced by the kernel"
	case kind == runner.Systemd && os.Geteuid() != 0:
		f.fix = fixByService
	}
	return f
}

func describeLogout(kind runner.Kind) finding {
	if why := choose.Logout(kind); why != "" {
		return finding{topic: "Logout", text: "jobs outlive it: " + why}
	}
	return finding{"Logout", "jobs end with your last session", "loginctl enable-linger"}
}
