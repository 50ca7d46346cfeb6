package supervise

import (
	"cmp"
	"path/filepath"
	"strconv"

	"sloop/compat/filename"
	"sloop/compat/job"
	"sloop/compat/jobenv"
	"sloop/compat/jobtext"
	"sloop/spool/steps"
)

// siteEnvironment holds nothing of the user's own environment.
func (a *attempt) siteEnvironment(role siteRole, j *job.Job, node int) []string {
	share := j.Allocation.Shares[node]
	env := jobenv.NewEnv(a.spoolEntries())
	jobenv.Allocation(env, j, a.setting.ClusterName)
	jobenv.OnNode(env, j, share.Node)
	jobenv.Array(env, j)
	env.Set("PATH", a.spool.Bin()+":/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin")
	env.Set("SLURM_SCRIPT_CONTEXT", string(role)+"_slurmd")
	env.Set("SLURM_JOB_WORK_DIR", j.WorkDir)
	env.SetInt("SLURM_UID", int(j.UID))
	env.SetInt("SLURM_JOB_RESTART_COUNT", j.Restarts)
	env.Add(describeRequest(j)...)
	a.showGPUs(env, gpuView{allocation: j.Allocation, node: node, share: share, bound: steps.GPUsOf(share), variable: "SLURM_JOB_GPUS"})
	if role == epilog {
		env.SetInt("SLURM_JOB_DERIVED_EC", int(a.derivedExit(j)))
		env.SetInt("SLURM_JOB_EXIT_CODE", int(a.result.Exit))
		env.Set("SLURM_JOB_EXIT_CODE2", string(jobtext.AppendExit(nil, a.result.Exit)))
	}
	return env.Entries()
}

// describeRequest returns the entries for what the job asked for, where it did.
func describeRequest(j *job.Job) (entries []string) {
	add := func(name, value string) {
		if value != "" {
			entries = append(entries, "SLURM_JOB_"+name+"="+value)
		}
	}
	add("COMMENT", j.Comment)
	add("CONSTRAINTS", j.Constraint)
	add("EXTRA", j.Notes[job.NoteExtra])
	add("EXCLUSIVE", jobtext.Exclusive(j))
	add("OVERSUBSCRIBE", jobtext.OverSubscribe(j))
	if j.Tasks > 0 {
		add("NTASKS", strconv.Itoa(j.Tasks))
	}
	if j.Kind == job.Batch {
		add("STDIN", cmp.Or(j.Stdin, filename.Null))
		add("STDOUT", cmp.Or(j.Stdout, filepath.Base(filename.Patterns(j).Stdout)))
		add("STDERR", j.Stderr)
	}
	return entries
}

// derivedExit is the worst end of the job's steps.
func (a *attempt) derivedExit(j *job.Job) (worst job.Exit) {
	for _, report := range a.status.Steps {
		if report.Job == j.ID {
			worst = max(worst, report.Step.Exit)
		}
	}
	return worst
}
