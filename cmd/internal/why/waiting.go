package why

import (
	"fmt"
	"slices"
	"strings"

	"sloop/cmd/internal/offline"
	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/compat/unit"
	"sloop/spool/sched"
	"sloop/spool/wire"
)

// holdersShown is the most running jobs that are named.
const holdersShown = 10

func (t *teller) tellWait(j *job.Job) error {
	switch {
	case j.Completing:
		t.say("%s has been requeued, and waits for its old processes to end.", name(j))
	case j.Hold == job.HeldByReboot:
		t.say("%s is held because this machine has restarted. `sloop resume` releases it.", name(j))
	case j.Hold == job.HeldByRestore:
		t.say("%s is held because this spool was copied, restored or repaired, so it may have run already. `sloop resume` releases it.", name(j))
	case j.Hold == job.HeldByLimits:
		t.say("%s is held because the queue was started by a command with lower limits (ulimit) or priority (nice) than the job's.", name(j))
		t.say("Any command from a shell without them releases it, and `sloop resume` starts it as things are.")
	case j.Hold == job.HeldByReservation:
		t.say("%s is held because its reservation has ended. `scontrol release %s` lets it run outside.", name(j), j.Ref())
	case j.Hold == job.HeldByAdmin:
		t.say("%s is held by an administrator, who can release it with `scontrol release %s`.", name(j), j.Ref())
	case j.Hold != job.NotHeld:
		t.say("%s is held. `scontrol release %s` lets it run.", name(j), j.Ref())
	case j.Dependency != nil:
		return t.tellDependency(j)
	case j.Reason == job.ReasonBeginTime:
		t.say("%s may not begin before %s. `scontrol update job=%s StartTime=now` lifts that.", name(j), t.moment(j.Begin), j.Ref())
	case j.Reason == job.ReasonNone:
		t.say("%s has just been submitted, and waits out `start` under [delays] in the cluster's file.", name(j))
	case j.Reason == job.ReasonArrayTaskLimit:
		t.say("%s waits because only %d of the array's tasks may run at once.", name(j), j.Array.Throttle)
		t.say("`scontrol update job=%d ArrayTaskThrottle=N` changes that.", j.ArrayID)
	default:
		explanation, err := wire.Why.Do(t.client, &j.ID)
		if err != nil {
			return err
		}
		t.tellQueued(j, explanation)
	}
	return nil
}

func (t *teller) tellDependency(j *job.Job) error {
	switch {
	case j.Reason == job.ReasonNeverSatisfied:
		t.say("%s will never start, because its dependency can no longer be met:", name(j))
	case j.Dependency.Any:
		t.say("%s waits for any one of these:", name(j))
	default:
		t.say("%s waits for its dependency:", name(j))
	}
	for _, condition := range j.Dependency.Conditions {
		text, err := t.condition(j, condition)
		if err != nil {
			return err
		}
		t.say("  - %s", text)
	}
	if j.Reason == job.ReasonNeverSatisfied {
		t.say("`scancel %s` removes it, and `scontrol update job=%[1]s Dependency=` runs it all the same.", j.Ref())
	}
	return nil
}

func (t *teller) condition(j *job.Job, c job.Condition) (string, error) {
	if c.Type == job.Singleton {
		return fmt.Sprintf("the earlier jobs of %s that are named %s must end", j.User, j.Name), nil
	}
	ref := job.Ref{ID: c.Job}
	if c.Task != nil {
		ref.Tasks = job.Single(*c.Task)
	}
	cohorts, err := t.cohorts(ref)
	var states []string
	for _, c := range cohorts {
		if !slices.Contains(states, string(c.first.State)) {
			states = append(states, string(c.first.State))
		}
	}
	must := "end"
	switch c.Type {
	case job.After:
		must = "start"
		if c.Delay > 0 {
			must = "have started " + unit.Counted(int(c.Delay), "minute") + " ago"
		}
	case job.AfterOK:
		must = "succeed"
	case job.AfterNotOK:
		must = "fail"
	case job.AfterCorr:
		must = "succeed in the task of the same index"
	}
	return fmt.Sprintf("job %s must %s, and is %s", ref, must, strings.Join(states, " and ")), err
}

func (t *teller) tellQueued(j *job.Job, e *sched.Explanation) {
	partition := "partition " + jobtext.Partitions(j)
	switch {
	case e.Limit != nil:
		t.say("%s waits for a limit (%s): %s allows %s.", name(j), e.Limit.Reason, e.Limit.Source, bound(e.Limit))
		if len(e.Holders) == 0 {
			t.say("It breaks that limit by itself, so it waits until the job or the limit is changed.")
		}
	case e.Unplaceable:
		t.say("%s will never start: Slurm cannot place %s.", name(j), unplaceable(j))
		t.tellGPUPartitions(j)
		return
	case j.Reason == job.ReasonPriority:
		t.say("%s waits behind other jobs in %s. It needs %s.", name(j), partition, need(j))
	case j.Reason == job.ReasonResources:
		t.say("%s is first in line in %s, and waits for %s.", name(j), partition, need(j))
	default:
		t.say("%s waits because %s (%s).", name(j), t.barrier(j, partition), j.Reason)
	}
	t.tellHolders(e.Holders)
	if j.Reason == job.ReasonPriority && e.AheadCount > 0 {
		t.tellAhead(e)
	}
	if j.Reason == job.ReasonPriority && len(e.Holders) == 0 && t.cluster.Backfill {
		t.say("There is room for it now, but it could delay a job ahead. A shorter --time may let it slip in.")
	}
	if j.Reason == job.ReasonResources || j.Reason == sched.ReasonNodeNotAvailable {
		t.tellUnavailable(j)
	}
	if j.Reason == job.ReasonBadConstraints || j.Reason == sched.ReasonPartitionConfig || j.Reason == sched.ReasonNodeNotAvailable || j.Reason == job.ReasonResources {
		t.tellGPUPartitions(j)
	}
	if e.Expected != nil && e.Expected.Start > t.now {
		t.say("It should start by %s, on %s.", t.moment(e.Expected.Start), hostlist.Compress(e.Expected.Nodes))
	}
}

// unplaceable names the options that Slurm accepts together and cannot meet.
func unplaceable(j *job.Job) string {
	switch {
	case j.Tasks == 1 && j.TasksPerNode > 1:
		return fmt.Sprintf("--ntasks=1 with --ntasks-per-node=%d", j.TasksPerNode)
	case j.Overcommit && j.CPUsPerTask > 0:
		return fmt.Sprintf("--overcommit with --cpus-per-task=%d and several tasks on a node", j.CPUsPerTask)
	case j.MemoryPer == job.PerCPU && !slices.ContainsFunc(j.GRES, func(g job.GRESRequest) bool { return g.Per == job.PerJob }):
		return unit.Memory(j.Memory) + " for each CPU of a whole node"
	}
	return need(j) + " on as few nodes as --nodes and --ntasks allow"
}

func need(j *job.Job) string {
	text := describe(j.Asked)
	if nodes := max(j.Asked.Nodes, j.Asked.LeastNodes); j.Sharing == job.Exclusive {
		text += ", on " + unit.Counted(nodes, "idle node")
	} else if nodes > 1 {
		text += ", on " + unit.Counted(nodes, "node")
	}
	return text
}

// barrier completes "it waits because".
func (t *teller) barrier(j *job.Job, partition string) string {
	switch j.Reason {
	case sched.ReasonLicenses:
		return "too few of its licences, " + jobtext.Licenses(j) + ", are free"
	case sched.ReasonHostMemory:
		return "this machine runs as many jobs as it has memory for, going by job_memory in cluster.toml. On the real cluster it might have started"
	case sched.ReasonReservation:
		return "its reservation, " + j.Reservation + ", has not begun"
	case job.ReasonReservationDeleted:
		return "its reservation, " + j.Reservation + ", has ended or was deleted"
	case sched.ReasonNodeNotAvailable:
		return "nodes that it needs are down, drained, reserved or promised to a job ahead"
	case sched.ReasonPartitionDown, sched.ReasonPartitionInactive:
		return partition + " starts no jobs until an administrator sets it UP"
	case sched.ReasonPartitionTime:
		return "its --time is now more than " + partition + " allows"
	case sched.ReasonPartitionNodes:
		return "its --nodes is now outside what " + partition + " allows"
	case sched.ReasonPartitionMemory:
		return "its --mem is now more than " + partition + " allows"
	case sched.ReasonAccountNotAllowed, sched.ReasonQOSNotAllowed:
		return partition + " no longer admits its account or QOS"
	case job.ReasonBadConstraints, sched.ReasonPartitionConfig:
		return "no nodes of " + partition + " can ever provide " + need(j) + " as it asks"
	}
	return "the scheduler holds it back"
}

// bound completes "the QOS allows".
func bound(l *sched.Limit) string {
	amount := fmt.Sprintf("%s=%d", l.Resource, l.Bound)
	if l.Resource == "mem" {
		amount = "mem=" + unit.Memory(job.Megabytes(l.Bound))
	}
	switch l.Measure {
	case sched.WallTime:
		return "a --time of at most " + unit.Limit(job.Minutes(l.Bound))
	case sched.RunningJobs:
		return unit.Counted(int(l.Bound), "running job")
	case sched.PerJob:
		return "at most " + amount + " in a job"
	case sched.JobMinutes:
		return "at most " + amount + " in a job, multiplied by its minutes"
	case sched.RunMinutes:
		return amount + " in use at once, multiplied by the minutes left"
	case sched.SpentMinutes:
		if l.Resource == "" {
			return unit.Counted(int(l.Bound), "minute") + " of running time in all"
		}
		return amount + " in all, multiplied by the minutes used"
	case sched.PerNode:
		return "at most " + amount + " on a node"
	case sched.LeastPerJob:
		return "no less than " + amount + " in a job"
	}
	return amount + " in use at once"
}

func (t *teller) tellHolders(holders []sched.Holder) {
	if len(holders) > 0 {
		t.say("In its way:")
	}
	for _, h := range holders[:min(len(holders), holdersShown)] {
		shares, until := h.Job.Allocation.Shares, "with no time limit"
		if h.Until != 0 {
			until = "until " + t.moment(h.Until)
		}
		t.say("  - job %s (%s) of %s holds %s on %s, %s",
			h.Job.Ref(), h.Job.Name, h.Job.User, describe(job.Total(shares)), jobtext.NodeList(shares), until)
	}
	if len(holders) > holdersShown {
		t.say("  - and %d more", len(holders)-holdersShown)
	}
}

func (t *teller) tellAhead(e *sched.Explanation) {
	var labels []string
	for _, ref := range e.Ahead {
		labels = append(labels, ref.String())
	}
	if more := e.AheadCount - len(e.Ahead); more > 0 {
		labels = append(labels, fmt.Sprintf("and %d more", more))
	}
	t.say("Ahead of it: %s. `sprio` shows the priorities.", strings.Join(labels, ", "))
}

// tellUnavailable lists what keeps nodes of the job's partition from it, other than jobs.
func (t *teller) tellUnavailable(j *job.Job) {
	partition := t.cluster.Partition(j.Partitions[0])
	if partition == nil {
		return
	}
	outside := func(node string) bool { return !slices.Contains(partition.Nodes, node) }
	var out []string
	for _, node := range t.cluster.Nodes {
		if (node.Down || node.Drain) && !outside(node.Name) {
			out = append(out, node.Name)
		}
	}
	if len(out) > 0 {
		t.say("Down or drained: %s. `sinfo -R` says why.", hostlist.Compress(out))
	}
	for _, r := range t.cluster.Reservations {
		nodes := slices.DeleteFunc(slices.Clone(r.Nodes), outside)
		reaches := !j.TimeLimit.Finite() || t.now.Add(j.Real(j.TimeLimit.Span())) > r.Start
		if len(nodes) > 0 && j.Reservation == "" && r.End > t.now && reaches {
			t.say("Reservation %s has %s from %s to %s.", r.Name, hostlist.Compress(nodes), t.dates.Format(r.Start), t.dates.Format(r.End))
			t.tellAccess(j, r.Name)
		}
	}
}

// tellAccess says how to use a reservation, if it would take the job.
func (t *teller) tellAccess(j *job.Job, reservation string) {
	inside := j.Clone()
	inside.Reservation = reservation
	if offline.Admit(t.cluster, inside) == nil {
		t.say("The job may use it: `scontrol update job=%s ReservationName=%s`, or submit with --reservation=%[2]s.", j.Ref(), reservation)
	}
}

// tellGPUPartitions names the other partitions that have the GPUs that a job asks for.
func (t *teller) tellGPUPartitions(j *job.Job) {
	if !slices.ContainsFunc(j.GRES, func(g job.GRESRequest) bool { return g.Name == job.GPU }) {
		return
	}
	switch others := offline.OtherPartitions(t.cluster, j); {
	case others == nil:
	case j.State == job.Pending:
		t.say("%s such GPUs: `scontrol update job=%s Partition=%s` moves it there.", partitionsHave(others), j.Ref(), others[0])
	default:
		t.say("%s such GPUs: submit it with --partition=%s.", partitionsHave(others), others[0])
	}
}

func partitionsHave(names []string) string {
	if len(names) == 1 {
		return "Partition " + names[0] + " has"
	}
	return "Partitions " + strings.Join(names, ", ") + " have"
}
