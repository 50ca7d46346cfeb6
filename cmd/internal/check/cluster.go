package check

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sloop/cmd/internal/offline"
	"sloop/compat/job"
	"sloop/compat/option"
	"sloop/compat/unit"
	"sloop/spool/cluster"
	"sloop/spool/sched"
)

// admit asks the scheduler, over an empty queue, whether the cluster takes the job.
func (r *review) admit(o *option.Options) error {
	if o.Array != nil && o.Array.Tasks.Last() >= r.cluster.MaxArraySize {
		return job.ErrInvalidArray
	}
	if o.SiteRefusal != nil && !r.cluster.Open {
		return o.SiteRefusal
	}
	return offline.Admit(r.cluster, newJob(o))
}

func newJob(o *option.Options) *job.Job {
	return &job.Job{ID: 1, Request: o.Request, Owner: offline.Me(), State: job.Pending}
}

func describeRefusal(err error) string {
	if refusal, ok := errors.AsType[*job.Refusal](err); ok && len(refusal.Details) > 0 {
		return err.Error() + ": " + strings.Join(refusal.Details, "; ")
	}
	return err.Error()
}

func (r *review) addClusterRefusal(o *option.Options, err error) {
	message := describeRefusal(err)
	code, _ := errors.AsType[job.Code](err)
	suspects, fix := r.advise(o, code)
	if strings.Contains(message, "Memory") {
		suspects = "mem mem-per-cpu mem-per-gpu"
	}
	line := cmp.Or(r.lineOfAny(strings.Fields(suspects)...), 1)
	// An unexpanded variable on the line is the better explanation.
	for i, f := range r.findings {
		if f.Line == line && (f.Rule == ruleExpansion || f.Rule == ruleTypography) {
			r.findings[i].Severity = Error
			return
		}
	}
	r.add(line, Error, ruleCluster, message, fix)
}

// advise names the options that are likeliest to have caused a refusal, and what the cluster offers instead.
func (r *review) advise(o *option.Options, code job.Code) (suspects, fix string) {
	c := r.cluster
	if suspects, fix := r.adviseOnName(code); suspects != "" {
		return suspects, fix
	}
	switch code {
	case job.ErrInvalidArray:
		return "array", fmt.Sprintf("write indices from 0 to %d, as in 1-100, 1,3,5 or 0-20:5%%2", c.MaxArraySize-1)
	case job.ErrDependency:
		return "dependency", "write it as in afterok:12:13 or singleton"
	case option.ErrInvalidTRES:
		return "gres tres-per-task tres-bind", "name a resource before its count, as in --gres=gpu:2 or --tres-per-task=gres/gpu=1"
	case option.ErrFrequency:
		return "cpu-freq", "choose among the governors OnDemand, Performance and UserSpace"
	case option.ErrSampling:
		return "acctg-freq", "sample tasks every 1 to 30 seconds"
	case option.ErrInvalidWCKey:
		return "wckey", "leave out the *"
	case job.ErrTooLong:
		return "comment job-name output error chdir", "keep names within 1,024 bytes, and paths within 4,096"
	case job.ErrNotSupported:
		return "requeue external dependency", "remove it"
	case sched.ErrInvalidNodeName, sched.ErrNotInPartition:
		return "nodelist exclude", "`sinfo -N` lists the nodes of each partition"
	case sched.ErrPolicy:
		return "qos time", "ask for less, or for another QOS; `sacctmgr show qos` lists their limits"
	case job.ErrInvalidTimeLimit, sched.ErrTimeMin:
		return "time deadline time-min", "ask for less: " + r.describePartitions(o, func(p *cluster.Partition) string { return "allows " + unit.Limit(p.MaxTime) })
	}
	fix = "ask for what the nodes have: " + r.describePartitions(o, r.describeNodes)
	if others := offline.OtherPartitions(c, newJob(o)); others != nil {
		fix = "write --partition=" + strings.Join(others, " or ") + ", which takes the job, or " + fix
	}
	return "gres gpus gpus-per-node gpus-per-task cpus-per-task ntasks ntasks-per-node nodes constraint", fix
}

// adviseOnName is advise for a name that the cluster lacks. For any other error it returns "".
func (r *review) adviseOnName(err error) (suspects, fix string) {
	c := r.cluster
	among := func(names []string) string {
		if len(names) == 0 {
			return "remove it: the cluster has none"
		}
		return "choose among " + strings.Join(names, ", ")
	}
	switch code, _ := errors.AsType[job.Code](err); code {
	case sched.ErrInvalidPartition, sched.ErrNoPartition:
		return "partition", among(offline.Partitions(c))
	case sched.ErrInvalidAccount:
		return "account", among(offline.MyAccounts(c))
	case sched.ErrInvalidQOS:
		return "qos", among(offline.QOSes(c))
	case sched.ErrInvalidFeature, sched.ErrInvalidPreference:
		return "constraint prefer", among(offline.Features(c))
	case sched.ErrInvalidLicense:
		return "licenses", among(offline.Licenses(c))
	case sched.ErrInvalidReservation, sched.ErrReservationAccess:
		return "reservation", among(offline.Reservations(c))
	}
	return "", ""
}

// describePartitions says something of the partitions that the job names, or else of the default one.
func (r *review) describePartitions(o *option.Options, describe func(*cluster.Partition) string) string {
	var parts []string
	for i := range r.cluster.Partitions {
		if p := &r.cluster.Partitions[i]; slices.Contains(o.Partitions, p.Name) || len(o.Partitions) == 0 && p.Default || r.cluster.AnyPartition {
			parts = append(parts, "partition "+p.Name+" "+describe(p))
		}
	}
	return strings.Join(parts, "; ")
}

func (r *review) describeNodes(p *cluster.Partition) string {
	var shapes []string
	counts := map[string]int{}
	for _, name := range p.Nodes {
		node := r.cluster.Node(name)
		shape := fmt.Sprintf("%d CPUs, %s", node.CPUs, unit.Memory(node.Memory))
		for _, gres := range node.GRES {
			shape += ", " + gres.String()
		}
		counts[shape]++
		if counts[shape] == 1 {
			shapes = append(shapes, shape)
		}
	}
	for i, shape := range shapes {
		shapes[i] = fmt.Sprintf("%d x (%s)", counts[shape], shape)
	}
	text := "has " + strings.Join(shapes, " and ")
	if p.MaxNodes > 0 {
		text += fmt.Sprintf(", of which a job gets at most %d", p.MaxNodes)
	}
	return text
}
