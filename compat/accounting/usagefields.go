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
		{Name: "Pids", Width: 20, Help: "process of each running task", Value: appendPIDs},
	})
	table.ByName("AveDiskRead").Width, table.ByName("AveDiskWrite").Width = 12, 12
	governor, least := table.ByName("ReqCPUFreqGov"), table.ByName("ReqCPUFreqMin")
	*governor, *least = *least, *governor
	return table
}

// usageFields are the fields that sacct and sstat share.
func usageFields() report.Table[Row] {
	node, task := measured(report.Text(Row.MaxNode)), measured(report.Number(maxTask))
	energy := only(Row.HasEnergy, report.Fixed[Row]("0"))
	fastest := frequency(func(f jobtext.Frequency) jobtext.FrequencyPart { return f.Max })
	return report.Table[Row]{
		{Name: "AveCPU", Width: 10, Help: "CPU time of the average task", Value: measured(duration(averageCPU))},
		{Name: "AveCPUFreq", Width: 10, Help: "average CPU frequency", Inert: true, Value: ofStep(report.Fixed[Row]("0"))},
		{Name: "AveDiskRead", Width: 14, Help: "bytes that the average task read", Value: disk(diskRead)},
		{Name: "AveDiskWrite", Width: 14, Help: "bytes that the average task wrote", Value: disk(diskWritten)},
		{Name: "AvePages", Width: 10, Help: "major page faults of the average task", Value: amount(averageFaults)},
		{Name: "AveRSS", Width: 10, Help: "peak resident memory of the average task", Value: amount(averageRSS)},
		{Name: "AveVMSize", Width: 10, Help: "peak virtual memory of the largest task", Value: amount(maxVM)},
		{Name: "ConsumedEnergy", Width: 14, Help: "joules used", Inert: true, Value: energy},
		{Name: "ConsumedEnergyRaw", Width: 17, Help: "joules used, unscaled", Inert: true, Value: energy},
		{Name: "JobID", Width: -12, Help: "id, with the array task or the component, and the step", Value: appendID},
		{Name: "MaxDiskRead", Width: 12, Help: "bytes that the average task read", Value: disk(diskRead)},
		{Name: "MaxDiskReadNode", Width: 15, Help: "node of the task with the most memory", Value: node},
		{Name: "MaxDiskReadTask", Width: 15, Help: "rank of the task with the most memory", Value: task},
		{Name: "MaxDiskWrite", Width: 12, Help: "bytes that the average task wrote", Value: disk(diskWritten)},
		{Name: "MaxDiskWriteNode", Width: 16, Help: "node of the task with the most memory", Value: node},
		{Name: "MaxDiskWriteTask", Width: 16, Help: "rank of the task with the most memory", Value: task},
		{Name: "MaxPages", Width: 8, Help: "major page faults of the average task", Value: amount(averageFaults)},
		{Name: "MaxPagesNode", Width: 12, Help: "node of the task with the most memory", Value: node},
		{Name: "MaxPagesTask", Width: 14, Help: "rank of the task with the most memory", Value: task},
		{Name: "MaxRSS", Width: 10, Help: "peak resident memory of the largest task", Value: amount(maxRSS)},
		{Name: "MaxRSSNode", Width: 10, Help: "node of the task with the most memory", Value: node},
		{Name: "MaxRSSTask", Width: 10, Help: "rank of the task with the most memory", Value: task},
		{Name: "MaxVMSize", Width: 10, Help: "peak virtual memory of the largest task", Value: amount(maxVM)},
		{Name: "MaxVMSizeNode", Width: 14, Help: "node of the task with the most memory", Value: node},
		{Name: "MaxVMSizeTask", Width: 14, Help: "rank of the task with the most memory", Value: task},
		{Name: "MinCPU", Width: 10, Help: "CPU time of the average task", Value: measured(duration(averageCPU))},
		{Name: "MinCPUNode", Width: 10, Help: "node of the task with the most memory", Value: node},
		{Name: "MinCPUTask", Width: 10, Help: "rank of the task with the most memory", Value: task},
		{Name: "NTasks", Width: 8, Help: "number of tasks of a step", Fit: report.Spill, Value: ofStep(report.Number(taskCount))},
		{Name: "ReqCPUFreq", Width: 10, Help: "highest CPU frequency that a step asked for", Value: fastest},
		{Name: "ReqCPUFreqGov", Width: 13, Help: "CPU governor that a step asked for",
			Value: frequency(func(f jobtext.Frequency) jobtext.FrequencyPart { return f.Governor })},
		{Name: "ReqCPUFreqMax", Width: 13, Help: "highest CPU frequency that a step asked for", Value: fastest},
		{Name: "ReqCPUFreqMin", Width: 13, Help: "lowest CPU frequency that a step asked for",
			Value: frequency(func(f jobtext.Frequency) jobtext.FrequencyPart { return f.Min })},
		{Name: "SLUID", Width: 14, Help: "unique name of this attempt at the job", Fit: report.Spill,
			Value: report.Text(func(r Row) string { return job.SLUID(r.ID, r.Restarts) })},
		{Name: "TRESUsageInAve", Width: 14, Help: "what the average task used and read", Value: usageIn(Average)},
		{Name: "TRESUsageInMax", Width: 14, Help: "what the largest task used and read", Value: usageIn(Largest)},
		{Name: "TRESUsageInMaxNode", Width: 18, Help: "node of the task with the most memory", Value: labelled(inNodes, node)},
		{Name: "TRESUsageInMaxTask", Width: 18, Help: "rank of the task with the most memory", Value: labelled(inTasks, task)},
		{Name: "TRESUsageInMin", Width: 14, Help: "what the average task used and read", Value: usageIn(Average)},
		{Name: "TRESUsageInMinNode", Width: 18, Help: "node of the task with the most memory", Value: labelled(inNodes, node)},
		{Name: "TRESUsageInMinTask", Width: 18, Help: "rank of the task with the most memory", Value: labelled(inTasks, task)},
		{Name: "TRESUsageInTot", Width: 14, Help: "what all the tasks used and read", Value: usageIn(Total)},
		{Name: "TRESUsageOutAve", Width: 15, Help: "what the average task wrote", Value: usageOut(Average)},
		{Name: "TRESUsageOutMax", Width: 15, Help: "what the largest task wrote", Value: usageOut(Largest)},
		{Name: "TRESUsageOutMaxNode", Width: 19, Help: "node of the task with the most memory", Value: labelled(outNodes, node)},
		{Name: "TRESUsageOutMaxTask", Width: 19, Help: "rank of the task with the most memory", Value: labelled(outTasks, task)},
		{Name: "TRESUsageOutMin", Width: 15, Help: "what the average task wrote", Value: usageOut(Average)},
		{Name: "TRESUsageOutMinNode", Width: 19, Help: "node of the task with the most memory", Value: labelled(outNodes, node)},
		{Name: "TRESUsageOutMinTask", Width: 19, Help: "rank of the task with the most memory", Value: labelled(outTasks, task)},
		{Name: "TRESUsageOutTot", Width: 15, Help: "what all the tasks wrote", Value: usageOut(Total)},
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
