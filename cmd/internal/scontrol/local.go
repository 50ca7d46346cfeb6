package scontrol

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/dump"
	"sloop/compat/job"
	"sloop/compat/setting"
	"sloop/compat/tree"
	"sloop/compat/unit"
	proctree "sloop/runner/tree"
	"sloop/spool/admin"
	"sloop/spool/layout"
	"sloop/spool/wire"
)

// stepsHere returns the live steps on the node that is named, or on all: they are all this machine.
func (s *session) stepsHere(node []string) ([]dump.Step, error) {
	jobs, err := wire.Jobs.All(s.client, &wire.JobFilter{Steps: true, Unfinished: true})
	steps := slices.DeleteFunc(liveSteps(jobs, nil), func(step dump.Step) bool {
		return len(node) > 0 && !slices.Contains(job.NodeNames(step.Shares), node[0])
	})
	if err == nil && len(steps) == 0 && !s.dump.Wanted() {
		err = setting.Complainf("No slurmstepd's found on this node")
	}
	return steps, err
}

func (s *session) listJobs(args []string) error {
	steps, err := s.stepsHere(args)
	if err != nil {
		return err
	}
	steps = slices.CompactFunc(steps, func(a, b dump.Step) bool { return a.Job == b.Job })
	if s.dump.Wanted() {
		return dumpList(s, "jobs", steps, func(d *dump.Document, step dump.Step) { d.Int("job_id", int64(step.Job.ID)) })
	}
	s.call.Printf("JOBID\n")
	for _, step := range steps {
		s.call.Printf("%-8s\n", step.Job.ID)
	}
	return nil
}

// dumpList prints a document of one list, with an object for each item.
func dumpList[Item any](s *session, name string, items []Item, fill func(*dump.Document, Item)) error {
	return s.dumpJobs(nil, func(d *dump.Document) { tree.Each(d.Writer, name, items, func(item Item) { fill(d, item) }) })
}

func (s *session) listSteps(args []string) error {
	steps, err := s.stepsHere(args)
	if err != nil {
		return err
	}
	if s.dump.Wanted() {
		return dumpList(s, "steps", steps, func(d *dump.Document, step dump.Step) {
			d.Int("job_id", int64(step.Job.ID))
			d.Text("step_id", step.ID.String())
		})
	}
	const line = "%-8s %-8s\n"
	s.call.Printf(line, "JOBID", "STEPID")
	for _, step := range steps {
		s.call.Printf(line, step.Job.ID, step.ID)
	}
	return nil
}

// jobProcess is a process of a job, as its environment tells.
type jobProcess struct {
	proctree.Process
	// task is set for one that the job's supervisor started.
	task bool
}

func (p jobProcess) variable(name string) string {
	for _, entry := range p.Environment {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

func (p jobProcess) job() string { return p.variable("SLURM_JOB_ID") }

// step names the process's step. The variable has a negative number for one with a name.
func (p jobProcess) step() string {
	if number, _, ok := unit.LeadingInt(p.variable("SLURM_STEP_ID")); ok {
		return job.StepID(number).String()
	}
	return job.BatchStep.String()
}

// rank is one of a task's numbers. Its descendants inherit the variable, but have none.
func (p jobProcess) rank(variable string) string { return either(p.task, p.variable(variable), "") }

func dumpProcess(d *dump.Document, p jobProcess) {
	for _, rank := range [...][2]string{{"global_task_id", p.rank("SLURM_PROCID")}, {"local_task_id", p.rank("SLURM_LOCALID")}} {
		number, _, known := unit.LeadingInt(rank[1])
		d.Bool(rank[0]+".set", known)
		d.Bool(rank[0]+".infinite", false)
		d.Int(rank[0]+".number", number)
	}
	id, _, _ := unit.LeadingInt(p.job())
	d.Int("job_id", id)
	d.Int("pid", int64(p.PID))
	d.Text("step_id", p.step())
}

func (s *session) jobProcesses() []jobProcess {
	marked := proctree.Marked(func(entry string) bool {
		return strings.HasPrefix(entry, layout.JobVariable+"=") && strings.HasSuffix(entry, ":"+string(s.client.Spool))
	})
	processes := make([]jobProcess, len(marked))
	for i, p := range marked {
		_, inherited := slices.BinarySearchFunc(marked, p.Parent, func(q proctree.Process, pid int) int { return q.PID - pid })
		processes[i] = jobProcess{p, !inherited}
	}
	return processes
}

func (s *session) listPIDs(args []string) error {
	processes := s.jobProcesses()
	if len(args) > 0 && args[0] != "*" {
		id, step, narrowed := strings.Cut(args[0], ".")
		if _, err := job.ParseRef(args[0]); err != nil {
			return setting.Complainf("\"%s\" does not look like a jobid", args[0])
		}
		processes = slices.DeleteFunc(processes, func(p jobProcess) bool { return p.job() != id || narrowed && p.step() != step })
		if len(processes) == 0 {
			return setting.Complainf("%sId=%s does not exist on node %s.", either(narrowed, "Step", "Job"), args[0], listOr(args[1:], "(null)"))
		}
	}
	if len(processes) == 0 {
		return setting.Complainf("No job steps exist on this node.")
	}
	if s.dump.Wanted() {
		return dumpList(s, "pids", processes, dumpProcess)
	}
	s.call.Printf("PID      JOBID    STEPID   LOCALID GLOBALID\n")
	for _, p := range processes {
		s.call.Printf("%-8d %-8s %-8s %-7s %-8s \n", p.PID, p.job(), p.step(), cmp.Or(p.rank("SLURM_LOCALID"), "-"), cmp.Or(p.rank("SLURM_PROCID"), "-"))
	}
	return nil
}

func (s *session) pidInfo(args []string) error {
	if len(args) == 0 {
		return setting.Complainf("missing argument for keyword:%s", s.word)
	}
	unknown := setting.Complainf("Failed to locate job for requested pid")
	processes := s.jobProcesses()
	i := slices.IndexFunc(processes, func(p jobProcess) bool { return strconv.Itoa(p.PID) == args[0] })
	if i < 0 {
		return unknown
	}
	ref, err := job.ParseRef(processes[i].job())
	if err != nil {
		return unknown
	}
	ref.Exact = true
	jobs, err := wire.Jobs.All(s.client, &wire.JobFilter{Refs: []job.Ref{ref}})
	if err != nil || len(jobs) == 0 {
		return cmp.Or(err, unknown)
	}
	end := cmp.Or(jobs[0].ExpectedEnd(), jobs[0].StartTime.Add(admin.Year))
	s.call.Printf("Slurm JobId=%s.%s ends at %s\nJob remaining time is %d seconds\n", ref, processes[i].step(),
		end.Time().In(cli.Now().Location()).Format("Mon Jan 02 15:04:05 2006"), max(0, end.Sub(now()).Seconds()))
	return nil
}
