package supervise

import (
	"os"
	"slices"
	"syscall"
	"time"

	"sloop/compat/job"
	"sloop/compat/steplog"
	"sloop/runner"
	"sloop/spool/steps"
	"sloop/spool/wire"
)

// lastSignal is the highest number that a signal has.
const lastSignal = 64

// step is what one srun asked for in one component.
type step struct {
	attempt   *attempt
	component *component
	request   *wire.StepRequest
	client    *visitor

	// The rest is set when the step is granted.
	record *job.Step
	// reportAt is the record's place in the supervisor's status.
	reportAt int
	lease    *steps.Lease
	group    runner.Group
	// name is unique among the steps of this attempt.
	name  string
	tasks []task
	// ranks has the rank of each process that is awaited, and left counts the
	// tasks whose end is not yet told.
	ranks map[int]int
	left  int
	exit  job.Exit

	// began is the job's clock at the start of the step.
	began           time.Duration
	deadline, grace timer
	oomKills        int
	cancelledBy     *job.UID
	// endLogged and aborted are set once srun has been told of the end.
	endLogged, aborted, timedOut, over, clientGone bool
}

func (s *step) begin(id job.StepID, lease *steps.Lease) {
	a, request := s.attempt, s.request
	s.lease, s.began = lease, a.clock.read()
	s.tasks, s.left, s.ranks = make([]task, len(lease.Tasks)), len(lease.Tasks), map[int]int{}
	s.record = &job.Step{
		ID:           id,
		HetPart:      request.HetPart,
		Name:         a.clipStepText(request.Name),
		State:        job.Running,
		StartTime:    now(),
		TimeLimit:    request.TimeLimit,
		Shares:       lease.Accounted,
		Distribution: a.clipStepText(request.Distribution.Name()),
		StepNotes:    a.clipNotes(request.Notes),
		SubmitLine:   a.clipStepText(request.SubmitLine),
		ClientPID:    s.client.peer.PID,
	}
	s.reportAt = len(a.status.Steps)
	a.status.Steps = append(a.status.Steps, wire.StepReport{})
	s.publish()
	tell(s.client, &wire.StepEvent{Granted: s.grant()})
	for _, warning := range lease.Warnings {
		s.logTaskError(warning.Rank, warning.Text)
	}
	s.setDeadline()
}

func (s *step) grant() *wire.StepGrant {
	return &wire.StepGrant{Step: s.record, Tasks: s.lease.Tasks, Used: s.lease.Shares}
}

func (s *step) setTimeLimit(limit job.Minutes) {
	if record := *s.record; record.TimeLimit != limit {
		record.TimeLimit = limit
		s.record = &record
		s.publish()
		s.setDeadline()
	}
}

func (s *step) setDeadline() {
	a := s.attempt
	s.deadline.stop()
	if s.record.TimeLimit.Finite() && !a.suspended {
		a.after(&s.deadline, s.began+a.real(s.record.TimeLimit.Span())-a.clock.read(), func() {
			s.timedOut = true
			s.logEnd(steplog.TimeLimit)
			s.terminate()
		})
	}
}

func (s *step) onOrder(order *wire.StepOrder, files []*os.File) {
	if order.Start != nil {
		s.onStart(order.Start, files)
		return
	}
	closeAll(files)
	switch {
	case s.record == nil || s.over:
	case s.attempt.phase == ending:
		// srun passes on the signal that ends the job, but the tasks have had their own.
	case order.TaskFailure:
		s.logEnd(steplog.TaskFailure)
		s.terminate()
	case order.Signal > 0 && order.Signal <= lastSignal:
		s.onSignal(&wire.SignalOrder{Signal: order.Signal, Cancel: order.Signal == syscall.SIGKILL, By: s.client.peer.UID})
	}
}

func (s *step) onHangUp() {
	a := s.attempt
	s.clientGone = true
	if s.record == nil {
		s.client.close()
		a.steps.remove(s)
		return
	}
	a.whenAwake(s.client.close) // tasks that wait for the job to be resumed stay on its tab
	switch {
	case s.over:
		a.steps.parting--
		a.checkEnded()
	case a.phase != ending || a.batch == nil:
		s.signalToEnd(syscall.SIGKILL)
	}
}

func (s *step) onSignal(order *wire.SignalOrder) {
	switch {
	case order.Cancel:
		s.cancelledBy = &order.By
		s.tellAborted(job.Cancelled)
		s.logEnd(steplog.Signalled(syscall.SIGKILL))
		s.signalToEnd(syscall.SIGKILL)
		return
	case order.Signal == syscall.SIGTERM:
		s.logEnd(steplog.Signalled(order.Signal))
	}
	logFailure("signal a step", s.group.Signal(order.Signal))
}

// abort ends the step with its job.
func (s *step) abort(why job.State, cause steplog.Cause) {
	s.tellAborted(why)
	s.logEnd(cause)
	s.terminate()
}

// leaveLostNodes ends a step that has a node which its job has no more, or under --no-kill only that node's tasks.
func (s *step) leaveLostNodes() {
	lost := func(share job.Share) bool { return !s.component.has(share.Node) }
	if !slices.ContainsFunc(s.record.Shares, lost) {
		return
	}
	if !s.request.NoKill {
		s.abort(job.NodeFail, steplog.NodeFailure)
		return
	}
	var doomed []int
	for rank, t := range s.tasks {
		if !t.lost && lost(s.lease.Shares[s.lease.Tasks[rank].Node]) {
			doomed = append(doomed, rank)
		}
	}
	if doomed != nil {
		tell(s.client, &wire.StepEvent{NodeLost: true})
	}
	for _, rank := range doomed {
		t := &s.tasks[rank]
		t.lost, t.epilog = true, nil
		if !t.started {
			t.started = true
			s.endTask(wire.TaskExit{Rank: rank, Exit: job.KilledBy(syscall.SIGKILL)})
		} else if t.pid != 0 && t.exit == nil {
			logFailure("kill a task", s.group.SignalTask(t.pid, syscall.SIGKILL))
		}
	}
}

func (s *step) tellAborted(why job.State) {
	if !s.aborted {
		s.aborted = true
		tell(s.client, &wire.StepEvent{Aborted: why})
	}
}

func (s *step) logEnd(cause steplog.Cause) {
	if !s.endLogged {
		s.endLogged = true
		s.logError(steplog.Cancelled(s.component.job, s.record.ID, s.record.Shares[0].Node, time.Now(), cause))
	}
}

func (s *step) logError(text string) { s.logTaskError(0, text) }

func (s *step) logTaskError(rank int, text string) {
	tell(s.client, &wire.StepEvent{Log: steplog.Line(s.component.job.Slurm, time.Now(), text), LogRank: rank})
}

func (s *step) terminate() {
	if s.grace.pending == nil {
		s.attempt.after(&s.grace, s.attempt.setting.KillWait.Duration(), func() { s.signalToEnd(syscall.SIGKILL) })
	}
	logFailure("signal a step", s.group.Signal(syscall.SIGCONT))
	s.signalToEnd(syscall.SIGTERM)
}

// signalToEnd signals the step's processes. Tasks that have not started never will, and
// count as ended by the signal.
func (s *step) signalToEnd(signal syscall.Signal) {
	if s.over {
		return
	}
	logFailure("signal a step", s.group.Signal(signal))
	for rank := range s.tasks {
		if !s.tasks[rank].started {
			s.tasks[rank].started = true
			s.endTask(wire.TaskExit{Rank: rank, Exit: job.KilledBy(signal)})
		}
	}
}

func (s *step) onKill(kill *runner.Kill) {
	if s.attempt.onLimitKill(kill) {
		s.oomKills += kill.Count
		if s.request.OOMKillsStep {
			s.signalToEnd(syscall.SIGKILL)
		}
	}
}

// end follows the end of the last task.
func (s *step) end() {
	a := s.attempt
	s.over = true
	s.deadline.stop()
	s.grace.stop()
	usage := s.usage(s.leaveGroup())
	if s.oomKills > 0 {
		s.exit, a.steps.outOfMemory = job.KilledBy(job.OutOfMemorySignal), true
	}
	s.record = a.ended(s.record, s.exit, usage)
	if s.timedOut {
		s.record.State = job.Timeout
	} else if s.record.State == job.Cancelled {
		s.record.CancelledBy = s.cancelledBy
	}
	s.publish()
	tell(s.client, &wire.StepEvent{Ended: s.record})
	if !s.clientGone {
		a.steps.parting++
	}
	a.steps.remove(s)
	s.component.pool.Release(s.lease)
	a.grantWaitingSteps()
	a.checkEnded()
}

func (s *step) usage(used runner.Usage) job.Usage {
	usage := usageOf(used, max(0, slices.IndexFunc(s.tasks, func(t task) bool { return t.pid == used.MaxPID })))
	usage.Spreads = spreads(s.tasks, used)
	return usage
}

// maxText bounds each text that a job's own processes can put in the spool.
const maxText = wire.MaxStepText

func clip(text string) string { return text[:min(len(text), maxText)] }

// clipStepText is harsher once a job has had many steps, so that no job fills the spool.
func (a *attempt) clipStepText(text string) string {
	const manySteps, shortText = 1000, 256
	if len(a.status.Steps) >= manySteps {
		return text[:min(len(text), shortText)]
	}
	return clip(text)
}

func (a *attempt) clipNotes(n job.StepNotes) job.StepNotes {
	for _, text := range []*string{
		&n.Stdin, &n.Stdout, &n.Stderr, &n.WorkDir, &n.Network, &n.CPUFrequency, &n.CPUsPerTRES, &n.MemoryPerTRES,
		&n.TRESBind, &n.TRESFrequency, &n.TRESPerStep, &n.TRESPerNode, &n.TRESPerTask,
	} {
		*text = a.clipStepText(*text)
	}
	return n
}

func (s *step) publish() {
	report := wire.StepReport{Job: s.component.job.ID, Step: s.record}
	s.attempt.status.Steps[s.reportAt] = report
	s.attempt.report(&wire.Report{Step: &report})
}
