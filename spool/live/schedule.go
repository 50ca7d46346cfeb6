package live

import (
	"cmp"
	"slices"
	"syscall"

	"sloop/compat/job"
	"sloop/spool/cluster"
	"sloop/spool/sched"
	"sloop/spool/wire"
)

// scheduling is the queue's side of package sched.
type scheduling struct {
	// halted is set once a rehearsal is ending.
	halted bool
	// schedulable holds the jobs that wait for nothing but resources and limits.
	schedulable *sched.Queue
	// replan is set when the scheduler's answer may have changed, and planWake is
	// when it may change by itself.
	replan   bool
	planWake job.Time
	// rankedAt is when the priorities were last worked out.
	rankedAt job.Time
	// pinned counts the jobs on each real CPU.
	pinned map[int]int
}

func (q *Queue) view() sched.View {
	return sched.View{
		Cluster: q.cluster,
		Queue:   q.schedulable,
		Running: q.running,
		Usage:   &q.meta.Usage,
		Tally:   &q.tally,
		Job:     func(id job.ID) *job.Job { return q.jobs[id] },
		Groups:  func(uid job.UID) []string { return q.groups[uid] },
	}
}

// mayStart is false while a start could not be stored or launched.
func (q *Queue) mayStart() bool { return q.writeErr == nil && q.launchRetry == 0 && !q.halted }

// Halt starts no more jobs, for as long as this queue lives.
func (q *Queue) Halt() { q.halted = true }

// carryOut commits the scheduler's plan.
func (q *Queue) carryOut(plan sched.Plan) {
	q.planWake = plan.Wake
	for _, wait := range plan.Wait {
		q.explain(wait)
	}
	for _, preemption := range plan.Preempt {
		q.preempt(q.jobs[preemption.Job], preemption)
	}
	for _, id := range plan.Resume {
		q.resume(q.jobs[id])
	}
	for starts := plan.Start; len(starts) > 0; {
		parts := max(q.jobs[starts[0].Job].HetSize, 1)
		q.start(starts[:parts])
		starts = starts[parts:]
	}
}

func (q *Queue) explain(wait sched.Wait) {
	for i, old := range q.components(q.jobs[wait.Job]) {
		part := old.Clone()
		setReason(part, wait.Reason, wait.Detail)
		q.replace(part, reviewed)
		if i == 0 {
			q.schedulable.Relabel(part)
		}
	}
}

// start begins an attempt of a job, or of all the components of one.
func (q *Queue) start(starts []sched.Start) {
	s := q.idleSupervisor()
	s.asked = s.asked[:0]
	parts := make([]*job.Job, len(starts))
	for i, start := range starts {
		j := q.jobs[start.Job]
		s.asked = append(s.asked, choices{j.Partitions, j.TimeLimit, j.Reservation})
		if j.Unsplit {
			j = q.takeTask(j, j.ArrayTasks.First())
		} else {
			j = j.Clone()
		}
		setReason(j, "", "")
		setState(j, job.Running, false)
		j.StartTime, j.Supervisor, j.Exit = q.now, s.id, 0
		j.Partitions, j.TimeLimit, j.Allocation = []string{start.Partition}, start.TimeLimit, start.Allocation
		j.Reservation, j.QOS = cmp.Or(j.Reservation, j.Allocation.Reservation), q.cluster.SpelledQOS(j.QOS)
		j.Adaptations = slices.Concat(j.Adaptations, start.Adaptations)
		j.Allocation.HostCPUs = q.leastPinned(j.Allocation.HostCPUCount)
		if i == 0 {
			q.mailBegin(j)
			if j.Kind == job.Batch {
				q.addStep(j, batchStep(j))
			}
		}
		q.put(j)
		parts[i] = j
	}
	q.launch(s, parts)
}

// choices are the parts of a request that a start narrows.
type choices struct {
	partitions  []string
	timeLimit   job.Minutes
	reservation string
}

// takeBackStart undoes an attempt that never reached its supervisor. asked is empty
// where the attempt was started before the last restart.
func (q *Queue) takeBackStart(leader *job.Job, asked []choices, reason job.Reason) {
	parts := q.components(leader)
	if len(parts) < leader.HetSize || slices.ContainsFunc(parts, func(j *job.Job) bool { return j.Withdrawn }) {
		q.finish(leader, lostResult("it lost a component before it could be launched", q.now))
		return
	}
	for i, part := range parts {
		j := part.Clone()
		q.clearAttempt(j)
		if j.State.Ended() {
			setState(j, j.State, false)
		} else {
			setState(j, job.Pending, false)
			j.EndTime, j.Reason, j.Mailed = 0, cmp.Or(reason, j.Reason), part.Mailed&job.MailBegin
		}
		if i < len(asked) {
			j.Partitions, j.Reservation = asked[i].partitions, asked[i].reservation
			if j.TimeMin != 0 || len(j.Partitions) > 1 {
				j.TimeLimit = asked[i].timeLimit
			}
		}
		j.AttemptEnd = ""
		q.put(j)
	}
	if leader.State.Ended() {
		q.mailEnd(q.jobs[leader.ID], "")
	}
}

func batchStep(j *job.Job) *job.Step {
	share := j.Allocation.Shares[0]
	share.Tasks = 1
	return &job.Step{ID: job.BatchStep, Name: "batch", State: job.Running, StartTime: j.StartTime, Shares: []job.Share{share}}
}

// addStep changes a record that has yet to be put.
func (q *Queue) addStep(j *job.Job, step *job.Step) {
	j.Steps = job.PutStep(slices.Clone(j.Steps), step)
	if step.ID.Numbered() && step.State.Ended() {
		j.DerivedExit = max(j.DerivedExit, step.Exit)
	}
	q.change.Steps = append(q.change.Steps, wire.StepReport{Job: j.ID, Step: step})
}

func (q *Queue) priority(j *job.Job) uint32 {
	if j.Hold != job.NotHeld {
		return 0
	}
	if j.FixedPriority != 0 {
		return j.FixedPriority
	}
	return sched.Priority(q.view(), j, q.now).Total()
}

// rerankIfStale follows age and fair share. The longer the queue, the longer the
// pause between two passes, so that they take a small and constant part of the time.
func (q *Queue) rerankIfStale() {
	if !sched.PrioritiesDrift(q.cluster) || q.now.Sub(q.rankedAt) < job.Span(q.schedulable.Len()) {
		return
	}
	q.rankedAt = q.now
	for _, queued := range slices.Collect(q.schedulable.All()) {
		if priority := q.priority(queued); priority != queued.Priority {
			j := q.jobs[queued.ID].Clone()
			j.Priority = priority
			q.replace(j, reviewed)
			q.schedulable.Relabel(j)
		}
	}
}

// leastPinned picks real CPUs.
func (q *Queue) leastPinned(count int) []int {
	all := q.cluster.Host.CPUs
	if count <= 0 || count >= len(all) {
		return all
	}
	cpus := q.config.Rotated(all)
	slices.SortStableFunc(cpus, func(a, b int) int { return cmp.Compare(q.pinned[a], q.pinned[b]) })
	slices.Sort(cpus[:count])
	return slices.Clone(cpus[:count])
}

// Rotated returns a copy of cpus that begins at the CPUOffset.
func (c Config) Rotated(cpus []int) []int {
	offset := int(c.CPUOffset % uint32(len(cpus)))
	return slices.Concat(cpus[offset:], cpus[:offset])
}

func (q *Queue) countPins(j *job.Job, sign int) {
	if j.Allocation != nil {
		for _, cpu := range j.Allocation.HostCPUs {
			q.pinned[cpu] += sign
		}
	}
}

// preempt makes a job give way, at once or when its grace time is up.
func (q *Queue) preempt(victim *job.Job, how sched.Preemption) {
	if victim.Completing {
		return
	}
	j := victim.Clone()
	j.PreemptedBy = how.By
	if how.Mode == cluster.PreemptSuspend {
		q.put(j)
		q.suspend(j)
		return
	}
	if j.PreemptTime == 0 {
		j.PreemptTime = q.now
		if how.Grace > 0 {
			q.tell(j, wire.Order{Signal: &wire.SignalOrder{Signal: syscall.SIGCONT}})
			q.tell(j, wire.Order{Signal: &wire.SignalOrder{Signal: syscall.SIGTERM}})
		}
	}
	if j.PreemptTime != victim.PreemptTime || j.PreemptedBy != victim.PreemptedBy {
		q.put(j)
	}
	if due := j.PreemptTime.Add(j.Real(how.Grace)); due > q.now {
		q.planWake = soonest(q.planWake, due)
		return
	}
	if how.Mode == cluster.PreemptRequeue && requeueable(j) {
		q.requeue(j, job.Preempted, nil)
		return
	}
	q.terminate(j, job.Preempted, nil)
}

// endInGrace counts a job that ends by itself in its grace time as preempted, as Slurm
// does, so that one which saves its work and exits is requeued. It reports whether it did.
func (q *Queue) endInGrace(leader *job.Job) bool {
	if leader.Completing || leader.State != job.Running || leader.PreemptTime == 0 {
		return false
	}
	again := q.finalPreemption(leader) == cluster.PreemptRequeue && requeueable(leader)
	q.edit(leader, func(j *job.Job) {
		q.stopClock(j)
		if again {
			setState(j, job.Pending, true)
			j.AttemptEnd = job.Preempted
		} else {
			setState(j, job.Preempted, true)
		}
	})
	return true
}

// finalPreemption is a requeue, unless the job's QOS or partition says to
// cancel. A suspension would have no other job's end to wait for.
func (q *Queue) finalPreemption(j *job.Job) cluster.PreemptMode {
	qos, partition := q.cluster.FindQOS(j.QOS), q.cluster.Partition(j.Partitions[0])
	if qos != nil && qos.PreemptMode == cluster.PreemptCancel || partition != nil && partition.PreemptMode == cluster.PreemptCancel {
		return cluster.PreemptCancel
	}
	return cluster.PreemptRequeue
}
