// Package accounts decides sacctmgr's changes to accounts, users and QOS, and finds
// the entries that its conditions name. It does no I/O and reads no clock. The live
// queue calls Do within one event, so each change is decided against the accounts and
// the jobs as they are at that moment.
package accounts

import (
	"errors"
	"fmt"
	"strings"

	"sloop/compat/clause"
	"sloop/compat/job"
	"sloop/spool/cluster"
	"sloop/spool/sched"
)

// Request is one add, modify or delete, as it was typed.
type Request struct {
	Verb Verb
	// Words follow the verb.
	Words []string
	// Ask has the change proposed, and not made, unless it is the one that was Agreed.
	Ask    bool
	Agreed string
	Facts  Facts
}

// Verb is what a request does.
type Verb string

// The verbs.
const (
	Add    Verb = "add"
	Modify Verb = "modify"
	Delete Verb = "delete"
)

// Reply is what became of a request.
type Reply struct {
	// Questions, unless it is nil, says that nothing was decided. The request must be
	// made again, with the answers among its Facts.
	Questions *Questions
	// Output goes to standard output, and Error to standard error.
	Output, Error string
	Failed        bool
	// Proposal, unless it is empty, describes a change that waits for the user's yes.
	Proposal string
}

// State is what a request is decided against.
type State struct {
	Cluster *cluster.Cluster
	// Unfinished returns the jobs that are not over.
	Unfinished func() []*job.Job
	// Privileged is set for a caller who administers anything at all.
	Privileged bool
	// Edit and ForgetUsage make a change, if the caller may.
	Edit        func(*cluster.Edits) error
	ForgetUsage func([]sched.Payer) error
}

// decision is one request on its way.
type decision struct {
	View
	state   State
	request *Request
	host    *recordedHost
	reply   Reply
}

// Do decides a request, and makes the change that it comes to.
func Do(state State, request *Request) Reply {
	host := &recordedHost{facts: &request.Facts}
	d := &decision{View: View{state.Cluster, host}, state: state, request: request, host: host}
	err := d.decide()
	if host.open != nil {
		return Reply{Questions: host.open}
	}
	if _, isNotice := errors.AsType[notice](err); isNotice {
		d.printf("%v\n", err)
	} else if err != nil {
		d.reply.Error += err.Error() + "\n"
	}
	d.reply.Failed = d.reply.Failed || err != nil
	return d.reply
}

func (d *decision) decide() error {
	entities, valid := d.additions(), addable
	switch d.request.Verb {
	case Modify:
		entities, valid = d.modifications(), `"Account", "Cluster", "Federation", "Job", "QOS", "Resource" or "User"`
	case Delete:
		entities = d.deletions()
	}
	act, err := Choose(entities, d.request.Words, string(d.request.Verb), valid)
	switch {
	case err != nil:
		return err
	case !d.state.Privileged:
		return refused(job.ErrAccessDenied)
	}
	return act(d.request.Words[1:])
}

func (d *decision) printf(format string, args ...any) { d.reply.Output += fmt.Sprintf(format, args...) }

// commit makes a change and shows it, or else proposes it.
func (d *decision) commit(c *change) error {
	if _, err := d.preview(c); err != nil || d.host.open != nil {
		return err
	}
	summary := c.summary.String()
	if d.request.Ask && d.request.Agreed != summary {
		d.reply.Proposal = summary
		return nil
	}
	if d.request.Ask {
		d.reply = Reply{Failed: d.reply.Failed} // the rest came with the proposal
	}
	if err := d.state.Edit(&c.Edits); err != nil {
		return refused(err)
	}
	if !d.request.Ask {
		d.printf("%s", summary)
	}
	return nil
}

// An error is printed as it is, on standard error; a notice on standard output.
// Slurm uses both for failures.
type notice string

func (n notice) Error() string { return string(n) }

// Lacking is the error for a part of Slurm's sacctmgr that has no counterpart.
func Lacking(what string) error {
	return fmt.Errorf("sacctmgr: error: sloop does not have %s", what)
}

func AsError(err error) error { return fmt.Errorf("sacctmgr: error: %w", err) }

const addable = `"Account", "Cluster", "Coordinator", "Federation", "QOS", "Resource", or "User"`

// Entity is what a verb can act on. One that only Slurm has lacks a function.
type Entity struct {
	Word clause.Keyword
	Act  func(words []string) error
}

// Choose returns the function for the entity that the first word names.
func Choose(entities []Entity, words []string, verb, valid string) (func(words []string) error, error) {
	for _, e := range entities {
		switch {
		case len(words) == 0 || !e.Word.Matches(words[0]):
		case e.Act == nil:
			return nil, Lacking(fmt.Sprintf("sacctmgr %s %s", verb, words[0]))
		default:
			return e.Act, nil
		}
	}
	return nil, fmt.Errorf("No valid entity in %s command\nInput line must include %s", verb, valid)
}

// mistake is an error that can be a constant.
type mistake string

func (m mistake) Error() string { return string(m) }

// change is a set of edits, and the account of them that the user is shown.
type change struct {
	cluster.Edits
	summary strings.Builder
}

func (c *change) sayf(format string, args ...any) { fmt.Fprintf(&c.summary, format, args...) }

// list adds a heading and names to the summary, unless there are no names.
func (c *change) list(heading string, names []string) {
	if len(names) > 0 {
		c.sayf(" %s\n  %s\n", heading, strings.Join(names, "\n  "))
	}
}

// describe names an association as Slurm does, with the account padded to a width.
func (d *decision) describe(a cluster.Association, width int) string {
	text := fmt.Sprintf("C = %-10s A = %-*s", d.Cluster.Name, width, a.Account)
	if a.User != "" {
		text += fmt.Sprintf(" U = %-9s", a.User)
	}
	if a.Partition != "" {
		text += " P = " + a.Partition
	}
	return text
}

const (
	wide   = 20
	narrow = 10
)

// preview returns the cluster as it would be after the change.
func (d *decision) preview(c *change) (*cluster.Cluster, error) {
	overlay, err := cluster.Overlay{}.With(d.Cluster, &c.Edits)
	if err != nil {
		return nil, AsError(err)
	}
	return overlay.Apply(d.Cluster), nil
}

func refused(err error) error {
	if errors.Is(err, job.ErrAccessDenied) || errors.Is(err, job.ErrInvalidUser) {
		return AsError(fmt.Errorf("Your user doesn't have privilege to perform this action\n Error with request: %w", job.ErrAccessDenied))
	}
	return fmt.Errorf(" Error with request: %w", err)
}

// withoutDefaultQOS lists the associations that the change would leave without their default QOS.
// As in Slurm, those of the accounts below a changed one are not looked at.
func (d *decision) withoutDefaultQOS(c *change) (lines []string, err error) {
	after, err := d.preview(c)
	if err != nil {
		return nil, err
	}
	lacks := func(in *cluster.Cluster, a Association) bool {
		terms := a.Inherited(in)
		return terms.DefaultQOS != "" && !in.AllowsQOS(terms, terms.DefaultQOS)
	}
	already := map[identity]bool{}
	for _, a := range Tree(d.Cluster, nil) {
		already[identify(a.Association)] = lacks(d.Cluster, a)
	}
	touched := map[string]bool{}
	for _, a := range c.Accounts {
		touched[a.Name] = true
	}
	for _, a := range c.Associations {
		touched[a.Account] = true
	}
	for _, a := range Tree(after, nil) {
		if touched[a.Account] && lacks(after, a) && !already[identify(a.Association)] {
			lines = append(lines, d.describeDefault(a.Association, a.Inherited(after).DefaultQOS))
		}
	}
	return lines, nil
}

const defaultQOSAdvice = "This request would make it so some associations would not have access to their default qos."

func (d *decision) describeDefault(a cluster.Association, qos string) string {
	return fmt.Sprintf("  DefQOS = %-10s %s", qos, d.describe(a, wide))
}
