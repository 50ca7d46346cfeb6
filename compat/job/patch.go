package job

// Patch is what `scontrol update` changes in a job. A nil field stays as it is.
// Lists and expressions are written as the options of sbatch take them.
type Patch struct {
	Name         *string
	Comment      *string
	AdminComment *string
	Extra        *string
	MailType     *MailType
	MailUser     *string
	Requeue      *Choice

	Partitions  *string
	Account     *string
	QOS         *string
	Reservation *string
	Licenses    *string

	TimeLimit *Minutes
	TimeMin   *Minutes
	// EndTime sets the limit of a running job by the moment when it runs out.
	EndTime    *Time
	Deadline   *Time
	Begin      *Time
	Dependency *string
	// Priority holds the job if it is 0.
	Priority     *uint32
	Nice         *int32
	Throttle     *int
	ResetAccrual bool

	Nodes          *Range
	CPUs           *Range
	Tasks          *int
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
	Reboot    *bool
	TRESBind  *string
	TRESFreq  *string
}

// Range is the least and the most of a count. Most is 0 where there is no bound.
type Range struct{ Least, Most int }

// The notes that only an update leaves.
const (
	// NoteComment marks a comment that was cleared. Slurm shows that as empty, and
	// one that was never given as "(null)".
	NoteComment Note = "comment"
	// NoteMostCPUs is the upper end of NumCPUs.
	NoteMostCPUs Note = "most-cpus"
)

// HasComment reports whether the request has a comment, even an empty one.
func (r *Request) HasComment() bool { return r.Comment != "" || r.Notes[NoteComment] != "" }
