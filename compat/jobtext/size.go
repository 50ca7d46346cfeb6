package jobtext

import (
	"bytes"
	"cmp"
	"strings"

	"sloop/compat/job"
	"sloop/compat/release"
)

// Size is what the job holds or held, or else what it asks for.
func Size(j *job.Job) job.Size {
	if j.Allocation != nil {
		return j.Allocation.Size()
	}
	size := j.Asked
	size.CPUs = cmp.Or(j.CPUs, size.CPUs)
	if j.Imposed != nil {
		size.CPUs = max(size.CPUs, j.Imposed.ShownCPUs)
	}
	return size
}

// NodeCount is the job's nodes, or before it starts the fewest that could hold it.
func NodeCount(j *job.Job) int {
	if j.Allocation == nil {
		return max(j.Asked.Nodes, j.Asked.LeastNodes)
	}
	return len(j.Allocation.Shares)
}

// MaxNodes is the job's nodes, or before it starts the most that it would take.
func MaxNodes(j *job.Job) int {
	if j.Allocation == nil {
		return max(NodeCount(j), j.Asked.MostNodes)
	}
	return len(j.Allocation.Shares)
}

// HasTaskCount is false for a job that named no number of tasks, and ended before it had any.
func HasTaskCount(j *job.Job) bool { return j.Tasks > 0 || j.Allocation != nil || !j.State.Ended() }

// TaskCount is the number of tasks that the job comes to.
func TaskCount(j *job.Job) int {
	if j.Tasks > 0 {
		return cmp.Or(j.Asked.Tasks, j.Tasks)
	}
	if j.TasksPerNode > 0 {
		return max(1, j.Asked.Tasks)
	}
	return max(1, j.Asked.Tasks, len(Shares(j)))
}

// MinCPUsPerNode is the fewest CPUs that the job needs of each node.
func MinCPUsPerNode(j *job.Job) int {
	if i := j.Imposition(); i != nil && i.MinCPUsPerNode > 0 {
		return i.MinCPUsPerNode
	}
	return max(1, j.Asked.NodeCPUs)
}

// Topology is the job's constraints on sockets, cores and threads, if any.
func Topology(j *job.Job) job.Topology {
	if j.Topology == nil {
		return job.Topology{}
	}
	return *j.Topology
}

// Exclusive says whom the job keeps off its nodes, or "NO".
func Exclusive(j *job.Job) string {
	if sharesByForce(j) {
		return "NO"
	}
	switch j.Sized().Sharing {
	case job.Exclusive:
		return "NODE"
	case job.ExclusiveUser:
		return "USER"
	case job.ExclusiveMCS:
		return "MCS"
	case job.ExclusiveTopo:
		return "TOPO"
	}
	return "NO"
}

func sharesByForce(j *job.Job) bool {
	return j.Allocation != nil && j.Allocation.Imposed != nil && j.Allocation.Imposed.MustShare
}

// OverSubscribe is "YES" for a job that shares its CPUs or has offered to, "OK" for one that might, or "NO".
func OverSubscribe(j *job.Job) string {
	switch i := j.Imposition(); {
	case sharesByForce(j):
		return "YES"
	case i != nil && i.MayShare && i.Sharing != job.Exclusive:
		return "OK"
	case j.Sized().Sharing == job.Oversubscribe:
		return "YES"
	}
	return "NO"
}

// Licenses lists the licences that the job asks for, as it did: "matlab,ansys:2".
func Licenses(j *job.Job) string {
	return cmp.Or(j.Notes[job.NoteLicenses], listLicenses(j.Licenses, false))
}

// LicenseList lists licences with their counts.
func LicenseList(licenses []job.License) string { return listLicenses(licenses, true) }

func listLicenses(licenses []job.License, everyCount bool) string {
	var b []byte
	for _, license := range licenses {
		b = append(b, ","+license.Name...)
		if everyCount || !license.Uncounted {
			b = appendInt(append(b, ':'), license.Count)
		}
	}
	return strings.TrimPrefix(string(b), ",")
}

// LicensesHeld counts its licences once the job has started.
func LicensesHeld(j *job.Job) string {
	if j.Allocation == nil {
		return ""
	}
	return LicenseList(j.LicensesUnder(j.Allocation))
}

// TRESPer is what the job asks for per job, node, socket or task, as in
// "gres/gpu:2" or "cpu=2,gres/gpu=1".
func TRESPer(j *job.Job, scope job.Scope) string {
	if typed, ok := j.Notes[job.NoteTRESPerTask]; ok && scope == job.PerTask {
		return typed
	}
	var b []byte
	if scope == job.PerTask && j.CPUsPerTask > 0 && j.Slurm.Has(release.StepsInheritCPUs) {
		b = appendInt(append(b, ",cpu="...), ListedCPUsPerTask(j))
	}
	for _, gres := range j.GRES {
		if gres.Per == scope {
			b = append(append(b, ','), gres.Text...)
		}
	}
	if !j.Slurm.Has(release.SlashAfterGRES) {
		b = bytes.ReplaceAll(b, []byte(",gres/"), []byte(",gres:"))
	}
	return strings.TrimPrefix(string(b), ",")
}

// ListedCPUsPerTask is the count in TresPerTask. Slurm updates that where it raises it for --mem-per-cpu, and not for --mem.
func ListedCPUsPerTask(j *job.Job) int {
	if j.MemoryPer == job.PerCPU {
		return j.Sized().CPUsPerTask
	}
	return j.CPUsPerTask
}

// CPUsPerTRES shows --cpus-per-gpu.
func CPUsPerTRES(j *job.Job) string {
	switch i := j.Imposition(); {
	case j.CPUsPerGPU > 0:
		return string(appendInt([]byte("gres/gpu:"), j.CPUsPerGPU))
	case i != nil && i.CPUsPerGPU > 0:
		return string(appendInt([]byte("gpu:"), i.CPUsPerGPU))
	}
	return ""
}

// MemoryPerTRES shows --mem-per-gpu.
func MemoryPerTRES(j *job.Job) string {
	memory, per := Memory(j)
	switch {
	case per != job.PerGPU:
		return ""
	case j.MemoryPer != job.PerGPU && j.Notes[job.NoteNoGPUMemory] == "":
		return string(appendInt([]byte("gpu:"), memory))
	}
	return string(appendInt([]byte("gres/gpu:"), memory))
}

// Memory is the request for memory as it is shown.
func Memory(j *job.Job) (job.Megabytes, job.Scope) {
	if j.Notes[job.NoteNoGPUMemory] != "" {
		return 0, job.PerGPU
	}
	if i := j.Imposition(); i != nil && i.MemoryPerGPU > 0 && j.MemoryPer != job.PerGPU {
		return i.MemoryPerGPU, job.PerGPU
	}
	sized := j.Sized()
	return sized.Memory, sized.MemoryPer
}

// CPUsPerTask is what --cpus-per-task gives, or else what a task's GPUs bring, if they have no type.
func CPUsPerTask(j *job.Job) int {
	cpus, perGPU := j.Sized().CPUsPerTask, j.CPUsPerGPU
	if i := j.Imposition(); i != nil && cpus == 0 {
		perGPU = cmp.Or(perGPU, i.CPUsPerGPU)
	}
	for _, gres := range j.GRES {
		if gres.Name == job.GPU && gres.Type == "" && gres.Per == job.PerTask {
			cpus += int(gres.Count) * perGPU
		}
	}
	return max(1, cpus)
}

// StepTasks is the number of tasks of a step. The script counts as one.
func StepTasks(step *job.Step) int {
	if !step.ID.Numbered() {
		return 1
	}
	return job.Total(step.Shares).Tasks
}
