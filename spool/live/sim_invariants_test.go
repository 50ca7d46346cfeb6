package live_test

import (
	"bytes"
	"cmp"
	"fmt"
	"math/bits"
	"reflect"
	"slices"
	"unsafe"

	"sloop/compat/job"
	"sloop/spool/cluster"
	"sloop/spool/commit"
	"sloop/spool/sched"
	"sloop/spool/wire"
)

// The invariants.
const (
	indexesAreTrue     = "the indexes equal a recount"
	replayEqualsMemory = "replay equals memory"
	nothingOverbooked  = "nothing is booked twice or past a limit"
	dependenciesHold   = "no job starts with an unmet dependency"
	runsOnce           = "no job runs twice"
	nothingUndone      = "nothing acknowledged is undone"
	endsTruly          = "a job's end is the true one"
	waitersAreWoken    = "a change of state wakes the commands that wait"
	retriesAgree       = "a retry is told what its call was"
	noIdleWait         = "no job waits while it fits and delays no one"
)

// truth is what has really happened, kept apart from the queue's own account.
type truth struct {
	families map[job.ID]*familyTruth
	// acknowledged lists the families whose submitters were given their id.
	acknowledged []job.ID
	killed       map[job.SupervisorID]bool
	// records are those of the queue by id, and before those of the event before.
	records, before []*job.Job
	// compared holds the pairs of a record and the journal's that were last found equal.
	compared [64][2]*job.Job
	// woken are the families that the latest event says have changed, and requeued is set
	// if it has made a job pending again.
	woken    []job.ID
	requeued bool
}

func newTruth() truth {
	return truth{families: map[job.ID]*familyTruth{}, killed: map[job.SupervisorID]bool{}}
}

type familyTruth struct {
	array bool
	// tasks has one entry for a job that is no array.
	tasks []taskTruth
	// dependency is the one submitted, until an update replaces it.
	dependency *job.Dependency
	// renamed excuses the family from the check of singletons.
	renamed bool
}

// taskTruth is about a job, or one task of an array, over all its attempts.
type taskTruth struct {
	// launches is one more than the restarts of the last attempt that ran.
	launches int
	// runs is set while it has a process, and result is that of its last attempt.
	runs   bool
	result *wire.Result
	// These stay set once they have been true. dropped is for a task that was
	// cancelled without a record.
	started, ended, succeeded, failed, dropped bool
	// These are set once a command has been told so, until another asks for the opposite.
	cancelled, held bool
}

func started(t *taskTruth) bool   { return t.started || t.ended || t.dropped }
func ended(t *taskTruth) bool     { return t.ended || t.dropped }
func succeeded(t *taskTruth) bool { return t.succeeded || t.dropped }

func (f *familyTruth) all(test func(*taskTruth) bool) bool {
	for i := range f.tasks {
		if !test(&f.tasks[i]) {
			return false
		}
	}
	return true
}

// eachTask visits the truth of all that a record stands for. The leader stands for a heterogeneous job.
func (w *world) eachTask(j *job.Job, visit func(index uint32, t *taskTruth)) {
	f := w.families[j.Family()]
	switch {
	case f == nil:
		w.fail(nothingUndone, "job %s was never submitted", j.Label())
	case f.array:
		for index := range j.ArrayTasks.All() {
			visit(index, &f.tasks[index])
		}
	case j.Leads():
		visit(0, &f.tasks[0])
	}
}

func (w *world) taskOf(j *job.Job) *taskTruth {
	index, _ := j.ArrayTask()
	return &w.families[j.Family()].tasks[index]
}

func (w *world) noteSubmission(id job.ID, s *wire.Submission) {
	if f := w.families[id]; f != nil && slices.Contains(w.acknowledged, id) {
		w.fail(nothingUndone, "the id %d is given again", id)
	}
	r := &s.Components[0]
	f := &familyTruth{array: r.Array != nil, tasks: make([]taskTruth, 1), dependency: r.Dependency}
	if f.array {
		f.tasks = make([]taskTruth, r.Array.Tasks.Len())
	}
	w.families[id] = f
}

// noteAction comes before an action that may or may not be acknowledged.
func (w *world) noteAction(a *wire.Action, named []*job.Job) {
	for _, j := range named {
		// A component that ended later may outstay its leader.
		w.eachTask(cmp.Or(w.queue.Job(j.HetID), j), func(_ uint32, t *taskTruth) {
			t.held = t.held && a.Verb != wire.Release
			t.cancelled = t.cancelled && a.Verb != wire.Requeue && a.Verb != wire.RequeueHold
		})
	}
}

func (w *world) acknowledgeAction(a *wire.Action, named []*job.Job) {
	for _, j := range named {
		w.eachTask(j, func(index uint32, t *taskTruth) {
			if tasks := a.Targets[0].Tasks; !j.State.Ended() && (tasks == nil || tasks.Contains(index)) {
				t.cancelled = t.cancelled || a.Verb == wire.Cancel
				t.held = t.held || a.Verb == wire.Hold || a.Verb == wire.UserHold
			}
		})
	}
}

func (w *world) noteUpdate(family job.ID, p *job.Patch) {
	f := w.families[family]
	f.renamed = f.renamed || p.Name != nil
	if p.Dependency != nil {
		f.dependency = nil // an update may be refused for some of the records
	}
}

// check runs after each event.
func (w *world) check(result commit.Result) {
	w.woken, w.requeued = result.Changed, false
	w.observe()
	if err := w.queue.Recount(w.records, w.needed); err != nil {
		w.fail(indexesAreTrue, "%v", err)
	}
	if result.WriteErr == nil {
		w.checkReplay()
	}
	launched := false
	for _, order := range result.Orders {
		if order.Launch != nil {
			launched = true
			w.checkStart(order.Launch.Components)
		}
	}
	if launched {
		w.checkBookings()
	}
	w.checkWaiting()
}

// forgetObservations is for a new dispatcher, whose records are all new.
func (w *world) forgetObservations() { w.records = w.records[:0] }

// observe takes in the records that have changed.
func (w *world) observe() {
	w.before, w.records = w.records, w.queue.AppendRecords(w.before[:0])
	slices.SortFunc(w.records, func(a, b *job.Job) int { return cmp.Compare(a.ID, b.ID) })
	rest := w.before
	for _, j := range w.records {
		for len(rest) > 0 && rest[0].ID < j.ID {
			rest = rest[1:]
		}
		switch {
		case len(rest) == 0 || rest[0].ID != j.ID:
			w.observeChange(&job.Job{}, j)
		case rest[0] != j:
			w.observeChange(rest[0], j)
		}
	}
}

func (w *world) observeChange(old, j *job.Job) {
	w.digest = w.digest*1099511628211 + uint64(j.ID) + uint64(len(j.State)+len(j.Reason))<<20 + uint64(j.Priority)<<32
	if *traceFlag {
		fmt.Printf("\t%d = %s %s completing=%v restarts=%d hold=%d %s %s %+v\n", j.ID, j.Label(), j.State, j.Completing, j.Restarts, j.Hold, j.Reason, j.Supervisor, j.Dependency)
		if j.Occupies() && !old.Occupies() {
			fmt.Printf("\t\t%+v\n", *j.Allocation)
		}
	}
	if f := w.families[j.Family()]; j.TasksDropped && f != nil {
		for index := range f.tasks {
			ref := job.Ref{ID: j.ArrayID, Tasks: job.Single(uint32(index))}
			archived := func(old *job.Job) bool { return w.queue.Job(old.ID) == nil && ref.Matches(old) }
			if w.queue.Find(ref) == nil && !slices.ContainsFunc(w.disk.history[j.ArrayID], archived) {
				f.tasks[index].dropped = true
			}
		}
	}
	if old.State == j.State && old.Completing == j.Completing {
		return
	}
	if old.State != "" {
		w.seen[string(j.State)]++
		w.requeued = w.requeued || j.State == job.Pending && old.State != job.Pending
		if !slices.Contains(w.woken, j.Family()) {
			w.fail(waitersAreWoken, "job %s is %s", j.Label(), j.State)
		}
	}
	w.eachTask(j, func(_ uint32, t *taskTruth) {
		t.started = t.started || j.State != job.Pending
		if j.Over() {
			t.ended, t.failed = true, t.failed || j.State != job.Completed
			w.checkEnd(j, t)
		}
	})
	if j.Withdrawn {
		w.families[j.HetID].tasks[0].failed = true
	}
}

func (w *world) checkEnd(j *job.Job, t *taskTruth) {
	ran := t.result != nil && t.result.Attempt.Restarts == j.Restarts && t.result.Attempt.Job == j.ID
	switch {
	case t.runs:
		w.fail(endsTruly, "job %s is over, and still runs", j.Label())
	case j.State == job.Requeued:
		w.fail(endsTruly, "job %s was requeued, and is over", j.Label())
	case j.State == job.Completed && (!ran || t.result.State != job.Completed):
		w.fail(endsTruly, "job %s has not completed", j.Label())
	case w.killed[j.Supervisor]:
	case j.Cause == "its supervisor was killed" || j.Reason == job.ReasonLaunchFailure && j.State != job.Cancelled:
		w.fail(endsTruly, "job %s is %s, though nothing happened to it", j.Label(), j.State)
	case ran && j.Exit != t.result.Exit:
		w.fail(endsTruly, "job %s has the exit %v, not %v", j.Label(), j.Exit, t.result.Exit)
	}
}

// checkResultIsSafe is for a supervisor that is about to forget its result.
func (w *world) checkResultIsSafe(p *process) {
	if p.job != nil {
		w.fail(runsOnce, "supervisor %s is taken from job %s", p.id, p.job.Label())
	}
	if j := w.disk.durable.jobs[p.status.Attempt.Job]; j != nil && j.Occupies() && j.Supervisor == p.id && j.Restarts == p.status.Attempt.Restarts {
		w.fail(nothingUndone, "the result of job %s is given up before it is on disk", j.Label())
	}
}

func (w *world) checkReplay() {
	if len(w.disk.jobs) != len(w.records) || w.disk.meta.LastID != w.queue.LastID() {
		w.fail(replayEqualsMemory, "the journal has %d jobs up to %d, and memory %d up to %d", len(w.disk.jobs), w.disk.meta.LastID, len(w.records), w.queue.LastID())
	}
	for _, j := range w.records {
		pair, last := [2]*job.Job{j, w.disk.jobs[j.ID]}, &w.compared[int(j.ID)%len(w.compared)]
		// After a requeue, a restart could not work out how far a dependency had come.
		if w.requeued && pair[1] != nil && !reflect.DeepEqual(j.Dependency, pair[1].Dependency) {
			w.fail(replayEqualsMemory, "job %s needs %+v, and in the journal %+v", j.Label(), j.Dependency, pair[1].Dependency)
		}
		if pair == *last {
			continue
		}
		if pair[1] == nil || !sameButForLabels(pair[0], pair[1]) || !slices.Equal(j.Steps, w.disk.steps[j.ID]) && !reflect.DeepEqual(j.Steps, w.disk.steps[j.ID]) {
			w.fail(replayEqualsMemory, "memory has\n%+v\nand the journal\n%+v\nwith the steps %v", j, pair[1], w.disk.steps[j.ID])
		}
		*last = pair
	}
}

// sameButForLabels leaves out what a review works out again for a pending job.
func sameButForLabels(a, b *job.Job) bool {
	if a == b {
		return true
	}
	x := *a
	x.Steps = b.Steps
	if x.State == job.Pending {
		x.Reason, x.ReasonDetail, x.LastReason, x.Priority = b.Reason, b.ReasonDetail, b.LastReason, b.Priority
		if x.Dependency != nil && b.Dependency != nil {
			x.Dependency = b.Dependency
		}
	}
	// Most copies share all that they point to, and their bytes are far quicker to compare.
	const size = unsafe.Sizeof(x)
	return bytes.Equal((*[size]byte)(unsafe.Pointer(&x))[:], (*[size]byte)(unsafe.Pointer(b))[:]) || sameEncoding(new(x), b)
}

// checkEdit is for a change to the cluster that has been acknowledged.
func (w *world) checkEdit(c *cluster.Cluster) {
	if !reflect.DeepEqual(w.disk.durable.meta.Overlay.Apply(w.base), c) {
		w.fail(nothingUndone, "the change to the cluster is not on disk")
	}
	reservations := c.ReservationsAt(w.now)
	for i, r := range reservations {
		for _, other := range reservations[:i] {
			if r.Start < other.End && other.Start < r.End && slices.Contains(r.Nodes, other.Nodes[0]) && w.odds[jump] == 0 {
				w.fail(nothingOverbooked, "%s and %s share a node", r.Name, other.Name)
			}
		}
	}
}

// checkNothingLost finds each task of the acknowledged jobs, from some on, in the queue or in history.
func (w *world) checkNothingLost(from int) {
	for _, id := range w.acknowledged[from:] {
		f := w.families[id]
		for index := range f.tasks {
			ref := job.Ref{ID: id, Exact: true}
			if f.array {
				ref.Tasks = job.Single(uint32(index))
			}
			if !f.tasks[index].dropped && len(w.queue.Find(ref)) == 0 && !slices.ContainsFunc(w.disk.history[id], ref.Matches) {
				w.fail(nothingUndone, "job %s is lost", ref)
			}
		}
	}
}

// checkRunsOnce is for a job whose script begins.
func (w *world) checkRunsOnce(j *job.Job) *taskTruth {
	t := w.taskOf(j)
	if stored := w.disk.durable.jobs[j.ID]; t.runs || j.Restarts < t.launches || stored == nil || stored.Restarts != j.Restarts || !stored.Occupies() {
		w.fail(runsOnce, "attempt %d of job %s begins after %d, and the disk has %+v", j.Restarts, j.Label(), t.launches, stored)
	}
	t.runs, t.launches = true, j.Restarts+1
	return t
}

// checkStart is for a job that the event has started.
func (w *world) checkStart(parts []*job.Job) {
	j := parts[0]
	f, t := w.families[j.Family()], w.taskOf(j)
	if t.cancelled || t.held || j.Hold != job.NotHeld || j.Begin > w.latest {
		w.fail(nothingUndone, "job %s starts, though it is cancelled, held or not yet due: %+v", j.Label(), *t)
	}
	if d := f.dependency; d != nil {
		met := 0
		for _, c := range d.Conditions {
			if w.hasBeenMet(j, c) {
				met++
			}
		}
		if met == 0 || met < len(d.Conditions) && !d.Any {
			w.fail(dependenciesHold, "job %s starts, and needs %+v", j.Label(), *d)
		}
		w.seen["dependency met"]++
	}
	if j.Restarts > 0 {
		w.seen["requeue"]++
	}
	if j.Allocation.Backfilled {
		w.seen["backfill"]++
	}
	if j.Allocation.Lender != 0 {
		w.seen["borrowing"]++
	}
	for _, part := range parts {
		w.checkAllowed(part)
	}
}

// hasBeenMet reports whether a condition has held at any time. One that is met stays
// so, even if its target is requeued.
func (w *world) hasBeenMet(j *job.Job, c job.Condition) bool {
	if c.Type == job.Singleton {
		return !slices.ContainsFunc(w.records, func(other *job.Job) bool {
			f := w.families[other.Family()]
			ahead := other.ID < j.Family() && other.UID == j.UID && other.Name == j.Name && other.ID == other.Family() && !f.array
			return ahead && !f.renamed && !w.families[j.Family()].renamed && !f.tasks[0].ended
		})
	}
	f := w.families[c.Job]
	if f == nil || c.Job >= j.Family() {
		return true // nothing waits for a job that does not exist
	}
	target := familyTruth{tasks: f.tasks}
	task := c.Task
	if index, single := j.ArrayTask(); single && c.Type == job.AfterCorr && f.array && int(index) < len(f.tasks) && f.tasks[index].succeeded {
		return true
	}
	if task != nil {
		if int(*task) >= len(f.tasks) || f.tasks[*task].dropped {
			return true
		}
		target.tasks = f.tasks[*task : *task+1]
	}
	switch c.Type {
	case job.After:
		return target.all(started)
	case job.AfterAny:
		return target.all(ended)
	case job.AfterNotOK:
		return target.all(ended) && !target.all(func(t *taskTruth) bool { return !t.failed && !t.dropped })
	}
	return target.all(func(t *taskTruth) bool { return t.succeeded && t.ended })
}

// checkAllowed holds a job that starts against the limits and the nodes as they are now.
func (w *world) checkAllowed(j *job.Job) {
	c := w.queue.Cluster()
	var tasks, sameQOS int
	for _, other := range w.records {
		if other.Occupies() && j.ArrayID != 0 && other.ArrayID == j.ArrayID {
			tasks++
		}
		if other.State == job.Running && other.UID == j.UID && other.QOS == j.QOS {
			sameQOS++
		}
	}
	if j.Array != nil && j.Array.Throttle > 0 && tasks > j.Array.Throttle {
		w.fail(nothingOverbooked, "%d tasks of array %d run", tasks, j.ArrayID)
	}
	if most := c.FindQOS(j.QOS).MaxJobs; most != nil && sameQOS > *most && j.HetID == 0 {
		w.fail(nothingOverbooked, "%s runs %d jobs of the QOS %s", j.User, sameQOS, j.QOS)
	}
	if state := c.Partition(j.Partitions[0]).State; state == cluster.PartitionDown {
		w.fail(nothingOverbooked, "job %s starts in a partition that is %s", j.Label(), state)
	}
	for _, share := range j.Allocation.Shares {
		if node := c.Node(share.Node); node != nil && (node.Down || node.Drain) {
			w.fail(nothingOverbooked, "job %s starts on %s, which is out of service", j.Label(), node.Name)
		}
		for _, r := range c.Reservations {
			if r.Start <= w.now && w.now < r.End && slices.Contains(r.Nodes, share.Node) && j.Reservation == "" {
				w.fail(nothingOverbooked, "job %s starts on %s, which is reserved", j.Label(), share.Node)
			}
		}
	}
}

// load is what jobs hold of a node.
type load struct {
	cpus, gpus uint
	memory     job.Megabytes
	// whole is set where a job has the node to itself.
	whole bool
}

// checkBookings adds up what the jobs hold. Only a start can add to that, or an
// administrator who resumes a job whose CPUs others have taken.
func (w *world) checkBookings() {
	c := w.queue.Cluster()
	var loads [3]load
	var licenses [2]int
	var hostCPUs int
	for _, j := range w.records {
		if !j.Occupies() {
			continue
		}
		if j.PreemptTime != 0 || j.PreemptedBy != 0 {
			w.seen["preemption"]++
		}
		if c.Open {
			if j.SuspendTime == 0 {
				hostCPUs += j.Allocation.HostCPUCount - j.Allocation.BorrowedCPUs
			}
			continue
		}
		for _, l := range j.LicensesUnder(j.Allocation) {
			licenses[l.Name[0]-'a'] += l.Count
		}
		for _, share := range j.Allocation.Shares {
			node := slices.IndexFunc(c.Nodes, func(n cluster.Node) bool { return n.Name == share.Node })
			if !loads[node].add(j, share, j.SuspendTime == 0) || loads[node].memory > c.Nodes[node].Memory {
				w.fail(nothingOverbooked, "job %s overfills %s", j.Label(), share.Node)
			}
		}
	}
	if hostCPUs > len(c.Host.CPUs) || licenses[0] > 1 || licenses[1] > 2 {
		w.fail(nothingOverbooked, "%d real CPUs and the licences %v are taken", hostCPUs, licenses)
	}
}

// add reports whether all of the share was free.
func (l *load) add(j *job.Job, share job.Share, withCPUs bool) bool {
	var cpus, gpus uint
	for _, cpu := range share.CPUs {
		if withCPUs {
			cpus |= 1 << cpu
		}
	}
	for _, grant := range share.GRES {
		for _, device := range grant.Devices {
			gpus |= 1 << device
		}
	}
	free := l.cpus&cpus == 0 && l.gpus&gpus == 0
	*l = load{l.cpus | cpus, l.gpus | gpus, l.memory + share.Memory, l.whole || j.Sharing == job.Exclusive}
	return free
}

// checkWaiting wants a true reason for each job that waits.
func (w *world) checkWaiting() {
	if due := w.queue.NextWork(); !w.queue.MayStart() || due != 0 && due <= w.now {
		return
	}
	var simple []*job.Job
	for _, j := range w.records {
		if j.State == job.Pending && j.Dependency != nil {
			w.checkAfterOK(j)
		}
		switch {
		case j.State != job.Pending || j.Completing:
		case w.queue.Schedulable(j.ID):
			if isSimple(j) {
				simple = append(simple, j)
			}
		case j.Leads() && !w.hasOwnObstacle(j):
			w.fail(noIdleWait, "nothing keeps job %s from the scheduler, and it waits for %s", j.Label(), j.Reason)
		}
	}
	if len(simple) > 0 {
		w.checkNoneFits(simple)
	}
}

// checkAfterOK holds what a job still waits for against what has really happened.
func (w *world) checkAfterOK(j *job.Job) {
	judged := j.Hold == job.NotHeld && !j.Completing && j.Reason != job.ReasonNeverSatisfied && w.odds[damage] == 0
	for _, c := range j.Dependency.Conditions {
		f := w.families[c.Job]
		if c.Type != job.AfterOK || c.Task != nil || f == nil || !f.all(func(t *taskTruth) bool { return t.ended && !t.failed && !t.dropped }) {
			continue
		}
		goesOn := slices.ContainsFunc(w.records, func(other *job.Job) bool { return other.Family() == c.Job && !other.Over() })
		if c.Failed || judged && !goesOn {
			w.fail(noIdleWait, "job %s waits for %d, which has succeeded", j.Label(), c.Job)
		}
	}
}

func (w *world) hasOwnObstacle(leader *job.Job) bool {
	running := 0
	for _, j := range w.records {
		if j.ArrayID != 0 && j.ArrayID == leader.ArrayID && j.Occupies() {
			running++
		}
		if j == leader || j.HetID == leader.ID {
			if j.Hold != job.NotHeld || j.Begin > w.now || j.Dependency != nil && !w.queue.DependencyIsMet(j) {
				return true
			}
		}
	}
	if leader.Array == nil || leader.Array.Throttle == 0 {
		return false
	}
	// Of the tasks that a throttle has stopped, only as many go on as there are places.
	for _, j := range w.records {
		if j.ArrayID == leader.ArrayID && w.queue.Schedulable(j.ID) {
			running += j.ArrayTasks.Len()
		}
	}
	return running >= leader.Array.Throttle
}

// isSimple reports whether the simulator can tell by itself if a job fits: one task
// with its CPUs, memory and disk, under no limit.
func isSimple(j *job.Job) bool {
	return j.MinNodes <= 1 && j.HetID == 0 && j.GRES == nil && j.Licenses == nil && j.Sharing == job.ShareDefault && j.QOS != "few" &&
		j.Reservation == "" && len(j.Partitions) == 1 && j.Deadline == 0 && (j.Array == nil || j.Array.Throttle == 0)
}

// fitsIdle is for a cluster on which nothing runs.
func (w *world) fitsIdle(j *job.Job) bool {
	return isSimple(j) && slices.ContainsFunc(w.base.Nodes, func(n cluster.Node) bool { return w.suits(j, &n, load{}) }) && !w.anyOccupies()
}

func (w *world) anyOccupies() bool { return slices.ContainsFunc(w.records, (*job.Job).Occupies) }

// suits reports whether a node that has a load could take one node's worth of j.
func (w *world) suits(j *job.Job, n *cluster.Node, l load) bool {
	c := w.queue.Cluster()
	cpus, memory := max(1, j.CPUsPerTask), j.Memory
	if j.MemoryPer == job.PerCPU {
		memory *= job.Megabytes(cpus)
	}
	inPartition := func(name string) bool { return slices.Contains(c.Partition(name).Nodes, n.Name) }
	return !l.whole && bits.OnesCount(l.cpus)+cpus <= n.CPUs && l.memory+memory <= n.Memory && (c.Open || j.TmpDisk <= n.TmpDisk) &&
		slices.ContainsFunc(j.Partitions, inPartition)
}

// checkNoneFits fails if a job fits on a node where it is sure to delay no one: it is
// first in line, no other job could use the node, or it would end before anything else does.
func (w *world) checkNoneFits(simple []*job.Job) {
	c := w.queue.Cluster()
	if slices.ContainsFunc(c.Reservations, func(r cluster.Reservation) bool { return r.End > w.now }) {
		return
	}
	for i := range c.Nodes {
		node := &c.Nodes[i]
		l, firstEnd, settled := w.loadOf(node)
		if !settled || node.Down || node.Drain {
			continue
		}
		for _, j := range simple {
			if !w.suits(j, node, l) || c.Partition(j.Partitions[0]).State != cluster.PartitionUp {
				continue
			}
			wanted := slices.ContainsFunc(w.records, func(other *job.Job) bool {
				return other != j && w.queue.Schedulable(other.ID) && (c.Open || other.HetID != 0 || other.GRES != nil || w.suits(other, node, load{}))
			})
			first := !sched.PrioritiesDrift(c) && w.queue.FirstInLine().ID == j.ID
			short := j.TimeLimit.Finite() && w.now.Add(j.TimeLimit.Span()) < firstEnd && c.Preempt == "" && w.odds[jump] == 0
			if first || !wanted || short {
				w.fail(noIdleWait, "job %s waits for %s, and %s has %+v (first: %v, wanted: %v, short: %v)", j.Label(), j.Reason, node.Name, l, first, wanted, short)
			}
		}
	}
}

// loadOf also returns when the first job of the whole cluster is due to end, or 0 if
// none runs. It is not settled while a job is giving way to another.
func (w *world) loadOf(node *cluster.Node) (l load, firstEnd job.Time, settled bool) {
	for _, j := range w.records {
		if !j.Occupies() {
			continue
		}
		if j.PreemptedBy != 0 || j.SuspendTime != 0 {
			return l, 0, false
		}
		end := cmp.Or(j.ExpectedEnd(), w.now.Add(job.Day))
		firstEnd = min(cmp.Or(firstEnd, end), end)
		if w.base.Open {
			l.cpus, l.memory = l.cpus<<j.Allocation.HostCPUCount|(1<<j.Allocation.HostCPUCount-1), l.memory+j.Allocation.HostMemory
			continue
		}
		for _, share := range j.Allocation.Shares {
			if share.Node == node.Name {
				l.add(j, share, true)
			}
		}
	}
	return l, firstEnd, true
}
