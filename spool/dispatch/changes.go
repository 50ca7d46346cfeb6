package dispatch

import (
	"cmp"
	"slices"
	"syscall"

	"sloop/compat/job"
	"sloop/spool/accounts"
	"sloop/spool/admin"
	"sloop/spool/commit"
	"sloop/spool/filter"
	"sloop/spool/live"
	"sloop/spool/wire"
)

// The calls that change the queue or the cluster.

// submit queues a job, and answers once it is on disk.
func (d *dispatcher) submit(c *caller, submission *wire.Submission) (*wire.Receipt, error) {
	if c.configErr != nil {
		return nil, c.configErr
	}
	who := d.identify(c)
	program := filter.Program{Spool: d.spool}
	d.inspect(func() {
		settings, _ := d.queue.Configuration()
		program.Path, program.Config = d.queue.Cluster().Site.SubmitFilter, settings.Config
	})
	if program.Path == "" {
		return d.enqueue(c, who, submission)
	}
	var script []byte
	if submission.Payload != nil {
		script = submission.Payload.Script
	}
	messages, err := filter.Run(program, who.Owner, submission.Components, script)
	if err != nil {
		return nil, filter.Told(err, messages)
	}
	receipt, err := d.enqueue(c, who, submission)
	if err == nil {
		receipt.Messages = messages
	}
	return receipt, filter.Told(err, messages)
}

func (d *dispatcher) enqueue(c *caller, who *live.Caller, submission *wire.Submission) (*wire.Receipt, error) {
	if submission.Payload != nil && !d.shared {
		cmp.Or(c.Powers, d.powers).Stamp(submission.Payload) // a command that claims none runs in a job, which has ours
	}
	defer d.needHistory(live.NeedsOfSubmission(submission))()
	var receipt *wire.Receipt
	refusal, diskErr := d.event(func() (err error) {
		receipt, err = d.writer.Submit(who, submission)
		return err
	})
	if refusal != nil || submission.TestOnly {
		return receipt, refusal
	}
	if diskErr != nil {
		// The job's own record went first. Only what followed it may have failed.
		if err := d.sync(d.store.Position()); err != nil {
			refusal, _ = d.event(func() error { d.queue.FailUnstored(receipt.ID); return commit.CannotWrite(err) })
			return nil, refusal
		}
	}
	if submission.Payload == nil {
		receipt.Supervisor = d.launchedBy(receipt.ID)
		receipt.Started = receipt.Supervisor != ""
	}
	return receipt, nil
}

// launchedBy returns the supervisor of a job that has started, once that has been sent
// its launch. It is empty for any other job, and if the launch has failed.
func (d *dispatcher) launchedBy(id job.ID) job.SupervisorID {
	current := func() (s job.SupervisorID) {
		d.inspect(func() {
			if j := d.queue.Job(id); j != nil && (j.State == job.Running || j.State == job.Suspended) {
				s = j.Supervisor
			}
		})
		return s
	}
	s := current()
	if launched := d.supervisors.Launched(s); launched != nil {
		select {
		case <-launched:
		case <-d.left:
		}
	}
	if current() != s {
		return ""
	}
	return s
}

func (d *dispatcher) act(c *caller, action *wire.Action) (*wire.Outcomes, error) {
	who := d.identify(c)
	var outcomes wire.Outcomes
	change := func() error { outcomes = d.queue.Act(who, action); return nil }
	// The job to be killed may be the one that has filled the disk.
	kills := action.Verb == wire.Cancel || action.Verb == wire.Signal
	if !kills {
		change = d.writer.IfWritable(change)
	}
	result, sent := d.enact(change)
	refusal, diskErr := d.conclude(result)
	// A signal or a message is in no journal, so only its sending makes the answer true.
	if action.Verb == wire.Signal || action.Verb == wire.Notify || slices.ContainsFunc(action.Targets, namesStep) {
		awaitSent(sent)
	}
	switch {
	case refusal != nil || diskErr == nil:
	case !kills:
		return nil, commit.NotYetStored("change", diskErr)
	case action.Verb == wire.Cancel || action.Signal == syscall.SIGKILL:
		return nil, commit.NotYetStored("cancellation", diskErr)
	}
	return &outcomes, refusal
}

func namesStep(ref job.Ref) bool { return ref.Step != nil }

func (d *dispatcher) update(c *caller, change *wire.Change) (*wire.Outcomes, error) {
	who := d.identify(c)
	defer d.needHistory(live.NeedsOfUpdate(change))()
	var outcomes wire.Outcomes
	return &outcomes, d.durably(func() error { outcomes = d.queue.Update(who, change); return nil })
}

func (d *dispatcher) resumeHeld(c *caller, _ *wire.None) (*wire.Resumed, error) {
	var resumed wire.Resumed
	d.makeDo.Store(true)
	return &resumed, d.durably(func() error { resumed.Jobs = d.queue.ResumeHeld(&c.Caller); return nil })
}

func (d *dispatcher) crontab(c *caller, request *wire.Table) (before *wire.Table, err error) {
	run := d.locked
	if request.Replace {
		run = d.durably
	}
	err = run(func() (err error) { before, err = d.queue.Crontab(&c.Caller, request); return err })
	return before, err
}

func (d *dispatcher) prune(c *caller, pruning *wire.Pruning) (*wire.Pruned, error) {
	if !c.Admin {
		return nil, job.ErrAccessDenied
	}
	// A full disk is a reason to prune.
	_ = d.stored(func() error { d.queue.StoreDependencies(); return nil })
	var pruned wire.Pruned
	return &pruned, d.locked(func() (err error) {
		pruned.Jobs, err = d.store.Prune(now().Add(-pruning.Age), d.queue.Matching(&wire.JobFilter{}), pruning.Trial)
		return err
	})
}

func (d *dispatcher) administer(c *caller, request *admin.Request) (*admin.Reply, error) {
	return changeCluster(d, c, request, d.queue.Administer)
}

func (d *dispatcher) changeAccounts(c *caller, request *accounts.Request) (*accounts.Reply, error) {
	return changeCluster(d, c, request, d.queue.ChangeAccounts)
}

func changeCluster[Request, Reply any](d *dispatcher, c *caller, request *Request, decide func(*live.Caller, *Request) Reply) (*Reply, error) {
	if c.configErr != nil {
		return nil, c.configErr
	}
	who := d.identify(c)
	var reply Reply
	return &reply, d.durably(func() error { reply = decide(who, request); return nil })
}

func (d *dispatcher) halt(c *caller, _ *wire.None) (*wire.None, error) {
	if !c.Admin {
		return nil, job.ErrInvalidUser
	}
	refusal, _ := d.event(func() error { d.queue.Halt(); return nil }) // it stores nothing
	return &wire.None{}, refusal
}
