package job

// Patch is what `scontrol update` changes in a job. A nil field stays as it is.
type Patch struct {
	Name         *string   `json:",omitempty"`
	Comment      *string   `json:",omitempty"`
	AdminComment *string   `json:",omitempty"`
	Extra        *string   `json:",omitempty"`
	MailType     *MailType `json:",omitempty"`
	MailUser     *string   `json:",omitempty"`
	Requeue      *Choice   `json:",omitempty"`

	TimeLimit *Minutes `json:",omitempty"`
	// TimeLimitChange is added to the limit that the job has.
	TimeLimitChange int64    `json:",omitempty"`
	TimeMin         *Minutes `json:",omitempty"`
	// EndTime sets the limit of a running job by the moment when it runs out.
	EndTime  *Time `json:",omitempty"`
	Deadline *Time `json:",omitempty"`

	// Priority holds the job if it is 0.
	Priority     *uint32 `json:",omitempty"`
	Nice         *int32  `json:",omitempty"`
	Throttle     *int    `json:",omitempty"`
	ResetAccrual bool    `json:",omitempty"`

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
	Partitions  *string `json:",omitempty"`
	Account     *string `json:",omitempty"`
	QOS         *string `json:",omitempty"`
	Reservation *string `json:",omitempty"`
	Licenses    *string `json:",omitempty"`
	Dependency  *string `json:",omitempty"`
	Begin       *Time   `json:",omitempty"`

	MinNodes       *int       `json:",omitempty"`
	MaxNodes       *int       `json:",omitempty"`
	Tasks          *int       `json:",omitempty"`
	CPUs           *int       `json:",omitempty"`
	CPUsPerTask    *int       `json:",omitempty"`
	TasksPerNode   *int       `json:",omitempty"`
	MinCPUsPerNode *int       `json:",omitempty"`
	SocketsPerNode *int       `json:",omitempty"`
	CoresPerSocket *int       `json:",omitempty"`
	ThreadsPerCore *int       `json:",omitempty"`
	MemoryPerNode  *Megabytes `json:",omitempty"`
	MemoryPerCPU   *Megabytes `json:",omitempty"`
	TmpDisk        *Megabytes `json:",omitempty"`

	GRESPerJob    *string    `json:",omitempty"`
	GRESPerNode   *string    `json:",omitempty"`
	GRESPerSocket *string    `json:",omitempty"`
	GRESPerTask   *string    `json:",omitempty"`
	CPUsPerGPU    *int       `json:",omitempty"`
	MemoryPerGPU  *Megabytes `json:",omitempty"`

	Constraint *string  `json:",omitempty"`
	Prefer     *string  `json:",omitempty"`
	NodeList   *string  `json:",omitempty"`
	Exclude    *string  `json:",omitempty"`
	Sharing    *Sharing `json:",omitempty"`
	Contiguous *bool    `json:",omitempty"`

	WorkDir *string `json:",omitempty"`
	Stdin   *string `json:",omitempty"`
	Stdout  *string `json:",omitempty"`
	Stderr  *string `json:",omitempty"`

	WCKey     *string `json:",omitempty"`
	Switches  *string `json:",omitempty"`
	DelayBoot *string `json:",omitempty"`
	Reboot    *string `json:",omitempty"`
	TRESBind  *string `json:",omitempty"`
	TRESFreq  *string `json:",omitempty"`
}
