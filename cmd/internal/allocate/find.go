// Package allocate gets the commands that work inside a job their job: one that
// is running already, or a new one that they wait for and then hold.
package allocate

import (
	"cmp"
	"errors"
	"slices"
	"syscall"

	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/spool/wire"
)

// Job is a running job, and the way to its supervisor.
type Job struct {
	wire.Description
	// ID is the component that was asked for.
	ID job.ID

	client     *wire.Client
	supervisor job.SupervisorID
}

// Find returns the running job that ref names. Otherwise its error is
// job.ErrInvalidJobID, job.ErrJobPending or job.ErrAlreadyDone.
func Find(client *wire.Client, ref job.Ref) (*Job, error) {
	ref.Step, ref.Exact = nil, ref.Tasks == nil && ref.HetOffset == nil
	if inside, ok := client.Spool.Enclosing(); ok && ref.Exact && ref.ID == inside.Job {
		if found, err := describe(client, inside.Supervisor, ref.ID); err == nil {
			return found, nil
		}
	}
	records, err := wire.Jobs.All(client, &wire.JobFilter{Refs: []job.Ref{ref}})
	switch {
	case err != nil:
		return nil, err
	case len(records) == 0:
		return nil, job.ErrInvalidJobID
	case records[0].State == job.Pending:
		return nil, job.ErrJobPending
	case records[0].State.Ended():
		return nil, job.ErrAlreadyDone
	}
	return describe(client, records[0].Supervisor, records[0].ID)
}

func describe(client *wire.Client, supervisor job.SupervisorID, id job.ID) (*Job, error) {
	found := &Job{ID: id, client: client, supervisor: supervisor}
	conn, err := found.greet(&wire.Visit{Describe: id})
	if err != nil {
		return nil, err
	}
	return found, conn.Close()
}

// greet makes a visit that a Description answers.
func (j *Job) greet(visit *wire.Visit) (*wire.Conn, error) {
	conn, err := j.Visit(visit)
	if err != nil {
		return nil, err
	}
	if wire.Receive(conn, &j.Description) != nil {
		j.Refusal = &job.Refusal{Code: job.ErrAlreadyDone}
	}
	if j.Refusal != nil {
		conn.Close()
		return nil, j.Refusal
	}
	return conn, nil
}

// Visit connects to the job's supervisor. One that is gone has ended its job.
func (j *Job) Visit(visit *wire.Visit) (*wire.Conn, error) {
	conn, err := j.client.Visit(j.supervisor, visit)
	if errors.Is(err, syscall.ENOENT) || errors.Is(err, syscall.ECONNREFUSED) {
		return nil, job.ErrAlreadyDone
	}
	return conn, err
}

// Record is the component that was asked for.
func (j *Job) Record() *job.Job { return j.Components[j.ID-j.Components[0].ID] }

// NodeFailure is the line for a job that has lost a node. Where none is down, the
// failure was this machine's, and the first node stands for it.
func (j *Job) NodeFailure() string {
	nodes := job.NodeNames(j.Record().Allocation.Shares)
	var down []string
	if state, err := wire.Cluster.Do(j.client, &wire.None{}); err == nil {
		for _, node := range state.Cluster.Nodes {
			if node.Down && slices.Contains(nodes, node.Name) {
				down = append(down, node.Name)
			}
		}
	}
	return "Node failure on " + cmp.Or(hostlist.Compress(down), nodes[0])
}

// Attach is put through to the srun of a running step, and tells its layout.
func (j *Job) Attach(step job.StepID) (*wire.StepGrant, *wire.Conn, error) {
	conn, err := j.Visit(&wire.Visit{Attach: &wire.StepName{Job: j.ID, Step: step}})
	if err != nil {
		return nil, nil, err
	}
	defer conn.Close()
	conn.AcceptFiles()
	var answer wire.Attachment
	files, err := wire.ReceiveFiles(conn, &answer)
	switch {
	case answer.Refusal != nil:
		return nil, nil, answer.Refusal
	case err != nil || len(files) != 1:
		return nil, nil, job.ErrAlreadyDone
	}
	link, err := wire.ConnOf(files[0])
	return answer.Granted, link, err
}
