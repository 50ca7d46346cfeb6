package dispatch

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"

	"sloop/compat/job"
	"sloop/spool/store"
	"sloop/spool/wire"
)

// idleLife is how long a supervisor that can be reused waits for another job.
const idleLife = 5 * job.Second

// supervisors is the dispatcher's side of all of them.
type supervisors struct {
	supervisorsByID map[job.SupervisorID]*supervisor
	// idle has the most recently used last.
	idle []*supervisor
	// outbox holds the orders of the current event, until that is written.
	outbox []letter
}

// supervisor is the dispatcher's side of one.
type supervisor struct {
	id job.SupervisorID

	// These need the dispatcher's lock.
	// job leads the attempt that is running, or is 0.
	job job.ID
	// launched is closed once the attempt's Launch has been sent, or has failed.
	launched  chan struct{}
	setting   *wire.Setting
	idleSince job.Time
	// attended is set once a goroutine has taken charge of the process.
	attended bool
	retired  bool

	mu      sync.Mutex
	letters []letter
	mail    chan struct{}
}

// letter is an order that may be sent once the journal is on disk up to position.
type letter struct {
	to       *supervisor
	order    wire.Order
	position store.Position
	// sent, if not nil, is closed afterwards.
	sent chan struct{}
}

func (d *Dispatcher) addSupervisor(id job.SupervisorID) *supervisor {
	s := &supervisor{id: id, mail: make(chan struct{}, 1)}
	d.supervisorsByID[id] = s
	return s
}

// idleSupervisor returns one that is free. Its process may be yet to start.
func (d *Dispatcher) idleSupervisor() *supervisor {
	if n := len(d.idle); n > 0 {
		s := d.idle[n-1]
		d.idle = d.idle[:n-1]
		return s
	}
	return d.addSupervisor(job.SupervisorID(strconv.FormatUint(rand.Uint64()>>16, 36)))
}

func (d *Dispatcher) launch(s *supervisor, components []*job.Job) {
	s.job, s.launched = components[0].ID, make(chan struct{})
	launch := &wire.Launch{Components: components}
	for _, j := range components {
		limit := job.Unlimited
		if partition := d.cluster.Partition(j.Partitions[0]); partition != nil {
			limit = partition.MaxTime
		}
		launch.MaxTimes = append(launch.MaxTimes, limit)
	}
	if s.setting != d.setting {
		s.setting, launch.Setting = d.setting, d.setting
	}
	d.outbox = append(d.outbox, letter{to: s, order: wire.Order{Launch: launch}, sent: s.launched})
}

// tell sends an order to the supervisor of a job that has one.
func (d *Dispatcher) tell(j *job.Job, order wire.Order) {
	if s := d.supervisorsByID[j.Supervisor]; s != nil && j.Occupies() {
		d.outbox = append(d.outbox, letter{to: s, order: order})
	}
}

// release takes back a supervisor whose attempt is over.
func (d *Dispatcher) release(s *supervisor, reusable bool) {
	if s.job = 0; !reusable || s.setting != d.setting {
		d.retire(s)
		return
	}
	s.idleSince = d.now
	d.idle = append(d.idle, s)
}

func (d *Dispatcher) retire(s *supervisor) {
	s.retired = true
	d.outbox = append(d.outbox, letter{to: s, order: wire.Order{Retire: true}})
}

// retireIdle lets go of the supervisors that have been idle since before a time.
func (d *Dispatcher) retireIdle(before job.Time) {
	for len(d.idle) > 0 && d.idle[0].idleSince <= before {
		d.retire(d.idle[0])
		d.idle = d.idle[1:]
	}
}

func (d *Dispatcher) removeSupervisor(s *supervisor) {
	delete(d.supervisorsByID, s.id)
	d.idle = slices.DeleteFunc(d.idle, func(other *supervisor) bool { return other == s })
}

// post hands the event's orders on. If the event could not be written, its
// launches are taken back, and supervisors keep their results for now.
func (d *Dispatcher) post(writeErr error) {
	outbox := d.outbox
	d.outbox = nil
	for _, l := range outbox {
		switch {
		case writeErr == nil:
			l.position = d.store.Position()
		case l.order.Retire:
			d.outbox = append(d.outbox, l)
			continue
		case l.order.Launch != nil:
			close(l.sent)
			d.withdraw(l.to)
			continue
		}
		l.to.deliver(l)
		if !l.to.attended && l.order.Launch != nil {
			l.to.attended = true
			go d.attend(l.to, true)
		}
	}
}

// withdraw takes back the launch that s was about to get.
func (d *Dispatcher) withdraw(s *supervisor) {
	d.unstart(d.jobs[s.job])
	if s.setting = nil; s.attended {
		d.release(s, false)
	} else {
		d.removeSupervisor(s)
	}
}

func (s *supervisor) deliver(l letter) {
	s.mu.Lock()
	s.letters = append(s.letters, l)
	s.mu.Unlock()
	select {
	case s.mail <- struct{}{}:
	default:
	}
}

func (s *supervisor) collect() []letter {
	s.mu.Lock()
	defer s.mu.Unlock()
	letters := s.letters
	s.letters = nil
	return letters
}

// hear acts on a supervisor's report.
func (d *Dispatcher) hear(s *supervisor, report *wire.Report) {
	leader := d.jobs[s.job]
	switch {
	case leader == nil:
	case report.Step != nil:
		d.hearStep(s, report.Step)
	case report.Adapted != nil:
		d.hearAdapted(leader, report.Adapted)
	case report.Ending != "":
		d.ending(leader, report.Ending)
	case report.Result != nil && report.Result.Attempt == attemptOf(leader):
		d.finish(leader, report.Result)
		d.release(s, report.Result.Reusable)
	}
}

func attemptOf(j *job.Job) wire.Attempt { return wire.Attempt{Job: j.ID, Restarts: j.Restarts} }

func (d *Dispatcher) hearStep(s *supervisor, report *wire.StepReport) {
	if old := d.jobs[report.Job]; old != nil && old.Supervisor == s.id && report.Step != nil {
		j := old.Clone()
		d.addStep(j, report.Step)
		if d.note(j); j.DerivedExit != old.DerivedExit {
			d.markUnwritten(j.ID)
		}
	}
}

func (d *Dispatcher) hearAdapted(leader *job.Job, adapted *wire.Adapted) {
	j := leader.Clone()
	if !slices.Contains(j.Adaptations, adapted.Adaptation) {
		j.Adaptations = append(slices.Clip(j.Adaptations), adapted.Adaptation)
	}
	if adapted.Stdout != "" {
		j.Stdout = adapted.Stdout
	}
	if adapted.Stderr != "" {
		j.Stderr = adapted.Stderr
	}
	d.put(j)
}

// catchUp acts on all that a supervisor did unheard, in the attempt that it was
// given, and repeats the orders that may have been lost.
func (d *Dispatcher) catchUp(s *supervisor, status *wire.Status) {
	for i := range status.Steps {
		d.hear(s, &wire.Report{Step: &status.Steps[i]})
	}
	for i := range status.Adapted {
		d.hear(s, &wire.Report{Adapted: &status.Adapted[i]})
	}
	d.hear(s, &wire.Report{Ending: status.Ending})
	d.hear(s, &wire.Report{Result: status.Result})
	j := d.jobs[s.job]
	switch {
	case j == nil:
	case j.Completing && status.Ending == "":
		why := j.State
		if j.AttemptEnd != "" {
			why = j.AttemptEnd
		}
		d.tell(j, wire.Order{End: &wire.EndOrder{Why: why}})
	case j.State == job.Suspended:
		d.tell(j, wire.Order{Suspend: true})
	case j.State == job.Running:
		d.tell(j, wire.Order{Update: j})
		if j.SuspendTime != 0 {
			d.tell(j, wire.Order{Resume: true})
		}
	}
}
