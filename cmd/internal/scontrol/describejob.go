package scontrol

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"sloop/cmd/internal/nodeview"
	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/compat/option"
	"sloop/compat/unit"
)

func (s *session) describeJob(j *job.Job) record {
	var r record
	s.describeStanding(&r, j)
	s.describeTimes(&r, j)
	s.describePlacement(&r, j)
	describeNeeds(&r, j)
	describeCommand(&r, j)
	describeWishes(&r, j)
	describeExtras(&r, j)
	return r
}

func (s *session) describeStanding(r *record, j *job.Job) {
	r.add("JobId=%s %sJobName=%s", j.ID, familyKeys(j), j.Name)
	r.addAny("HetJobIdSet", jobtext.HetIDSet(j))
	if s.details {
		r.add("SLUID=%s", job.SLUID(j.ID, j.Restarts))
	}
	r.add("UserId=%s(%d) GroupId=%s(%d) MCS_label=%s", j.User, j.UID, j.Group, j.GID, noteOr(j, job.NoteMCSLabel, "N/A"))
	r.add("Priority=%d Nice=%d Account=%s QOS=%s", jobtext.Priority(j), j.Nice, orNull(j.Account), orNull(j.QOS))
	r.add("JobState=%s Reason=%s%s Dependency=%s", j.ShownState(), strings.ReplaceAll(jobtext.Reason(j), " ", "_"),
		either(j.FailedNode == "", "", " FailedNode="+j.FailedNode), orNull(jobtext.Dependency(j)))
	r.add("Requeue=%s Restarts=%d BatchFlag=%s Reboot=%s ExitCode=%s", bit(j.Requeue != job.No), j.Restarts,
		bit(j.Kind == job.Batch), bit(jobtext.Reboots(j)), jobtext.AppendExit(nil, jobtext.Exit(j)))
	if s.details {
		r.add("DerivedExitCode=%s", jobtext.AppendExit(nil, j.DerivedExit))
	}
}

func familyKeys(j *job.Job) string {
	switch {
	case j.HetID != 0:
		return fmt.Sprintf("HetJobId=%s HetJobOffset=%d ", j.HetID, j.HetOffset())
	case j.ArrayID == 0:
		return ""
	}
	limit := jobtext.ParseTaskLimit(os.LookupEnv(jobtext.TaskLimitVariable))
	keys := fmt.Sprintf("ArrayJobId=%s ArrayTaskId=%s ", j.ArrayID, jobtext.Tasks(j, limit))
	if j.Array != nil && j.Array.Throttle > 0 {
		keys += fmt.Sprintf("ArrayTaskThrottle=%d ", j.Array.Throttle)
	}
	return keys
}

func (s *session) describeTimes(r *record, j *job.Job) {
	least, scheduler := "N/A", "Main"
	if j.TimeMin != 0 {
		least = unit.Limit(j.TimeMin)
	}
	if j.Allocation != nil && j.Allocation.Backfilled {
		scheduler = "Backfill"
	}
	r.add("RunTime=%s TimeLimit=%s TimeMin=%s", unit.Span(j.Elapsed(now())), unit.Limit(cmp.Or(j.TimeLimit, job.Unlimited)), least)
	r.add("SubmitTime=%s EligibleTime=%s", s.date(j.SubmitTime), s.date(jobtext.Eligible(j)))
	r.add("AccrueTime=%s", s.date(jobtext.AccrueTime(j)))
	if j.ResizeTime != 0 {
		r.add("ResizeTime=%s", s.date(j.ResizeTime))
	}
	r.add("StartTime=%s EndTime=%s Deadline=%s", s.date(jobtext.Start(j, now())), s.date(jobtext.End(j, now())), s.dateOr(j.Deadline, "N/A"))
	if j.Cron != "" {
		r.add("CronJob=Yes CrontabSpec=%q", j.Cron)
	}
	if j.PreemptTime != 0 {
		r.add("PreemptEligibleTime=%s PreemptTime=%s", s.date(j.StartTime), s.date(j.PreemptTime))
	}
	r.add("SuspendTime=%s SecsPreSuspend=%d LastSchedEval=%s Scheduler=%s",
		s.dateOr(j.SuspendTime, "None"), jobtext.RunBeforeSuspension(j).Seconds(), s.date(jobtext.LastSchedEval(j)), scheduler)
}

func (s *session) describePlacement(r *record, j *job.Job) {
	shares, topology := jobtext.Shares(j), jobtext.Topology(j)
	r.add("Partition=%s AllocNode:Sid=%s:%d", jobtext.Partitions(j), j.SubmitHost, j.SubmitSession)
	r.add("ReqNodeList=%s ExcNodeList=%s", orNull(j.NodeList), orNull(j.Exclude))
	if j.State == job.Pending && len(j.PlannedNodes) > 0 {
		r.add("NodeList= SchedNodeList=%s", hostlist.CompressSorted(j.PlannedNodes))
	} else {
		r.add("NodeList=%s", jobtext.NodeList(shares))
	}
	r.addAny("BatchHost", jobtext.FirstNode(j))
	tasks := either(jobtext.HasTaskCount(j), strconv.Itoa(jobtext.TaskCount(j)), "N/A")
	r.add("NumNodes=%s NumCPUs=%s NumTasks=%s CPUs/Task=%d ReqB:S:C:T=0:0:%s:%s", nodeRange(j), cpuRange(j),
		tasks, jobtext.CPUsPerTask(j), orStar(topology.CoresPerSocket), orStar(topology.ThreadsPerCore))
	r.add("ReqTRES=%s", jobtext.AskedTRES(j))
	r.add("AllocTRES=%s", orNull(jobtext.HeldTRES(j).String()))
	r.add("Socks/Node=%s NtasksPerN:B:S:C=%d:0:%s:%s CoreSpec=*", orStar(topology.SocketsPerNode),
		j.TasksPerNode, orStar(topology.TasksPerSocket), orStar(topology.TasksPerCore))
	if s.details && len(shares) > 0 {
		describeShares(r, shares, j.Occupies())
	}
}

func orStar(count int) string {
	if count == 0 {
		return "*"
	}
	return strconv.Itoa(count)
}

// nodeRange has an upper end only until the job starts, and only where Slurm works one out.
func nodeRange(j *job.Job) string {
	least, most := jobtext.NodeCount(j), j.Asked.MostNodes
	if j.NodeCounts != nil && j.Allocation == nil {
		return j.NodeCounts.String()
	}
	if j.State != job.Pending || j.Allocation != nil || most == 0 {
		return strconv.Itoa(least)
	}
	return fmt.Sprintf("%d-%d", min(least, most), most)
}

func cpuRange(j *job.Job) string {
	least := strconv.Itoa(jobtext.Size(j).CPUs)
	if most, ok := j.Notes[job.NoteMostCPUs]; ok && j.Allocation == nil {
		return least + "-" + most
	}
	return least
}

// noteOr shows a note, even an empty one, or missing where the job has none.
func noteOr(j *job.Job, note job.Note, missing string) string {
	if text, ok := j.Notes[note]; ok {
		return text
	}
	return missing
}

func (r *record) addNote(key string, j *job.Job, note job.Note) {
	if text, ok := j.Notes[note]; ok {
		r.add("%s=%s", key, text)
	}
}

// frequency lists the parts of a --cpu-freq.
func frequency(text string) record {
	var parts record
	asked := jobtext.ParseFrequency(text)
	parts.addAny("CPU_min_freq", string(asked.Min))
	parts.addAny("CPU_max_freq", string(asked.Max))
	parts.addAny("Governor", string(asked.Governor))
	return parts
}

// describeShares gives neighbouring nodes with the same share one line. Slurm
// names the devices only while they are held.
func describeShares(r *record, shares []job.Share, held bool) {
	var total []job.Grant
	for _, share := range shares {
		for _, grant := range share.GRES {
			if i := slices.IndexFunc(total, func(g job.Grant) bool { return g.Name == grant.Name && g.Type == grant.Type }); i >= 0 {
				total[i].Count += grant.Count
			} else {
				total = append(total, job.Grant{Name: grant.Name, Type: grant.Type, Count: grant.Count})
			}
		}
	}
	r.add("JOB_GRES=%s", orNull(nodeview.GrantsText(total)))
	text := func(share job.Share) string {
		return fmt.Sprintf("CPU_IDs=%s Mem=%d GRES=%s", nodeview.Ranges(share.CPUs), share.Memory, either(held, nodeview.GrantsText(share.GRES), ""))
	}
	for len(shares) > 0 {
		first, count := text(shares[0]), 1
		for count < len(shares) && text(shares[count]) == first {
			count++
		}
		r.add("  Nodes=%s %s", jobtext.NodeList(shares[:count]), first)
		shares = shares[count:]
	}
}

func describeNeeds(r *record, j *job.Job) {
	per := "Node"
	memory, scope := jobtext.Memory(j)
	switch scope {
	case job.PerCPU:
		per = "CPU"
	case job.PerGPU:
		per = "TRES"
	}
	var least record
	least.add("MinCPUsNode=%d MinMemory%s=%s MinTmpDiskNode=%s", jobtext.MinCPUsPerNode(j), per, unit.Memory(memory), unit.Memory(j.TmpDisk))
	least.addNote("MemUpdate", j, job.NoteMemUpdate)
	r.addJoined(least)
	constraint, prefer := j.Features()
	r.add("Features=%s DelayBoot=%s", orNull(constraint), unit.Span(jobtext.BootDelay(j)))
	r.addNote("ClusterFeatures", j, job.NoteClusterFeatures)
	r.addAny("Prefer", prefer)
	r.addAny("Reservation", j.Reservation)
	r.add("OverSubscribe=%s Exclusive=%s Contiguous=%s Licenses=%s LicensesAlloc=%s Network=%s", jobtext.OverSubscribe(j),
		jobtext.Exclusive(j), bit(j.Contiguous), orNull(jobtext.Licenses(j)), orNull(jobtext.LicensesHeld(j)), noteOr(j, job.NoteNetwork, "(null)"))
}

func describeCommand(r *record, j *job.Job) {
	r.add("Command=%s", orNull(j.Command))
	r.add("SubmitLine=%s", orNull(j.SubmitLine))
	r.add("WorkDir=%s", j.WorkDir)
	r.addAny("AdminComment", j.AdminComment)
	r.addAny("SystemComment", jobtext.SystemComment(j))
	if j.HasComment() {
		r.add("Comment=%s", j.Comment)
	}
	r.addNote("Extra", j, job.NoteExtra)
	if j.Kind == job.Batch {
		streams := jobtext.Streams(j, true)
		*r = append(*r, "StdErr="+streams.Stderr, "StdIn="+streams.Stdin, "StdOut="+streams.Stdout)
	}
}

// describeWishes lists the options that steer the choice of nodes and devices.
func describeWishes(r *record, j *job.Job) {
	var segments, flags record
	segments.addNote("SegmentSize", j, job.NoteSegment)
	if _, given := j.Notes[job.NoteSpreadSegments]; given && segments != nil {
		segments.add("SpreadSegments=Yes")
	}
	if _, given := j.Notes[job.NoteConsolidateSegments]; given && segments != nil {
		segments.add("ConsolidateSegments=Yes")
	}
	r.addJoined(segments)
	r.addAny("Switches", j.Notes[job.NoteSwitches])
	r.addNote("BurstBuffer", j, job.NoteBurstBuffer)
	r.addJoined(frequency(j.Notes[job.NoteCPUFreq]))
	for _, flag := range [...][2]string{
		{"disable-binding", "GresEnforceBind=No"}, {"enforce-binding", "GresEnforceBind=Yes"},
		{"multiple-tasks-per-sharing", "GresOneTaskPerSharing=No"}, {"one-task-per-sharing", "GresOneTaskPerSharing=Yes"},
	} {
		if strings.Contains(j.Notes[job.NoteGRESFlags], flag[0]) {
			flags = append(flags, flag[1])
		}
	}
	flags.addAny("KillOnInvalidDependent", [...]string{job.Yes: "Yes", job.No: "No"}[j.KillOnInvalidDep])
	if j.SpreadJob {
		flags.add("SpreadJob=Yes")
	}
	r.addJoined(flags)
	r.addNote("OOMKillStep", j, job.NoteOOMKillStep)
}

func describeExtras(r *record, j *job.Job) {
	r.addAny("CpusPerTres", jobtext.CPUsPerTRES(j))
	r.addAny("MemPerTres", jobtext.MemoryPerTRES(j))
	r.addAny("TresBind", j.Notes[job.NoteTRESBind])
	r.addAny("TresFreq", j.Notes[job.NoteTRESFreq])
	r.addAny("TresPerJob", jobtext.TRESPer(j, job.PerJob))
	r.addAny("TresPerNode", jobtext.TRESPer(j, job.PerNode))
	r.addAny("TresPerSocket", jobtext.TRESPer(j, job.PerSocket))
	r.addAny("TresPerTask", jobtext.TRESPer(j, job.PerTask))
	if j.MailType != 0 {
		r.add("MailUser=%s MailType=%s", cmp.Or(j.MailUser, j.User), option.FormatMailType(j.MailType))
	}
	if j.TasksPerGPU > 0 {
		r.add("NtasksPerTRES=%d", j.TasksPerGPU)
	}
	if kind, path, id := j.Notes[job.NoteContainerType], j.Notes[job.NoteContainer], j.Notes[job.NoteContainerID]; kind+path+id != "" {
		r.add("ContainerType=%s Container=%s ContainerID=%s", orNull(kind), orNull(path), orNull(id))
	}
}
