package job

import (
	"errors"
	"math"
	"slices"
)

// maxTextBytes is more than any command line can hold.
const maxTextBytes = 8 << 20

// Validate rejects a request that no option could have produced.
func (r *Request) Validate() error {
	counts := []int{r.MinNodes, r.MaxNodes, r.Tasks, r.CPUsPerTask, r.TasksPerNode, r.TasksPerGPU, r.CPUsPerGPU, r.MinCPUsPerNode, r.CPUs}
	for _, license := range r.Licenses {
		counts = append(counts, license.Count)
	}
	if t := r.Topology; t != nil {
		counts = append(counts, t.SocketsPerNode, t.CoresPerSocket, t.ThreadsPerCore, t.TasksPerSocket, t.TasksPerCore)
	}
	if r.Distribution != nil {
		counts = append(counts, r.Distribution.PlaneSize)
	}
	switch {
	case slices.Min(counts) < 0 || slices.Max(counts) > math.MaxUint32 || r.Memory < 0 || r.TmpDisk < 0 ||
		slices.ContainsFunc(r.GRES, func(g GRESRequest) bool { return g.Count < 0 }):
		return errors.New("the request has a count that is out of range")
	case r.Kind > Srun || r.TimeScale < 0 || r.MemoryPer > PerJob || !r.NodeCounts.wellFormed():
		return errors.New("the request is malformed")
	case r.TextBytes() > maxTextBytes:
		return errors.New("the request is too large")
	case r.Array != nil && (len(r.Array.Tasks) == 0 || !r.Array.Tasks.wellFormed() || r.Array.Throttle < 0):
		return ErrInvalidArray
	}
	return r.Site.validate()
}

// TextBytes is about the room that a request's free text and lists take.
func (r *Request) TextBytes() int {
	const itemBytes = 32
	size := len(r.Name) + len(r.Account) + len(r.QOS) + len(r.Reservation) + len(r.Comment) + len(r.Constraint) +
		len(r.Prefer) + len(r.NodeList) + len(r.Exclude) + len(r.MailUser) + len(r.WorkDir) + len(r.SubmitDir) +
		len(r.Stdin) + len(r.Stdout) + len(r.Stderr) + len(r.Command) + len(r.SubmitLine) + len(r.SubmitHost) + len(r.Cron)
	lists := [][]string{r.Partitions, r.Arguments, r.Site.texts()}
	if c := r.Container; c != nil {
		lists = append(lists, c.Mounts, c.Env, c.Unshare, []string{c.Image, c.Name, c.WorkDir, c.Save})
	}
	for _, list := range lists {
		for _, text := range list {
			size += len(text) + 1
		}
	}
	for note, text := range r.Notes {
		size += len(note) + len(text)
	}
	for _, g := range r.GRES {
		size += itemBytes + len(g.Name) + len(g.Type) + len(g.Text)
	}
	for _, license := range r.Licenses {
		size += itemBytes + len(license.Name)
	}
	if r.Distribution != nil {
		size += len(r.Distribution.Text) + len(r.Distribution.Nodes)
	}
	if r.Dependency != nil {
		size += itemBytes * len(r.Dependency.Conditions)
	}
	if r.Array != nil {
		size += itemBytes * len(r.Array.Tasks)
	}
	return size + itemBytes*len(r.NodeCounts)
}

// Validate rejects a reference that no text could have produced.
func (r *Ref) Validate() error {
	if !r.Tasks.wellFormed() {
		return ErrInvalidJobID
	}
	return nil
}

func (s Indices) wellFormed() bool {
	for i, run := range s {
		if run.Step == 0 || run.First > run.Last || (run.Last-run.First)%run.Step != 0 || i > 0 && run.First <= s[i-1].Last {
			return false
		}
	}
	return true
}
