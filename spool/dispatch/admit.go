package dispatch

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"sloop/compat/job"
	"sloop/spool/sched"
	"sloop/spool/sched/feature"
	"sloop/spool/wire"
)

const (
	errBusy          job.Code = "Resource temporarily unavailable"
	errNice          job.Code = "Invalid --nice value"
	errBatchFeatures job.Code = "Job --batch option is invalid or not a subset of --constraint"
)

// admit makes the records of a submission, which have the next ids but have not taken them.
func (d *Dispatcher) admit(c *caller, owner job.Owner, submission *wire.Submission, receipt *wire.Receipt) ([]*job.Job, error) {
	if refusal := cmp.Or(submission.OldOptionRefusal, submission.SiteRefusal); refusal != nil && (!d.cluster.Open || c.header.Strict) {
		return nil, refusal
	}
	if d.meta.LastID > math.MaxUint32-job.ID(d.cluster.MaxJobCount+len(submission.Components)) {
		return nil, job.Refuse(errBusy, "this spool has used up its job ids")
	}
	receipt.ID = d.meta.LastID + 1
	parts := make([]*job.Job, len(submission.Components))
	d.joinComponents(submission.Components)
	for i, request := range submission.Components {
		request.StartHeld = request.StartHeld && !submission.TestOnly
		j := d.draft(c, request, receipt.ID+job.ID(i))
		j.Owner, j.Adaptations = owner, slices.Clone(submission.Adaptations)
		if len(parts) > 1 {
			j.HetID, j.HetSize = receipt.ID, len(parts)
		}
		if err := d.check(c, j, submission.TestOnly); err != nil {
			return nil, d.refuse(j, submission.TestOnly, err)
		}
		receipt.Adaptations = append(receipt.Adaptations, j.Adaptations...)
		parts[i] = j
	}
	if err := sched.AdmitTogether(d.view(), parts); err != nil {
		return nil, err
	}
	return parts, d.checkRoom(parts, submission.Payload)
}

func (d *Dispatcher) draft(c *caller, request job.Request, id job.ID) *job.Job {
	j := &job.Job{ID: id, Request: request, State: job.Pending, SubmitTime: d.now}
	if j.Array != nil {
		j.ArrayID, j.ArrayTasks, j.Unsplit = id, j.Array.Tasks, true
	}
	if parent := d.jobs[c.header.Inside]; parent != nil && parent.UID == c.uid {
		j.Parent = parent.ID
	}
	if j.StartHeld {
		j.Hold = job.HeldByUser
	}
	j.Begin, j.Deadline = d.onClock(j.Begin), d.onClock(j.Deadline)
	return j
}

// onClock brings a time of the future nearer, by the cluster's time scale.
func (d *Dispatcher) onClock(t job.Time) job.Time {
	if t <= d.now {
		return t
	}
	return d.now.Add(d.cluster.Real(t.Sub(d.now)))
}

// check applies every rule to a draft, in the order in which Slurm does.
func (d *Dispatcher) check(c *caller, j *job.Job, testOnly bool) error {
	_, reboots := j.Notes[job.NoteReboot]
	switch {
	case j.Array != nil && (j.HetID != 0 || j.Kind != job.Batch || j.ArrayTasks.Last() >= d.cluster.MaxArraySize):
		return job.ErrInvalidArray
	case !j.Leads() && len(j.Licenses) > 0:
		return job.Refuse(sched.ErrInvalidLicense, fmt.Sprintf("%d: license request allowed only on leader job", j.HetOffset()))
	case c.admin:
	case j.Nice < 0:
		return errNice
	case reboots:
		return job.Refuse(job.ErrAccessDenied, "rebooting of nodes is only allowed for admins")
	default:
		j.FixedPriority = 0 // as in Slurm, without a word
	}
	if j.MailType != 0 {
		j.MailUser = cmp.Or(j.MailUser, j.User)
	}
	j.Defaulted = j.Unspoken()
	fitErr := sched.Admit(d.view(), j, sched.Admission{Strict: c.header.Strict, Trial: testOnly}, d.now)
	if fitErr != nil && !sched.UsesID(fitErr) {
		return fitErr
	}
	var err error
	if j.Dependency, err = d.resolveDependency(j, j.Dependency); err != nil {
		return err
	}
	for _, name := range feature.Names(j.Notes[job.NoteBatchFeatures]) {
		if !slices.Contains(feature.Names(j.Constraint), name) {
			return errBatchFeatures
		}
	}
	return fitErr
}

// refuse uses up a job id for those refusals that Slurm makes after it has taken
// one, and returns the error to give.
func (d *Dispatcher) refuse(j *job.Job, testOnly bool, err error) error {
	switch {
	case sched.UsesID(err) && !testOnly && j.HetID == 0:
		d.keepRefused(j)
	case sched.UsesID(err), errors.Is(err, job.ErrDependency), errors.Is(err, errBatchFeatures),
		errors.Is(err, sched.ErrInvalidReservation), errors.Is(err, sched.ErrReservationAccess):
		d.meta.LastID, d.metaChanged = j.ID, true
	case errors.Is(err, sched.ErrInvalidFeature), errors.Is(err, sched.ErrInvalidNodeName), errors.Is(err, sched.ErrInvalidLicense):
		// Slurm reads the features, nodes and licences of all components before it admits any.
	case !j.Leads():
		d.meta.LastID, d.metaChanged = j.ID-1, true // the components before it have taken theirs
	}
	if testOnly && errors.Is(err, job.ErrNodeConfiguration) {
		return job.ErrNodeConfiguration // without its details
	}
	return err
}

// keepRefused records a job that no node could hold, as Slurm does.
func (d *Dispatcher) keepRefused(j *job.Job) {
	d.nextID()
	j.State, j.Reason, j.Exit = job.Failed, job.ReasonBadConstraints, job.ExitCode(1)
	j.EligibleTime, j.EndTime, j.Dependency = d.now, d.now, nil
	d.put(j)
}

func (d *Dispatcher) checkRoom(parts []*job.Job, payload *job.Payload) error {
	if count := d.unfinished + weight(parts[0]) + len(parts) - 1; count > d.cluster.MaxJobCount {
		return job.Refuse(errBusy, fmt.Sprintf("the queue holds at most %d jobs", d.cluster.MaxJobCount))
	}
	return d.checkQuota(parts, payload)
}
