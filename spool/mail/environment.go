package mail

import (
	"cmp"
	"os"

	"sloop/compat/job"
	"sloop/compat/jobenv"
	"sloop/compat/jobtext"
)

// environment holds the variables that Slurm sets for a mail program, and nothing of the user's.
func (m *Message) environment(cluster string) []string {
	j, env := m.Job, jobenv.NewEnv([]string{"PATH=" + os.Getenv("PATH")})
	streams := jobtext.Streams(j, true)
	for name, value := range map[string]string{
		"SLURM_CLUSTER_NAME":      cluster,
		"SLURM_JOB_ID":            j.ID.String(),
		"SLURM_JOBID":             j.ID.String(),
		"SLURM_JOB_SLUID":         job.SLUID(j.ID, j.Restarts),
		"SLURM_JOB_NAME":          j.Name,
		"SLURM_JOB_USER":          j.User,
		"SLURM_JOB_GROUP":         j.Group,
		"SLURM_JOB_ACCOUNT":       j.Account,
		"SLURM_JOB_PARTITION":     jobtext.Partitions(j),
		"SLURM_JOB_QOS":           j.QOS,
		"SLURM_JOB_COMMENT":       j.Comment,
		"SLURM_JOB_EXCLUSIVE":     jobtext.Exclusive(j),
		"SLURM_JOB_OVERSUBSCRIBE": jobtext.OverSubscribe(j),
		"SLURM_JOB_NODELIST":      cmp.Or(jobtext.NodeList(jobtext.Shares(j)), "(null)"),
		"SLURM_JOB_WORK_DIR":      j.WorkDir,
		"SLURM_JOB_STDIN":         streams.Stdin,
		"SLURM_JOB_STDOUT":        streams.Stdout,
		"SLURM_JOB_STDERR":        streams.Stderr,
		"SLURM_JOB_STATE":         string(j.State),
		"SLURM_JOB_MAIL_TYPE":     string(m.Event),
	} {
		if value != "" {
			env.Set(name, oneLine(value))
		}
	}
	env.SetInt("SLURM_JOB_UID", int(j.UID))
	env.SetInt("SLURM_JOB_GID", int(j.GID))
	env.SetInt("SLURM_JOB_RESTART_COUNT", j.Restarts)
	jobenv.Array(env, j)
	if j.Allocation != nil {
		env.SetInt("SLURM_JOB_NUM_NODES", len(j.Allocation.Shares))
		env.Set("SLURM_JOB_CPUS_PER_NODE", jobenv.CPUsPerNode(j, j.Allocation.Shares))
	}
	m.describeTimes(env)
	m.describeExit(env)
	return env.Entries()
}

func (m *Message) describeTimes(env *jobenv.Env) {
	env.SetInt("SLURM_JOB_START_TIME", int(jobtext.Start(m.Job, m.Time).Unix()))
	env.SetInt("SLURM_JOB_END_TIME", int(jobtext.End(m.Job, m.Time).Unix()))
	env.Set("SLURM_JOB_QUEUED_TIME", m.queuedTime())
	env.Set("SLURM_JOB_RUN_TIME", m.runTime())
}

func (m *Message) describeExit(env *jobenv.Env) {
	j := m.Job
	env.SetInt("SLURM_JOB_EXIT_CODE", int(j.Exit))
	env.Set("SLURM_JOB_EXIT_CODE2", string(jobtext.AppendExit(nil, j.Exit)))
	env.SetInt("SLURM_JOB_DERIVED_EC", int(j.DerivedExit))
	switch s := m.Summary; {
	case s == nil:
		env.SetInt("SLURM_JOB_EXIT_CODE_MAX", j.Exit.Code())
	case s.Highest.Signal() != 0:
		env.SetInt("SLURM_JOB_TERM_SIGNAL_MAX", int(s.Highest.Signal()))
	default:
		env.SetInt("SLURM_JOB_EXIT_CODE_MIN", s.Lowest.Code())
		env.SetInt("SLURM_JOB_EXIT_CODE_MAX", s.Highest.Code())
	}
}
