package supervise

import (
	"errors"
	"os"

	"sloop/compat/job"
	"sloop/compat/sitepath"
	"sloop/runner"
	"sloop/spool/site"
	"sloop/spool/steps"
	"sloop/spool/wire"
)

// phase is how far an attempt has come. It only ever moves forward.
//
//	starting -> running -> ending -> cleaning
//	    |                               ^
//	    +-------------------------------+
type phase uint8

const (
	// starting runs the site's prolog and opens the job's files.
	starting phase = iota
	// running lasts until the script ends, the holder lets go, or an end is called.
	running
	// ending waits for the script and the steps, which have been signalled.
	ending
	// cleaning runs the site's epilog and removes the job's scratch files.
	cleaning
)

// attempt is one run of a job.
type attempt struct {
	*supervisor
	launch     *wire.Launch
	components []*component
	phase      phase
	suspended  bool
	// stopping runs from SIGTSTP to the freeze.
	stopping timer

	confined runner.Job
	// watchers hears what happens in each open group.
	watchers map[runner.Group]watcher
	// errand is the group of the latest child that the attempt waited for.
	errand runner.Group
	// daemons are the groups that steps have left open.
	daemons []runner.Group
	// chores numbers the groups of errands, prologs and epilogs.
	chores int
	nodes  nodes
	places site.Places
	// rewritten are the maps that are followed by changing commands, for want of mounts.
	rewritten sitepath.Maps
	// tmpDir is the directory that goes with the job, if one was made.
	tmpDir string
	log    jobLog
	// postponed is what waits for the job to be resumed, as no process can start before.
	postponed []func()

	watching watching

	batch  *batch
	holder holder
	steps  stepTable
	// parked are the visits that wait for the end of the starting phase.
	parked []*visitor

	clock    runClock
	deadline timer
	grace    timer
	// notDue calls off what dueIn told the watchdog.
	notDue func()
	result wire.Result
	// cutShort is set where the result's state was not left to the job itself.
	cutShort bool
}

// watcher is told what happens in a group.
type watcher interface {
	onExit(*runner.Exit)
	onKill(*runner.Kill)
}

// component is the job, or one part of a heterogeneous job.
type component struct {
	job     *job.Job
	maxTime job.Minutes
	// pool is made for the first step.
	pool *steps.Pool
	// left is what the job still has, once it has lost or given up nodes.
	left *job.Allocation
}

func newAttempt(s *supervisor, launch *wire.Launch) *attempt {
	a := &attempt{supervisor: s, launch: launch, watchers: map[runner.Group]watcher{}, notDue: func() {}}
	a.result.Attempt = s.status.Attempt
	for i, j := range launch.Components {
		a.components = append(a.components, &component{job: j})
		if i < len(launch.MaxTimes) {
			a.components[i].maxTime = launch.MaxTimes[i]
		}
	}
	return a
}

// job is the job, or the component in which the script runs.
func (a *attempt) job() *job.Job { return a.components[0].job }

func (a *attempt) component(id job.ID) *component {
	for _, c := range a.components {
		if c.job.ID == id {
			return c
		}
	}
	return nil
}

func (a *attempt) begin() {
	a.clock.start()
	if err := errors.Join(a.confine(), a.openEvents()); err != nil {
		a.failLaunch(err)
		return
	}
	if a.setting.Shared {
		a.watchdog.guard(a.confined, a.setting.KillWait.Duration())
	}
	a.setDeadline()
	a.runSiteProgram(prolog, a.setting.Site.Prolog, func(err error) {
		switch {
		case a.cutShort:
			a.clean()
		case err != nil:
			a.failLaunch(err)
		default:
			a.prepare()
		}
	})
}

// run starts the script, or the wait for a holder, now that all is ready.
func (a *attempt) run(ready *prepared, streams []*os.File) {
	a.phase = running
	if a.launch.Payload == nil {
		a.awaitHolder()
	} else {
		a.startBatch(ready, streams)
	}
	if a.phase == running && a.suspended {
		a.freeze()
	}
	a.admitParked()
}

func (a *attempt) jobs() []*job.Job {
	jobs := make([]*job.Job, len(a.components))
	for i, c := range a.components {
		jobs[i] = c.job
	}
	return jobs
}

func (a *attempt) onEvent(event runner.Event) {
	watcher, open := a.watchers[event.Group]
	switch {
	case !open:
	case event.Exit != nil:
		watcher.onExit(event.Exit)
	case event.Kill != nil:
		watcher.onKill(event.Kill)
	}
}
