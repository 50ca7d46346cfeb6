package dump

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"sloop/cmd/internal/nodeview"
	"sloop/compat/accounting"
	"sloop/compat/filename"
	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/compat/tree"
	"sloop/compat/unit"
)

// Jobs describes jobs of the queue, as squeue and scontrol show job do. They
// should have their steps and estimates.
func (d *Document) Jobs(jobs []*job.Job) {
	tree.Each(d.Writer, "jobs", jobs, func(j *job.Job) {
		d.jobIdentity(j)
		d.jobCommand(j)
		d.jobOutcome(j)
		d.jobSize(j)
		d.jobScheduling(j)
		d.jobFiles(j)
		d.jobTRES(j)
	})
	d.moment("last_backfill", d.now)
	d.moment("last_update", d.now)
	d.warnIfNone(len(jobs), "Zero jobs to dump")
}

// JobStates lists only ids and states, with each waiting task by itself.
func (d *Document) JobStates(jobs []*job.Job) {
	write := func(j *job.Job) {
		d.Object("", func() {
			d.Text("job_id", rawLabel(j))
			d.Words("state", states(j)...)
		})
	}
	d.List("jobs", func() {
		for _, j := range jobs {
			if !j.Unsplit {
				write(j)
				continue
			}
			for task := range jobtext.EachTask(j) {
				write(task)
			}
		}
	})
}

// rawLabel puts a task's index or a component's offset after its own raw id.
func rawLabel(j *job.Job) string {
	return j.ID.String() + strings.TrimPrefix(j.Label(), j.Family().String())
}

// states is the job's state, and then any that it shows in its place.
func states(j *job.Job) []string {
	return slices.Compact([]string{string(j.State), string(j.ShownState())})
}

func throttle(j *job.Job) int64 {
	if j.Array == nil {
		return 0
	}
	return int64(j.Array.Throttle)
}

func (d *Document) arrayTask(path string, j *job.Job) {
	index, ok := j.ArrayTask()
	d.givenIf(path, int64(index), ok)
}

func (d *Document) jobIdentity(j *job.Job) {
	d.Text("account", j.Account)
	d.moment("accrue_time", jobtext.AccrueTime(j))
	d.Text("admin_comment", j.AdminComment)
	d.Text("allocating_node", j.SubmitHost)
	d.given("array_job_id", int64(j.ArrayID))
	d.arrayTask("array_task_id", j)
	d.given("array_max_tasks", throttle(j))
	if j.Unsplit {
		d.Text("array_task_string", jobtext.Tasks(j, jobtext.ParseTaskLimit(os.LookupEnv(jobtext.TaskLimitVariable))))
	} else {
		d.Blank("array_task_string")
	}
	d.count("association_id", d.cluster.AssociationID(j))
	d.Text("batch_features", j.Notes[job.NoteBatchFeatures])
	d.Bool("batch_flag", j.Kind == job.Batch)
	d.Text("batch_host", jobtext.FirstNode(j))
	d.jobFlags(j)
}

func (d *Document) jobCommand(j *job.Job) {
	d.Text("burst_buffer", j.Notes[job.NoteBurstBuffer])
	d.Blank("burst_buffer_state")
	d.Text("cluster", d.cluster.Name)
	d.Text("cluster_features", j.Notes[job.NoteClusterFeatures])
	d.Text("command", j.Command)
	d.Text("comment", j.Comment)
	d.Text("container", jobtext.ContainerImage(j))
	d.Text("container_id", j.Notes[job.NoteContainerID])
	d.since(v45).Text("container_type", j.Notes[job.NoteContainerType])
	d.Bool("contiguous", j.Contiguous)
	d.zero("core_spec")
	d.Int("thread_spec", 32766)
	d.optional("cores_per_socket", int64(jobtext.Topology(j).CoresPerSocket))
	d.Bool("billable_tres.set", j.Allocation != nil || j.HetID != 0 || j.Restarts > 0)
	d.Bool("billable_tres.infinite", false)
	d.Real("billable_tres.number", billed(j))
	d.given("cpus_per_task", int64(max(1, j.CPUsPerTask)))
	frequency := jobtext.ParseFrequency(j.Notes[job.NoteCPUFreq])
	d.frequency("cpu_frequency_minimum", frequency.Min)
	d.frequency("cpu_frequency_maximum", frequency.Max)
	d.frequency("cpu_frequency_governor", frequency.Governor)
	d.Text("cpus_per_tres", jobtext.CPUsPerTRES(j))
	d.Text("cron", j.Cron)
	d.moment("deadline", j.Deadline)
	d.given("delay_boot", jobtext.BootDelay(j).Seconds())
	d.Text("dependency", jobtext.Dependency(j))
}

// billed is 0 for the components of a heterogeneous job, and outlasts a requeue.
func billed(j *job.Job) float64 {
	if j.HetID != 0 || j.Allocation == nil && j.Restarts == 0 {
		return 0
	}
	return jobtext.Size(j).Cost()
}

// end is jobtext.End, with the moments that Slurm makes up for a job without a limit.
func end(j *job.Job, now job.Time) job.Time {
	switch start := jobtext.Start(j, now); {
	case j.TimeLimit != job.Unlimited || start == 0 || j.EndTime != 0:
		return jobtext.End(j, now)
	case j.Allocation != nil:
		return start.Add(365 * job.Day)
	default:
		return start.Add((1<<32 - 60) * job.Second) // the minutes overflow
	}
}

func (d *Document) jobOutcome(j *job.Job) {
	d.exit("derived_exit_code", j.DerivedExit)
	d.moment("eligible_time", jobtext.Eligible(j))
	d.moment("end_time", end(j, d.now))
	d.Text("excluded_nodes", j.Exclude)
	d.exit("exit_code", jobtext.Exit(j))
	d.Text("extra", j.Notes[job.NoteExtra])
	d.Text("failed_node", jobtext.FailedNode(j))
	d.Text("features", jobtext.Constraint(j))
	d.Blank("federation_origin", "federation_siblings_active", "federation_siblings_viable")
	d.Words("gres_detail", gresDetail(j)...)
	d.Int("group_id", int64(j.GID))
	d.Text("group_name", j.Group)
	d.given("het_job_id", int64(j.HetID))
	d.Text("het_job_id_set", jobtext.HetIDSet(j))
	d.given("het_job_offset", int64(j.ID-cmp.Or(j.HetID, j.ID)))
	d.Int("job_id", int64(j.ID))
	d.resources(j)
	d.flags("job_size_str", flag{j.NodeCounts.String(), j.NodeCounts != nil})
	d.Words("job_state", states(j)...)
	d.moment("last_sched_evaluation", jobtext.LastSchedEval(j))
	d.Text("licenses", jobtext.Licenses(j))
	d.since(v43).Text("licenses_allocated", jobtext.LicensesHeld(j))
	d.mailType(j.MailType)
	d.Text("mail_user", cmp.Or(j.MailUser, j.User))
}

// gresDetail has an entry for each node, if the job holds generic resources.
func gresDetail(j *job.Job) []string {
	var details []string
	if j.Occupies() && slices.ContainsFunc(jobtext.Shares(j), func(s job.Share) bool { return s.GRES != nil }) {
		for _, share := range jobtext.Shares(j) {
			details = append(details, nodeview.GrantsText(share.GRES))
		}
	}
	return details
}

func (d *Document) jobSize(j *job.Job) {
	topology, mostNodes := jobtext.Topology(j), 0
	if j.Allocation == nil {
		mostNodes = j.Asked.MostNodes
	}
	d.given("max_cpus", int64(jobtext.MostCPUs(j)))
	d.given("max_nodes", int64(mostNodes))
	d.Text("mcs_label", j.Notes[job.NoteMCSLabel])
	d.Text("memory_per_tres", jobtext.MemoryPerTRES(j))
	d.since(v45).memoryUpdate(j)
	d.Text("name", j.Name)
	d.Text("network", j.Notes[job.NoteNetwork])
	d.Text("nodes", jobtext.NodeList(jobtext.Shares(j)))
	d.Int("nice", int64(j.Nice))
	d.bound("tasks_per_core", int64(topology.TasksPerCore))
	d.given("tasks_per_tres", int64(j.TasksPerGPU))
	d.given("tasks_per_node", int64(j.TasksPerNode))
	d.bound("tasks_per_socket", int64(topology.TasksPerSocket))
	d.given("tasks_per_board", 0)
	d.given("cpus", int64(jobtext.Size(j).CPUs))
	d.given("node_count", int64(jobtext.NodeCount(j)))
	d.givenIf("tasks", int64(jobtext.TaskCount(j)), jobtext.HasTaskCount(j))
	d.Text("partition", jobtext.Partitions(j))
	_, prefer := j.Features()
	d.Text("prefer", prefer)
	d.memory("", j.Sized().Memory, j.Sized().MemoryPer)
	d.given("minimum_cpus_per_node", int64(jobtext.MinCPUsPerNode(j)))
	d.given("minimum_tmp_disk_per_node", int64(j.TmpDisk))
}

func (d *Document) memoryUpdate(j *job.Job) {
	margin, rest, _ := unit.LeadingInt(j.Notes[job.NoteMemUpdate])
	delay, _, _ := unit.LeadingInt(strings.TrimPrefix(rest, "%@"))
	d.Int("memory_update_delay", delay)
	d.Int("memory_update_margin", margin)
}

// memory shows what is asked for each GPU as if it were for each node.
func (d *Document) memory(prefix string, size job.Megabytes, per job.Scope) {
	d.givenIf(prefix+"memory_per_cpu", int64(size), per == job.PerCPU)
	d.givenIf(prefix+"memory_per_node", int64(size), per == job.PerNode || per == job.PerGPU)
}

func (d *Document) jobScheduling(j *job.Job) {
	d.before(v45).Words("power.flags")
	d.moment("preempt_time", j.PreemptTime)
	d.moment("preemptable_time", 0)
	d.given("pre_sus_time", jobtext.RunBeforeSuspension(j).Seconds())
	d.priority(jobtext.Priority(j), !jobtext.EndedOnSubmit(j))
	d.priorityByPartition(j)
	d.Words("profile", strings.Split(strings.ToUpper(cmp.Or(j.Notes[job.NoteProfile], "NOT_SET")), ",")...)
	d.Text("qos", j.QOS)
	d.Bool("reboot", jobtext.Reboots(j))
	d.Text("required_nodes", j.NodeList)
	switches, _ := jobtext.Switches(j)
	d.Int("required_switches", switches)
	d.Bool("requeue", j.Requeue != job.No)
	d.moment("resize_time", j.ResizeTime)
	d.count("restart_cnt", j.Restarts)
	d.Text("resv_name", j.Reservation)
	d.Text("scheduled_nodes", hostlist.CompressSorted(j.PlannedNodes))
	d.segment(j)
	d.Blank("selinux_context")
	d.sharing(j)
	d.since(v44).wholeStep(j)
	d.zero("sockets_per_board")
	d.optional("sockets_per_node", int64(jobtext.Topology(j).SocketsPerNode))
	d.moment("start_time", jobtext.Start(j, d.now))
	d.Text("state_description", j.ReasonDetail)
	d.Text("state_reason", j.Reason.String())
}

// sharing is empty since v0.0.45.
func (d *Document) sharing(j *job.Job) {
	is := func(name string, sharing job.Sharing) flag {
		return flag{name, j.Sharing == sharing && d.version < v45}
	}
	d.flags("shared", is("none", job.Exclusive), is("oversubscribe", job.Oversubscribe), is("user", job.ExclusiveUser),
		is("mcs", job.ExclusiveMCS), is("topo", job.ExclusiveTopo))
}

// priorityByPartition is empty unless the job is ranked in several.
func (d *Document) priorityByPartition(j *job.Job) {
	var partitions []string
	if len(j.Partitions) > 1 && j.Hold == job.NotHeld {
		partitions = j.Partitions
	}
	tree.Each(d.Writer, "priority_by_partition", partitions, func(name string) {
		d.Text("partition", name)
		d.Int("priority", int64(j.Priority))
	})
}

// wholeStep names the job as if it were a step.
func (d *Document) wholeStep(j *job.Job) {
	d.Text("step_id.sluid", job.SLUID(j.ID, j.Restarts))
	d.given("step_id.job_id", int64(j.ID))
	d.missing("step_id.step_het_component")
	d.Text("step_id.step_id", "entire")
}

// priority also says whether the job is held, which to Slurm is a priority of 0.
func (d *Document) priority(priority uint32, known bool) {
	d.Bool("hold", known && priority == 0)
	d.givenIf("priority", int64(priority), known)
}

func (d *Document) segment(j *job.Job) {
	size, _, _ := unit.LeadingInt(j.Notes[job.NoteSegment])
	d.since(v43).Int("segment_size", size)
}

func (d *Document) jobFiles(j *job.Job) {
	patterns := jobtext.Streams(j, d.version < v43)
	d.before(v43).Text("standard_error", patterns.Stderr)
	d.Text("standard_input", patterns.Stdin)
	d.Text("standard_output", patterns.Stdout)
	d.since(v43).Text("standard_error", patterns.Stderr)
	d.since(v43).expandedFiles(jobtext.Streams(j, true))
	d.moment("submit_time", j.SubmitTime)
	d.since(v44).Text("submit_line", j.SubmitLine)
	d.moment("suspend_time", j.SuspendTime)
	d.Text("system_comment", jobtext.SystemComment(j))
	d.limit("time_limit", j.TimeLimit)
	d.given("time_minimum", int64(j.TimeMin))
	d.optional("threads_per_core", int64(jobtext.Topology(j).ThreadsPerCore))
}

func (d *Document) expandedFiles(paths filename.Streams) {
	d.Text("stdin_expanded", paths.Stdin)
	d.Text("stdout_expanded", paths.Stdout)
	d.Text("stderr_expanded", paths.Stderr)
}

func (d *Document) jobTRES(j *job.Job) {
	d.Text("tres_bind", j.Notes[job.NoteTRESBind])
	d.Text("tres_freq", j.Notes[job.NoteTRESFreq])
	d.Text("tres_per_job", jobtext.TRESPer(j, job.PerJob))
	d.Text("tres_per_node", jobtext.TRESPer(j, job.PerNode))
	d.Text("tres_per_socket", jobtext.TRESPer(j, job.PerSocket))
	d.Text("tres_per_task", jobtext.TRESPer(j, job.PerTask))
	d.Text("tres_req_str", jobtext.AskedTRES(j).String())
	d.Text("tres_alloc_str", accounting.Row{Job: j}.Held().String())
	d.Int("user_id", int64(j.UID))
	d.Text("user_name", j.User)
	_, wait := jobtext.Switches(j)
	d.Int("maximum_switch_wait_time", wait.Seconds())
	d.Text("wckey", j.Notes[job.NoteWCKey])
	d.Text("current_working_directory", j.WorkDir)
}
