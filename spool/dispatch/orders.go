package dispatch

import (
	"sloop/compat/job"
	"sloop/spool/store"
	"sloop/spool/wire"
)

// letter is an order that may be sent once the journal is on disk up to position.
type letter struct {
	to       *supervisor
	order    wire.Order
	position store.Position
	// sent, if not nil, is closed afterwards.
	sent chan struct{}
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
