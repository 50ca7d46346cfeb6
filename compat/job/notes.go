package job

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

	NoteClusterFeatures     Note = "cluster-constraint"
	NoteContainerType       Note = "container-type"
	NoteSegment             Note = "segment"
	NoteSpreadSegments      Note = "spread-segments"
	NoteConsolidateSegments Note = "consolidate-segments"
	NoteOOMKillStep         Note = "oom-kill-step"
	// NoteNoGPUMemory marks --mem-per-gpu=0, which is shown although the default takes its place.
	NoteNoGPUMemory Note = "mem-per-gpu"
	// NoteMemUpdate is written as in "10%@5min".
	NoteMemUpdate Note = "mem-update"
	// NoteTRESPerTask and NoteLicenses keep a spelling that Slurm shows back, and
	// that the fields of the request would not give.
	NoteTRESPerTask Note = "tres-per-task"
	NoteLicenses    Note = "licenses"
)
