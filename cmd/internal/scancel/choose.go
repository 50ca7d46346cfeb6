package scancel

import (
	"bufio"
	"iter"
	"os"
	"slices"
	"strings"

	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/spool/wire"
)

// choose looks the targets up among the live jobs, and keeps those that the
// filter and the user agree to. With no targets, every live job is one.
func (c *canceller) choose(refs []job.Ref) ([]job.Ref, error) {
	query := &wire.JobFilter{Refs: refs, Unfinished: true}
	if len(refs) == 0 && c.uid != nil {
		query.UIDs = []job.UID{*c.uid}
	}
	jobs, err := wire.Jobs.All(c.client, query)
	if err != nil {
		return nil, err
	}
	jobs = slices.DeleteFunc(jobs, func(j *job.Job) bool { return j.State.Ended() })
	candidates := c.candidates(refs, jobs)
	if len(candidates) == 0 && c.verbose && c.isSet() {
		c.call.Errorf("No active jobs match ALL job filters, including: %s", &c.filter)
	}
	answers := bufio.NewReader(os.Stdin)
	var chosen []job.Ref
	for _, candidate := range candidates {
		if !c.interactive || c.confirm(answers, candidate) {
			chosen = append(chosen, candidate.ref)
		}
	}
	return chosen, nil
}

// candidate is a record, and the part of it that would be cancelled.
type candidate struct {
	job *job.Job
	ref job.Ref
}

func (c *canceller) candidates(refs []job.Ref, jobs []*job.Job) []candidate {
	var found []candidate
	families := map[job.ID][]*job.Job{}
	for _, j := range jobs {
		// The first component of a heterogeneous job stands for the rest.
		if len(refs) == 0 && (j.HetID == 0 || j.HetID == j.ID) {
			found = append(found, c.partsOf(j, job.Ref{})...)
		}
		families[j.Family()] = append(families[j.Family()], j)
		if j.ID != j.Family() {
			families[j.ID] = append(families[j.ID], j)
		}
	}
	for _, ref := range refs {
		named := slices.DeleteFunc(slices.Clone(families[ref.ID]), func(j *job.Job) bool {
			return !ref.Matches(j) || j.HetID != 0 && ref.HetOffset == nil && j.ID != ref.ID
		})
		c.reportMissing(ref, named)
		for _, j := range named {
			found = append(found, c.partsOf(j, ref)...)
		}
	}
	return found
}

// partsOf returns what was asked for of a record, if that passes the filter: task by
// task where each is to be asked about or announced.
func (c *canceller) partsOf(j *job.Job, asked job.Ref) []candidate {
	if !c.matches(j) {
		return nil
	}
	ref := j.Ref()
	if asked.HetOffset == nil && j.HetID != 0 {
		ref = job.Ref{ID: j.ID}
	}
	ref.Step = asked.Step
	if asked.Tasks == nil {
		return []candidate{{j, ref}}
	}
	ref.Tasks, _ = j.ArrayTasks.Split(asked.Tasks)
	if !c.interactive && !c.verbose {
		return []candidate{{j, ref}}
	}
	var parts []candidate
	for task := range eachTask(ref, ref.Tasks) {
		parts = append(parts, candidate{j, task})
	}
	return parts
}

// eachTask yields ref narrowed to each of the tasks.
func eachTask(ref job.Ref, tasks job.Indices) iter.Seq[job.Ref] {
	return func(yield func(job.Ref) bool) {
		for index := range tasks.All() {
			ref.Tasks = job.Single(index)
			if !yield(ref) {
				return
			}
		}
	}
}

// reportMissing tells of what ref names and the records found for it lack.
func (c *canceller) reportMissing(ref job.Ref, found []*job.Job) {
	missing := slices.Collect(eachTask(ref, ref.MissingFrom(found)))
	if ref.Tasks == nil && len(found) == 0 {
		missing = append(missing, ref)
	}
	for _, ref := range missing {
		c.status = 1
		if !c.quiet {
			c.complain(ref, ref.String(), job.ErrInvalidJobID)
		}
	}
}

// confirm asks until it hears yes or no. The end of the input is a no.
func (c *canceller) confirm(answers *bufio.Reader, candidate candidate) bool {
	for {
		c.call.Printf("Cancel %s_id=%s name=%s partition=%s [y/n]? ", kindOf(candidate.ref), candidate.ref, candidate.job.Name, jobtext.Partitions(candidate.job))
		c.call.Out.Flush()
		line, err := answers.ReadString('\n')
		line = strings.ToLower(line)
		switch {
		case strings.HasPrefix(line, "y"):
			return true
		case strings.HasPrefix(line, "n") || err != nil:
			return false
		}
	}
}
