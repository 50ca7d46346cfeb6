package supervise

import (
	"errors"
	"os"
	"slices"
	"unique"

	"sloop/compat/job"
	"sloop/spool/codec"
	"sloop/spool/steps"
	"sloop/spool/wire"
)

const (
	// maxSteps is Slurm's default MaxStepCount.
	maxSteps = 40_000
	// maxWaitingSteps bounds the requests that a job has open, waiting or running.
	maxWaitingSteps = 10_000
	// taskBytes bounds a task's arguments and environment, well above what a
	// process can be given.
	taskBytes = 32 << 20

	errStepLimit job.Code = "Step limit reached for this job"
)

// stepTable is the steps of all of a job's components, which share one numbering.
type stepTable struct {
	waiting []waitingStep
	granted []*step
	next    job.StepID
	// parting counts the steps that have ended while their srun is still there.
	parting int
	// outOfMemory is set once a step has ended so.
	outOfMemory bool
}

// waitingStep is one that others are in the way of.
type waitingStep struct {
	*step
	demand demand
}

// demand is equal for steps that ask the same of the same component.
type demand struct {
	component *component
	shape     unique.Handle[string]
}

// running returns the granted steps, in a slice that their ending leaves alone.
func (t *stepTable) running() []*step { return slices.Clone(t.granted) }

// unfinished returns the steps that run, and those that wait.
func (t *stepTable) unfinished() []*step {
	all := t.running()
	for _, waiting := range t.waiting {
		all = append(all, waiting.step)
	}
	return all
}

func (t *stepTable) idle() bool { return len(t.waiting)+len(t.granted) == 0 }

func (t *stepTable) remove(s *step) {
	if s.record == nil {
		t.waiting = slices.DeleteFunc(t.waiting, func(other waitingStep) bool { return other.step == s })
	} else {
		t.granted = slices.DeleteFunc(t.granted, func(other *step) bool { return other == s })
	}
}

func (a *attempt) onStepRequest(v *visitor, c *component) {
	request := v.visit.Step
	s := &step{attempt: a, component: c, request: request, client: v}
	var err error
	switch {
	case len(a.status.Steps) >= maxSteps || len(a.steps.waiting)+len(a.steps.granted) >= maxWaitingSteps:
		err = errStepLimit
	case request.TimeLimit.Finite() && c.maxTime.Finite() && request.TimeLimit > c.maxTime:
		err = job.ErrInvalidTimeLimit
	case request.Number != nil && *request.Number >= a.steps.next:
		err = job.ErrInvalidJobID
	default:
		err = a.grant(s)
	}
	if why := obstacle(err); why != "" && !request.Immediate {
		shape := unique.Make(string(codec.Append(nil, &request.StepShape)))
		a.steps.waiting, err = append(a.steps.waiting, waitingStep{s, demand{c, shape}}), nil
		tell(v, &wire.StepEvent{Waiting: why})
	}
	if err != nil {
		v.refuse(err)
		return
	}
	v.conn.Limit = taskBytes
	v.conn.AcceptFiles()
	listen(a.supervisor, v, s.onOrder, s.onHangUp)
}

// obstacle returns the refusal in err if waiting will end it, and otherwise "".
func obstacle(err error) job.Code {
	if code, _ := errors.AsType[job.Code](err); code == job.ErrNodesBusy || code == job.ErrDisabled {
		return code
	}
	return ""
}

// grant gives a step its resources and its number, and tells its srun.
func (a *attempt) grant(s *step) error {
	c, request := s.component, s.request
	if c.job.Withdrawn {
		return job.ErrAlreadyDone
	}
	if a.suspended {
		return job.ErrDisabled
	}
	if c.pool == nil {
		c.pool = steps.NewPool(c.job, a.setting.Open)
	}
	c.pool.Keep(c.left)
	lease, err := c.pool.Allocate(&request.StepShape)
	if err != nil && a.hasWholeNodes(c.job) && c.pool.Enlarge(&request.StepShape, err) {
		lease, err = c.pool.Allocate(&request.StepShape)
		if err == nil || obstacle(err) != "" {
			a.noteWholeNodes()
		}
	}
	if steps.SpendsNumber(err) {
		a.steps.next++
	}
	if err != nil {
		return err
	}
	id := a.steps.next
	if request.Interactive {
		id = job.InteractiveStep
	} else if request.Number != nil {
		id = *request.Number
	}
	s.group, s.name, err = a.openStepGroup(c, id, lease.Shares, s)
	if err != nil {
		c.pool.Release(lease)
		return err
	}
	if id == a.steps.next {
		a.steps.next++
	}
	a.steps.granted = append(a.steps.granted, s)
	s.begin(id, lease)
	return nil
}

// grantWaitingSteps starts, in the order in which they came, the steps that now fit.
func (a *attempt) grantWaitingSteps() {
	if a.phase != running {
		return
	}
	// Thousands may wait, so none is tried that is sure to fail.
	blocked := map[demand]bool{}
	a.steps.waiting = slices.DeleteFunc(a.steps.waiting, func(s waitingStep) bool {
		if c := s.component; !c.job.Withdrawn && c.pool != nil && c.pool.NoCPUFor(&s.request.StepShape) || blocked[s.demand] {
			return false
		}
		err := a.grant(s.step)
		if obstacle(err) != "" {
			blocked[s.demand] = true
			return false
		}
		if err != nil {
			s.client.refuse(err)
		}
		return true
	})
}

func (a *attempt) refuseWaitingSteps() {
	for _, s := range a.steps.waiting {
		s.client.refuse(job.ErrAlreadyDone)
	}
	a.steps.waiting = nil
}

// onAttach joins an sattach and the srun of a step by a new pair of sockets.
func (a *attempt) onAttach(v *visitor, c *component) {
	const maxBacklog = 64
	at := slices.IndexFunc(a.steps.granted, func(s *step) bool {
		return s.component == c && s.record.ID == v.visit.Attach.Step
	})
	if at < 0 {
		v.refuse(job.ErrInvalidJobID)
		return
	}
	s := a.steps.granted[at]
	if s.client.backlog() > maxBacklog {
		v.refuse(errors.New("the step's srun does not answer"))
		return
	}
	ours, theirs, err := attachmentPair()
	if err != nil {
		v.refuse(err)
		return
	}
	tell(s.client, &wire.StepEvent{Attach: true}, ours)
	answer(v, &wire.Attachment{Granted: s.grant()}, theirs)
}

// attachmentPair returns the two ends of a connection, both for other processes.
func attachmentPair() (one, other *os.File, err error) {
	conn, other, err := wire.Pair()
	if err != nil {
		return nil, nil, err
	}
	defer conn.Close()
	one, err = conn.File()
	if err != nil {
		return nil, nil, errors.Join(err, other.Close())
	}
	return one, other, nil
}
