package job

import (
	"cmp"
	"syscall"
)

// Request is what sbatch, salloc or srun asks of the cluster. A zero field was
// not asked for.
type Request struct {
	Kind Kind
	Name string
	// Partitions is in the order given. A job that has started keeps only its own.
	Partitions  []string
	Account     string
	QOS         string
	Reservation string
	Comment     string

	Resources

	TimeLimit Minutes
	TimeMin   Minutes
	Begin     Time
	Deadline  Time
	Nice      int32
	// TimeScale is how many seconds of the job's limits and delays pass in a real
	// one. Admission fills in the cluster's.
	TimeScale float32
	// FixedPriority replaces the computed priority.
	FixedPriority uint32
	StartHeld     bool
	Requeue       Choice
	// Cron is the schedule by which scrontab has the job run again, and CronLine its line in the table.
	Cron     string
	CronLine int
	// NoKill has the job go on without a node that fails.
	NoKill bool

	// Array is the whole array as submitted.
	Array *Array
	// Dependency holds the conditions that are not yet met.
	Dependency       *Dependency
	KillOnInvalidDep Choice

	Warning  *Warning
	MailType MailType
	MailUser string

	// WorkDir and SubmitDir are absolute.
	WorkDir   string
	SubmitDir string
	// Stdin, Stdout and Stderr are file name patterns. sbatch puts relative ones under WorkDir.
	Stdin    string
	Stdout   string
	Stderr   string
	OpenMode OpenMode

	// Command is the script's path or srun's program; empty for --wrap and a pipe.
	Command string
	// Arguments follow the script's name.
	Arguments     []string
	SubmitLine    string
	SubmitHost    string
	SubmitSession int

	Container *Container
	Site      *Site
	// Notes holds the rarer options, which are mostly just shown back.
	Notes map[Note]string
}

// Scale is TimeScale, or 1 for a job that has none.
func (r *Request) Scale() float64 { return float64(cmp.Or(r.TimeScale, 1)) }

// Real is how long s of the job's own time lasts on the clock.
func (r *Request) Real(s Span) Span { return Span(float64(s) / r.Scale()) }

// Resources is the part of a request that jobs and steps have in common.
type Resources struct {
	MinNodes       int
	MaxNodes       int
	Tasks          int
	CPUsPerTask    int
	TasksPerNode   int
	TasksPerGPU    int
	CPUsPerGPU     int
	MinCPUsPerNode int
	// CPUs is the fewest in all. Only an update sets it.
	CPUs int
	// NodeCounts lists the only sizes that will do, from MinNodes to MaxNodes, or is nil for any.
	NodeCounts Indices

	// Memory counts only where MemoryPer is set; 0 per node is all of the node's.
	Memory    Megabytes
	MemoryPer Scope
	TmpDisk   Megabytes

	GRES     []GRESRequest
	Licenses []License
	// AnyLicense is set where one of Licenses is enough ("|").
	AnyLicense bool

	// Constraint is an expression over node features.
	Constraint string
	Prefer     string
	// NodeList and Exclude are host lists, as typed.
	NodeList string
	Exclude  string

	Sharing    Sharing
	Overcommit bool
	Contiguous bool
	SpreadJob  bool
	// UseMinNodes prefers the small end of a range of nodes.
	UseMinNodes  bool
	Topology     *Topology
	Distribution *Distribution
}

// Kind tells which command made a job.
type Kind uint8

// The kinds of job.
const (
	Batch Kind = iota
	Salloc
	Srun
)

// Choice is a yes or no that may be left to the default.
type Choice uint8

// The choices.
const (
	Unset Choice = iota
	Yes
	No
)

// Scope is what an amount is counted per.
type Scope uint8

// The scopes.
const (
	PerNode Scope = iota + 1
	PerCPU
	PerGPU
	PerTask
	PerSocket
	PerJob
)

// GRESRequest asks for a generic resource, as in --gres=gpu:a100:2.
type GRESRequest struct {
	Name  string
	Type  string
	Count int64
	Per   Scope
	// Text is the item as Slurm shows it back, as in "gres/gpu:a100:2".
	Text string
}

// GPU is the GRES name of a whole GPU.
const GPU = "gpu"

// License is a number of one licence.
type License struct {
	Name  string
	Count int
	// Uncounted is set where the name was given alone, which is how Slurm shows it back.
	Uncounted bool
}

// Sharing is the meaning of --exclusive and --oversubscribe.
type Sharing uint8

// The ways to share a node.
const (
	ShareDefault Sharing = iota
	Exclusive
	ExclusiveUser
	ExclusiveMCS
	ExclusiveTopo
	Oversubscribe
)

// Topology constrains sockets, cores and threads.
type Topology struct {
	SocketsPerNode int
	CoresPerSocket int
	ThreadsPerCore int
	TasksPerSocket int
	TasksPerCore   int
}

// Distribution is how tasks are dealt to nodes.
type Distribution struct {
	Nodes     Method
	PlaneSize int
	Pack      Choice
	// Text is the whole value as SLURM_DISTRIBUTION shows it.
	Text string
}

// Method is one way to deal out tasks.
type Method string

// The methods.
const (
	Block     Method = "block"
	Cyclic    Method = "cyclic"
	Plane     Method = "plane"
	Arbitrary Method = "arbitrary"
)

// Warning is the signal that --signal sends ahead of the time limit.
type Warning struct {
	Signal syscall.Signal
	Before Span
	// BatchOnly sends it to the batch shell, and not to the steps.
	BatchOnly bool
	// Reservation is the "R:" prefix.
	Reservation bool
}

// MailType is a set of events to send mail about.
type MailType uint16

// The events.
const (
	MailBegin MailType = 1 << iota
	MailEnd
	MailFail
	MailRequeue
	MailTimeLimit
	MailTimeLimit90
	MailTimeLimit80
	MailTimeLimit50
	MailStageOut
	MailArrayTasks
	MailInvalidDepend
)

// OpenMode is how output files are opened.
type OpenMode uint8

// The modes.
const (
	OpenDefault OpenMode = iota
	OpenAppend
	OpenTruncate
)

// Container holds the --container-* options of Pyxis.
type Container struct {
	Image      string
	Name       string
	Mounts     []string
	WorkDir    string
	Env        []string
	Save       string
	Unshare    []string
	MountHome  Choice
	RemapRoot  Choice
	Entrypoint Choice
	Writable   Choice
}
