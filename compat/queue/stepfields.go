package queue

import (
	"cmp"

	"sloop/compat/filename"
	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/compat/report"
	"sloop/compat/unit"
)

// StepFields are the fields of a listing of steps.
func StepFields() report.Table[Row] {
	return report.Table[Row]{
		{Name: "ArrayJobId", Header: "ARRAY_JOB_ID", Help: "id of the job's array, or 0",
			Value: report.Number(func(r Row) job.ID { return r.ArrayID })},
		{Name: "ArrayTaskId", Header: "ARRAY_TASK_ID", Help: "index of the array task", Value: appendTasks},
		{Name: "Cluster", Header: "CLUSTER", Help: "name of the cluster",
			Value: report.Text(func(r Row) string { return r.view.Cluster })},
		{Name: "Container", Header: "CONTAINER", Help: "OCI bundle of the step", Inert: true,
			Value: report.Fixed[Row](report.Null)},
		{Name: "ContainerId", Header: "CONTAINERID", Help: "id of an OCI container that scrun made", Inert: true,
			Value: report.Fixed[Row](report.Null)},
		{Name: "ContainerType", Header: "CONTAINERTYPE", Help: "plugin that runs an OCI container", Inert: true,
			Value: report.Fixed[Row](report.Null)},
		{Name: "CPUFreq", Header: "CPU_FREQ", Help: "CPU frequencies asked for", Value: report.Text(stepFrequency)},
		{Name: "cpus-per-tres", Header: "CPUS_PER_TRES", Help: "CPUs asked for with each GPU",
			Value: stepText(func(s *job.Step) string { return s.CPUsPerTRES })},
		{Name: "JobId", Header: "JOB_ID", Help: "raw id of the job",
			Value: report.Number(func(r Row) job.ID { return r.ID })},
		{Name: "mem-per-tres", Header: "MEM_PER_TRES", Help: "megabytes asked for with each GPU",
			Value: stepText(func(s *job.Step) string { return s.MemoryPerTRES })},
		{Name: "Network", Header: "NETWORK", Help: "value of --network",
			Value: stepText(func(s *job.Step) string { return s.Network })},
		{Name: "Nodes", Letter: 'N', Header: "NODELIST", Help: "nodes of the step", Fit: report.Overflow,
			Value:   report.Text(func(r Row) string { return jobtext.NodeList(r.Step.Shares) }),
			Compare: func(a, b Row) int { return compareNodes(a.Step.Shares, b.Step.Shares) }},
		{Name: "NumCPUs", Header: "NUM_CPUS", Help: "CPUs of the step, or 0 for the script", Value: report.Number(stepCPUs)},
		{Name: "NumTasks", Letter: 'A', Header: "TASKS", Help: "number of tasks",
			Value: report.Number(func(r Row) int { return jobtext.StepTasks(r.Step) })},
		{Name: "Partition", Letter: 'P', Header: "PARTITION", Help: "partition of the job",
			Value: textOr(report.Null, jobtext.Partitions), Compare: comparePartitions},
		{Name: "ResvPorts", Header: "RESERVED_PORTS", Help: "ports set aside for the step", Inert: true,
			Value: report.Fixed[Row](report.Null)},
		{Name: "StartTime", Letter: 'S', Header: "START_TIME", Help: "when the step started", LeftHeader: true,
			Value:   func(b []byte, r Row) []byte { return r.appendDate(b, r.Step.StartTime) },
			Compare: report.By(func(r Row) job.Time { return r.Step.StartTime.Whole() })},
		{Name: "StdErr", Header: "STDERR", Help: "file for errors, if it was given",
			Value: report.Text(func(r Row) string { return stepStreams(r).Stderr })},
		{Name: "StdIn", Header: "STDIN", Help: "file for input, if it was given",
			Value: report.Text(func(r Row) string { return stepStreams(r).Stdin })},
		{Name: "StdOut", Header: "STDOUT", Help: "file for output, if it was given",
			Value: report.Text(func(r Row) string { return stepStreams(r).Stdout })},
		{Name: "StepId", Letter: 'i', Header: "STEPID", Help: "id of the job and the step",
			Value: appendStepID, Compare: compareStepIDs},
		{Name: "StepName", Letter: 'j', Header: "NAME", Help: "name of the step",
			Value: report.Text(func(r Row) string { return r.Step.Name })},
		{Name: "StepState", Header: "STATE", Help: "state of the step",
			Value: report.Text(func(r Row) string { return string(r.Step.State) })},
		{Name: "TimeLimit", Letter: 'l', Header: "TIME_LIMIT", Help: "time limit of the step", Fit: report.Spill,
			Value: duration(stepLimit), Compare: report.By(stepLimit)},
		{Name: "TimeUsed", Letter: 'M', Header: "TIME", Help: "time that the step has run", Fit: report.Spill,
			Value: duration(stepTimeUsed), Compare: report.By(stepTimeUsed)},
		{Name: "tres-bind", Header: "TRES_BIND", Help: "how tasks are bound to GPUs",
			Value: stepText(func(s *job.Step) string { return s.TRESBind })},
		{Name: "tres-freq", Header: "TRES_FREQ", Help: "value of --gpu-freq",
			Value: stepText(func(s *job.Step) string { return s.TRESFrequency })},
		{Name: "tres-per-job", Header: "TRES_PER_STEP", Help: "generic resources asked for in all",
			Value: stepText(func(s *job.Step) string { return s.TRESPerStep })},
		{Name: "tres-per-node", OldName: "gres", Letter: 'b', Header: "TRES_PER_JOB", Help: "generic resources asked for on each node",
			Value: stepText(func(s *job.Step) string { return s.TRESPerNode })},
		{Name: "tres-per-socket", Header: "TRES_PER_SOCKET", Help: "generic resources asked for in each socket",
			Value: report.Text(stepTRESPerSocket)},
		{Name: "tres-per-step", Header: "TRES_PER_STEP", Help: "generic resources asked for in all",
			Value: stepText(func(s *job.Step) string { return s.TRESPerStep })},
		{Name: "tres-per-task", Header: "TRES_PER_TASK", Help: "resources asked for with each task",
			Value: stepText(func(s *job.Step) string { return s.TRESPerTask })},
		userID(), userName(),
	}
}

func stepText(get func(*job.Step) string) value {
	return func(b []byte, r Row) []byte { return append(b, cmp.Or(get(r.Step), report.Null)...) }
}

// stepTRESPerSocket is the job's, which a step that srun made takes over.
func stepTRESPerSocket(r Row) string {
	if !r.Step.ID.Numbered() {
		return report.Null
	}
	return cmp.Or(jobtext.TRESPer(r.Job, job.PerSocket), report.Null)
}

func stepStreams(r Row) filename.Streams {
	if r.view.query.ExpandPatterns {
		return jobtext.StepPaths(r.Job, r.Step, true)
	}
	return jobtext.StepPatterns(r.Step)
}

// appendStepID shows a component of a heterogeneous job under its raw id.
func appendStepID(b []byte, r Row) []byte {
	if r.ArrayID != 0 {
		b = jobtext.AppendID(b, r.Job, r.view.tasks)
	} else {
		b = report.AppendNumber(b, r.ID)
	}
	return jobtext.AppendStepID(b, r.Step)
}

func compareStepIDs(a, b Row) int {
	return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Step.ID, b.Step.ID))
}

func stepCPUs(r Row) int {
	if !r.Step.ID.Numbered() {
		return 0
	}
	return job.Total(r.Step.Shares).CPUs
}

func stepFrequency(r Row) string {
	f := jobtext.StepFrequency(r.Step)
	return f.Min.Text() + "-" + f.Max.Text() + ":" + f.Governor.Text()
}

func stepLimit(r Row) job.Span { return unit.LimitSpan(cmp.Or(r.Step.TimeLimit, job.Unlimited)) }

func stepTimeUsed(r Row) job.Span { return jobtext.StepElapsed(r.Job, r.Step, r.view.Now) }
