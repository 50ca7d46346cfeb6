package dump

import (
	"cmp"
	"fmt"
	"math"
	"os/user"
	"slices"
	"strings"

	"sloop/compat/accounting"
	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/compat/tree"
)

// Record is a job of history, with the steps and any script that are to be shown.
type Record struct {
	Row    accounting.Row
	Steps  []accounting.Row
	Script string
}

// History describes jobs as sacct does. It calls each, which must call add for every job.
func (d *Document) History(each func(add func(Record))) {
	d.List("jobs", func() {
		each(func(record Record) {
			r := record.Row
			d.Object("", func() {
				d.recordIdentity(r)
				d.recordTimes(r)
				d.recordOutcome(r)
				d.recordRequest(r, record.Script)
				tree.Each(d.Writer, "steps", record.Steps, d.stepRecord)
				d.recordResources(r)
			})
		})
	})
}

func (d *Document) recordIdentity(r accounting.Row) {
	d.Text("account", r.Account)
	d.Text("comment.administrator", r.AdminComment)
	d.Text("comment.job", accounting.Comment(r.Job))
	d.Text("comment.system", jobtext.SystemComment(r.Job))
	d.count("allocation_nodes", len(jobtext.Shares(r.Job)))
	d.Int("array.job_id", int64(r.ArrayID))
	var limit int64
	if r.ID == r.ArrayID { // only the array's own record has it
		limit = throttle(r.Job)
	}
	d.Int("array.limits.max.running.tasks", limit)
	d.arrayTask("array.task_id", r.Job)
	d.Text("array.task", taskMask(r.Job))
	var account, user string
	if d.version < v43 { // later versions leave the names to the id
		account, user = r.Account, r.User
	}
	d.Text("association.account", account)
	d.Text("association.cluster", d.cluster.Name)
	d.Blank("association.partition")
	d.Text("association.user", user)
	d.count("association.id", d.cluster.AssociationID(r.Job))
	d.Blank("block")
	d.Text("cluster", d.cluster.Name)
	d.Text("constraints", jobtext.Constraint(r.Job))
	d.Text("container", jobtext.ContainerImage(r.Job))
	d.since(v45).Text("sluid", job.SLUID(r.ID, r.Restarts))
	d.exitIf("derived_exit_code", r.DerivedExit, r.State != job.NodeFail)
}

// taskMask has a bit for each waiting task of an array.
func taskMask(j *job.Job) string {
	if !j.Unsplit {
		return ""
	}
	mask := make([]byte, j.ArrayTasks.Last()/8+1)
	for index := range j.ArrayTasks.All() {
		mask[index/8] |= 1 << (index % 8)
	}
	slices.Reverse(mask)
	return "0x" + strings.TrimLeft(fmt.Sprintf("%X", mask), "0")
}

func (d *Document) recordTimes(r accounting.Row) {
	start, eligible, limit := r.Start().Unix(), r.Eligible().Unix(), r.TimeLimit
	if r.State == job.Pending && r.Reason == job.ReasonArrayTaskLimit {
		eligible = math.MaxUint32
	}
	if r.Start() == 0 && r.End() != 0 {
		start = jobtext.NoValue
	}
	if accounting.HasPartitionLimit(r.Job) {
		limit = 0
	}
	d.Int("time.elapsed", r.Elapsed().Seconds())
	d.Int("time.eligible", eligible)
	d.Int("time.end", r.End().Unix())
	d.given("time.planned", r.Planned().Seconds())
	d.Int("time.start", start)
	d.Int("time.submission", r.SubmitTime.Unix())
	d.timeUsed(r, limit)
}

func (d *Document) timeUsed(r accounting.Row, limit job.Minutes) {
	split := func(path string, span job.Span) {
		d.Int(path+".seconds", span.Seconds())
		d.Int(path+".microseconds", (span % job.Second).Duration().Microseconds())
	}
	used := r.CPUUsed()
	d.Int("time.suspended", r.Suspension().Seconds())
	split("time.system", used.SystemCPU)
	d.onlyIf(r.Step == nil || d.version >= v43).limit("time.limit", limit)
	split("time.total", used.UserCPU+used.SystemCPU)
	split("time.user", used.UserCPU)
}

func (d *Document) recordOutcome(r accounting.Row) {
	d.since(v45).Text("exclusive", jobtext.Exclusive(r.Job))
	d.exit("exit_code", r.Outcome())
	d.Text("extra", r.Notes[job.NoteExtra])
	d.Text("failed_node", jobtext.FailedNode(r.Job))
	how := accounting.StartOf(r.Job)
	d.flags("flags", flag{"STARTED_ON_SUBMIT", how == accounting.OnSubmit}, flag{"STARTED_ON_SCHEDULE", how == accounting.InTurn},
		flag{"STARTED_ON_BACKFILL", how == accounting.Backfilled}, flag{"START_RECEIVED", true})
	d.Text("group", r.Group)
	d.Int("het.job_id", int64(r.HetID))
	d.number("het.job_offset", int64(r.ID-cmp.Or(r.HetID, r.ID)), r.HetID != 0, false)
	d.Int("job_id", int64(r.ID))
	d.Text("name", r.Name)
	d.Text("licenses", jobtext.Licenses(r.Job))
	d.Text("mcs.label", r.Notes[job.NoteMCSLabel])
	d.Text("nodes", r.NodeList())
}

func (d *Document) recordRequest(r accounting.Row, script string) {
	d.since(v45).Text("oversubscribe", jobtext.OverSubscribe(r.Job))
	d.Text("partition", jobtext.Partitions(r.Job))
	d.priority(accounting.Priority(r.Job))
	d.Text("qos", r.QOS)
	d.Text("qosreq", accounting.AskedQOS(r.Job))
	d.count("required.CPUs", r.Asked.CPUs)
	memory := r.Memory
	if r.MemoryPer == job.PerGPU { // accounting has no place for it
		memory = 0
	}
	d.memory("required.", memory, r.MemoryPer)
	d.Text("kill_request_user", canceller(r))
	d.count("restart_cnt", r.Restarts)
	d.count("reservation.id", r.ReservationID())
	d.Text("reservation.name", jobtext.Reservation(r.Job))
	d.since(v43).Text("reservation.requested", accounting.AskedReservation(r.Job))
	d.Text("script", script)
	d.segment(r.Job)
	d.since(v45).Text("original_sluid", job.SLUID(r.ID, 0))
	d.expandedFiles(accounting.Streams(r.Job, true))
	patterns := jobtext.Streams(r.Job, false)
	d.Text("stdout", patterns.Stdout)
	d.Text("stderr", patterns.Stderr)
	d.Text("stdin", patterns.Stdin)
	d.flags("state.current", flag{string(job.Pending), r.State == job.Requeued}, flag{string(r.State), true})
	d.Text("state.reason", accounting.LastReason(r.Job).String())
}

func canceller(r accounting.Row) string {
	uid, ok := r.Canceller()
	if !ok {
		return ""
	}
	if uid == r.UID {
		return r.User
	}
	if entry, err := user.LookupId(fmt.Sprint(uid)); err == nil {
		return entry.Username
	}
	return fmt.Sprint(uid)
}

func (d *Document) recordResources(r accounting.Row) {
	d.Text("submit_line", r.SubmitLine)
	d.tres("tres.allocated", r.Held(), r.HasEnergy())
	d.tres("tres.requested", jobtext.AskedTRES(r.Job), true)
	d.Blank("used_gres")
	d.Text("user", r.User)
	d.Text("wckey.wckey", r.Notes[job.NoteWCKey])
	d.Words("wckey.flags")
	d.Text("working_directory", r.WorkDir)
}

// tres lists resources by their ids. Energy that is yet to be known has a placeholder.
func (d *Document) tres(path string, tres jobtext.TRES, energyKnown bool) {
	all := tres.Amounts()
	amounts := slices.DeleteFunc(all[:], func(a jobtext.Amount) bool { return a.Count == 0 })
	if !energyKnown {
		amounts = append(amounts, jobtext.Amount{ID: 3, Name: "energy", Count: -2})
		slices.SortStableFunc(amounts, func(a, b jobtext.Amount) int { return cmp.Compare(a.ID, b.ID) })
	}
	tree.Each(d.Writer, path, amounts, d.amount)
}

func (d *Document) amount(a jobtext.Amount) {
	kind, name, _ := strings.Cut(a.Name, "/")
	d.Text("type", kind)
	d.Text("name", name)
	d.count("id", a.ID)
	d.Int("count", a.Count)
}
