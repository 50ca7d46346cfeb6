package live

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/spool/cluster"
	"sloop/spool/sched"
	"sloop/spool/sched/feature"
	"sloop/spool/store"
	"sloop/spool/wire"
)

const (
	errBusy          job.Code = "Resource temporarily unavailable"
	errNice          job.Code = "Invalid --nice value"
	errBatchFeatures job.Code = "Job --batch option is invalid or not a subset of --constraint"
)

// Admission is a submission that has been checked.
type Admission struct {
	Receipt wire.Receipt
	// Change is nil if there is nothing to queue. It is written before the job joins
	// the queue, so that a full disk refuses the job cleanly.
	Change    *store.Change
	immediate bool
}

// Admit checks a submission. Enqueue, if it is called, must come before any other event.
func (q *Queue) Admit(c *Caller, submission *wire.Submission) (*Admission, error) {
	a := &Admission{Receipt: wire.Receipt{Cluster: q.cluster.Name}, immediate: submission.Immediate}
	if receipt, retried := q.receiptOf[c.token()]; retried {
		a.Receipt.ID = receipt.Job
		return a, nil
	}
	q.SetGroups(c.UID, c.Groups)
	parts, err := q.draftAll(c, submission, &a.Receipt)
	switch {
	case err != nil:
		return nil, err
	case submission.TestOnly:
		return a, q.estimate(parts, &a.Receipt)
	}
	leader := parts[0]
	a.Change = &store.Change{Jobs: parts, Receipts: []store.Receipt{{Token: c.Token, UID: c.UID, Job: leader.ID, Time: q.now}}}
	if submission.Payload != nil {
		a.Change.PayloadID = q.storedAs(submission.Payload, c.UID, leader.ID)
	}
	if a.Change.PayloadID == leader.ID {
		a.Change.Payload = submission.Payload
	}
	for _, j := range parts {
		j.PayloadID = a.Change.PayloadID
		if j.ArrayID == 0 || j.Dependency == nil {
			q.assess(j)
		}
	}
	return a, nil
}

// Enqueue adds a job whose Change the journal has, with a payload of that size. It
// refuses one that was to start at once and cannot.
func (q *Queue) Enqueue(a *Admission, payloadBytes int64) error {
	parts := a.Change.Jobs
	if a.Change.Payload != nil {
		q.lastPayload = storedPayload{a.Change.PayloadID, parts[0].UID, a.Change.Payload}
	}
	q.addPayload(a.Change.PayloadID, payloadBytes)
	q.meta.LastID = parts[len(parts)-1].ID
	q.keepReceipt(a.Change.Receipts[0])
	for _, j := range parts {
		q.replace(j, alreadyStored)
		q.findPartners(j)
	}
	if parts[0].Kind == job.Batch {
		return nil
	}
	q.Settle()
	if leader := q.jobs[a.Receipt.ID]; leader.State == job.Pending {
		holdup := sched.HoldupOf(q.view(), leader, q.now)
		a.Receipt.Notice = holdup.Notice
		if a.immediate {
			q.endPending(leader, job.Failed, job.ReasonBadConstraints, job.ExitCode(1))
			return holdup.Refusal
		}
	}
	return nil
}

// FailUnstored fails a job whose submitter is told that it could not be stored.
func (q *Queue) FailUnstored(id job.ID) {
	for _, member := range q.find(job.Ref{ID: id}) {
		if j := q.jobs[member.ID]; !j.State.Ended() {
			q.terminate(j, job.Failed, func(j *job.Job) { j.Cause = "it could not be written to the spool" })
		}
	}
}

func (q *Queue) estimate(parts []*job.Job, receipt *wire.Receipt) error {
	q.meta.LastID, q.metaChanged = parts[len(parts)-1].ID, true
	j := parts[0]
	j.Priority = q.priority(j)
	booking, ok := sched.Estimate(q.view(), j, q.now)
	if !ok {
		return job.ErrNodeConfiguration
	}
	receipt.Estimate = &wire.Estimate{Start: booking.Start, CPUs: booking.CPUs, Nodes: booking.Nodes, Partition: booking.Partition}
	return nil
}

// draftAll makes the records of a submission, which have the next ids but have not taken them.
func (q *Queue) draftAll(c *Caller, submission *wire.Submission, receipt *wire.Receipt) ([]*job.Job, error) {
	if refusal := cmp.Or(submission.OldOptionRefusal, submission.SiteRefusal); refusal != nil && (!q.cluster.Open || c.Strict) {
		return nil, refusal
	}
	if q.meta.LastID > math.MaxUint32-job.ID(q.cluster.MaxJobCount+len(submission.Components)) {
		return nil, job.Refuse(errBusy, "this spool has used up its job ids")
	}
	scale, err := q.timeScaleFor(c)
	if err != nil {
		return nil, err
	}
	receipt.ID = q.meta.LastID + 1
	parts := make([]*job.Job, len(submission.Components))
	q.joinComponents(submission.Components)
	for i, request := range submission.Components {
		request.StartHeld, request.TimeScale = request.StartHeld && !submission.TestOnly, scale
		j := q.draft(c, request, receipt.ID+job.ID(i))
		j.Owner, j.Adaptations = c.Owner, slices.Clone(submission.Adaptations)
		if len(parts) > 1 {
			j.HetID, j.HetSize = receipt.ID, len(parts)
		}
		if err := q.check(c, j, submission.TestOnly); err != nil {
			return nil, q.refuse(j, submission.TestOnly, err)
		}
		receipt.Adaptations = append(receipt.Adaptations, j.Adaptations...)
		parts[i] = j
	}
	if err := sched.AdmitTogether(q.view(), parts); err != nil {
		return nil, err
	}
	return parts, q.checkRoom(parts, submission.Payload)
}

// timeScaleFor returns that of a caller's new job: the caller's own, that of the job
// that it runs in, or the cluster's. The service's users cannot stretch their limits so.
func (q *Queue) timeScaleFor(c *Caller) (scale float32, err error) {
	wanted := q.cluster.TimeScale
	switch parent := q.jobs[c.Inside]; {
	case q.config.Shared:
	case c.Settings != nil && c.Settings.TimeScale != "":
		wanted, err = cluster.ParseTimeScale(c.Settings.TimeScale)
	case parent != nil:
		wanted = parent.Scale()
	}
	if wanted == 1 {
		return 0, err // which takes no room in the spool
	}
	return float32(wanted), err
}

// joinComponents changes the requests of a heterogeneous job for each other's
// sake: only the first sends mail, and none may take a node that another names.
func (q *Queue) joinComponents(requests []job.Request) {
	if len(requests) < 2 {
		return
	}
	named := make([][]string, len(requests))
	for i := range requests {
		if i > 0 {
			requests[i].MailType, requests[i].MailUser = 0, ""
		}
		if !q.cluster.Open {
			nodes, _ := hostlist.Expand(requests[i].NodeList) // admission refuses a bad list
			named[i] = slices.DeleteFunc(nodes, func(name string) bool { return q.cluster.Node(name) == nil })
		}
	}
	for i := range requests {
		taken := slices.Concat(slices.Concat(named[:i]...), slices.Concat(named[i+1:]...))
		if excluded, err := hostlist.Expand(requests[i].Exclude); err == nil && len(taken) > 0 {
			excluded = append(excluded, taken...)
			slices.Sort(excluded)
			requests[i].Exclude = hostlist.CompressSorted(slices.Compact(excluded))
		}
	}
}

func (q *Queue) draft(c *Caller, request job.Request, id job.ID) *job.Job {
	j := &job.Job{ID: id, Request: request, State: job.Pending, SubmitTime: q.now, Slurm: q.cluster.Slurm}
	if j.Array != nil {
		j.ArrayID, j.ArrayTasks, j.Unsplit = id, j.Array.Tasks, true
	}
	if parent := q.jobs[c.Inside]; parent != nil && parent.UID == c.UID {
		j.Parent, j.Grandparents = parent.ID, q.unfinishedAncestors(parent)
	}
	if j.StartHeld {
		j.Hold = job.HeldByUser
	}
	j.Begin, j.Deadline = q.onClock(j, j.Begin), q.onClock(j, j.Deadline)
	return j
}

// unfinishedAncestors leaves out those that are over, so that a job which keeps
// submitting itself does not make the list grow.
func (q *Queue) unfinishedAncestors(j *job.Job) *[]job.ID {
	const most = 16
	var ids []job.ID
	for id := range j.Ancestors() {
		if ancestor := q.jobs[id]; ancestor != nil && !ancestor.Over() && len(ids) < most {
			ids = append(ids, id)
		}
	}
	if ids == nil {
		return nil
	}
	return &ids
}

// onClock brings a time of the future nearer, by the job's time scale.
func (q *Queue) onClock(j *job.Job, t job.Time) job.Time {
	if t <= q.now {
		return t
	}
	return q.now.Add(j.Real(t.Sub(q.now)))
}

// check applies every rule to a draft, in the order in which Slurm does.
func (q *Queue) check(c *Caller, j *job.Job, testOnly bool) error {
	_, reboots := j.Notes[job.NoteReboot]
	switch {
	case j.Array != nil && (j.HetID != 0 || j.Kind != job.Batch || j.ArrayTasks.Last() >= q.cluster.MaxArraySize):
		return job.ErrInvalidArray
	case !j.Leads() && len(j.Licenses) > 0:
		return job.Refuse(sched.ErrInvalidLicense, fmt.Sprintf("%d: license request allowed only on leader job", j.HetOffset()))
	case c.Admin:
	case j.Nice < 0:
		return errNice
	case reboots:
		return job.Refuse(job.ErrAccessDenied, "rebooting of nodes is only allowed for admins")
	default:
		j.FixedPriority = 0 // as in Slurm, without a word
	}
	if err := q.awaitTable(j); err != nil {
		return err
	}
	if j.MailType != 0 {
		j.MailUser = cmp.Or(j.MailUser, j.User)
	}
	j.Defaulted = j.Unspoken()
	fitErr := sched.Admit(q.view(), j, sched.Admission{Strict: c.Strict, Trial: testOnly}, q.now)
	if fitErr != nil && !sched.UsesID(fitErr) {
		return fitErr
	}
	var err error
	j.Dependency, err = q.resolveDependency(j, j.Dependency)
	if err != nil {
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
func (q *Queue) refuse(j *job.Job, testOnly bool, err error) error {
	switch {
	case sched.UsesID(err) && !testOnly && j.HetID == 0:
		q.keepRefused(j)
	case sched.UsesID(err), errors.Is(err, job.ErrDependency), errors.Is(err, errBatchFeatures),
		errors.Is(err, sched.ErrInvalidReservation), errors.Is(err, sched.ErrReservationAccess):
		q.meta.LastID, q.metaChanged = j.ID, true
	case errors.Is(err, sched.ErrInvalidFeature), errors.Is(err, sched.ErrInvalidNodeName), errors.Is(err, sched.ErrInvalidLicense):
		// Slurm reads the features, nodes and licences of all components before it admits any.
	case !j.Leads():
		q.meta.LastID, q.metaChanged = j.ID-1, true // the components before it have taken theirs
	}
	if testOnly && errors.Is(err, job.ErrNodeConfiguration) {
		return job.ErrNodeConfiguration // without its details
	}
	return err
}

// keepRefused records a job that no node could hold, as Slurm does.
func (q *Queue) keepRefused(j *job.Job) {
	q.nextID()
	setState(j, job.Failed, false)
	j.Reason, j.Exit = job.ReasonBadConstraints, job.ExitCode(1)
	j.EligibleTime, j.EndTime, j.Dependency = q.now, q.now, nil
	q.put(j)
}

func (q *Queue) checkRoom(parts []*job.Job, payload *job.Payload) error {
	if count := q.unfinished + taskCount(parts[0]) + len(parts) - 1; count > q.cluster.MaxJobCount {
		return job.Refuse(errBusy, fmt.Sprintf("the queue holds at most %d jobs", q.cluster.MaxJobCount))
	}
	return q.checkQuota(parts, payload)
}

// recordBytes is about the size of a record without the user's own text.
const recordBytes = 1 << 10

// spoolUse is what one user's live records take of the service.
type spoolUse struct {
	// jobs counts those that are not over, each array task as one.
	jobs  int
	bytes int64
}

// payloadUse is how many records need a payload, and the room that it takes.
type payloadUse struct {
	records int
	bytes   int64
}

// recordSize is what a record will fill once each of its tasks has its own.
func recordSize(j *job.Job) int64 { return int64(taskCount(j)) * int64(recordBytes+j.TextBytes()) }

// addPayload comes before the first record that needs a payload.
func (q *Queue) addPayload(id job.ID, bytes int64) {
	if _, known := q.payloads[id]; !known && id != 0 {
		q.payloads[id] = payloadUse{bytes: bytes}
	}
}

func (q *Queue) countSpoolUse(j *job.Job, sign int) {
	used := q.spoolUses[j.UID]
	if !j.Over() {
		used.jobs += sign * taskCount(j)
	}
	used.bytes += int64(sign) * recordSize(j)
	if j.PayloadID != 0 {
		before := q.payloads[j.PayloadID]
		q.payloads[j.PayloadID] = payloadUse{before.records + sign, before.bytes}
		if before.records == 0 || before.records+sign == 0 {
			used.bytes += int64(sign) * before.bytes
		}
		if before.records+sign == 0 {
			delete(q.payloads, j.PayloadID)
			q.staleEnvironments = true
		}
	}
	q.spoolUses[j.UID] = used
}

func (q *Queue) checkQuota(parts []*job.Job, payload *job.Payload) error {
	quota, wanted := q.cluster.PerUser, q.spoolUses[parts[0].UID]
	for _, j := range parts {
		wanted.jobs += taskCount(j)
		wanted.bytes += recordSize(j)
	}
	if payload != nil {
		wanted.bytes += int64(len(payload.Script) + len(payload.Environment))
	}
	switch {
	case quota.Jobs > 0 && wanted.jobs > quota.Jobs:
		return job.Refuse(errBusy, fmt.Sprintf("one user may have at most %d jobs in the queue", quota.Jobs))
	case quota.SpoolBytes > 0 && wanted.bytes > quota.SpoolBytes:
		return job.Refuse(errBusy, fmt.Sprintf("one user's queued and recent jobs may fill at most %d bytes of the spool", quota.SpoolBytes))
	}
	return nil
}

// CheckConnection refuses a command of a user who has that many connected already.
func (q *Queue) CheckConnection(c *Caller, connected int) error {
	if most := q.cluster.PerUser.Connections; !c.Admin && most > 0 && connected >= most {
		return job.Refuse(errBusy, fmt.Sprintf("one user may have at most %d commands connected at once", most))
	}
	return nil
}
