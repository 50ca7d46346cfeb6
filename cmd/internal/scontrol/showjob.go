package scontrol

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"sloop/cmd/internal/dump"
	"sloop/cmd/internal/nodeview"
	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/compat/setting"
	"sloop/compat/unit"
	"sloop/spool/wire"
)

func (s *session) showJobs(args []string) error {
	jobs, err := s.selectJobs(strings.Join(args, ""))
	if s.dump.Wanted() {
		return s.dumpJobs(err, func(d *dump.Document) { d.Jobs(jobs) })
	}
	if err != nil {
		return err
	}
	if len(jobs) == 0 && !s.quiet {
		s.call.Printf("No jobs in the system\n")
	}
	for _, j := range jobs {
		s.print(s.describeJob(j))
	}
	return nil
}

// selectJobs returns the jobs that text names, or all if it names none.
func (s *session) selectJobs(text string) ([]*job.Job, error) {
	filter := &wire.JobFilter{Estimates: true, Steps: s.dump.Wanted()}
	if text == "" || text == "0" {
		return s.visibleJobs(filter)
	}
	ref, ok := parseJob(text)
	if !ok || ref.Tasks.Len() > 1 {
		return nil, setting.Complainf("scontrol_print_job error: %s", job.ErrInvalidJobID)
	}
	filter.Refs = []job.Ref{ref}
	jobs, err := wire.Jobs.All(s.client, filter)
	if err != nil {
		return nil, err
	}
	if len(jobs) == 0 {
		return nil, s.noSuchJob(ref)
	}
	if ref.Tasks != nil && jobs[0].Unsplit {
		jobs[0].ArrayTasks, jobs[0].Unsplit = ref.Tasks, false
	}
	// The record that keeps an array's id comes first, and then the newest.
	if jobs[0].ArrayID == jobs[0].ID {
		slices.Reverse(jobs[1:])
	} else if jobs[0].ArrayID != 0 {
		slices.Reverse(jobs)
	}
	return jobs, nil
}

// visibleJobs returns all jobs, but for those whose partitions are all hidden.
func (s *session) visibleJobs(filter *wire.JobFilter) ([]*job.Job, error) {
	state, err := s.cluster()
	if err != nil {
		return nil, err
	}
	visible := func(name string) bool {
		p := state.Cluster.Partition(name)
		return s.all || p == nil || !nodeview.Hidden(p)
	}
	jobs, err := wire.Jobs.All(s.client, filter)
	return inSlurmOrder(slices.DeleteFunc(jobs, func(j *job.Job) bool { return !slices.ContainsFunc(j.Partitions, visible) })), err
}

// noSuchJob tells a missing part of a job from a missing job.
func (s *session) noSuchJob(ref job.Ref) error {
	family, err := wire.Jobs.All(s.client, &wire.JobFilter{Refs: []job.Ref{{ID: ref.ID, Exact: true}}})
	switch {
	case err != nil:
		return err
	case len(family) > 0:
		return setting.Complainf("Job %s not found", ref)
	}
	return setting.Complainf("slurm_load_jobs error: %s", job.ErrInvalidJobID)
}

// inSlurmOrder moves the record that keeps an array's id behind the last task split off it.
func inSlurmOrder(jobs []*job.Job) []*job.Job {
	newest := map[job.ID]job.ID{}
	for _, j := range jobs {
		newest[j.ArrayID] = max(newest[j.ArrayID], j.ID)
	}
	place := func(j *job.Job) int64 {
		if j.ID == j.ArrayID {
			return 2*int64(newest[j.ID]) + 1
		}
		return 2 * int64(j.ID)
	}
	slices.SortFunc(jobs, func(a, b *job.Job) int { return cmp.Compare(place(a), place(b)) })
	return jobs
}

func (s *session) showResources(args []string) error {
	if len(args) == 0 {
		s.call.Sayf("missing JobId: %s", noError)
		return nil
	}
	ref, err := job.ParseRef(args[0])
	if err != nil {
		return fmt.Errorf("JobId=Invalid SLUID=Invalid lookup failed: %w", err)
	}
	jobs, err := wire.Jobs.All(s.client, &wire.JobFilter{Refs: []job.Ref{ref}})
	switch {
	case err != nil:
		return err
	case len(jobs) == 0:
		return fmt.Errorf("JobId=%s lookup failed: %w", args[0], job.ErrInvalidJobID)
	case jobs[0].State != job.Running:
		return fmt.Errorf("JobId=%s not running", args[0])
	}
	for _, share := range jobtext.Shares(jobs[0]) {
		var mask big.Int
		for _, cpu := range share.CPUs {
			mask.SetBit(&mask, cpu, 1)
		}
		s.call.Printf("Node=%s AbstractCores=0x%s Memory=%d\n", share.Node, strings.ToUpper(mask.Text(16)), share.Memory)
	}
	return nil
}

func (s *session) completing([]string) error {
	return wire.Jobs.Each(s.client, &wire.JobFilter{Unfinished: true}, func(j *job.Job) error {
		if j.Completing {
			ended := cmp.Or(j.EndTime, now())
			s.call.Printf("JobId=%s EndTime=%s CompletingTime=%s Nodes(COMPLETING)=%s \n",
				j.ID, s.date(ended), unit.Span(max(0, now().Sub(ended))), jobtext.NodeList(jobtext.Shares(j)))
		}
		return nil
	})
}
