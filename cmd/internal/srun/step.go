package srun

import (
	"fmt"
	"os"
	"sync"
	"syscall"
	"time"

	"sloop/cmd/internal/allocate"
	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/relay"
	"sloop/compat/job"
	"sloop/compat/jobenv"
	"sloop/compat/option"
	"sloop/spool/wire"
)

// step is one run of srun. Only the goroutine that calls run changes it.
type step struct {
	call   *cli.Call
	caller *option.Caller
	client *wire.Client
	// options are those of the first component, which also speak for the whole.
	options *option.Options
	job     *allocate.Job
	// alone is set where srun made the job.
	alone bool

	id    job.StepID
	parts []*part
	// tasks is in the order of the ranks, which run on through all the parts.
	tasks []*task
	view  jobenv.Step

	// source is the tasks' input, or nil where there is none.
	source   *os.File
	in       relay.Input
	out      relay.Output
	null     *outlet
	terminal *terminal

	protocol protocol
	mpi      mpi

	events  chan event
	signals chan os.Signal
	// catching lasts until signals is fed. The runtime takes two changes of thread
	// for each signal, so that goes on beside the making of the step.
	catching sync.WaitGroup
	actions  chan func()
	notices  <-chan wire.HoldEvent
	progress
}

// progress is what has become of the tasks.
type progress struct {
	exited int
	worst  job.Exit
	// unreported have ended, and are named when reportDue fires.
	unreported []*task
	reportDue  <-chan time.Time
	// abortDue fires when a step that was aborted should long have ended.
	abortDue <-chan time.Time
	// interrupted is the moment of the last Ctrl-C.
	interrupted time.Time
	// Who has decided to end the step: srun, the user's Ctrl-C, or the supervisor.
	terminating, cancelled, ending bool
}

// part is the share of a step that runs in one component of a heterogeneous
// job, or on nodes of its own. Most steps have one.
type part struct {
	*option.Options
	record *job.Job
	shape  job.StepShape
	conn   *wire.Conn
	grant  *wire.StepGrant
	tasks  []*task
	// firstRank and firstNode place the part within the step.
	firstRank, firstNode int

	limits []job.Rlimit
	dir    string
	env    *jobenv.Env
}

type task struct {
	part  *part
	rank  int
	place job.TaskPlace
	node  string
	// path is the program that runs argv.
	path    string
	argv    []string
	outlets [2]*outlet
	// exit is nil while the task runs.
	exit *wire.TaskExit
}

// run runs the step, and returns srun's exit status.
func (s *step) run() int {
	s.actions = make(chan func())
	defer s.hangUp()
	err := s.create()
	if err == nil {
		err = s.prepare()
	}
	if err != nil {
		s.worst = job.ExitCode(1)
		return s.fail(err)
	}
	s.catching.Wait()
	s.events = make(chan event, len(s.tasks))
	for _, p := range s.parts {
		go s.listen(p)
	}
	if status := s.runBeside(s.options.Prolog); status != 0 {
		s.call.Errorf("srun prolog failed rc = %d. Aborting step.", status)
		s.infof("%s aborted before step completely launched.", s.nameOf(s.parts[0]))
		s.kill()
	} else {
		err = s.launch()
	}
	if err == nil {
		err = s.watch()
	}
	if s.terminal != nil {
		s.terminal.restore()
	}
	if err != nil {
		s.worst = worse(s.worst, job.ExitCode(1))
		s.call.Fail("", err)
	} else {
		s.out.Close()
	}
	if status := s.runBeside(s.options.Epilog); status != 0 {
		s.call.Errorf("srun epilog failed status=%d", status)
	}
	return shellStatus(s.worst)
}

// hangUp kills whatever of the step still runs.
func (s *step) hangUp() {
	for _, p := range s.parts {
		if p.conn != nil {
			p.conn.Close()
		}
	}
	s.mpi.stop()
}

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
		shares = append(shares, p.grant.Shares...)
	}
	s.view = jobenv.Step{Cluster: s.job.Setting.ClusterName, ID: s.id, Shares: shares, Nodes: nodes}
	return nil
}

func (p *part) refusal(why error) error {
	return failuref("Unable to create step for job %d: %w", p.record.ID, why)
}

// obtain asks for a part, and waits for as long as other steps are in its way.
func (s *step) obtain(p *part, request *wire.StepRequest) (err error) {
	if p.conn, err = s.job.Visit(&wire.Visit{Step: request}); err != nil {
		return err
	}
	p.conn.AcceptFiles()
	answer := firstAnswer(p.conn)
	if answer.Waiting != "" {
		if answer.Waiting == job.ErrDisabled {
			s.infof("Job %d step creation temporarily disabled, retrying (%v)", p.record.ID, answer.Waiting)
		}
		if answer, err = s.await(p.conn); err != nil {
			return err
		}
		if answer.Granted != nil {
			s.infof("Step created for StepId=%d.%s", p.record.ID, answer.Granted.Step.ID)
		}
	}
	if p.grant = answer.Granted; answer.Refusal != nil {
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
		s.infof("Cancelled pending job step with signal %d", signal.(syscall.Signal))
		return wire.StepEvent{}, job.ErrAlreadyDone
	}
}

func (s *step) nameOf(p *part) string {
	name := fmt.Sprintf("StepId=%d.%s", p.record.ID, s.id)
	if het := p.grant.Step.HetPart; het > 0 {
		name += fmt.Sprint("+", het-1)
	}
	return name
}
