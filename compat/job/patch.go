package job

// Patch is what `scontrol update` changes in a job. A nil field stays as it is.
type Patch struct {
	Name         *string
	Comment      *string
	AdminComment *string
	Extra        *string
	MailType     *MailType
	MailUser     *string
	Requeue      *Choice

	TimeLimit *Minutes
	// TimeLimitChange is added to the limit that the job has.
	TimeLimitChange int64
	TimeMin         *Minutes
	// EndTime sets the limit of a running job by the moment when it runs out.
	EndTime  *Time
	Deadline *Time

	// Priority holds the job if it is 0.
	Priority     *uint32
	Nice         *int32
	Throttle     *int
	ResetAccrual bool

	PendingPatch
}

// NoteComment marks a comment that an update has cleared. Slurm shows an empty one as
// empty, and one that was never given as "(null)".
const NoteComment Note = "comment"

// HasComment reports whether the request has a comment, even an empty one.
func (r *Request) HasComment() bool { return r.Comment != "" || r.Notes[NoteComment] != "" }

// PendingPatch is the part of a Patch that only a pending job takes. Its texts
// are written as the options of sbatch take them.
type PendingPatch struct {
	Partitions  *string
	Account     *string
	QOS         *string
	Reservation *string
	Licenses    *string
	Dependency  *string
	Begin       *Time

	MinNodes       *int
	MaxNodes       *int
	Tasks          *int
	CPUs           *int
	CPUsPerTask    *int
	TasksPerNode   *int
	MinCPUsPerNode *int
	SocketsPerNode *int
	CoresPerSocket *int
	ThreadsPerCore *int
	MemoryPerNode  *Megabytes
	MemoryPerCPU   *Megabytes
	TmpDisk        *Megabytes

	GRESPerJob    *string
	GRESPerNode   *string
	GRESPerSocket *string
	GRESPerTask   *string
	CPUsPerGPU    *int
	MemoryPerGPU  *Megabytes

	Constraint *string
	Prefer     *string
	NodeList   *string
	Exclude    *string
	Sharing    *Sharing
	Contiguous *bool

	WorkDir *string
	Stdin   *string
	Stdout  *string
	Stderr  *string

	WCKey     *string
	Switches  *string
	DelayBoot *string
	Reboot    *string
	TRESBind  *string
	TRESFreq  *string
}
