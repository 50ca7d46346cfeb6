package container

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// podmanRun begins the command line with what keeps the container the user's and
// the job's. With no cgroup of its own, it stays in the job's.
func podmanRun(p *plan) arguments {
	args := arguments{"--cgroup-manager=cgroupfs", "run", "--cgroups=disabled", "--runtime=crun"}
	args.add(ulimit("nofile", unix.RLIMIT_NOFILE), ulimit("nproc", unix.RLIMIT_NPROC), "--log-driver=none", "--security-opt=label=disable")
	args.addIf(os.Geteuid() != 0 && !p.RemapRoot, "--userns=keep-id")
	args.addIf(os.Geteuid() == 0 || p.RemapRoot, "--user=0")
	args.addIf(hasNVIDIA(), "--device=nvidia.com/gpu=all")
	args.addIf(inherited() > 0, "--preserve-fds", strconv.Itoa(inherited()))
	return args
}

// dockerRun does the same for a container that is the daemon's child, and so must be told its limits.
func dockerRun(p *plan) arguments {
	user := fmt.Sprint(os.Geteuid(), ":", os.Getegid())
	if p.RemapRoot {
		user = "0:0"
	}
	args := arguments{"run", "--user", user}
	memory, cpus := strconv.FormatInt(p.Memory, 10), allowedCPUs()
	args.addIf(p.Memory > 0, "--memory", memory, "--memory-swap", memory)
	args.addIf(cpus != "", "--cpuset-cpus", cpus)
	args.addIf(hasNVIDIA(), "--gpus=all")
	return args
}

// ulimit passes one of the task's limits on, where Podman would try to raise it.
func ulimit(name string, resource int) string {
	var limit unix.Rlimit
	_ = unix.Getrlimit(resource, &limit) // it knows both resources
	pids, err := strconv.ParseUint(strings.TrimSpace(readText("/proc/sys/kernel/pid_max")), 10, 64)
	if resource == unix.RLIMIT_NPROC && err == nil { // Podman lowers its own to this
		limit = unix.Rlimit{Cur: min(limit.Cur, pids), Max: min(limit.Max, pids)}
	}
	return fmt.Sprintf("--ulimit=%s=%d:%d", name, int64(limit.Cur), int64(limit.Max))
}

// inherited counts the descriptors from 3 on that the task was given, such as PMI's.
func inherited() (count int) {
	for ; ; count++ {
		if flags, err := unix.FcntlInt(uintptr(3+count), unix.F_GETFD, 0); err != nil || flags&unix.FD_CLOEXEC != 0 {
			return count
		}
	}
}

func allowedCPUs() string {
	_, rest, _ := strings.Cut(readText("/proc/self/status"), "Cpus_allowed_list:\t")
	list, _, _ := strings.Cut(rest, "\n")
	return list
}
