package srun

import (
	"syscall"

	"sloop/cmd/internal/allocate"
	"sloop/compat/job"
	"sloop/compat/jobenv"
	"sloop/spool/wire"
)

// create has the supervisor lay out each part.
func (s *step) create() error {
	var shares []job.Share
	var nodes []int
	for i, p := range s.parts {
		request, err := s.request(i)
		if err != nil {
			return err
		}
		if err := s.obtain(p, request); err != nil {
			return p.refusal(err)
		}
		s.id, p.firstRank, p.firstNode = p.grant.Step.ID, len(s.tasks), len(shares)
		for _, place := range p.grant.Tasks {
			t := &task{part: p, rank: len(s.tasks), place: place, node: p.grant.Step.Shares[place.Node].Node}
			s.tasks, p.tasks, nodes = append(s.tasks, t), append(p.tasks, t), append(nodes, p.firstNode+place.Node)
		}
		shares = append(shares, p.grant.Shares()...)
	}
	s.view = jobenv.Step{Cluster: s.job.Setting.ClusterName, ID: s.id, Shares: shares, Nodes: nodes, Heterogeneous: len(s.parts) > 1}
	return nil
}

func (p *part) refusal(why error) error {
	return failuref("Unable to create step for job %d: %w", p.record.ID, why)
}

// obtain asks for a part, and waits for as long as other steps are in its way.
func (s *step) obtain(p *part, request *wire.StepRequest) (err error) {
	p.conn, err = s.job.Visit(&wire.Visit{Step: request})
	if err != nil {
		return err
	}
	p.conn.AcceptFiles()
	answer := firstAnswer(p.conn)
	if answer.Waiting != "" {
		if answer.Waiting == job.ErrDisabled {
			s.infof("Job %d step creation temporarily disabled, retrying (%v)", p.record.ID, answer.Waiting)
		}
		answer, err = s.await(p.conn)
		if err != nil {
			return err
		}
		if answer.Granted != nil {
			s.infof("Step created for StepId=%d.%s", p.record.ID, answer.Granted.Step.ID)
		}
	}
	p.grant = answer.Granted
	if answer.Refusal != nil {
		return answer.Refusal
	}
	return nil
}

// firstAnswer returns the next event that says what has become of a request.
func firstAnswer(conn *wire.Conn) (answer wire.StepEvent) {
	for answer.Waiting == "" && answer.Granted == nil && answer.Refusal == nil {
		if wire.Receive(conn, &answer) != nil {
			answer.Refusal = &job.Refusal{Code: job.ErrAlreadyDone}
		}
	}
	return answer
}

func (s *step) await(conn *wire.Conn) (wire.StepEvent, error) {
	s.catching.Wait()
	answered := make(chan wire.StepEvent, 1)
	go func() { answered <- firstAnswer(conn) }()
	select {
	case answer := <-answered:
		return answer, nil
	case <-allocate.Timeout(s.options):
		return wire.StepEvent{}, job.ErrNodesBusy
	case signal := <-s.signals:
		s.signalled = true
		s.infof("Cancelled pending job step with signal %d", signal.(syscall.Signal))
		return wire.StepEvent{}, job.ErrAlreadyDone
	}
}
