// Package runner says what it means to confine a job's processes, whichever
// mechanism does it. Its subpackages hold the mechanisms, and choose opens one.
// None of them knows anything of Slurm.
//
// A process opens one Runner, which makes it the subreaper of its descendants
// and their only waiter: from then on it must start in a Group every child whose
// exit it cares about. It confines one Job at a time. All methods may be called
// from any goroutine.
package runner

import (
	"errors"
	"syscall"
	"time"

	"sloop/runner/view"
)

// Kind names a runner.
type Kind string

// The runners, best first.
const (
	Systemd Kind = "systemd"
	Cgroup  Kind = "cgroup"
	Process Kind = "process"
)

// The reasons why Group.Start may refuse.
var (
	ErrFrozen = errors.New("the job is suspended")
	ErrClosed = errors.New("the job or step has ended")
)

// Options describe the process that opens a Runner.
type Options struct {
	// Pool is the directory common to the jobs that share Spec.PoolMemory.
	Pool string
	// Dir is this process's own directory, where the runner leaves notes. Its
	// last element is unique in the pool.
	Dir string
	// Spare, if not nil, picks out by its arguments a descendant that belongs to
	// no job, such as a dispatcher. It and its own descendants are left alone.
	Spare func(argv []string) bool
}

// Runner confines jobs, one after another.
type Runner interface {
	// Confine opens a job. The previous one must have been closed.
	Confine(Spec) (Job, error)
	// Events delivers what happens in every group, in order. Its queue has no
	// bound, so the runner never waits for the reader.
	Events() <-chan Event
	// Reusable reports, after a job was closed, whether another may be confined.
	Reusable() bool
}

// Spec describes a job.
type Spec struct {
	ID uint32
	// Marker, if set, is an entry of the environment of all the job's processes.
	// It traces daemons on macOS, which has no subreapers.
	Marker string
	// Limits hold for all the job's groups together.
	Limits
	// PoolMemory caps, in bytes, all the jobs of the pool together. 0 is no cap.
	PoolMemory int64
	// Devices are the GPU device files that the job may open, and Fence hides
	// all other GPUs from it, where the runner can.
	Devices []string
	Fence   bool
	// Owner runs the job's processes. Nil is this process's own user.
	Owner *syscall.Credential
}

// Limits bound a set of processes. A zero value is no bound.
type Limits struct {
	// CPUs are the host's numbers of the CPUs to run on.
	CPUs []int
	// Memory is in bytes, with no swap beyond it.
	Memory int64
	// Processes counts threads too.
	Processes int
}

// Job is the confinement of all of one job's processes.
type Job interface {
	NewGroup(GroupSpec) (Group, error)
	// Furnish readies the hosts that later commands may name. An error that wraps
	// view.ErrForbidden leaves the job as it was.
	Furnish(View) error
	// Pause begins a suspension. Where some process handles SIGTSTP, it sends
	// that to all, and reports true. Freeze completes it.
	Pause() (warned bool)
	Freeze() error
	// Thaw undoes both, and sends SIGCONT.
	Thaw() error
	// Enforced reports which of the job's limits really hold.
	Enforced() Enforcement
	// Kill kills the processes that the job has now, and all else that descends
	// from this one. It alone does not wait for a call that is under way, and so
	// frees one that a process of the job holds up.
	Kill()
	// Close closes the groups that are still open, and returns once no process
	// of the job is left, however it tried to detach itself.
	Close() error
}

// GroupSpec describes a group.
type GroupSpec struct {
	// Name is unique in the job, and fit to be a file's name.
	Name string
	// Memory is in bytes, or 0 where the job's limit is the only one.
	Memory int64
	// Marker, if set, is an entry of the environment of this group's processes
	// and of no other's. It traces a daemon where there is no cgroup. A daemon
	// that cannot be traced counts as the oldest open group's.
	Marker string
}

// Group is a set of started processes with all their descendants.
type Group interface {
	// Start starts a process in a session of its own. An Exit follows unless it
	// fails. Where the directory or the program is at fault, the error is an
	// *fs.PathError whose Op is "chdir" or "exec".
	Start(Command) (pid int, err error)
	// Signal reaches every process of the group.
	Signal(syscall.Signal) error
	// SignalTask reaches only a process that Start returned, and nothing once
	// that has been reaped and its id may be another's.
	SignalTask(pid int, signal syscall.Signal) error
	// Usage measures what the group has used so far.
	Usage() Usage
	// Close kills what is left, waits until it is gone, and returns the final
	// usage. By then all of the group's events are queued. It may be repeated.
	Close() (Usage, error)
}

// Command describes a process.
type Command struct {
	// Path is not looked up in PATH. If relative, it starts from Dir.
	Path string
	Argv []string
	Env  []string
	// PIDVariable, if set, names a variable that gets the process's own id.
	PIDVariable string
	// Dir is entered with the process's own credentials.
	Dir string
	// Files become its descriptors from 0 on. The caller keeps and closes them.
	Files []uintptr
	// Privileged runs it as this process's user, and not as Spec.Owner.
	Privileged bool
	Umask      uint32
	Rlimits    []Rlimit
	// Nice, if above 0, is its nice value, unless this process is nicer still.
	Nice int
	// CPUs narrows the job's CPUs for this process.
	CPUs []int
	// Terminal makes descriptor 0 its controlling terminal.
	Terminal bool
	// Hostname, if set, is the host of the job's View on which it runs.
	Hostname string
	// TmpDir, if set, is a directory that it makes first, if it can.
	TmpDir string
}

// View is what a job's processes see in place of this host.
type View struct {
	// Plan is what they all have in common, and Helper makes it.
	view.Plan
	Helper view.Helper
	// HostsFile, if set, stands in place of /etc/hosts.
	HostsFile string
	Hosts     map[string]Host
}

// Host is a pretend one. If the View needs no Helper and namespaces are forbidden, its processes run on the real one.
type Host struct {
	// Name, if set, replaces the real host's.
	Name string
	// Number is its place in the Plan's network.
	Number int
	// Mounts are its own, of directories on directories that exist.
	Mounts []view.Mount
}

// Rlimit is a soft resource limit. One above the hard limit is lowered to it.
type Rlimit struct {
	Resource int
	Soft     uint64
}

// Event is something that happened in a group. One of Exit and Kill is set.
type Event struct {
	Group Group
	Exit  *Exit
	// Kill comes before the Exit of any process that it caused.
	Kill *Kill
}

// Exit is the end of a process that Group.Start started.
type Exit struct {
	PID    int
	Status syscall.WaitStatus
}

// Kill says that processes were killed for passing a limit. As with the
// kernel's OOM killer, the rest of the group goes on.
type Kill struct {
	Cause Cause
	Count int
}

// Cause is the limit behind a Kill.
type Cause int

// The causes of a Kill.
const (
	// OwnMemory is the memory limit of the group or of its job.
	OwnMemory Cause = iota + 1
	// PoolMemory is the cap on all jobs together, or the host's own memory.
	PoolMemory
	// Processes is the process cap, where forks cannot be refused instead. The
	// whole job is killed.
	Processes
)

// Usage is what a group's processes used. Sizes are in bytes.
type Usage struct {
	UserCPU, SystemCPU time.Duration
	// PeakMemory is the most that the whole group held at once.
	PeakMemory int64
	// MaxRSS and MaxVM are the peaks of the largest task: a started process with
	// its descendants. MaxPID is what Start returned for it.
	MaxRSS, MaxVM int64
	MaxPID        int
	// DiskRead and DiskWritten count the bytes of read and write calls.
	DiskRead, DiskWritten int64
	MajorFaults           int64
	// Tasks has each task's part, by what Start returned.
	Tasks map[int]TaskUsage
	// PIDs are the processes that are alive, in order.
	PIDs []int
}

// TaskUsage is what one task used, with its descendants.
type TaskUsage struct {
	CPU                                time.Duration
	DiskRead, DiskWritten, MajorFaults int64
	PeakRSS, PeakVM                    int64
}

// Enforcement says how each kind of limit is held.
type Enforcement struct {
	CPUs, Memory, Swap, PoolMemory, Processes, Devices Method
}

// Method is a way to hold a limit.
type Method string

// The ways to hold a limit.
const (
	Unenforced Method = ""
	// ByKernel cannot be got around.
	ByKernel Method = "kernel"
	// ByAffinity holds unless a process widens its own mask.
	ByAffinity Method = "affinity"
	// BySampling kills shortly after the limit is passed.
	BySampling Method = "sampling"
)
