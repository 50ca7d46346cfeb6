package live

import (
	"fmt"
	"slices"

	"sloop/compat/job"
)

// This file gives the simulator, which is outside the package, its view of the inside.

// AppendRecords adds all the records, in no particular order.
func (q *Queue) AppendRecords(jobs []*job.Job) []*job.Job {
	for _, j := range q.jobs {
		jobs = append(jobs, j)
	}
	return jobs
}

// Schedulable reports whether a job is up to the scheduler.
func (q *Queue) Schedulable(id job.ID) bool { return q.schedulable.Has(id) }

// FirstInLine is the job that the scheduler tries first, or nil.
func (q *Queue) FirstInLine() *job.Job {
	for j := range q.schedulable.All() {
		return j
	}
	return nil
}

// MayStart is false while the disk or a failed launch keeps every job waiting.
func (q *Queue) MayStart() bool { return q.mayStart() }

// LastID is the highest id that has been given.
func (q *Queue) LastID() job.ID { return q.meta.LastID }

// DependencyIsMet judges a job's dependency afresh.
func (q *Queue) DependencyIsMet(j *job.Job) bool {
	left, _, _ := q.unmet(j)
	return left == nil
}

// Recount compares every index with all the records, given the ids that calls need.
func (q *Queue) Recount(jobs []*job.Job, needed []job.ID) error {
	if len(q.marked)+len(q.partners) > 0 {
		return fmt.Errorf("the event left %v and %v to review", q.marked, q.partners)
	}
	for _, recount := range [...]func([]*job.Job) error{q.recountStates, q.recountArrays, q.recountNames, q.recountUsers} {
		if err := recount(jobs); err != nil {
			return err
		}
	}
	return q.recountNeeds(jobs, needed)
}

func (q *Queue) recountStates(jobs []*job.Job) error {
	var running, unfinished, schedulable int
	var pins [8]int
	for _, j := range jobs {
		if j.Over() {
			if !slices.Contains(q.ended, endedJob{j.ID, j.EndTime}) {
				return fmt.Errorf("job %d will never move to history", j.ID)
			}
			continue
		}
		unfinished += taskCount(j)
		if !j.Occupies() {
			if q.schedulable.Has(j.ID) {
				schedulable++
			}
			continue
		}
		running++
		if !slices.Contains(q.running, j) {
			return fmt.Errorf("job %d is not among the running", j.ID)
		}
		if s := q.supervisors[j.Supervisor]; j.Leads() && (s == nil || s.job != j.ID || slices.Contains(q.idle, s)) {
			return fmt.Errorf("job %d has no supervisor", j.ID)
		}
		for _, cpu := range j.Allocation.HostCPUs {
			pins[cpu]++
		}
	}
	for _, cpu := range q.cluster.Host.CPUs {
		if pins[cpu] != q.pinned[cpu] {
			return fmt.Errorf("CPU %d has %d jobs, not %d", cpu, pins[cpu], q.pinned[cpu])
		}
	}
	if got, want := [...]int{len(q.running), q.unfinished, q.schedulable.Len()}, [...]int{running, unfinished, schedulable}; got != want {
		return fmt.Errorf("the running, unfinished and schedulable jobs are %v, not %v", want, got)
	}
	if !slices.IsSortedFunc(q.running, byID) {
		return fmt.Errorf("the running jobs are out of order")
	}
	return nil
}

// eachGroup visits the first of each group of the jobs that are alike, and that are in one.
func eachGroup(jobs []*job.Job, alike func(a, b *job.Job) bool, visit func(first *job.Job, from []*job.Job) error) (groups int, err error) {
	for i, j := range jobs {
		if alike(j, j) && !slices.ContainsFunc(jobs[:i], func(earlier *job.Job) bool { return alike(earlier, j) }) {
			groups++
			if err := visit(j, jobs[i:]); err != nil {
				return 0, err
			}
		}
	}
	return groups, nil
}

func (q *Queue) recountArrays(jobs []*job.Job) error {
	alike := func(a, b *job.Job) bool { return a.ArrayID != 0 && a.ArrayID == b.ArrayID }
	arrays, err := eachGroup(jobs, alike, func(first *job.Job, from []*job.Job) error {
		a := q.arrays[first.ArrayID]
		if a == nil {
			return fmt.Errorf("array %d has no index", first.ArrayID)
		}
		var live totals
		var members, tasks, pending, running int
		for _, j := range from {
			if !alike(first, j) {
				continue
			}
			members++
			live.add(j, j.ArrayID, +1)
			if index, single := j.ArrayTask(); single && a.tasks[index] == j.ID {
				tasks++
			} else if single {
				return fmt.Errorf("task %s is filed as job %d", j.Label(), a.tasks[index])
			}
			if j.Occupies() {
				running++
			} else if j.State == job.Pending {
				pending += taskCount(j)
			}
		}
		if got, want := [...]int{len(a.members), len(a.tasks), a.pending, a.running}, [...]int{members, tasks, pending, running}; got != want || live != a.live {
			return fmt.Errorf("array %d has %v and %v, not %v and %v", first.ArrayID, want, live, got, a.live)
		}
		return nil
	})
	if err == nil && arrays != len(q.arrays) {
		return fmt.Errorf("there are %d arrays, not %d", arrays, len(q.arrays))
	}
	return err
}

func (q *Queue) recountNames(jobs []*job.Job) error {
	alike := func(a, b *job.Job) bool { return a.UID == b.UID && a.Name == b.Name && !a.Over() && !b.Over() }
	lines, err := eachGroup(jobs, alike, func(first *job.Job, from []*job.Job) error {
		line := q.sameName[userAndName{first.UID, first.Name}]
		var occupying, pending int
		for _, j := range from {
			switch {
			case line == nil || !alike(first, j):
			case j.Occupies():
				occupying++
			case slices.Contains(line.pending, j.ID):
				pending++
			default:
				line = nil
			}
		}
		if line == nil || line.occupying != occupying || len(line.pending) != pending || !slices.IsSorted(line.pending) {
			return fmt.Errorf("the jobs named %q are filed as %v", first.Name, line)
		}
		return nil
	})
	if err == nil && lines != len(q.sameName) {
		return fmt.Errorf("there are %d names, not %d", lines, len(q.sameName))
	}
	return err
}

func (q *Queue) recountUsers(jobs []*job.Job) error {
	var uses [4]spoolUse
	for _, j := range jobs {
		uses[j.UID].bytes += recordSize(j)
		if !j.Over() {
			uses[j.UID].jobs += taskCount(j)
		}
	}
	alike := func(a, b *job.Job) bool { return a.PayloadID != 0 && a.PayloadID == b.PayloadID }
	payloads, err := eachGroup(jobs, alike, func(first *job.Job, from []*job.Job) error {
		use := q.payloads[first.PayloadID]
		uses[first.UID].bytes += use.bytes
		for _, j := range from {
			if alike(first, j) {
				use.records--
			}
		}
		if use.records != 0 {
			return fmt.Errorf("payload %d counts %d records too many", first.PayloadID, use.records)
		}
		return nil
	})
	if err != nil {
		return err
	}
	for uid, want := range uses {
		if got := q.spoolUses[job.UID(uid)]; got != want {
			return fmt.Errorf("user %d fills %v of the spool, not %v", uid, want, got)
		}
	}
	if payloads != len(q.payloads) || q.tally.Total() != q.unfinished {
		return fmt.Errorf("there are %d payloads and %d jobs to limit, not %d and %d", payloads, q.unfinished, len(q.payloads), q.tally.Total())
	}
	return nil
}

func (q *Queue) recountNeeds(jobs []*job.Job, needed []job.ID) error {
	ids := append(make([]job.ID, 0, 64), needed...)
	for _, j := range jobs {
		ids = appendTargets(ids, j.Dependency)
		if j.MailType != 0 && wholeArray(j) {
			ids = append(ids, j.ArrayID)
		}
	}
	slices.Sort(ids)
	distinct := 0
	for i := 0; i < len(ids); {
		id, from := ids[i], i
		for i < len(ids) && ids[i] == id {
			i++
		}
		if id == 0 {
			continue
		}
		distinct++
		if a := q.archived[id]; a == nil || a.needs != i-from {
			return fmt.Errorf("job %d is needed %d times, and filed as %+v", id, i-from, a)
		}
	}
	if distinct != len(q.archived) {
		return fmt.Errorf("%d jobs are needed, not %d", distinct, len(q.archived))
	}
	return nil
}
