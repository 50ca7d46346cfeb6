package option

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"sloop/compat/job"
)

// ApplyPatch makes the changes of `scontrol update` that need no knowledge of
// the cluster or the clock. It replaces the slices and maps of r that it changes.
func ApplyPatch(p *job.Patch, r *job.Request) error {
	assign(&r.Name, p.Name)
	assign(&r.Comment, p.Comment)
	assign(&r.MailType, p.MailType)
	assign(&r.MailUser, p.MailUser)
	assign(&r.Requeue, p.Requeue)
	assign(&r.TimeMin, p.TimeMin)
	assign(&r.Nice, p.Nice)
	assign(&r.Account, p.Account)
	assign(&r.QOS, p.QOS)
	assign(&r.Reservation, p.Reservation)
	assign(&r.WorkDir, p.WorkDir)
	assign(&r.Stdin, p.Stdin)
	assign(&r.Stdout, p.Stdout)
	assign(&r.Stderr, p.Stderr)
	if p.Partitions != nil && *p.Partitions != "" {
		r.Partitions = strings.Split(*p.Partitions, ",")
	}
	if p.Throttle != nil && r.Array != nil {
		r.Array = &job.Array{Tasks: r.Array.Tasks, Throttle: *p.Throttle}
	}
	patchNotes(p, r)
	patchShape(p, &r.Resources)
	return patchLists(p, &r.Resources)
}

func assign[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

func patchNotes(p *job.Patch, r *job.Request) {
	var commented *string
	if p.Comment != nil && *p.Comment == "" {
		commented = new("cleared")
	}
	for note, value := range map[job.Note]*string{
		job.NoteExtra: p.Extra, job.NoteWCKey: p.WCKey, job.NoteSwitches: p.Switches, job.NoteDelayBoot: p.DelayBoot,
		job.NoteReboot: p.Reboot, job.NoteTRESBind: p.TRESBind, job.NoteTRESFreq: p.TRESFreq, job.NoteComment: commented,
	} {
		if value == nil {
			continue
		}
		notes := map[job.Note]string{}
		maps.Copy(notes, r.Notes)
		if notes[note], r.Notes = *value, notes; *value == "" {
			delete(notes, note)
		}
	}
}

func patchShape(p *job.Patch, r *job.Resources) {
	assign(&r.MinNodes, p.MinNodes)
	assign(&r.MaxNodes, p.MaxNodes)
	assign(&r.Tasks, p.Tasks)
	assign(&r.CPUsPerTask, p.CPUsPerTask)
	assign(&r.TasksPerNode, p.TasksPerNode)
	assign(&r.CPUsPerGPU, p.CPUsPerGPU)
	assign(&r.MinCPUsPerNode, p.MinCPUsPerNode)
	assign(&r.TmpDisk, p.TmpDisk)
	assign(&r.Constraint, p.Constraint)
	assign(&r.Prefer, p.Prefer)
	assign(&r.NodeList, p.NodeList)
	assign(&r.Exclude, p.Exclude)
	assign(&r.Sharing, p.Sharing)
	assign(&r.Contiguous, p.Contiguous)
	if p.MinNodes != nil && r.Tasks > 0 {
		r.Tasks = max(r.Tasks, r.MinNodes)
	}
	// A request has no total of CPUs, so the total is spread over its nodes.
	if nodes := max(1, r.MinNodes); p.CPUs != nil {
		r.MinCPUsPerNode = (*p.CPUs + nodes - 1) / nodes
	}
	for scope, memory := range []*job.Megabytes{job.PerNode: p.MemoryPerNode, job.PerCPU: p.MemoryPerCPU, job.PerGPU: p.MemoryPerGPU} {
		if memory != nil {
			r.Memory, r.MemoryPer = *memory, job.Scope(scope)
		}
	}
	if cmp.Or(p.SocketsPerNode, p.CoresPerSocket, p.ThreadsPerCore) != nil {
		var topology job.Topology
		assign(&topology, r.Topology)
		assign(&topology.SocketsPerNode, p.SocketsPerNode)
		assign(&topology.CoresPerSocket, p.CoresPerSocket)
		assign(&topology.ThreadsPerCore, p.ThreadsPerCore)
		r.Topology = &topology
	}
}

func patchLists(p *job.Patch, r *job.Resources) (err error) {
	for i, text := range []*string{job.PerNode: p.GRESPerNode, job.PerTask: p.GRESPerTask, job.PerSocket: p.GRESPerSocket, job.PerJob: p.GRESPerJob} {
		if text == nil {
			continue
		}
		asked, err := ParseGRES(*text, job.Scope(i))
		if err != nil {
			return err
		}
		others := slices.DeleteFunc(slices.Clone(r.GRES), func(g job.GRESRequest) bool { return g.Per == job.Scope(i) })
		r.GRES = slices.Concat(others, asked)
	}
	if p.Licenses != nil {
		r.Licenses, err = ParseLicenses(*p.Licenses)
	}
	return err
}
