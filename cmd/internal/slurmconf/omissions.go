package slurmconf

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// consequence is what a key that sloop does not follow does to jobs on the real cluster.
type consequence struct {
	keys string
	// when matches the values that have it. It is empty for all.
	when   string
	effect string
}

const (
	nodeChoice    = "decides which nodes a job gets"
	queueOrder    = "changes the order of the queue"
	siteProgram   = "may set variables, make directories or fail a job"
	submitProgram = "may refuse or rewrite any job: write its rules as a submit_filter"
)

// consequences has the keys of slurm.conf and gres.conf that can change whether a job is
// refused, waits or runs, or what it gets. Every other key only sets up Slurm itself.
var consequences = []consequence{
	{"JobSubmitPlugins CliFilterPlugins", "", submitProgram},
	{"Prolog Epilog PrologSlurmctld TaskProlog SrunProlog", "", siteProgram},
	{"JobContainerType NamespaceType", "tmpfs|linux", "gives each job a /tmp of its own"},
	{"PlugStackConfig", "", "may add options to sbatch and srun, and change or fail a job"},
	{"DownNodes", "", "keeps nodes from jobs"},
	{"JobAcctGatherParams", "overmemorykill", "kills a job that is seen over its memory"},
	{"PreemptMode", "", "has jobs take turns on the same CPUs"},
	{"MemSpecLimit", "", "keeps some of a node's memory from jobs"},
	{"CoreSpecCount CpuSpecList RestrictedCoresPerGPU", "", "keeps some of a node's CPUs from jobs"},
	{"AllowSpecResourcesUsage", "", "lets --core-spec take CPUs"},
	{"Cores Links", "", "ties GPUs to cores, which " + nodeChoice},
	{"TopologyPlugin Topology", "tree|block|torus|ring", nodeChoice},
	{"SelectTypeParameters", "", "changes how nodes are divided among jobs"},
	{"CpuBind TaskPluginParam", "core|thread|socket|ldom", "binds tasks to CPUs"},
	{"AllowGroups", "", "refuses the jobs of other Unix groups"},
	{"AllocNodes", "", "refuses jobs from other hosts"},
	{"AccountingStorageEnforce", "wckeys", "refuses a job without a known --wckey"},
	{"DisableRootJobs", "", "refuses root's jobs"},
	{"OverTimeLimit", "^[1-9]|unlimited", "lets jobs outlast their time limits"},
	{"InactiveLimit", "", "ends an idle salloc"},
	{"KillOnBadExit", "", "ends a step when one of its tasks fails"},
	{"WaitTime", "", "ends a step soon after its first task"},
	{"JobFileAppend", "", "appends to output files"},
	{"RequeueExit RequeueExitHold", "", "requeues a job that exits so"},
	{"MaxStepCount", "^[0-9]{1,3}$", "bounds the steps of a job"},
	{"MaxTasksPerNode", "^[0-9]{1,2}$", "bounds the tasks of a step on each node"},
	{"VSizeFactor", "^[1-9]", "bounds a job's virtual memory"},
	{"MpiDefault", "", "chooses the --mpi of every step"},
	{"DependencyParameters", "kill_invalid_depend", "cancels a job whose dependency can never be met"},
	{"SchedulerParameters", "kill_invalid_depend|max_script_size|max_array_tasks|nohold|pack_serial|assoc_limit_stop|bf_max_job_user|bf_min_", "changes which jobs are kept and started"},
	{"PropagateResourceLimits", "^[^a]|^as", "gives jobs the nodes' ulimits"},
	{"PropagateResourceLimitsExcept", "", "gives jobs the nodes' ulimits"},
	{"PreemptExemptTime PreemptParameters", "", "changes when jobs are preempted"},
	{"PriorityFlags PriorityWeightTRES PriorityUsageResetPeriod PrioritySiteFactorPlugin", "", queueOrder},
	{"MCSPlugin", "account|group|user|label", "keeps jobs of different labels apart"},
	{"BurstBufferType", "", "acts on --bb"},
	{"NodeFeaturesPlugins", "", "reboots nodes to give them features"},
	{"FederationParameters", "", "lets a job run on another cluster"},
}

// consequenceOf is empty for a setting that changes no job's fate.
func consequenceOf(key, value string) string {
	key, _, _ = strings.Cut(key, "[") // scontrol shows Prolog[0]
	for _, c := range consequences {
		if isAny(key, strings.Fields(c.keys)...) && regexp.MustCompile("(?i)"+c.when).MatchString(value) {
			return c.effect
		}
	}
	return ""
}

// omissions has what was left out, for each part of the input.
type omissions map[string][]string

func (o omissions) add(part, what string) { o[part] = append(o[part], what) }

// lines gives each part a line, and each item that has an explanation one of its own.
func (o omissions) lines() (lines []string) {
	for _, part := range slices.Sorted(maps.Keys(o)) {
		var plain []string
		for _, item := range slices.Compact(slices.Sorted(slices.Values(o[part]))) {
			if strings.HasSuffix(item, ")") {
				lines = append(lines, part+": "+item)
			} else {
				plain = append(plain, item)
			}
		}
		if plain != nil {
			lines = append(lines, part+": "+strings.Join(plain, ", "))
		}
	}
	return lines
}

// omit notes something that can change a job's fate.
func (im *importer) omit(part, what string) { im.fateful.add(part, what) }

// omitSetting notes a key of slurm.conf with its consequence, if it has one.
func (im *importer) omitSetting(part, key, value string) {
	if effect := consequenceOf(key, value); effect != "" {
		im.omit(part, key+"="+value+" ("+effect+")")
	} else {
		im.harmless.add(part, key)
	}
}
