// Package admin decides scontrol's changes to nodes, partitions and reservations. It
// does no I/O and reads no clock. The live queue calls it within one event, so each
// change is decided against the cluster and the jobs as they are at that moment.
package admin

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"sloop/compat/job"
	"sloop/compat/setting"
	"sloop/compat/unit"
	"sloop/spool/cluster"
)

// Verb is what a request does to its subject.
type Verb string

// The verbs.
const (
	UpdateNodes       Verb = "update-nodes"
	CreatePartition   Verb = "create-partition"
	UpdatePartition   Verb = "update-partition"
	DeletePartition   Verb = "delete-partition"
	CreateReservation Verb = "create-reservation"
	UpdateReservation Verb = "update-reservation"
	DeleteReservation Verb = "delete-reservation"
)

// Request is one command, as it was typed.
type Request struct {
	Verb Verb
	// Name is the setting that names the subject, and Settings are the others.
	Name     setting.Setting
	Settings []setting.Setting
	// Dates has the value of each setting as the caller's clock and zone read it, and
	// Users and Groups have those of the names in them that the host knows. Only a
	// reservation needs them: see Resolve.
	Dates         map[string]Date
	Users, Groups []string
}

// Date is a time, or else what is wrong with a text, if it says.
type Date struct {
	Time    job.Time
	Mistake string
}

// Resolve fills in what only the caller's own clock and host can tell.
func (r *Request) Resolve(now time.Time, isUser, isGroup func(name string) bool) {
	if r.Verb != CreateReservation && r.Verb != UpdateReservation {
		return
	}
	r.Dates = map[string]Date{}
	for _, v := range r.Settings {
		k, _ := setting.Find(reservationKeys(), v.Key)
		switch k.Name {
		case "StartTime", "EndTime":
			t, err := unit.ParseDate(v.Value, now, unit.Future)
			if err != nil {
				r.Dates[v.Value] = Date{Mistake: err.Error()}
			} else {
				r.Dates[v.Value] = Date{Time: t}
			}
		case "Users":
			r.Users = appendKnown(r.Users, v, isUser)
		case "Groups":
			r.Groups = appendKnown(r.Groups, v, isGroup)
		}
	}
}

func appendKnown(names []string, v setting.Setting, known func(string) bool) []string {
	for _, item := range v.List() {
		if _, name := setting.CutSign(item); known(name) {
			names = append(names, name)
		}
	}
	return names
}

// Keys lists the keys that a verb takes, as in "State=".
func (v Verb) Keys() []string {
	switch v {
	case UpdateNodes:
		return setting.KeyNames(nodeKeys)()
	case CreatePartition, UpdatePartition:
		return setting.KeyNames(partitionKeys)()
	case CreateReservation, UpdateReservation:
		return setting.KeyNames(reservationKeys)()
	}
	return nil
}

// Reply is what scontrol prints.
type Reply struct {
	Output string
	// Details are the lines that come ahead of Error, which is empty after a success.
	Details []string
	Error   string
	// Bare says that Error is a complaint, printed without the command's name.
	Bare bool
}

// State is what a request is decided against.
type State struct {
	Cluster *cluster.Cluster
	Now     job.Time
	// Unfinished returns the jobs that are not over.
	Unfinished func() []*job.Job
	Caller     job.Owner
	// Edit makes a change, if the caller may and the result is sound.
	Edit func(*cluster.Edits) error
}

// decision is one request on its way.
type decision struct {
	State
	request *Request
	reply   Reply
}

// Do decides a request, and makes the change that it comes to.
func Do(state State, request *Request) Reply {
	d := &decision{State: state, request: request}
	if err := d.decide(request.Name, request.Settings); err != nil {
		_, d.reply.Bare = errors.AsType[setting.Complaint](err)
		d.reply.Error = err.Error()
	}
	return d.reply
}

func (d *decision) decide(name setting.Setting, settings []setting.Setting) error {
	switch d.request.Verb {
	case UpdateNodes:
		return d.updateNodes(name, settings)
	case CreatePartition:
		return d.createPartition(name, settings)
	case UpdatePartition:
		return d.updatePartition(name, settings)
	case DeletePartition:
		return d.deletePartition(name)
	case CreateReservation:
		return d.createReservation(name, settings)
	case UpdateReservation:
		return d.updateReservation(name, settings)
	case DeleteReservation:
		return d.deleteReservation(name)
	}
	return job.ErrNotSupported
}

// edit makes the change that plan works out. A refusal, by either, is reported after
// the context. A plan that is refused in part returns the rest along with the refusal.
func (d *decision) edit(context string, plan func() (*cluster.Edits, error)) error {
	edits, err := plan()
	if edits != nil {
		if editErr := d.Edit(edits); editErr != nil {
			err = job.Code(editErr.Error())
		}
	}
	code, refused := errors.AsType[job.Code](err)
	if !refused {
		return err
	}
	if refusal, ok := errors.AsType[*job.Refusal](err); ok {
		d.reply.Details = refusal.Details
	}
	return fmt.Errorf("%w: %w", setting.Complaint(context), code)
}

// updateError is the context of a refused update.
const updateError = "slurm_update error"

func UpdateRefused(code job.Code) error { return setting.Complainf("%s: %s", updateError, code) }

// checkUnused returns the refusal if a job that has not ended uses something.
func (d *decision) checkUnused(refusal job.Code, uses func(*job.Job) bool) error {
	if slices.ContainsFunc(d.Unfinished(), func(j *job.Job) bool { return !j.State.Ended() && uses(j) }) {
		return refusal
	}
	return nil
}
