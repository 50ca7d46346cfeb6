package live_test

import (
	"errors"
	"maps"
	"slices"
	"strconv"

	"sloop/compat/job"
	"sloop/spool/commit"
	"sloop/spool/live"
	"sloop/spool/store"
	"sloop/spool/wire"
)

// machine is the host, with its supervisors.
type machine struct {
	processes    []*process
	boots        int
	dispatchers  int
	launchesFail bool
}

// process is a supervisor, with its directory and its link. It behaves as wire.Status says.
type process struct {
	id                    job.SupervisorID
	spawned, linked, dead bool
	// forgotten is set once this dispatcher has heard of its exit, which leaves only the directory.
	forgotten bool
	spawnErr  error
	// orders have yet to be sent, and reports to be heard.
	orders  []envelope
	reports []*wire.Report

	status wire.Status
	// lastStatus is the file that it leaves.
	lastStatus *wire.Status
	// job is nil between two attempts.
	job                *job.Job
	task               *taskTruth
	endAs              job.State
	suspended, retired bool
}

type envelope struct {
	wire.Order
	position store.Position
}

func (p *process) busy() bool {
	return !p.forgotten && (!p.linked || len(p.orders)+len(p.reports) > 0 || p.job != nil && (!p.suspended || p.endAs != ""))
}

func (w *world) process(id job.SupervisorID) *process {
	for _, p := range w.processes {
		if p.id == id {
			return p
		}
	}
	return nil
}

func (w *world) post(order live.Order, position store.Position) {
	p := w.process(order.To)
	if order.Spawn {
		p = &process{id: order.To}
		w.processes = append(w.processes, p)
	}
	if p == nil {
		w.fail(indexesAreTrue, "an order goes to the unknown supervisor %s", order.To)
		return
	}
	p.orders = append(p.orders, envelope{order.Order, position})
}

// work lets one supervisor, or the dispatcher's end of it, take a step. It reports
// whether any had something to do.
func (w *world) work() bool {
	for i, from := 0, w.IntN(len(w.processes)+1); i < len(w.processes); i++ {
		if p := w.processes[(from+i)%len(w.processes)]; p.busy() {
			w.step(p)
			return true
		}
	}
	return false
}

func (w *world) step(p *process) {
	switch runs := p.job != nil && (!p.suspended || p.endAs != ""); {
	case !p.spawned:
		w.spawn(p)
	case len(p.reports) > 0 && !w.oneIn(4):
		w.hear(p)
	case runs && w.oneIn(3):
		w.run(p)
	case p.linked && len(p.orders) > 0:
		w.send(p)
	case p.linked || len(p.reports) > 0:
	case p.dead:
		w.reportExit(p)
	case p.job != nil || w.disk.journalFull:
		w.adopt(p)
	default:
		p.dead, p.lastStatus = true, new(p.status)
	}
}

func (w *world) spawn(p *process) {
	p.spawned, p.linked = true, true
	if w.launchesFail && !w.oneIn(3) {
		w.seen["failed launch"]++
		p.linked, p.dead, p.spawnErr = false, true, errors.New("no inodes")
	}
}

func (w *world) send(p *process) {
	e := p.orders[0]
	p.orders = p.orders[1:]
	if !w.sync(e.position) && (e.Launch != nil || e.Retire) {
		p.linked, p.orders = false, nil
		return
	}
	switch {
	case e.Launch != nil:
		w.launch(p, e.Launch)
	case e.Retire:
		w.checkResultIsSafe(p)
		p.dead, p.linked, p.retired = true, false, true
	case p.job == nil:
	case e.End != nil && p.endAs == "":
		p.endAs = e.End.Why
	case e.Suspend || e.Resume:
		p.suspended = e.Suspend
	case e.Inject == wire.FaultTimeout:
		w.timeOut(p)
	}
}

func (w *world) launch(p *process, launch *wire.Launch) {
	j := launch.Components[0]
	w.trace("a supervisor gets its launch", p.id, j.Label())
	w.checkResultIsSafe(p)
	if j.Kind == job.Batch && !w.disk.payloads[j.PayloadID] {
		w.fail(replayEqualsMemory, "job %s has no script", j.Label())
	}
	p.status = wire.Status{Attempt: wire.Attempt{Job: j.ID, Restarts: j.Restarts}}
	if w.launchesFail && j.Kind == job.Batch {
		w.seen["failed launch"]++
		p.status.Result = &wire.Result{Attempt: p.status.Attempt, State: job.Failed, NotLaunched: true}
		p.report(&wire.Report{Result: p.status.Result})
		return
	}
	p.job, p.task, p.endAs, p.suspended = j, w.checkRunsOnce(j), "", false
}

func (p *process) report(report *wire.Report) {
	if p.linked {
		p.reports = append(p.reports, report)
	}
}

func (w *world) timeOut(p *process) {
	if p.endAs == "" {
		p.endAs, p.status.Ending = job.Timeout, job.Timeout
		p.report(&wire.Report{Ending: job.Timeout})
	}
}

// run is the job's own next step.
func (w *world) run(p *process) {
	switch {
	case p.endAs != "":
		w.endAttempt(p, p.endAs, job.KilledBy(15))
	case p.job.TimeLimit.Finite() && w.now > p.job.ExpectedEnd():
		w.timeOut(p)
	case w.oneIn(4):
		step := &job.Step{ID: job.StepID(w.IntN(2)), State: pick(w, job.Running, job.Completed), StartTime: w.now}
		if step.State.Ended() {
			step.Exit = job.ExitCode(w.IntN(2))
		}
		report := wire.StepReport{Job: p.job.ID + job.ID(w.IntN(max(1, p.job.HetSize))), Step: step}
		p.status.Steps = append(p.status.Steps, report)
		p.report(&wire.Report{Step: &report})
	case w.oneIn(5):
		w.endAttempt(p, job.Failed, job.ExitCode(1+w.IntN(3)))
	default:
		p.task.succeeded = true
		w.endAttempt(p, job.Completed, 0)
	}
}

func (w *world) endAttempt(p *process, state job.State, exit job.Exit) {
	p.status.Result = &wire.Result{Attempt: p.status.Attempt, State: state, Exit: exit, EndTime: w.now, Reusable: !w.shared && !w.oneIn(8)}
	p.job, p.task.runs, p.task.result = nil, false, p.status.Result
	p.report(&wire.Report{Result: p.status.Result})
}

func (w *world) hear(p *process) {
	report := p.reports[0]
	p.reports = p.reports[1:]
	w.trace("a report", p.id, report)
	if result := w.enact(func() error { w.queue.Hear(p.id, report); return nil }); w.oneIn(2) {
		w.sync(result.Position)
	}
}

func (w *world) adopt(p *process) {
	w.trace("an adoption", p.id)
	w.seen["adoption"]++
	status := p.status
	w.event(func() error { p.linked = w.queue.Adopt(p.id, &status); return nil })
}

func (p *process) exit() live.Exit {
	return live.Exit{Supervisor: p.id, LastStatus: p.lastStatus, Launched: p.spawnErr == nil, SpawnErr: p.spawnErr}
}

func (w *world) reportExit(p *process) {
	w.trace("a supervisor is gone", p.id, p.lastStatus != nil, p.spawnErr)
	w.queue.Dismiss(p.id)
	if w.events < worldEvents && w.oneIn(4) {
		w.control() // while the dispatcher looks for what has survived
		w.trace("its exit is reported", p.id)
	}
	p.forgotten = true
	if w.event(func() error { w.queue.SupervisorExited(p.exit()); return nil }) {
		w.removeDirectory(p)
	}
}

func (w *world) removeDirectory(p *process) {
	w.processes = slices.DeleteFunc(w.processes, func(other *process) bool { return other == p })
}

func (w *world) killSupervisor() {
	if len(w.processes) > 0 {
		if p := pick(w, w.processes...); p.spawned && !p.dead {
			w.trace("a supervisor is killed", p.id)
			w.kill(p)
		}
	}
}

func (w *world) kill(p *process) {
	if p.job != nil {
		p.task.runs = false
	}
	p.dead, p.linked, p.job, w.killed[p.id] = true, false, nil, true
}

// restart ends the dispatcher in one of three ways, and starts another.
func (w *world) restart(how action) {
	w.hangUpQuietly()
	switch how {
	case stop:
		w.trace("the dispatcher stops")
		w.queue.At(w.now)
		result := w.writer.Leave(w.oneIn(2))
		for _, order := range result.Orders {
			w.post(order, result.Position)
		}
		for _, p := range w.processes {
			for p.linked && len(p.orders) > 0 {
				w.send(p)
			}
		}
	case crash:
		w.trace("the dispatcher is killed")
		w.seen["crash"]++
	default:
		w.trace("the power is cut")
		w.seen["power cut"]++
		w.boots++
		w.disk.cutPower()
		for _, p := range w.processes {
			w.kill(p)
		}
	}
	for _, p := range slices.Clone(w.processes) {
		p.linked, p.orders, p.reports, p.forgotten = false, nil, nil, false
		if !p.spawned {
			w.removeDirectory(p)
		}
	}
	w.now = w.now.Add(job.Span(w.IntN(3000)))
	w.startDispatcher()
}

func (w *world) startDispatcher() {
	state, boot := w.disk.open(), strconv.Itoa(w.boots)
	config := live.Config{Shared: w.shared}
	w.dispatchers++
	copy(config.Seed[:], strconv.Itoa(w.dispatchers))
	w.queue = live.New(config, state.Meta, w.now)
	w.writer = commit.Writer{Queue: w.queue, Store: w.disk, Clock: func() job.Time { return w.now }, Log: func(string, ...any) {}}
	w.queue.Configure(wire.Settings{}, w.text, w.base)

	stored := live.Stored{State: state, PayloadBytes: w.disk.PayloadBytes, Payloads: len(w.disk.payloads)}
	for _, p := range w.processes {
		stored.Supervisors = append(stored.Supervisors, p.id)
	}
	jobOf := w.queue.Restore(stored)
	unloaded := w.queue.Unloaded()
	records, damaged := w.disk.read(unloaded)
	w.queue.Load(unloaded, records, damaged)

	var exits []live.Exit
	for _, id := range slices.Sorted(maps.Keys(jobOf)) {
		exit, p := live.Exit{Supervisor: id}, w.process(id)
		if p != nil && !p.dead {
			continue
		}
		if p != nil {
			exit, p.forgotten = p.exit(), true
		}
		exit.SpawnErr, exit.Rebooted = nil, w.queue.Rebooted(boot)
		exits = append(exits, exit)
	}
	w.trace("a dispatcher starts")
	w.forgetObservations()
	if w.event(func() error { w.queue.Recover(exits, boot); return nil }) {
		w.processes = slices.DeleteFunc(w.processes, func(p *process) bool { return p.forgotten })
	}
	w.checkNothingLost(max(0, len(w.acknowledged)-30))
}
