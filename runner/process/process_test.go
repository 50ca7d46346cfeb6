//go:build linux

package process_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"sloop/runner"
	"sloop/runner/host"
	"sloop/runner/internal/proc"
	"sloop/runner/internal/spawn"
	"sloop/runner/process"
	"sloop/test/load"
)

var pool string

// spared is an argument that makes a process no job's.
const spared = "until=spared"

// The main thread can be ended only from init, which always runs on it.
func init() {
	if slices.Contains(os.Args, "end-main-thread") {
		_, _, _ = syscall.RawSyscall(syscall.SYS_EXIT, 0, 0, 0)
	}
}

func TestMain(m *testing.M) {
	load.Main()
	var err error
	pool, err = os.MkdirTemp("", "pool")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(pool)
	m.Run()
}

// A process can have only one runner, so these tests share it and take turns.
var shared = sync.OnceValues(func() (*process.Runner, error) {
	return process.Open(runner.Options{Pool: pool, Dir: pool, Spare: func(argv []string) bool {
		return slices.Contains(argv, spared)
	}}, nil)
})

type fixture struct {
	testing.TB
	runner *process.Runner
	runner.Job
	dir string
	out *os.File
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func confine(t testing.TB, spec runner.Spec) *fixture {
	r, dir := must(shared()), t.TempDir()
	f := &fixture{t, r, must(r.Confine(spec)), dir, must(os.Create(dir + "/out"))}
	t.Cleanup(func() {
		if err := errors.Join(f.Close(), f.out.Close()); err != nil || proc.HasChildren() {
			t.Errorf("closing the job: error %v, children left %v", err, proc.HasChildren())
		}
		for len(r.Events()) > 0 {
			<-r.Events()
		}
	})
	return f
}

func (f *fixture) group(spec runner.GroupSpec) runner.Group { return must(f.NewGroup(spec)) }

// shell runs script, in which $0 is a program that makes loads.
func (f *fixture) shell(script string) runner.Command {
	return runner.Command{
		Path: "/bin/sh", Argv: []string{"sh", "-c", script, must(os.Executable())}, Env: []string{"PATH=" + os.Getenv("PATH")},
		Dir: f.dir, Files: []uintptr{0, f.out.Fd(), f.out.Fd()},
	}
}

// finish returns the end of pid, and the kills before it.
func (f *fixture) finish(pid int) (status syscall.WaitStatus, kills []runner.Kill) {
	f.Helper()
	for {
		select {
		case event := <-f.runner.Events():
			if event.Kill != nil {
				kills = append(kills, *event.Kill)
			} else if event.Exit.PID == pid {
				return event.Exit.Status, kills
			}
		case <-time.After(time.Minute):
			f.Fatalf("process %d did not end; its output is %q", pid, f.output())
		}
	}
}

func (f *fixture) output() string { return string(must(os.ReadFile(f.out.Name()))) }

func (f *fixture) await(what string, holds func() bool) {
	f.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			f.Fatalf("gave up waiting until %s", what)
		}
	}
}

// pidIn waits for a script to write a process id to a file.
func (f *fixture) pidIn(name string) (pid int) {
	f.Helper()
	f.await(name+" is written", func() bool {
		text, _ := os.ReadFile(filepath.Join(f.dir, name))
		pid, _ = strconv.Atoi(strings.TrimSpace(string(text)))
		return pid != 0
	})
	return pid
}

func alive(pid int) bool { return syscall.Kill(pid, 0) == nil }

func stopped(pid int) bool {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return strings.Contains(string(text), ") T ")
}

func TestProcessGetsItsAttributes(t *testing.T) {
	signal.Ignore(syscall.SIGHUP)
	defer signal.Reset(syscall.SIGHUP)
	cpus := host.Detect().CPUs
	f := confine(t, runner.Spec{Limits: runner.Limits{CPUs: cpus[len(cpus)-1:]}})
	command := f.shell(`echo $(($ME - $$)) $(umask) $(ulimit -n) $(nproc) "$PWD" $(grep SigIgn /proc/self/status); exit 3`)
	command.Env = append(command.Env, "ME=stale")
	command.PIDVariable, command.Umask = "ME", 0o27
	command.Rlimits = []runner.Rlimit{{Resource: unix.RLIMIT_NOFILE, Soft: 77}}
	status, _ := f.finish(must(f.group(runner.GroupSpec{}).Start(command)))
	if want := "0 0027 77 1 " + f.dir + " SigIgn: 0000000000000000\n"; f.output() != want || status.ExitStatus() != 3 {
		t.Errorf("got %q and %v, want %q and 3", f.output(), status.ExitStatus(), want)
	}
}

func TestFailuresNameTheirCause(t *testing.T) {
	f := confine(t, runner.Spec{})
	g := f.group(runner.GroupSpec{})
	for op, command := range map[string]runner.Command{"exec": {Path: "/missing"}, "chdir": {Path: "/bin/sh", Dir: "/missing"}} {
		_, err := g.Start(command)
		if cause, ok := errors.AsType[*fs.PathError](err); !ok || cause.Op != op || !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: got %v", op, err)
		}
	}
}

func TestOwnerEntersTheDirectory(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can change users")
	}
	f := confine(t, runner.Spec{Owner: &syscall.Credential{Uid: 4001, Gid: 4002, Groups: []uint32{4003}}})
	g, command := f.group(runner.GroupSpec{}), f.shell("echo $(id -u) $(id -G)")
	must(0, os.Chmod(f.dir, 0o700))
	if _, err := g.Start(command); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("starting in root's directory: %v", err)
	}
	command.Dir = "/"
	f.finish(must(g.Start(command)))
	if f.output() != "4001 4002 4003\n" {
		t.Errorf("got %q", f.output())
	}
}

// withPretendHosts opens a job that has two.
func withPretendHosts(t *testing.T) *fixture {
	f, hosts := confine(t, runner.Spec{}), t.TempDir()+"/hosts"
	plan := runner.View{HostsFile: hosts, Hosts: map[string]runner.Host{"pretend1": {Name: "pretend1"}, "pretend2": {Name: "pretend2"}}}
	if err := errors.Join(os.WriteFile(hosts, []byte("127.0.0.1 pretend1\n"), 0o644), f.Job.Furnish(plan)); err != nil {
		t.Fatal(err)
	}
	return f
}

func TestPretendHost(t *testing.T) {
	want := "pretend2 127.0.0.1 pretend1\n"
	if spawn.ProbeNamespaces() != nil {
		want = must(os.Hostname()) + "\n"
	}
	f := withPretendHosts(t)
	command := f.shell("echo $(uname -n) $(grep pretend1 /etc/hosts)")
	command.Hostname = "pretend2"
	f.finish(must(f.group(runner.GroupSpec{}).Start(command)))
	if f.output() != want {
		t.Errorf("got %q, want %q", f.output(), want)
	}
}

func TestPretendHostsCanReadEachOther(t *testing.T) {
	f := withPretendHosts(t)
	g, first := f.group(runner.GroupSpec{}), f.shell("sleep 999")
	first.Hostname = "pretend1"
	second := f.shell(fmt.Sprintf("readlink /proc/%d/fd/1", must(g.Start(first))))
	second.Hostname = "pretend2"
	f.finish(must(g.Start(second)))
	if f.output() != f.out.Name()+"\n" {
		t.Errorf("got %q", f.output())
	}
}

func TestDaemonsEndWithTheirOwnGroup(t *testing.T) {
	f := confine(t, runner.Spec{})
	reusable := f.runner.Reusable() // another test may have left it otherwise
	batch, step := f.group(runner.GroupSpec{}), f.group(runner.GroupSpec{Marker: "STEP=1"})
	f.finish(must(batch.Start(f.shell(`env -i setsid sh -c 'echo $$ >batch; exec sleep 999' &`))))
	command := f.shell(`setsid sh -c 'echo $$ >step; exec sleep 999' &`)
	command.Env = append(command.Env, "STEP=1")
	f.finish(must(step.Start(command)))
	ofBatch, ofStep := f.pidIn("batch"), f.pidIn("step")
	must(step.Close())
	if alive(ofStep) || !alive(ofBatch) {
		t.Errorf("after the step: its daemon alive %v, the script's %v", alive(ofStep), alive(ofBatch))
	}
	must(0, f.Close())
	if alive(ofBatch) || f.runner.Reusable() != reusable {
		t.Errorf("after the job: daemon alive %v, reusable %v", alive(ofBatch), f.runner.Reusable())
	}
}

func TestFreezeThawAndSignalReachTheWholeTree(t *testing.T) {
	f := confine(t, runner.Spec{})
	g := f.group(runner.GroupSpec{})
	pid := must(g.Start(f.shell(`setsid sh -c 'echo $$ >child; exec sleep 999' & wait`)))
	child := f.pidIn("child")
	must(0, f.Freeze())
	f.await("both are stopped", func() bool { return stopped(pid) && stopped(child) })
	if _, err := g.Start(f.shell("true")); !errors.Is(err, runner.ErrFrozen) {
		t.Errorf("starting in a frozen job: %v", err)
	}
	must(0, errors.Join(f.Thaw(), g.Signal(syscall.SIGTERM)))
	if status, _ := f.finish(pid); status.Signal() != syscall.SIGTERM {
		t.Errorf("ended by %v", status.Signal())
	}
	f.await("the child is gone", func() bool { return !alive(child) })
}

func TestLimits(t *testing.T) {
	const fifty = 50 << 20
	memory := runner.Limits{Memory: fifty}
	for name, c := range map[string]struct {
		job    runner.Spec
		group  runner.Limits
		script string
		want   runner.Cause
	}{
		"over the job's":         {job: runner.Spec{Limits: memory}, script: "$0 load touch=300 sleep=1m", want: runner.OwnMemory},
		"over the group's":       {group: memory, script: "$0 load touch=80 sleep=1m", want: runner.OwnMemory},
		"over for a moment":      {group: memory, script: "$0 load touch=130", want: runner.OwnMemory},
		"over only together":     {group: memory, script: "for i in 1 2 3; do ($0 load touch=20 sleep=1m; kill $$) & done; wait", want: runner.OwnMemory},
		"over the pool's":        {job: runner.Spec{PoolMemory: fifty}, script: "$0 load touch=80 sleep=1m", want: runner.PoolMemory},
		"a file that is read":    {group: memory, script: "head -c 200M /dev/zero >big; $0 load read=big"},
		"a file that is written": {group: memory, script: "head -c 200M /dev/zero >big; $0 load map=big sleep=1500ms write=big"},
		"under":                  {group: memory, script: "$0 load touch=20 sleep=200ms"},
		"address space alone":    {group: memory, script: "$0 load reserve=8000 sleep=200ms"},
		"too many processes":     {job: runner.Spec{Limits: runner.Limits{Processes: 20}}, script: "for i in $(seq 40); do sleep 999 & done; wait", want: runner.Processes},
	} {
		t.Run(name, func(t *testing.T) {
			f := confine(t, c.job)
			status, kills := f.finish(must(f.group(runner.GroupSpec{Memory: c.group.Memory}).Start(f.shell(c.script))))
			if c.want == 0 && (len(kills) > 0 || status != 0) || c.want != 0 && (len(kills) == 0 || kills[0].Cause != c.want) {
				t.Errorf("got kills %v, status %v and %q, want cause %v", kills, status, f.output(), c.want)
			}
		})
	}
}

func TestOnlyTheLargestJobGivesWayToThePool(t *testing.T) {
	must(0, os.MkdirAll(pool+"/memory", 0o700))
	defer os.Remove(pool + "/memory/other")
	for other, killed := range map[int]bool{40: true, 200: false} {
		t.Run(strconv.Itoa(other), func(t *testing.T) {
			must(0, os.WriteFile(pool+"/memory/other", []byte(strconv.Itoa(other<<20)), 0o600))
			f := confine(t, runner.Spec{PoolMemory: 100 << 20})
			_, kills := f.finish(must(f.group(runner.GroupSpec{}).Start(f.shell("$0 load touch=80 sleep=700ms"))))
			if len(kills) > 0 != killed {
				t.Errorf("got kills %v", kills)
			}
		})
	}
}

func TestUsageCoversTheTree(t *testing.T) {
	f := confine(t, runner.Spec{})
	g := f.group(runner.GroupSpec{})
	pid := must(g.Start(f.shell(`for i in 1 2; do $0 load touch=60 cpu=300ms sleep=1s & done; head -c 3000000 /dev/zero >file; wait`)))
	f.finish(pid)
	usage := must(g.Close())
	near := func(got, want int64) bool { return got > want*85/100 && got < want*115/100 }
	if !near(usage.MaxRSS, 120<<20) || !near(int64(usage.UserCPU+usage.SystemCPU), int64(600*time.Millisecond)) ||
		!near(usage.DiskWritten, 3e6) || usage.MaxPID != pid || usage.Tasks[pid].DiskWritten != usage.DiskWritten {
		t.Errorf("got %+v", usage)
	}
}

func TestSweepKillsOnlyTheMarkedJob(t *testing.T) {
	f := confine(t, runner.Spec{})
	g, marker := f.group(runner.GroupSpec{}), "JOB="+f.dir
	command := f.shell(`env -i setsid sh -c 'echo $$ >child; exec sleep 999' & wait`)
	command.Env = append(command.Env, marker)
	marked, bystander := must(g.Start(command)), must(g.Start(f.shell("exec sleep 999")))
	child := f.pidIn("child")
	process.Sweep(runner.Options{Pool: pool, Dir: pool}, marker)
	f.await("the job is gone", func() bool { return !alive(marked) && !alive(child) })
	if !alive(bystander) {
		t.Error("the bystander was killed")
	}
}

func TestSweepFindsADaemonThatShedItsEnvironment(t *testing.T) {
	marker := "JOB=" + t.TempDir()
	f := confine(t, runner.Spec{Marker: marker})
	f.finish(must(f.group(runner.GroupSpec{}).Start(f.shell(`env -i setsid sh -c 'echo $$ >daemon; exec sleep 999' &`))))
	daemon := f.pidIn("daemon")
	process.Sweep(runner.Options{Pool: pool, Dir: pool}, marker+"0")
	if !alive(daemon) {
		t.Error("the sweep of another job killed the daemon")
	}
	process.Sweep(runner.Options{Pool: pool, Dir: pool}, marker)
	f.await("the daemon is gone", func() bool { return !alive(daemon) })
}

// A dispatcher that was killed has lost its arguments a moment before it loses its
// children, which are other jobs' supervisors. Here that moment is made to last.
func TestChildrenOfADyingStrangerAreSpared(t *testing.T) {
	f := confine(t, runner.Spec{})
	g := f.group(runner.GroupSpec{})
	stranger := exec.Command("sh", "-c", `setsid $0 load `+spared+` & echo $! >child; exec $0 end-main-thread $1`, must(os.Executable()), spared)
	stranger.Dir, stranger.SysProcAttr = f.dir, &syscall.SysProcAttr{Setsid: true}
	must(0, stranger.Start())
	child := f.pidIn("child")
	f.await("the stranger has no arguments, and its child has its own", func() bool {
		info, _ := proc.Stat(stranger.Process.Pid)
		return info.VM == 0 && slices.Contains(proc.Argv(child), spared) && proc.Argv(child)[1] == "load"
	})
	must(g.Close())
	if !alive(child) {
		t.Error("the child was killed")
	}
	must(0, os.WriteFile(f.dir+"/spared", nil, 0o600))
	f.await("the child is gone", func() bool { return !alive(child) })
}

func BenchmarkTrivialJob(b *testing.B) {
	r := must(shared())
	for b.Loop() {
		job := must(r.Confine(runner.Spec{}))
		must(must(job.NewGroup(runner.GroupSpec{})).Start(runner.Command{Path: "/bin/true", Argv: []string{"true"}, PIDVariable: "PID"}))
		<-r.Events()
		must(0, job.Close())
	}
}

func TestSignalTaskReachesOnlyARunningTaskOfItsGroup(t *testing.T) {
	f := confine(t, runner.Spec{})
	own, other := f.group(runner.GroupSpec{Name: "own"}), f.group(runner.GroupSpec{Name: "other"})
	pid := must(own.Start(f.shell("exec sleep 600")))
	if err := errors.Join(other.SignalTask(pid, syscall.SIGKILL), own.SignalTask(pid, syscall.SIGUSR1)); err != nil {
		t.Fatal(err)
	}
	if status, _ := f.finish(pid); status.Signal() != syscall.SIGUSR1 {
		t.Errorf("the task ended with %v", status.Signal())
	}
	if err := own.SignalTask(pid, 0); err != nil {
		t.Errorf("the id of a reaped task was still used: %v", err)
	}
}
