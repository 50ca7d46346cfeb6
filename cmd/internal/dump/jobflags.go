package dump

import (
	"slices"
	"strings"

	"sloop/compat/job"
	"sloop/compat/jobtext"
)

// jobFlags leaves out those that depend on which of Slurm's periodic passes met the job.
func (d *Document) jobFlags(j *job.Job) {
	noted := func(note job.Note) bool { _, ok := j.Notes[note]; return ok }
	binding, usualPartition := j.Notes[job.NoteGRESFlags], j.Defaulted&job.DefaultPartition != 0
	d.flags("flags",
		flag{"KILL_INVALID_DEPENDENCY", j.KillOnInvalidDep == job.Yes},
		flag{"NO_KILL_INVALID_DEPENDENCY", j.KillOnInvalidDep == job.No},
		flag{"GRES_BINDING_ENFORCED", strings.Contains(binding, "enforce-binding")},
		flag{"SPREAD_JOB", j.SpreadJob},
		flag{"PREFER_MINIMUM_NODE_COUNT", j.UseMinNodes},
		flag{"SKIP_TRES_STRING_ACCOUNTING", j.State == job.NodeFail},
		flag{"EXACT_TASK_COUNT_REQUESTED", countsTasks(j)},
		flag{"EXACT_CPU_COUNT_REQUESTED", j.CPUsPerTask > 0},
		flag{"ACCRUE_COUNT_CLEARED", j.Allocation != nil && jobtext.AccrueTime(j) != 0},
		flag{"GRES_BINDING_DISABLED", strings.Contains(binding, "disable-binding")},
		flag{"JOB_WAS_RUNNING", j.Occupies()},
		flag{"EXACT_MEMORY_REQUESTED", j.Defaulted&job.DefaultMemory == 0 && j.MemoryPer != job.PerGPU},
		flag{"USING_DEFAULT_ACCOUNT", j.Defaulted&job.DefaultAccount != 0},
		flag{"USING_DEFAULT_PARTITION", usualPartition},
		flag{"USING_DEFAULT_QOS", !j.QOSAsked},
		flag{"USING_DEFAULT_WCKEY", j.Notes[job.NoteWCKey] == ""},
		flag{"DEPENDENT", j.Dependency != nil},
		flag{"PARTITION_ASSIGNED", usualPartition},
		flag{"SPREAD_SEGMENTS", noted(job.NoteSpreadSegments)},
		flag{"CONSOLIDATE_SEGMENTS", noted(job.NoteConsolidateSegments)},
		flag{"JOB_IMPLICIT_MAX_NODES", d.version >= v45 && (countsTasks(j) || j.TasksPerNode > 0) && j.MaxNodes == 0})
}

// countsTasks reports whether the job's tasks were counted, by the user or from its
// GPUs. sbatch also works a number out from --ntasks-per-node, which is no such count.
func countsTasks(j *job.Job) bool {
	perTask := func(g job.GRESRequest) bool { return g.Per == job.PerTask }
	return j.Tasks > 0 && j.Tasks != j.TasksPerNode*max(1, j.MinNodes) || j.TasksPerGPU > 0 || slices.ContainsFunc(j.GRES, perTask)
}

func (d *Document) mailType(events job.MailType) {
	on := func(name string, event job.MailType) flag { return flag{name, events&event != 0} }
	d.flags("mail_type", on("BEGIN", job.MailBegin), on("END", job.MailEnd), on("FAIL", job.MailFail),
		on("REQUEUE", job.MailRequeue), on("TIME=100%", job.MailTimeLimit), on("TIME=90%", job.MailTimeLimit90),
		on("TIME=80%", job.MailTimeLimit80), on("TIME=50%", job.MailTimeLimit50), on("STAGE_OUT", job.MailStageOut),
		on("ARRAY_TASKS", job.MailArrayTasks), on("INVALID_DEPENDENCY", job.MailInvalidDepend))
}
