package accounting

import (
	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/compat/report"
)

// StatFields are those of sstat.
func StatFields() report.Table[Row] {
	table := merge(usageFields(), report.Table[Row]{
		{Name: "AllocTRES", Width: 10, Help: "resources held", Value: ofNumberedStep(appendHeld)},
		{Name: "Nodelist", Width: 20, Help: "nodes of the step", Value: report.Text(Row.NodeList)},
		{Name: "Pids", Width: 20, Help: "processes of the step", Value: appendPIDs},
	})
	table.ByName("AveDiskRead").Width, table.ByName("AveDiskWrite").Width = 12, 12
	governor, least := table.ByName("ReqCPUFreqGov"), table.ByName("ReqCPUFreqMin")
	*governor, *least = *least, *governor
	return table
}

// usageFields are the fields that sacct and sstat share.
func usageFields() report.Table[Row] {
	in, out := []Resource{CPU, Energy, Read, Resident, Faults, Virtual}, []Resource{Energy, Written}
	inByTask := []Resource{CPU, Read, Resident, Faults, Virtual} // energy is a whole node's
	energy := only(Row.HasEnergy, report.Fixed[Row]("0"))
	fastest := frequency(func(f jobtext.Frequency) jobtext.FrequencyPart { return f.Max })
	return report.Table[Row]{
		{Name: "AveCPU", Width: 10, Help: "CPU time of the average task", Value: usage(amount, Average, CPU)},
		{Name: "AveCPUFreq", Width: 10, Help: "average CPU frequency", Inert: true, Value: ofStep(report.Fixed[Row]("0"))},
		{Name: "AveDiskRead", Width: 14, Help: "bytes read by the average task", Value: usage(megabytes, Average, Read)},
		{Name: "AveDiskWrite", Width: 14, Help: "bytes written by the average task", Value: usage(megabytes, Average, Written)},
		{Name: "AvePages", Width: 10, Help: "major page faults of the average task", Value: usage(amount, Average, Faults)},
		{Name: "AveRSS", Width: 10, Help: "peak resident memory of the average task", Value: usage(amount, Average, Resident)},
		{Name: "AveVMSize", Width: 10, Help: "peak virtual memory of the average task", Value: usage(amount, Average, Virtual)},
		{Name: "ConsumedEnergy", Width: 14, Help: "joules used", Inert: true, Value: energy},
		{Name: "ConsumedEnergyRaw", Width: 17, Help: "joules used, unscaled", Inert: true, Value: energy},
		{Name: "JobID", Width: -12, Help: "id, with the array task or the component, and the step", Value: appendID},
		{Name: "MaxDiskRead", Width: 12, Help: "bytes read by the task with the most", Value: usage(megabytes, Most, Read)},
		{Name: "MaxDiskReadNode", Width: 15, Help: "node of that task", Value: usage(node, Most, Read)},
		{Name: "MaxDiskReadTask", Width: 15, Help: "rank of that task", Value: usage(task, Most, Read)},
		{Name: "MaxDiskWrite", Width: 12, Help: "bytes written by the task with the most", Value: usage(megabytes, Most, Written)},
		{Name: "MaxDiskWriteNode", Width: 16, Help: "node of that task", Value: usage(node, Most, Written)},
		{Name: "MaxDiskWriteTask", Width: 16, Help: "rank of that task", Value: usage(task, Most, Written)},
		{Name: "MaxPages", Width: 8, Help: "major page faults of the task with the most", Value: usage(amount, Most, Faults)},
		{Name: "MaxPagesNode", Width: 12, Help: "node of that task", Value: usage(node, Most, Faults)},
		{Name: "MaxPagesTask", Width: 14, Help: "rank of that task", Value: usage(task, Most, Faults)},
		{Name: "MaxRSS", Width: 10, Help: "peak resident memory of the largest task", Value: usage(amount, Most, Resident)},
		{Name: "MaxRSSNode", Width: 10, Help: "node of that task", Value: usage(node, Most, Resident)},
		{Name: "MaxRSSTask", Width: 10, Help: "rank of that task", Value: usage(task, Most, Resident)},
		{Name: "MaxVMSize", Width: 10, Help: "peak virtual memory of the largest task", Value: usage(amount, Most, Virtual)},
		{Name: "MaxVMSizeNode", Width: 14, Help: "node of that task", Value: usage(node, Most, Virtual)},
		{Name: "MaxVMSizeTask", Width: 14, Help: "rank of that task", Value: usage(task, Most, Virtual)},
		{Name: "MinCPU", Width: 10, Help: "CPU time of the task with the least", Value: usage(amount, Least, CPU)},
		{Name: "MinCPUNode", Width: 10, Help: "node of that task", Value: usage(node, Least, CPU)},
		{Name: "MinCPUTask", Width: 10, Help: "rank of that task", Value: usage(task, Least, CPU)},
		{Name: "NTasks", Width: 8, Help: "number of tasks of a step", Fit: report.Spill,
			Value: ofStep(report.Number(func(r Row) int { return jobtext.StepTasks(r.Step) }))},
		{Name: "ReqCPUFreq", Width: 10, Help: "highest CPU frequency that a step asked for", Value: fastest},
		{Name: "ReqCPUFreqGov", Width: 13, Help: "CPU governor that a step asked for",
			Value: frequency(func(f jobtext.Frequency) jobtext.FrequencyPart { return f.Governor })},
		{Name: "ReqCPUFreqMax", Width: 13, Help: "highest CPU frequency that a step asked for", Value: fastest},
		{Name: "ReqCPUFreqMin", Width: 13, Help: "lowest CPU frequency that a step asked for",
			Value: frequency(func(f jobtext.Frequency) jobtext.FrequencyPart { return f.Min })},
		{Name: "SLUID", Width: 14, Help: "unique name of this attempt at the job", Fit: report.Spill,
			Value: report.Text(func(r Row) string { return job.SLUID(r.ID, r.Restarts) })},
		{Name: "TRESUsageInAve", Width: 14, Help: "what the average task used or read", Value: usageList(amount, Average, in...)},
		{Name: "TRESUsageInMax", Width: 14, Help: "the most that a task used or read", Value: usageList(amount, Most, in...)},
		{Name: "TRESUsageInMaxNode", Width: 18, Help: "nodes of those tasks", Value: usageList(node, Most, in...)},
		{Name: "TRESUsageInMaxTask", Width: 18, Help: "ranks of those tasks", Value: usageList(task, Most, inByTask...)},
		{Name: "TRESUsageInMin", Width: 14, Help: "the least that a task used or read", Value: usageList(amount, Least, in...)},
		{Name: "TRESUsageInMinNode", Width: 18, Help: "nodes of those tasks", Value: usageList(node, Least, in...)},
		{Name: "TRESUsageInMinTask", Width: 18, Help: "ranks of those tasks", Value: usageList(task, Least, inByTask...)},
		{Name: "TRESUsageInTot", Width: 14, Help: "what all the tasks used or read", Value: usageList(amount, Total, in...)},
		{Name: "TRESUsageOutAve", Width: 15, Help: "what the average task wrote", Value: usageList(amount, Average, out...)},
		{Name: "TRESUsageOutMax", Width: 15, Help: "the most that a task wrote", Value: usageList(amount, Most, out...)},
		{Name: "TRESUsageOutMaxNode", Width: 19, Help: "nodes of those tasks", Value: usageList(node, Most, out...)},
		{Name: "TRESUsageOutMaxTask", Width: 19, Help: "ranks of those tasks", Value: usageList(task, Most, Written)},
		{Name: "TRESUsageOutMin", Width: 15, Help: "the least that a task wrote", Value: usageList(amount, Least, out...)},
		{Name: "TRESUsageOutMinNode", Width: 19, Help: "nodes of those tasks", Value: usageList(node, Least, out...)},
		{Name: "TRESUsageOutMinTask", Width: 19, Help: "ranks of those tasks", Value: usageList(task, Least, Written)},
		{Name: "TRESUsageOutTot", Width: 15, Help: "what all the tasks wrote", Value: usageList(amount, Total, out...)},
	}
}

// Runs of fields that the long formats of sacct and sstat share.
const (
	PeakFormat = "MaxVMSize,MaxVMSizeNode,MaxVMSizeTask,AveVMSize,MaxRSS,MaxRSSNode,MaxRSSTask,AveRSS," +
		"MaxPages,MaxPagesNode,MaxPagesTask,AvePages,MinCPU,MinCPUNode,MinCPUTask,AveCPU,"
	DiskFormat = "MaxDiskRead,MaxDiskReadNode,MaxDiskReadTask,AveDiskRead," +
		"MaxDiskWrite,MaxDiskWriteNode,MaxDiskWriteTask,AveDiskWrite,"
	InputFormat = "TRESUsageInAve,TRESUsageInMax,TRESUsageInMaxNode,TRESUsageInMaxTask," +
		"TRESUsageInMin,TRESUsageInMinNode,TRESUsageInMinTask,TRESUsageInTot,"
)
