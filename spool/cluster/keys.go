package cluster

import (
	"slices"
	"strings"

	"sloop/compat/job"
	"sloop/compat/release"
)

// key is one row of the table from which the file is read, written and
// documented. In its texts, backquotes mark what is typed.
type key struct {
	name string
	slot
	// usual describes the default.
	usual   string
	meaning string
}

func (d *draft) clusterKeys() []key {
	return slices.Concat([]key{
		{"name", foldedSlot(&d.Name), "`sloop`", "The cluster's name."},
		{versionKey, scalar("version", &d.Slurm, release.Parse, quoteVersion), "none, which behaves as 26.05", "[The version of Slurm](twins.md#versions-of-slurm) to behave as, from `\"22.05\"` on."},
		{"default_time", minutesSlot(&d.defaultTime, 0), "none; service: `1d`", "The time limit of a job that gives none, in partitions with no `default_time` or `max_time`."},
	}, d.Sizing.keys("none", "none; service: an even share of the node"), []key{
		{"allocate", wordSlot(&d.Selection.Unit, "core", UnitCPU, UnitNode), "`core`", "The least that a job is given of a node: Slurm's `CR_Core`, `CR_CPU` and `select/linear`."},
		{"count_memory", oppositeSlot(&d.Selection.IgnoresMemory), "`true`", "Start a job only where the memory that it asks for is free."},
		{"least_loaded", flagSlot(&d.Selection.LeastLoaded), "`false`", "Set `least_loaded` in every partition."},
		{"enforce_partition_limits", wordSlot(&d.PartitionLimits, "all", EnforceAny, EnforceNone), "`all`", "Refuse a job unless it is within the limits of all its partitions, or of any. With `no`, it waits."},
		{"enforce_limits", oppositeSlot(&d.IgnoresLimits), "`true`", "Hold jobs to the limits of accounts and QOS."},
		{"require_partition", flagSlot(&d.NeedsPartition), "`false`", "Refuse a job that names no partition, unless one is marked `default`."},
		{"requeue", oppositeSlot(&d.NoRequeue), "`true`", "Let a batch job be requeued unless it says otherwise."},
		{"max_array_size", rangeSlot(&d.MaxArraySize, 0, 4_000_001), "1001; open cluster: 1000001", "One more than the highest array index."},
		{"max_job_count", rangeSlot(&d.MaxJobCount, 1, 10_000_000), "1000000", "The most jobs in the queue."},
		{"kill_wait", spanSlot(&d.KillWait), "`30s`", "The time between SIGTERM and SIGKILL when a job is ended."},
		{"min_job_age", spanSlot(&d.MinJobAge), "`5m`", "How long squeue and scontrol remember an ended job."},
		{"licenses", licensesSlot(&d.Licenses), "none", "The licences that `--licenses` can ask for, as in `{ matlab = 2 }`."},
		{"backfill", flagSlot(&d.Backfill), "`true`", "Start a job out of turn when that delays no job ahead of it."},
		{"preempt", wordSlot(&d.Preempt, "none", PreemptByPartition, PreemptByQOS), "`none`", "What lets one job displace another: a higher `priority_tier`, or a QOS's `preempts`."},
		{"preempt_mode", preemptModeSlot(&d.PreemptMode), "`requeue` if `preempt` is set", "What happens to a displaced job, unless its partition or QOS says otherwise."},
		{"any_account", flagSlot(&d.AnyAccount), "`true` with no `[[accounts]]`", "Accept every account name."},
		{"any_qos", flagSlot(&d.AnyQOS), "`true` with no `[[qos]]`", "Accept every QOS name. An unknown one behaves as `normal`."},
		{"keep_job_environment", flagSlot(&d.KeepJobEnvironment), "`false`", "Keep the environments of ended jobs, secrets included, for `sacct --env-vars`."},
		{"time_scale", factorSlot(&d.TimeScale, leastTimeScale), "1", "How many seconds of time limits pass in a real second. `SLOOP_TIME_SCALE` overrides it for the jobs that a command submits."},
	})
}

func preemptModeSlot(field *PreemptMode) slot {
	return wordSlot(field, "off", PreemptSuspend, PreemptRequeue, PreemptCancel)
}

func (d *draft) hostKeys() []key {
	return []key{
		{"cpus", rangeSlot(&d.hostCPUs, 1, maxCPUs), "the host's", "The CPUs of the open cluster's node, fewer or more than the host has. With `[[nodes]]`, how many real CPUs jobs run on. `SLOOP_CPUS` overrides it."},
		{"memory", memorySlot(&d.Host.Memory), "the host's", "The memory of the open cluster's node, and the most that one job really gets. `SLOOP_MEMORY` overrides it."},
		{"exclude_gpus", namesSlot(&d.excludedGPUs, parseName), "none", "Real GPUs that no job gets, each by its number in `sloop doctor`, its UUID or its type."},
		{"shards_per_gpu", rangeSlot(&d.shardsPerGPU, 0, 1024), "8", "Into how many parts `--gres=shard:N` divides each GPU of the open cluster."},
	}
}

func (d *draft) runnerKeys() []key {
	r := &d.Runner
	return []key{
		{"backend", wordSlot(&r.Backend, "auto", "systemd", "cgroup", "process"), "`auto`", "How jobs are confined. `SLOOP_RUNNER` overrides it."},
		{"gpus", choiceSlot(&r.PretendGPUs, option[bool]{"real", false}, option[bool]{"pretend", true}), "`real`", "Whether jobs get the host's GPUs, or only the numbers that Slurm would give them."},
		{"gpus_from_zero", flagSlot(&r.GPUsFromZero), "`false`", "Number each job's pretend GPUs from 0 in `CUDA_VISIBLE_DEVICES`, as on a cluster that hides the others."},
		{"namespaces", flagSlot(&r.Namespaces), "`true`", "Use them for [a site's paths and pretend nodes](site.md). They break `sudo` in a job that root does not run."},
		{"max_processes", countSlot(&r.MaxProcesses), "none; service: 4096", "The most processes and threads in one job."},
		{"enforce_memory", oppositeSlot(&r.MemoryUnenforced), "`true`", "Kill a job or a step that holds more memory than it asked for. Memory is measured either way, and `total_memory` always holds."},
		{"total_memory", memorySlot(&r.TotalMemory), "the host's, less a tenth or 4G", "The most memory that all jobs hold together."},
		{"job_memory", memorySlot(&r.JobMemory), "none; a twin: `256M`", "With `[[nodes]]`, what a job is taken to use really. Only as many run at once as fit in `total_memory`."},
		{"container_engine", wordSlot(&r.ContainerEngine, "auto", "enroot", "apptainer", "singularity", "podman", "docker"), "`auto`", "What runs a `--container-image`."},
	}
}

func (d *draft) delayKeys() []key {
	return []key{
		{"start", spanSlot(&d.Delays.Start), "0", "How long a new batch job stays `PENDING`, with the reason `None`. Slurm takes up to 3 seconds."},
		{"requeue", spanSlot(&d.Delays.Requeue), "0", "How long a requeued job waits, with the reason `BeginTime`. Slurm takes 2 minutes."},
		{"accounting", spanSlot(&d.Delays.Accounting), "0", "How far sacct and seff lag behind the queue. Slurm takes up to several seconds."},
	}
}

func (d *draft) priorityKeys() []key {
	p := &d.Priority
	return []key{
		{"type", choiceSlot(&p.FIFO, option[bool]{"multifactor", false}, option[bool]{"fifo", true}), "`multifactor`", "Order jobs by the weighted factors below, or by submission alone."},
		{"age_weight", countSlot(&p.AgeWeight), "0; service: 1000", "The weight of the time that a job has waited."},
		{"fair_share_weight", countSlot(&p.FairShareWeight), "0; service: 10000", "The weight of having used less than one's share."},
		{"size_weight", countSlot(&p.SizeWeight), "0", "The weight of a job's size."},
		{"partition_weight", countSlot(&p.PartitionWeight), "0", "The weight of the partition's `priority_factor`."},
		{"qos_weight", countSlot(&p.QOSWeight), "0", "The weight of the QOS's `priority`."},
		{"association_weight", countSlot(&p.AssociationWeight), "0", "The weight of the account's or the user's `priority`."},
		{"favor_small", flagSlot(&p.FavorSmall), "`false`", "Give the size factor to small jobs, not to large ones."},
		{"billing", choiceSlot(&p.BillsLargest, option[bool]{"sum", false}, option[bool]{"max", true}), "`sum`", "Whether `billing_weights` add up, or only the dearest of a job's resources counts, with its licences."},
		{"max_age", spanSlot(&p.MaxAge), "`7d`", "The wait that earns the whole age factor."},
		{"decay_half_life", spanSlot(&p.DecayHalfLife), "`7d`", "The time in which past usage comes to count half. 0 never forgets."},
	}
}

func (d *draft) siteKeys() []key {
	s := &d.Site
	return []key{
		{"submit_filter", programSlot(&s.SubmitFilter), "none", "A program that may [refuse or rewrite](twins.md#a-sites-own-rules) each new job."},
		{"prolog", programSlot(&s.Prolog), "none", "A program that runs before each job."},
		{"epilog", programSlot(&s.Epilog), "none", "A program that runs after each job."},
		{"mail_program", programSlot(&s.MailProgram), "a mailbox in the spool", "The program that sends `--mail-type` mail, called as mail(1) is."},
		{"guard", oppositeSlot(&s.Unguarded), "`true`", "[Stop a job](findings.md#the-guard) before it goes on in the wrong directory, or removes a path that begins with an unset variable."},
		{"job_stats", flagSlot(&s.JobStats), "`false`", "Leave a summary, `slurm-JOBID.stats`, beside each batch job's output."},
	}
}

func (d *draft) quotaKeys() []key {
	q := &d.PerUser
	return []key{
		{"jobs", countSlot(&q.Jobs), "none; service: 10000", "The most jobs that a user has in the queue."},
		{"connections", countSlot(&q.Connections), "none; service: 256", "The most commands that a user has connected at once."},
		{"request_size", sizeSlot(&q.RequestBytes, 1), "none; service: `16M`", "The largest request, with its script and environment."},
		{"spool_size", sizeSlot(&q.SpoolBytes, 1), "none; service: `256M`", "The most that a user's queued scripts and environments take up."},
	}
}

func moduleKeys(m *Module) []key {
	directories := func(_ string, field *[]string) slot {
		return listSlot("", field, func(path string) (string, error) { return path, nil }, strings.Clone)
	}
	return []key{
		{"prepend", mapSlot("table of lists", &m.Prepend, directories), "none", "Directories to put in front of variables, as in `{ PATH = [\"/opt/python/bin\"] }`."},
		{"set", mapSlot("table of texts", &m.Set, func(_ string, field *string) slot { return textSlot(field) }), "none", "Variables to set, as in `{ CUDA_HOME = \"/opt/cuda\" }`."},
		{"source", listSlot("list of paths", &m.Source, parseAbsolute, strings.Clone), "none", "Shell files that a load then sources, by their absolute paths. An unload does not undo them."},
	}
}

const required = "required"

func (n *nodeGroup) keys() []key {
	return []key{
		{"names", hostsSlot(&n.names), required, "The nodes that this table describes, as in `\"node[01-20]\"`."},
		{"cpus", rangeSlot(&n.CPUs, 1, maxCPUs), required, "The CPUs of each node, counting every thread."},
		{"memory", memorySlot(&n.Memory), required, "The memory of each node."},
		{"sockets", rangeSlot(&n.Sockets, 1, maxCPUs), "1", "The sockets over which the CPUs are spread."},
		{"threads_per_core", rangeSlot(&n.ThreadsPerCore, 1, maxCPUs), "1", "The CPUs in each core."},
		{"tmp_disk", memorySlot(&n.TmpDisk), "0", "The disk space that `--tmp` can ask for."},
		{"features", namesSlot(&n.Features, parseName), "none", "What `--constraint` can ask for."},
		{"gres", listSlot("list of resources", &n.GRES, ParseGRES, GRES.String), "none", "Generic resources, each `NAME[:TYPE][:no_consume]:COUNT`, as in `[\"gpu:a100:4\"]`."},
		{"weight", countSlot(&n.Weight), "1", "Lighter nodes are filled first."},
		{"drain", flagSlot(&n.Drain), "`false`", "Start no jobs on the nodes."},
		{"down", flagSlot(&n.Down), "`false`", "Mark the nodes as down."},
		{"reason", textSlot(&n.Reason), "none", "Why the nodes are drained or down."},
		{"comment", textSlot(&n.Comment), "none", "A note that scontrol and sinfo show."},
		{"extra", textSlot(&n.Extra), "none", "A second such note."},
	}
}

func (p *Partition) keys() []key {
	type state = option[PartitionState]
	return slices.Concat([]key{
		{"name", nameSlot(&p.Name), required, "What `--partition` asks for."},
		{"nodes", hostsSlot(&p.Nodes), "all", "The partition's nodes."},
		{"default", flagSlot(&p.Default), "the first partition", "Take the jobs that name no partition."},
		{"state", choiceSlot(&p.State, state{"up", PartitionUp}, state{"down", PartitionDown}, state{"drain", PartitionDrain}, state{"inactive", PartitionInactive}), "`up`", "`down` starts no jobs, `drain` takes none, and `inactive` does neither."},
		{"hidden", flagSlot(&p.Hidden), "`false`", "List the partition only under `--all`."},
		{"default_time", minutesSlot(&p.DefaultTime, 0), "`max_time`", "The time limit of a job that gives none."},
		{"max_time", minutesSlot(&p.MaxTime, job.Unlimited), "`unlimited`", "The longest time limit."},
		{"min_nodes", countSlot(&p.MinNodes), "none", "The fewest nodes of a job."},
		{"max_nodes", countSlot(&p.MaxNodes), "none", "The most nodes of a job."},
		{"max_cpus_per_node", countSlot(&p.MaxCPUsPerNode), "none", "The most CPUs of each node that the partition's jobs hold."},
		{"max_cpus_per_socket", countSlot(&p.MaxCPUsPerSocket), "none", "The same for each socket."},
	}, p.Sizing.keys("the cluster's", "the cluster's"), []key{
		{"oversubscribe", scalar("text", &p.Oversubscribe, ParseOversubscription, func(o Oversubscription) string { return quote(strings.ToLower(o.String())) }), "`no`", "How many jobs may run on one CPU: `\"force:2\"`, or `\"yes:2\"` for only those with `--oversubscribe`."},
		{"billing_weights", scalar("text", &p.BillingWeights, ParseWeights, func(w Weights) string { return quote(string(w)) }), "a CPU costs 1", "What a job costs in fair share and under `billing` limits, as in `\"CPU=1,Mem=0.25G,GRES/gpu=8\"`."},
		{"exclusive", flagSlot(&p.Exclusive), "`false`", "Give every job whole nodes."},
		{"exclusive_user", flagSlot(&p.ExclusiveUser), "`false`", "Share a node only among the jobs of one user."},
		{"root_only", flagSlot(&p.RootOnly), "`false`", "Take only root's jobs."},
		{"disable_root_jobs", flagSlot(&p.DisableRootJobs), "`false`", "Take none of root's jobs."},
		{"requires_reservation", flagSlot(&p.RequiresReservation), "`false`", "Take only the jobs that name a reservation."},
		{"alternate", nameSlot(&p.Alternate), "none", "The partition that takes the jobs while this one is drained or inactive."},
		{"least_loaded", flagSlot(&p.LeastLoaded), "`false`", "Put each job on the nodes with the most idle CPUs."},
		{"priority_tier", rangeSlot(&p.PriorityTier, 0, 65533), "1", "Jobs of a higher tier go first, whatever their priority."},
		{"priority_factor", rangeSlot(&p.PriorityFactor, 0, 65533), "1", "The partition's part in a job's priority."},
		{"preempt_mode", preemptModeSlot(&p.PreemptMode), "the cluster's", "What happens to a job here when it is displaced."},
		{"grace_time", spanSlot(&p.GraceTime), "0", "The notice that a displaced job gets."},
		{"qos", foldedSlot(&p.QOS), "none", "A QOS whose limits hold for every job here."},
		{"allow_accounts", namesSlot(&p.AllowAccounts, parseFolded), "all", "The only accounts that may run here."},
		{"deny_accounts", namesSlot(&p.DenyAccounts, parseFolded), "none", "Accounts that may not run here."},
		{"allow_qos", namesSlot(&p.AllowQOS, parseFolded), "all", "The only QOS that may run here."},
		{"deny_qos", namesSlot(&p.DenyQOS, parseFolded), "none", "QOS that may not run here."},
		{"allow_groups", namesSlot(&p.AllowGroups, parseName), "all", "The only Unix groups that may run here."},
	})
}

func (l *Limits) keys() []key {
	return []key{
		{"max_wall", wallSlot(&l.MaxWall), "none", "The longest time limit of a job. `\"never\"` lets none run."},
		{"max_tres_per_job", tresSlot(&l.MaxTRESPerJob), "none", "The most that one job holds."},
		{"max_tres_per_node", tresSlot(&l.MaxTRESPerNode), "none", "The most that one job holds of each node."},
		{"max_tres_minutes", tresSlot(&l.MaxTRESMinutes), "none", "The most that one job holds, times its time limit in minutes."},
		{"max_jobs_per_user", limitSlot(&l.MaxJobs), "none", "The most jobs that each user runs at once."},
		{"max_submit_jobs_per_user", limitSlot(&l.MaxSubmitJobs), "none", "The most jobs that each user has in the queue."},
		{"group_jobs", limitSlot(&l.GroupJobs), "none", "The most jobs that run at once, counted together."},
		{"group_submit_jobs", limitSlot(&l.GroupSubmitJobs), "none", "The most jobs in the queue, counted together."},
		{"group_tres", tresSlot(&l.GroupTRES), "none", "The most that the running jobs hold together."},
		{"group_tres_run_minutes", tresSlot(&l.GroupTRESRunMinutes), "none", "The same, times the minutes that each has left."},
		{"group_tres_minutes", tresSlot(&l.GroupTRESMinutes), "none", "A budget of usage, which fades by `decay_half_life`. No job starts once it is spent."},
		{"group_wall", optionalSlot(&l.GroupWall, budgetSlot), "none", "The same for the time that the jobs have run, whatever they held."},
		{"max_accruing_jobs_per_user", limitSlot(&l.MaxJobsAccrue), "none", "How many of each user's waiting jobs gain priority by age: the oldest."},
		{"group_accruing_jobs", limitSlot(&l.GroupJobsAccrue), "none", "The same, counted together."},
		{"min_priority_threshold", limitSlot(&l.MinPriorityThreshold), "none", "The priority below which other jobs may delay a waiting one."},
	}
}

func (q *QOS) keys() []key {
	return slices.Concat([]key{
		{"name", foldedSlot(&q.Name), required, "What `--qos` asks for."},
		{"description", textSlot(&q.Description), "the name", "A note that sacctmgr shows."},
		{"priority", countSlot(&q.Priority), "0", "The QOS's part in a job's priority."},
		{"usage_factor", factorSlot(&q.UsageFactor, 0), "1", "How much a job's usage counts against fair share."},
		{"usage_threshold", optionalFactorSlot(&q.UsageThreshold, 0), "none", "The least fair-share factor with which a job runs, under `enforce_usage_threshold`."},
		{"limit_factor", optionalFactorSlot(&q.LimitFactor, 0.001), "1", "Multiplies the account's and the user's limits on what jobs hold."},
		{"preempts", namesSlot(&q.Preempts, parseFolded), "none", "The QOS whose jobs give way to this one's."},
		{"preempt_mode", preemptModeSlot(&q.PreemptMode), "the cluster's", "What happens to a job of this QOS when it is displaced."},
		{"grace_time", spanSlot(&q.GraceTime), "0", "The notice that a displaced job gets."},
		{"preempt_exempt_time", optionalSlot(&q.PreemptExemptTime, spanSlot), "none", "How long a job runs before it can be cancelled or requeued for another."},
		{"deny_on_limit", flagSlot(&q.DenyOnLimit), "`false`", "Refuse a job that breaks a limit by itself, which otherwise waits."},
		{"partition_max_nodes", flagSlot(&q.PartitionMaxNodes), "`false`", "Free jobs from their partition's `max_nodes`."},
		{"partition_min_nodes", flagSlot(&q.PartitionMinNodes), "`false`", "Free jobs from their partition's `min_nodes`."},
		{"partition_time_limit", flagSlot(&q.PartitionTimeLimit), "`false`", "Free jobs from their partition's `max_time`."},
		{"over_partition_qos", flagSlot(&q.OverPartQOS), "`false`", "Put these limits ahead of those of the partition's QOS."},
		{"requires_reservation", flagSlot(&q.RequiresReservation), "`false`", "Refuse a job that names no reservation."},
		{"enforce_usage_threshold", flagSlot(&q.EnforceUsageThreshold), "`false`", "Put `usage_threshold` into force."},
		{"no_reserve", flagSlot(&q.NoReserve), "`false`", "Let other jobs delay a waiting one."},
		{"no_decay", flagSlot(&q.NoDecay), "`false`", "Keep the usage that counts against this QOS's budgets from fading."},
		{"usage_factor_safe", flagSlot(&q.UsageFactorSafe), "`false`", "Multiply the minutes that running jobs have left by `usage_factor` too."},
	}, q.Limits.keys(), []key{
		{"max_tres_per_user", tresSlot(&q.MaxTRESPerUser), "none", "The most that each user's running jobs hold."},
		{"max_tres_per_account", tresSlot(&q.MaxTRESPerAccount), "none", "The most that each account's running jobs hold."},
		{"max_tres_run_minutes_per_user", tresSlot(&q.MaxTRESRunMinutesPerUser), "none", "The most that each user's running jobs hold, times the minutes that each has left."},
		{"max_tres_run_minutes_per_account", tresSlot(&q.MaxTRESRunMinutesPerAccount), "none", "The same for each account."},
		{"min_tres_per_job", tresSlot(&q.MinTRESPerJob), "none", "The least that a job asks for."},
		{"max_jobs_per_account", limitSlot(&q.MaxJobsPerAccount), "none", "The most jobs that each account runs at once."},
		{"max_submit_jobs_per_account", limitSlot(&q.MaxSubmitJobsPerAccount), "none", "The most jobs that each account has in the queue."},
		{"max_accruing_jobs_per_account", limitSlot(&q.MaxJobsAccruePerAccount), "none", "How many of each account's waiting jobs gain priority by age."},
	})
}

func (t *Terms) keys() []key {
	return append([]key{
		{"shares", countSlot(&t.Shares), "1", "The fair share, relative to the others under the same account."},
		{"shares_from_parent", flagSlot(&t.SharesFromParent), "`false`", "Have no share of one's own: Slurm's `Fairshare=parent`."},
		{"priority", limitSlot(&t.Priority), "inherited", "The part in a job's priority."},
		{"comment", textSlot(&t.Comment), "none", "A note that sacctmgr shows."},
		{"group_cpu_minutes", limitSlot(&t.GroupCPUMinutes), "none", "The `cpu` of `group_tres_minutes`."},
		{"qos", namesSlot(&t.QOS, parseFolded), "inherited", "The QOS that jobs may use."},
		{"add_qos", namesSlot(&t.AddedQOS, parseFolded), "none", "QOS to add to the inherited list."},
		{"remove_qos", namesSlot(&t.RemovedQOS, parseFolded), "none", "QOS to take from it."},
		{"default_qos", foldedSlot(&t.DefaultQOS), "inherited", "The QOS of a job that names none."},
	}, t.Limits.keys()...)
}

func (a *accountEntry) keys() []key {
	return append([]key{
		{"name", foldedSlot(&a.Name), required, "What `--account` asks for. `root` sets terms for all."},
		{"parent", foldedSlot(&a.Parent), "`root`", "The account above this one."},
		{"description", textSlot(&a.Description), "the name", "A note that sacctmgr shows."},
		{"organization", textSlot(&a.Organization), "the parent or the name", "A second such note."},
		{"groups", namesSlot(&a.groups, parseName), "none", "Unix groups whose members may charge the account."},
	}, a.Terms.keys()...)
}

func (u *userEntry) keys() []key {
	return append([]key{
		{"name", namesSlot(&u.names, parseName), required, "A user or a list of them. `@GROUP` is each member of a Unix group, and `*` everyone who is not otherwise named."},
		{"accounts", namesSlot(&u.accounts, parseFolded), "all", "The accounts that the user may charge."},
		{"default_account", foldedSlot(&u.defaultAccount), "the first", "The account of a job that names none."},
		{"partition", nameSlot(&u.partition), "all", "The only partition in which these accounts and terms hold."},
	}, u.Terms.keys()...)
}

func (r *Reservation) keys() []key {
	upper := func(flag string) (string, error) { return parseName(strings.ToUpper(flag)) }
	return []key{
		{"name", nameSlot(&r.Name), required, "What `--reservation` asks for."},
		{"start", momentSlot(&r.Start), required, "When it begins."},
		{"end", momentSlot(&r.End), required, "When it ends."},
		{"nodes", hostsSlot(&r.Nodes), "none", "The nodes that are set aside."},
		{"licenses", licensesSlot(&r.Licenses), "none", "The licences that are set aside."},
		{"partition", nameSlot(&r.Partition), "none", "The partition that the nodes are from."},
		{"users", namesSlot(&r.Users, parseName), "none", "Who may use it."},
		{"accounts", namesSlot(&r.Accounts, parseFolded), "none", "The accounts that may use it."},
		{"groups", namesSlot(&r.Groups, parseName), "none", "The Unix groups that may use it."},
		{"qos", namesSlot(&r.QOS, parseFolded), "none", "The QOS that may use it."},
		{"allowed_partitions", namesSlot(&r.Partitions, parseName), "none", "The partitions whose jobs may use it."},
		{"flags", namesSlot(&r.Flags, upper), "none", "Slurm's flags, such as `MAINT`."},
	}
}
