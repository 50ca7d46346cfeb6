package accounting

import (
	"cmp"
	"slices"
	"strings"

	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/compat/report"
	"sloop/compat/unit"
)

// Fields are those of sacct.
func Fields() report.Table[Row] { return merge(recordFields(), usageFields()) }

// merge joins two tables by the alphabet, and keeps the order within each.
func merge(a, b report.Table[Row]) report.Table[Row] {
	table := make(report.Table[Row], 0, len(a)+len(b))
	for len(a) > 0 && len(b) > 0 {
		if strings.ToLower(a[0].Name) > strings.ToLower(b[0].Name) {
			a, b = b, a
		}
		table, a = append(table, a[0]), a[1:]
	}
	return append(append(table, a...), b...)
}

// recordFields are the fields that only sacct has.
func recordFields() report.Table[Row] {
	return report.Table[Row]{
		{Name: "Account", Width: 10, Help: "account that the job is charged to",
			Value: report.Text(func(r Row) string { return r.Account })},
		{Name: "AdminComment", Width: 15, Help: "administrator's comment",
			Value: jobText(func(j *job.Job) string { return j.AdminComment })},
		{Name: "AllocCPUS", Width: 10, Help: "CPUs held", Fit: report.Spill, Value: report.Number(cpuCount)},
		{Name: "AllocNodes", Width: 10, Help: "nodes held", Value: report.Number(func(r Row) int { return r.Held().Nodes })},
		{Name: "AllocTRES", Width: 10, Help: "resources held", Value: appendHeld},
		{Name: "AssocID", Width: 7, Help: "number of the association of user and account", Fit: report.Spill,
			Value: report.Number(func(r Row) int { return r.View.Site.Association(r.Job) })},
		{Name: "BlockID", Width: 16, Help: "block of a Blue Gene", Inert: true, Value: report.Fixed[Row]("")},
		{Name: "Cluster", Width: 10, Help: "name of the cluster",
			Value: report.Text(func(r Row) string { return r.View.Site.Cluster })},
		{Name: "Comment", Width: 14, Help: "user's comment, once the job has ended", Value: jobText(Comment)},
		{Name: "Constraints", Width: 19, Help: "features that the nodes had to have",
			Value: jobText(jobtext.Constraint)},
		{Name: "Container", Width: 19, Help: "container image that the job ran in", Value: jobText(jobtext.ContainerImage)},
		{Name: "CPUTime", Width: 10, Help: "elapsed time multiplied by the CPUs held", Fit: report.Spill,
			Value: duration(cpuTime)},
		{Name: "CPUTimeRAW", Width: 10, Help: "the same, in seconds", Fit: report.Spill, Value: seconds(cpuTime)},
		{Name: "DBIndex", Width: -21, Help: "number of this attempt at the job", Fit: report.Spill,
			Value: report.Number(func(r Row) int64 { return job.Serial(r.ID, r.Restarts) })},
		{Name: "DerivedExitCode", Width: 15, Help: "worst exit code and signal of the steps",
			Value: ofJob(func(b []byte, r Row) []byte { return jobtext.AppendExit(b, r.DerivedExit) })},
		{Name: "Elapsed", Width: 10, Help: "time that it has run", Fit: report.Spill, Value: duration(Row.Elapsed)},
		{Name: "ElapsedRaw", Width: 10, Help: "the same, in seconds", Fit: report.Spill, Value: seconds(Row.Elapsed)},
		{Name: "Eligible", Width: 19, Help: "when the job became free to start", Fit: report.Blot, Value: date(Row.Eligible)},
		{Name: "End", Width: 19, Help: "when it ended", Fit: report.Blot, Value: date(Row.End)},
		{Name: "Exclusive", Width: 14, Help: "whom the job kept off its nodes", Value: jobText(jobtext.Exclusive)},
		{Name: "ExitCode", Width: 8, Help: "exit code and signal",
			Value: appendOutcome},
		{Name: "Extra", Width: 14, Help: "value of --extra",
			Value: jobText(func(j *job.Job) string { return j.Notes[job.NoteExtra] })},
		{Name: "FailedNode", Width: 8, Help: "node whose failure ended the job", Value: jobText(jobtext.FailedNode)},
		{Name: "Flags", Width: 19, Help: "how the job was scheduled",
			Value: jobText(func(j *job.Job) string { return strings.Join(flags(j), ",") })},
		{Name: "GID", Width: 6, Help: "number of the user's group", Fit: report.Spill,
			Value: ofJob(report.Number(func(r Row) job.GID { return r.GID }))},
		{Name: "Group", Width: 9, Help: "name of the user's group", Value: jobText(func(j *job.Job) string { return j.Group })},
		{Name: "JobIDRaw", Width: -12, Help: "raw id, which each task and component has its own of", Value: appendRawID},
		{Name: "JobName", Width: 10, Help: "name of the job or the step", Value: report.Text(name)},
		{Name: "Layout", Width: 9, Help: "how a step's tasks were dealt to nodes", Value: report.Text(Row.Layout)},
		{Name: "Licenses", Width: 10, Help: "licences asked for", Value: jobText(jobtext.Licenses)},
		{Name: "McsLabel", Width: 12, Help: "value of --mcs-label",
			Value: jobText(func(j *job.Job) string { return j.Notes[job.NoteMCSLabel] })},
		{Name: "NCPUS", Width: 10, Help: "CPUs held", Fit: report.Spill, Value: report.Number(cpuCount)},
		{Name: "NNodes", Width: 8, Help: "nodes held, or else asked for",
			Value: report.Number(func(r Row) int { return cmp.Or(len(r.shares()), r.Asked.Nodes) })},
		{Name: "NodeList", Width: 15, Help: "nodes held", Value: report.Text(Row.NodeList)},
		{Name: "OriginalSLUID", Width: 14, Help: "unique name of the first attempt at the job", Fit: report.Spill,
			Value: report.Text(func(r Row) string { return job.SLUID(r.ID, 0) })},
		{Name: "OverSubscribe", Width: 14, Help: "whether the job offered to share its CPUs",
			Value: jobText(jobtext.OverSubscribe)},
		{Name: "Partition", Width: 10, Help: "partition, or those that the job waits in", Value: jobText(jobtext.Partitions)},
		{Name: "Planned", Width: 10, Help: "time that the job waited once it was free to start", Fit: report.Spill,
			Value: ofJob(duration(Row.Planned))},
		{Name: "PlannedCPU", Width: 10, Help: "the same, multiplied by the CPUs asked for", Fit: report.Spill,
			Value: ofJob(duration(plannedCPU))},
		{Name: "PlannedCPURAW", Width: 13, Help: "the same, in seconds", Fit: report.Spill,
			Value: ofJob(report.Number(func(r Row) uint32 { return uint32(plannedCPU(r).Seconds()) }))},
		{Name: "Priority", Width: 10, Help: "priority", Fit: report.Spill, Value: ofJob(appendPriority)},
		{Name: "QOS", Width: 10, Help: "quality of service", Value: jobText(func(j *job.Job) string { return j.QOS })},
		{Name: "QOSRAW", Width: 6, Help: "number of the quality of service", Fit: report.Spill,
			Value: ofJob(report.Number(func(r Row) int { return slices.Index(r.View.Site.QOS, r.QOS) + 1 }))},
		{Name: "QOSREQ", Width: 10, Help: "quality of service that was asked for", Value: jobText(AskedQOS)},
		{Name: "Reason", Width: 22, Help: "what last kept the job from starting, other than other jobs",
			Value: jobText(func(j *job.Job) string { return LastReason(j).String() })},
		{Name: "ReqCPUS", Width: 8, Help: "CPUs asked for", Fit: report.Spill,
			Value: report.Number(func(r Row) int { return r.asked().CPUs })},
		{Name: "ReqMem", Width: 10, Help: "memory asked for, in all", Value: ofJob(appendAskedMemory)},
		{Name: "ReqNodes", Width: 8, Help: "nodes asked for", Value: appendAskedNodes},
		{Name: "ReqTRES", Width: 10, Help: "resources asked for",
			Value: ofJob(func(b []byte, r Row) []byte { return jobtext.AskedTRES(r.Job).AppendSorted(b, r.View.Units) })},
		{Name: "Reservation", Width: 20, Help: "reservation that the job ran in",
			Value: jobText(jobtext.Reservation)},
		{Name: "ReservationId", Width: 8, Help: "number of that reservation", Fit: report.Spill,
			Value: ofJob(appendReservationID)},
		{Name: "ReqReservation", Width: 20, Help: "reservation that was asked for",
			Value: jobText(AskedReservation)},
		{Name: "Restarts", Width: 8, Help: "times that the job had been requeued", Fit: report.Spill,
			Value: ofJob(report.Number(func(r Row) int { return r.Restarts }))},
		{Name: "SegmentSize", Width: 11, Help: "value of --segment",
			Value: jobText(func(j *job.Job) string { return j.Notes[job.NoteSegment] })},
		{Name: "Start", Width: 19, Help: "when it started", Fit: report.Blot, Value: appendStart},
		{Name: "State", Width: 10, Help: "state, and who cancelled it", Value: appendState},
		{Name: "StdErr", Width: 20, Help: "file for errors, if it was given",
			Value: report.Text(func(r Row) string { return r.streams().Stderr })},
		{Name: "StdIn", Width: 20, Help: "file for input",
			Value: report.Text(func(r Row) string { return r.streams().Stdin })},
		{Name: "StdOut", Width: 20, Help: "file for output",
			Value: report.Text(func(r Row) string { return r.streams().Stdout })},
		{Name: "Submit", Width: 19, Help: "when it was submitted", Fit: report.Blot, Value: date(submitted)},
		{Name: "SubmitLine", Width: 20, Help: "command line that submitted it", Value: report.Text(submitLine)},
		{Name: "Suspended", Width: 10, Help: "time spent suspended", Fit: report.Spill, Value: duration(Row.Suspension)},
		{Name: "SystemComment", Width: 15, Help: "how the open cluster adapted the job", Value: jobText(jobtext.SystemComment)},
		{Name: "SystemCPU", Width: 10, Help: "CPU time used in the kernel",
			Value: usedTime(func(u job.Usage) job.Span { return u.SystemCPU })},
		{Name: "Timelimit", Width: 10, Help: "time limit", Value: timeLimit(unit.Limit)},
		{Name: "TimelimitRaw", Width: 10, Help: "the same, in minutes", Value: timeLimit(minutes)},
		{Name: "TotalCPU", Width: 10, Help: "CPU time used",
			Value: usedTime(func(u job.Usage) job.Span { return u.UserCPU + u.SystemCPU })},
		{Name: "UID", Width: 6, Help: "number of the user", Fit: report.Spill,
			Value: ofJob(report.Number(func(r Row) job.UID { return r.UID }))},
		{Name: "User", Width: 9, Help: "name of the user", Value: jobText(func(j *job.Job) string { return j.User })},
		{Name: "UserCPU", Width: 10, Help: "CPU time used outside the kernel",
			Value: usedTime(func(u job.Usage) job.Span { return u.UserCPU })},
		{Name: "WCKey", Width: 10, Help: "value of --wckey",
			Value: jobText(func(j *job.Job) string { return j.Notes[job.NoteWCKey] })},
		{Name: "WCKeyID", Width: 10, Help: "number of that key", Inert: true, Value: ofJob(report.Fixed[Row]("0"))},
		{Name: "WorkDir", Width: 20, Help: "directory that the job started in",
			Value: jobText(func(j *job.Job) string { return j.WorkDir })},
	}
}
