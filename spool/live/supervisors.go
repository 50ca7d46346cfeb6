package live

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"

	"sloop/compat/job"
	"sloop/spool/wire"
)

const (
	// idleLife is how long a supervisor that can be reused waits for another job.
	idleLife = 5 * job.Second
	// After a launch has failed, no job starts for a time that doubles from
	// firstLaunchPause to longestLaunchPause, or until another job ends.
	firstLaunchPause, longestLaunchPause = job.Second / 10, 5 * job.Second
)

const causeRestored = "the spool was copied or restored while the job ran, so its end is not known here"

// supervision is what the queue knows of the supervisors.
type supervision struct {
	supervisors map[job.SupervisorID]*supervisor
	// idle has the most recently used last.
	idle []*supervisor
	// outbox holds the orders that wait for their event to be written.
	outbox []Order
	names  *rand.ChaCha8
	// launchRetry is when jobs may start again after a failed launch, or 0.
	launchRetry job.Time
	launchPause job.Span
}

type supervisor struct {
	id job.SupervisorID
	// job leads the attempt that is running, or is 0.
	job job.ID
	// asked has what each component of that job left open before it started.
	asked []choices
	// setting is the last that it was sent.
	setting   *wire.Setting
	idleSince job.Time
	// spawned is set once it has, or has had, a process.
	spawned bool
	// dismissed is set once it is sent no more orders, as it has retired or died.
	dismissed bool
}

// Order is an order and the supervisor that it is for.
type Order struct {
	To job.SupervisorID
	wire.Order
	// Spawn says that the supervisor's process must be started first.
	Spawn bool
}

func (q *Queue) addSupervisor(id job.SupervisorID) *supervisor {
	s := &supervisor{id: id}
	q.supervisors[id] = s
	return s
}

// idleSupervisor returns one that is free. Its process may be yet to start.
func (q *Queue) idleSupervisor() *supervisor {
	if n := len(q.idle); n > 0 {
		s := q.idle[n-1]
		q.idle = q.idle[:n-1]
		return s
	}
	return q.addSupervisor(job.SupervisorID(strconv.FormatUint(q.names.Uint64()>>16, 36)))
}

// reuseOrRetire takes back a supervisor whose attempt is over.
func (q *Queue) reuseOrRetire(s *supervisor, reusable bool) {
	s.job = 0
	if !reusable || s.dismissed || s.setting != q.setting {
		q.retire(s)
		return
	}
	s.idleSince = q.now
	q.idle = append(q.idle, s)
}

func (q *Queue) retire(s *supervisor) {
	q.outbox = append(q.outbox, Order{To: s.id, Order: wire.Order{Retire: true}})
}

// retireIdle lets go of the supervisors that have been idle since before a time.
func (q *Queue) retireIdle(before job.Time) {
	for len(q.idle) > 0 && q.idle[0].idleSince <= before {
		q.retire(q.idle[0])
		q.idle = q.idle[1:]
	}
}

func (q *Queue) launch(s *supervisor, components []*job.Job) {
	s.job = components[0].ID
	launch := &wire.Launch{Components: components, Payload: q.cachedPayload(components[0])}
	for _, j := range components {
		limit := job.Unlimited
		if partition := q.cluster.Partition(j.Partitions[0]); partition != nil {
			limit = partition.MaxTime
		}
		launch.MaxTimes = append(launch.MaxTimes, limit)
	}
	if s.setting != q.setting {
		s.setting, launch.Setting = q.setting, q.setting
	}
	q.outbox = append(q.outbox, Order{To: s.id, Order: wire.Order{Launch: launch}})
}

// launching reports whether the current event has started a job.
func (q *Queue) launching() bool {
	return slices.ContainsFunc(q.outbox, func(o Order) bool { return o.Launch != nil })
}

// tell sends an order to the supervisor of a job that has one.
func (q *Queue) tell(j *job.Job, order wire.Order) {
	if j.Occupies() {
		q.outbox = append(q.outbox, Order{To: j.Supervisor, Order: order})
	}
}

// releaseOrders moves the outbox to the effects. While nothing can be written no
// job is launched, and no supervisor is told that its result is safe.
func (q *Queue) releaseOrders() {
	for q.writeErr != nil {
		i := slices.IndexFunc(q.outbox, func(o Order) bool { return o.Launch != nil })
		if i < 0 {
			break
		}
		q.takeBackLaunch(q.supervisors[q.outbox[i].To])
	}
	if q.writeErr != nil {
		q.Settle()
	}
	outbox := q.outbox
	q.outbox = nil
	for _, o := range outbox {
		switch s := q.supervisors[o.To]; {
		case s == nil || s.dismissed:
		case o.Retire && q.writeErr != nil:
			q.outbox = append(q.outbox, o)
		default:
			o.Spawn, s.spawned, s.dismissed = !s.spawned, true, o.Retire
			q.effects.Orders = append(q.effects.Orders, o)
		}
	}
}

func (q *Queue) takeBackLaunch(s *supervisor) {
	q.outbox = slices.DeleteFunc(q.outbox, func(o Order) bool { return o.To == s.id })
	q.takeBackStart(q.jobs[s.job], s.asked, "")
	s.setting = nil
	if s.spawned {
		q.reuseOrRetire(s, false)
	} else {
		delete(q.supervisors, s.id)
	}
}

// Leave tells the supervisors that the dispatcher has been told to stop. It is the last event.
func (q *Queue) Leave() {
	for _, id := range slices.Sorted(maps.Keys(q.supervisors)) {
		q.outbox = append(q.outbox, Order{To: id, Order: wire.Order{Leaving: true}})
	}
}

// KillAll has every job killed at once, for a spool that has been deleted.
func (q *Queue) KillAll() {
	for _, j := range q.running {
		q.tell(j, wire.Order{End: &wire.EndOrder{Why: job.Cancelled, Kill: true}})
	}
}

// Hear acts on a supervisor's report.
func (q *Queue) Hear(id job.SupervisorID, report *wire.Report) {
	s := q.supervisors[id]
	switch leader := q.jobs[s.job]; {
	case leader == nil:
	case report.Step != nil:
		q.hearStep(s, report.Step)
	case report.Adapted != nil:
		q.hearAdapted(leader, report.Adapted)
	case report.Ending != "":
		q.ending(leader, report.Ending)
	case report.Result != nil && report.Result.Attempt == attemptOf(leader):
		q.hearResult(s, leader, report.Result)
	}
}

func (q *Queue) hearResult(s *supervisor, leader *job.Job, result *wire.Result) {
	if result.NotLaunched {
		q.pauseLaunches(result.Cause)
		q.takeBackStart(leader, s.asked, job.ReasonLaunchFailure)
		// A supervisor that is sent the same attempt twice could not say which one its status is of.
		q.reuseOrRetire(s, false)
		return
	}
	if result.State == job.Requeued && !leader.Completing {
		q.requeue(leader, job.Requeued, nil) // the order went out, and a crash lost the record of it
	}
	q.finish(q.jobs[leader.ID], result)
	q.reuseOrRetire(s, result.Reusable)
	q.launchRetry, q.launchPause = 0, 0
}

func attemptOf(j *job.Job) wire.Attempt { return wire.Attempt{Job: j.ID, Restarts: j.Restarts} }

func (q *Queue) hearStep(s *supervisor, report *wire.StepReport) {
	if old := q.jobs[report.Job]; old != nil && old.Supervisor == s.id && report.Step != nil {
		j := old.Clone()
		q.addStep(j, report.Step)
		q.replace(j, stepped)
		q.finishWithdrawn(j)
	}
}

func (q *Queue) hearAdapted(leader *job.Job, adapted *wire.Adapted) {
	j := leader.Clone()
	if !slices.Contains(j.Adaptations, adapted.Adaptation) {
		j.Adaptations = append(slices.Clip(j.Adaptations), adapted.Adaptation)
	}
	j.Stdout, j.Stderr = cmp.Or(adapted.Stdout, j.Stdout), cmp.Or(adapted.Stderr, j.Stderr)
	q.put(j)
}

// Adopt takes the status of a supervisor that has been reached anew, and reports
// whether it runs what the journal says. One that does not may yet read a Launch from
// the last dispatcher, so it must be left to exit and leave its last status.
func (q *Queue) Adopt(id job.SupervisorID, status *wire.Status) bool {
	s := q.supervisors[id]
	switch j := q.jobs[s.job]; {
	case j == nil:
		q.idle = slices.DeleteFunc(q.idle, func(other *supervisor) bool { return other == s })
		s.dismissed = false
		q.retire(s)
	case attemptOf(j) == status.Attempt:
		q.catchUp(s, status)
	default:
		return false
	}
	return true
}

// catchUp acts on all that a supervisor did unheard, in the attempt that it was
// given, and repeats the orders that may have been lost.
func (q *Queue) catchUp(s *supervisor, status *wire.Status) {
	for i := range status.Steps {
		q.Hear(s.id, &wire.Report{Step: &status.Steps[i]})
	}
	for i := range status.Adapted {
		q.Hear(s.id, &wire.Report{Adapted: &status.Adapted[i]})
	}
	q.Hear(s.id, &wire.Report{Ending: status.Ending})
	q.Hear(s.id, &wire.Report{Result: status.Result})
	j := q.jobs[s.job]
	switch {
	case j == nil:
	case j.Completing && status.Ending == "":
		q.tell(j, wire.Order{End: &wire.EndOrder{Why: cmp.Or(j.AttemptEnd, j.State)}})
	case j.State == job.Suspended:
		q.tell(j, wire.Order{Suspend: true})
	case j.State == job.Running:
		q.tell(j, wire.Order{Update: j})
		if j.SuspendTime != 0 {
			q.tell(j, wire.Order{Resume: true})
		}
	}
}

// Dismiss gives no more work to a supervisor whose process is gone, and returns the
// job that it had, or 0. SupervisorExited must follow.
func (q *Queue) Dismiss(id job.SupervisorID) job.ID {
	s := q.supervisors[id]
	s.dismissed = true
	q.idle = slices.DeleteFunc(q.idle, func(other *supervisor) bool { return other == s })
	return s.job
}

// Exit is what is known of a supervisor whose process is gone.
type Exit struct {
	Supervisor job.SupervisorID
	// LastStatus is nil unless it left of its own accord.
	LastStatus *wire.Status
	// Launched is set if it may have been sent a job.
	Launched bool
	// Rebooted is set if the host has been restarted since it ran.
	Rebooted bool
	// Restored is set if the spool is a copy, so that it may still run in the original.
	Restored bool
	// SpawnErr is why it never had a process.
	SpawnErr error
}

// SupervisorExited gives the attempt of a supervisor that is gone its true end. A job
// that cannot have run has not failed, and waits again.
func (q *Queue) SupervisorExited(exit Exit) {
	s := q.supervisors[exit.Supervisor]
	defer delete(q.supervisors, s.id)
	j := q.jobs[q.Dismiss(s.id)]
	if j == nil {
		return
	}
	var cause string
	switch {
	case exit.LastStatus != nil && exit.LastStatus.Attempt == attemptOf(j):
		q.catchUp(s, exit.LastStatus)
		if s.job == 0 {
			return
		}
		j, cause = q.jobs[j.ID], "its supervisor left without a result"
	case exit.Restored || exit.LastStatus.Follows(j):
		cause = causeRestored
	case exit.Rebooted:
		cause = "the host was restarted while the job ran"
	case exit.LastStatus == nil && exit.Launched:
		cause = "its supervisor was killed"
	case exit.SpawnErr != nil:
		q.pauseLaunches(exit.SpawnErr.Error())
		q.takeBackStart(j, s.asked, job.ReasonLaunchFailure)
		return
	default:
		q.takeBackStart(j, s.asked, "")
		return
	}
	// A personal spool restarts only what asked to be restarted.
	if exit.Rebooted && !j.Completing && requeueable(j) && (q.config.Shared || j.Requeue == job.Yes) {
		q.requeue(j, job.NodeFail, nil)
	}
	q.finish(q.jobs[j.ID], lostResult(cause, q.now))
}

func (q *Queue) pauseLaunches(cause string) {
	if q.launchPause == 0 {
		q.logf("jobs wait, because one could not be launched: %s", cause)
	}
	if q.launchRetry == 0 {
		q.launchPause = min(max(2*q.launchPause, firstLaunchPause), longestLaunchPause)
		q.launchRetry = q.now.Add(q.launchPause)
	}
}

// HoldForLimits holds a job whose launch is being given up, and the tasks of its
// array that wait. The exit of its supervisor then takes the start back.
func (q *Queue) HoldForLimits(id job.ID, lacking string) {
	launching := q.jobs[id]
	if launching == nil {
		return
	}
	q.logf("job %d is held, as it needs %s, which the command that started this dispatcher did not have", id, lacking)
	for _, old := range q.family(launching.Family()) {
		if old.Hold == job.NotHeld && (old.ID == id || old.Unsplit) && !old.State.Ended() {
			j := old.Clone()
			j.Hold = job.HeldByLimits
			q.put(j)
		}
	}
}

// ScriptUnreadable fails a job whose launch needs a script that the journal has lost.
func (q *Queue) ScriptUnreadable(id job.ID, err error) {
	q.logf("job %d: %v", id, err)
	if j := q.jobs[id]; j != nil && !j.State.Ended() {
		q.terminate(j, job.Failed, func(j *job.Job) { j.Reason, j.Cause = job.ReasonLaunchFailure, err.Error() })
	}
}
