package srun

import (
	"fmt"
	"os"
	"sync"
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
	// unlaunched is set where no task was ever handed over.
	unlaunched bool
	nodeFailed bool
	// interrupted is the moment of the last Ctrl-C.
	interrupted time.Time
	// Who has decided to end the step: srun, the user's Ctrl-C, or the supervisor.
	terminating, cancelled, ending bool
	// signalled is set once srun itself has been told to end.
	signalled bool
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
	if status := s.runBeside(s.options.Prolog, "prolog_srun"); status != 0 {
		s.call.Errorf("srun prolog failed rc = %d. Aborting step.", status)
		s.infof("%s aborted before step completely launched.", s.nameOf(s.parts[0]))
		s.worst, s.unlaunched = job.ExitCode(1), true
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
	var outputLost bool
	if err == nil {
		outputLost = s.out.Close()
	} else {
		s.call.Fail("", err)
	}
	if err != nil || outputLost {
		s.worst = worse(s.worst, job.ExitCode(1))
	}
	if status := s.runBeside(s.options.Epilog, "epilog_srun"); status != 0 {
		s.call.Errorf("srun epilog failed status=%d", status)
	}
	if s.nodeFailed && !s.ending {
		s.infof("Force Terminated %s", s.nameOf(s.parts[0]))
	}
	if s.nodeFailed {
		return 1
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

func (s *step) nameOf(p *part) string {
	name := fmt.Sprintf("StepId=%d.%s", p.record.ID, s.id)
	if het := p.grant.Step.HetPart; het > 0 {
		name += fmt.Sprint("+", het-1)
	}
	return name
}
