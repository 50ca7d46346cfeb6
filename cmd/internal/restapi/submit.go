package restapi

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/dump"
	"sloop/cmd/internal/lookup"
	"sloop/cmd/internal/sbatch"
	"sloop/compat/job"
	"sloop/compat/unit"
	"sloop/spool/wire"
)

// jobField is a field of a job's description, with sbatch's option and scontrol's key. Either may be missing.
type jobField struct {
	path, option, key string
	convert           converter
}

func jobFields() []jobField {
	mail := renaming("TIME=100%", "TIME_LIMIT", "TIME=90%", "TIME_LIMIT_90", "TIME=80%", "TIME_LIMIT_80", "TIME=50%", "TIME_LIMIT_50",
		"INVALID_DEPENDENCY", "INVALID_DEPEND")
	return []jobField{
		{"account", "account", "Account", nil},
		{"account_gather_frequency", "acctg-freq", "", nil},
		{"admin_comment", "", "AdminComment", nil},
		{"array", "array", "", nil},
		{"batch_features", "batch", "", nil},
		{"begin_time", "begin", "StartTime", asDate},
		{"burst_buffer", "bb", "BurstBuffer", nil},
		{"cluster_constraint", "cluster-constraint", "ClusterFeatures", nil},
		{"clusters", "clusters", "Clusters", nil},
		{"comment", "comment", "Comment", nil},
		{"constraints", "constraint", "Features", nil},
		{"container", "container", "", nil},
		{"container_id", "container-id", "", nil},
		{"contiguous", "", "Contiguous", either("yes", "no")},
		{"core_specification", "core-spec", "CoreSpec", nil},
		{"cores_per_socket", "cores-per-socket", "ReqCores", nil},
		{"cpu_frequency", "cpu-freq", "", nil},
		{"cpus_per_task", "cpus-per-task", "CPUsPerTask", nil},
		{"cpus_per_tres", "cpus-per-gpu", "", ofGPUs},
		{"cpus_per_tres", "", "CpusPerTres", nil},
		{"current_working_directory", "chdir", "WorkDir", nil},
		{"deadline", "deadline", "Deadline", asDate},
		{"delay_boot", "delay-boot", "DelayBoot", asSeconds},
		{"dependency", "dependency", "Dependency", nil},
		{"distribution", "distribution", "", nil},
		{"end_time", "", "EndTime", asDate},
		{"excluded_nodes", "exclude", "ExcNodeList", nil},
		{"extra", "extra", "Extra", nil},
		{"licenses", "licenses", "Licenses", nil},
		{"mail_type", "mail-type", "MailType", mail},
		{"mail_user", "mail-user", "MailUser", nil},
		{"mcs_label", "mcs-label", "MCSLabel", nil},
		{"memory_per_cpu", "mem-per-cpu", "MinMemoryCPU", nil},
		{"memory_per_node", "mem", "MinMemoryNode", renaming(infinite, "0")},
		{"memory_per_tres", "mem-per-gpu", "", ofGPUs},
		{"memory_per_tres", "", "MemPerTres", nil},
		{"minimum_cpus", "", "NumCPUs", nil},
		{"minimum_cpus_per_node", "mincpus", "MinCPUsNode", nil},
		{"name", "job-name", "JobName", nil},
		{"network", "network", "", nil},
		{"nice", "nice", "Nice", nil},
		{"ntasks_per_tres", "ntasks-per-gpu", "", nil},
		{"oom_kill_step", "oom-kill-step", "", nil},
		{"open_mode", "open-mode", "", renaming("APPEND", "append", "TRUNCATE", "truncate")},
		{"partition", "partition", "Partition", nil},
		{"prefer", "prefer", "Prefer", nil},
		{"priority", "priority", "Priority", nil},
		{"profile", "profile", "", renaming("NOT_SET", "NONE")},
		{"qos", "qos", "QOS", nil},
		{"requeue", "", "Requeue", either("1", "0")},
		{"required_nodes", "nodelist", "ReqNodeList", nil},
		{"required_switches", "switches", "Switches", nil},
		{"reservation", "reservation", "ReservationName", nil},
		{"segment_size", "segment", "", nil},
		{"site_factor", "", "SiteFactor", nil},
		{"sockets_per_node", "sockets-per-node", "ReqSockets", nil},
		{"standard_error", "error", "StdErr", nil},
		{"standard_input", "input", "StdIn", nil},
		{"standard_output", "output", "StdOut", nil},
		{"tasks", "ntasks", "NumTasks", nil},
		{"tasks_per_core", "ntasks-per-core", "", nil},
		{"tasks_per_node", "ntasks-per-node", "TasksPerNode", nil},
		{"tasks_per_socket", "ntasks-per-socket", "", nil},
		{"temporary_disk_per_node", "tmp", "MinTmpDiskNode", nil},
		{"thread_specification", "thread-spec", "ThreadSpec", nil},
		{"threads_per_core", "threads-per-core", "ReqThreads", nil},
		{"time_limit", "time", "TimeLimit", nil},
		{"time_minimum", "time-min", "TimeMin", nil},
		{"tres_bind", "tres-bind", "TresBind", nil},
		{"tres_freq", "gpu-freq", "", func(text string) (string, bool) { return strings.CutPrefix(text, "gpu:") }},
		{"tres_freq", "", "TresFreq", nil},
		{"tres_per_job", "gpus", "", ofGPUs},
		{"tres_per_job", "", "TresPerJob", nil},
		{"tres_per_node", "gres", "TresPerNode", nil},
		{"tres_per_socket", "gpus-per-socket", "", ofGPUs},
		{"tres_per_socket", "", "TresPerSocket", nil},
		{"tres_per_task", "tres-per-task", "TresPerTask", nil},
		{"wait_all_nodes", "wait-all-nodes", "", either("1", "0")},
		{"wckey", "wckey", "WCKey", nil},
	}
}

// unservedJobFields are Slurm's that neither command has.
func unservedJobFields() []string {
	return strings.Fields(`allocation_node_list allocation_node_port container_type cpu_binding cpu_binding_flags crontab distribution_plane_size
		hetjob_group immediate maximum_cpus memory_binding memory_binding_type memory_update_delay memory_update_margin minimum_boards_per_node
		minimum_sockets_per_board power_flags reserve_ports rlimits selinux_context spank_environment tasks_per_board wait_for_switch
		x11 x11_magic_cookie x11_target_host x11_target_port`)
}

// fieldsOfSubmission are those that an update cannot change.
func fieldsOfSubmission() []string {
	paths := strings.Fields("script argv environment flags shared overcommit reboot kill_on_node_fail kill_warning_signal kill_warning_delay kill_warning_flags")
	for _, f := range jobFields() {
		paths = append(paths, f.path)
	}
	return paths
}

func jobKeys() (keys []field) {
	for _, f := range jobFields() {
		if f.key != "" {
			keys = append(keys, field{f.path, f.key, f.convert})
		}
	}
	return keys
}

// ofGPUs makes "a100:2" of "gres/gpu:a100:2".
func ofGPUs(text string) (string, bool) {
	rest, ok := strings.CutPrefix(strings.ReplaceAll(strings.TrimPrefix(strings.TrimPrefix(text, "gres/"), "gres:"), "=", ":"), "gpu")
	return cmp.Or(strings.TrimPrefix(rest, ":"), "1"), ok
}

func nodeRange(o *object) string {
	nodes, least, most := o.word("nodes"), o.word("minimum_nodes"), o.word("maximum_nodes")
	switch {
	case most != "" && most != "0":
		return cmp.Or(least, "1") + "-" + most
	case least != "":
		return least
	}
	return nodes
}

// optionsOf spells one component.
func optionsOf(o *object) []string {
	var options []field
	for _, f := range jobFields() {
		if f.option != "" {
			options = append(options, field{f.path, "--" + f.option, f.convert})
		}
	}
	o.ignoreZero("begin_time", "deadline", "tasks", "cpus_per_task", "tasks_per_node", "minimum_cpus_per_node", "time_minimum", "kill_warning_signal")
	if o.isZero("priority") {
		o.ignore("priority")
		o.fields["hold"] = true
	}
	nodes := nodeRange(o)
	leastCPUs := leastCPUsOptions(o, nodes)
	args := slices.Concat(leastCPUs, o.arguments(options, true),
		o.choice("contiguous", "--contiguous", ""), o.choice("hold", "--hold", ""), o.choice("kill_on_node_fail", "", "--no-kill"),
		o.choice("overcommit", "--overcommit", ""), o.choice("reboot", "--reboot", ""), o.choice("requeue", "--requeue", "--no-requeue"),
		o.flags("shared", map[string]string{
			"NONE": "--exclusive", "OVERSUBSCRIBE": "--oversubscribe", "USER": "--exclusive=user", "MCS": "--exclusive=mcs", "TOPO": "--exclusive=topo",
		}),
		o.flags("flags", map[string]string{
			"KILL_INVALID_DEPENDENCY": "--kill-on-invalid-dep=yes", "NO_KILL_INVALID_DEPENDENCY": "--kill-on-invalid-dep=no",
			"GRES_BINDING_ENFORCED": "--gres-flags=enforce-binding", "GRES_BINDING_DISABLED": "--gres-flags=disable-binding",
			"SPREAD_JOB": "--spread-job", "PREFER_MINIMUM_NODE_COUNT": "--use-min-nodes", "STEPMGR_ENABLED": "--stepmgr",
			"EXACT_TASK_COUNT_REQUESTED": "", "EXACT_CPU_COUNT_REQUESTED": "", "EXACT_MEMORY_REQUESTED": "",
		}),
		warningOptions(o), ownerOptions(o))
	if nodes != "" {
		args = append(args, "--nodes="+nodes)
	}
	o.refuse(unservedJobFields()...)
	o.refuse("job_id", "admin_comment", "end_time", "site_factor")
	return args
}

// leastCPUsOptions spells minimum_cpus, for which sbatch has an option only where the job has one node.
// In Slurm, a number of tasks overrides it.
func leastCPUsOptions(o *object, nodes string) []string {
	text := o.word("minimum_cpus")
	cpus, err := strconv.Atoi(cmp.Or(text, "0"))
	leastNodes, _, _ := unit.LeadingInt(cmp.Or(nodes, "1"))
	switch {
	case err != nil:
		o.mistake("minimum_cpus", text)
	case !isBlank(o.peek("tasks")) || int64(cpus) <= leastNodes:
	case (nodes == "" || nodes == "1" || nodes == "1-1") && isBlank(o.peek("minimum_cpus_per_node")):
		return []string{"--mincpus=" + text}
	default:
		o.lack("the field " + o.place + "minimum_cpus beside a count of nodes or of CPUs for each: give tasks")
	}
	return nil
}

func warningOptions(o *object) []string {
	reach := o.flags("kill_warning_flags", map[string]string{"BATCH_JOB": "B:", "RESERVATION_JOB": "R:"})
	signal, delay := o.word("kill_warning_signal"), o.word("kill_warning_delay")
	if signal == "" {
		return nil
	}
	return []string{strings.TrimSuffix("--signal="+strings.Replace(strings.Join(reach, ""), ":", "", len(reach)-1)+signal+"@"+delay, "@")}
}

// ownerOptions lets root submit for another, as sbatch does.
func ownerOptions(o *object) (args []string) {
	user, group := o.word("user_id"), o.word("group_id")
	if uid, known := lookup.User(user); user != "" && (!known || uid != lookup.Me()) {
		args = append(args, "--uid="+user)
	}
	if gid, known := lookup.Group(group); group != "" && (!known || int(gid) != os.Getgid()) {
		args = append(args, "--gid="+group)
	}
	if args != nil && lookup.Me() != 0 {
		o.failWith(job.ErrInvalidUser, "Only root may submit a job for another user or group")
	}
	return args
}

func environmentOf(o *object) (entries []string) {
	variables, named := o.peek("environment").(map[string]any)
	if !named {
		return o.list("environment")
	}
	o.take("environment")
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		value, ok := spell(variables[name])
		if !ok || strings.ContainsRune(name, 0) {
			o.mistake("environment", variables)
		}
		entries = append(entries, name+"="+strings.Join(value, ","))
	}
	return entries
}

func submitJob(x *exchange) {
	components := append(x.body.objects("job"), x.body.objects("jobs")...)
	given := &sbatch.Given{Script: []byte(x.body.word("script"))}
	args, dir := []string{"--propagate=NONE"}, ""
	for i, o := range components {
		script, argv, environment := o.word("script"), o.list("argv"), environmentOf(o)
		if i > 0 {
			args = append(args, ":")
		} else {
			given.Script, given.Argv, given.Environment = []byte(cmp.Or(script, string(given.Script))), argv, environment
			dir, _ = o.peek("current_working_directory").(string)
		}
		args = append(args, optionsOf(o)...)
	}
	switch {
	case x.failed():
	case len(given.Script) == 0 || components == nil:
		x.failWith(errQuery, `Populated "script" field is required for job submission`)
	case dir == "":
		x.failWith(errWorkDir, "Batch job submission failed")
	case given.Environment == nil:
		x.failWith(errEnvironment, "Batch job submission failed")
	}
	if filepath.IsAbs(dir) {
		_ = os.Chdir(dir) // for its sloop.toml. It may be a site's, which only the job has
	}
	var receipt *wire.Receipt
	o := x.do(&cli.Command{Name: sbatch.Command.Name, Run: func(c *cli.Call) (status int) {
		receipt, status = sbatch.Queue(c, given)
		return status
	}}, args...)
	if o.failed {
		return
	}
	x.Submitted(receipt.ID)
	for line := range strings.Lines(o.messages) {
		x.Warn(dump.Problem{Description: strings.TrimSpace(line), Source: "job " + strconv.Itoa(int(receipt.ID))})
	}
}
