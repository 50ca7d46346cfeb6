package job

import "syscall"

// Request is what sbatch, salloc or srun asks of the cluster. A zero field was
// not asked for.
type Request struct {
	Kind Kind   `json:",omitempty"`
	Name string `json:",omitempty"`
	// Partitions is in the order given. A job that has started keeps only its own.
	Partitions  []string `json:",omitempty"`
	Account     string   `json:",omitempty"`
	QOS         string   `json:",omitempty"`
	Reservation string   `json:",omitempty"`
	Comment     string   `json:",omitempty"`

	Resources

	TimeLimit Minutes `json:",omitempty"`
	TimeMin   Minutes `json:",omitempty"`
	Begin     Time    `json:",omitempty"`
	Deadline  Time    `json:",omitempty"`
	Nice      int32   `json:",omitempty"`
	// FixedPriority replaces the computed priority.
	FixedPriority uint32 `json:",omitempty"`
	StartHeld     bool   `json:",omitempty"`
	Requeue       Choice `json:",omitempty"`

	// Array is the whole array as submitted.
	Array *Array `json:",omitempty"`
	// Dependency holds the conditions that are not yet met.
	Dependency       *Dependency `json:",omitempty"`
	KillOnInvalidDep Choice      `json:",omitempty"`

	Warning  *Warning `json:",omitempty"`
	MailType MailType `json:",omitempty"`
	MailUser string   `json:",omitempty"`

	// WorkDir and SubmitDir are absolute.
	WorkDir   string `json:",omitempty"`
	SubmitDir string `json:",omitempty"`
	// Stdin, Stdout and Stderr are file name patterns. sbatch puts relative ones under WorkDir.
	Stdin    string   `json:",omitempty"`
	Stdout   string   `json:",omitempty"`
	Stderr   string   `json:",omitempty"`
	OpenMode OpenMode `json:",omitempty"`

	// Command is the script's path or srun's program; empty for --wrap and a pipe.
	Command string `json:",omitempty"`
	// Arguments follow the script's name.
	Arguments     []string `json:",omitempty"`
	SubmitLine    string   `json:",omitempty"`
	SubmitHost    string   `json:",omitempty"`
	SubmitSession int      `json:",omitempty"`

	Container *Container `json:",omitempty"`
	// Notes holds the rarer options, which are mostly just shown back.
	Notes map[Note]string `json:",omitempty"`
}

// Resources is the part of a request that jobs and steps have in common.
type Resources struct {
	MinNodes       int `json:",omitempty"`
	MaxNodes       int `json:",omitempty"`
	Tasks          int `json:",omitempty"`
	CPUsPerTask    int `json:",omitempty"`
	TasksPerNode   int `json:",omitempty"`
	TasksPerGPU    int `json:",omitempty"`
	CPUsPerGPU     int `json:",omitempty"`
	MinCPUsPerNode int `json:",omitempty"`

	// Memory counts only where MemoryPer is set; 0 per node is all of the node's.
	Memory    Megabytes `json:",omitempty"`
	MemoryPer Scope     `json:",omitempty"`
	TmpDisk   Megabytes `json:",omitempty"`

	GRES     []GRESRequest `json:",omitempty"`
	Licenses []License     `json:",omitempty"`

	// Constraint is an expression over node features.
	Constraint string `json:",omitempty"`
	Prefer     string `json:",omitempty"`
	// NodeList and Exclude are host lists, as typed.
	NodeList string `json:",omitempty"`
	Exclude  string `json:",omitempty"`

	Sharing    Sharing `json:",omitempty"`
	Overcommit bool    `json:",omitempty"`
	Contiguous bool    `json:",omitempty"`
	SpreadJob  bool    `json:",omitempty"`
	// UseMinNodes prefers the small end of a range of nodes.
	UseMinNodes  bool          `json:",omitempty"`
	Topology     *Topology     `json:",omitempty"`
	Distribution *Distribution `json:",omitempty"`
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
	Type  string `json:",omitempty"`
	Count int64
	Per   Scope
	// Text is the item as Slurm shows it back, as in "gres/gpu:a100:2".
	Text string `json:",omitempty"`
}

// GPU is the GRES name of a whole GPU.
const GPU = "gpu"

// License is a number of one licence.
type License struct {
	Name  string
	Count int
	// Uncounted is set where the name was given alone, which is how Slurm shows it back.
	Uncounted bool `json:",omitempty"`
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
	SocketsPerNode int `json:",omitempty"`
	CoresPerSocket int `json:",omitempty"`
	ThreadsPerCore int `json:",omitempty"`
	TasksPerSocket int `json:",omitempty"`
	TasksPerCore   int `json:",omitempty"`
}

// Distribution is how tasks are dealt to nodes.
type Distribution struct {
	Nodes     Method `json:",omitempty"`
	PlaneSize int    `json:",omitempty"`
	Pack      Choice `json:",omitempty"`
	// Text is the whole value as SLURM_DISTRIBUTION shows it.
	Text string `json:",omitempty"`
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
	BatchOnly bool `json:",omitempty"`
	// Reservation is the "R:" prefix.
	Reservation bool `json:",omitempty"`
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

// Note is the long name of an option that is kept as text.
type Note string

// Notes that reports show.
const (
	NoteWCKey         Note = "wckey"
	NoteNetwork       Note = "network"
	NoteExtra         Note = "extra"
	NoteClusters      Note = "clusters"
	NoteMCSLabel      Note = "mcs-label"
	NoteTRESBind      Note = "tres-bind"
	NoteTRESFreq      Note = "tres-freq"
	NoteSwitches      Note = "switches"
	NoteProfile       Note = "profile"
	NoteGRESFlags     Note = "gres-flags"
	NoteDelayBoot     Note = "delay-boot"
	NoteBurstBuffer   Note = "bb"
	NoteContainer     Note = "container"
	NoteContainerID   Note = "container-id"
	NoteBatchFeatures Note = "batch"
	NoteCPUFreq       Note = "cpu-freq"
	NoteReboot        Note = "reboot"
)

// Container holds the --container-* options of Pyxis.
type Container struct {
	Image      string   `json:",omitempty"`
	Name       string   `json:",omitempty"`
	Mounts     []string `json:",omitempty"`
	WorkDir    string   `json:",omitempty"`
	Env        []string `json:",omitempty"`
	Save       string   `json:",omitempty"`
	Unshare    []string `json:",omitempty"`
	MountHome  Choice   `json:",omitempty"`
	RemapRoot  Choice   `json:",omitempty"`
	Entrypoint Choice   `json:",omitempty"`
	Writable   Choice   `json:",omitempty"`
}
