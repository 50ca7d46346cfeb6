package filter

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/compat/option"
	"sloop/compat/unit"
)

// field is one thing that a filter is told of a job. The empty value is one that was not given.
type field struct {
	name  string
	value string
	// set is nil where the filter cannot change it.
	set func(string) error
}

var errBadValue = errors.New("bad value")

// fieldsOf has no count of nodes, tasks or CPUs to set: the command has put those in the job's variables already.
func fieldsOf(r *job.Request, owner job.Owner) []field {
	array := ""
	if r.Array != nil {
		array = r.Array.Tasks.String()
	}
	return []field{
		{"user", owner.User, nil},
		{"group", owner.Group, nil},
		{"command", [...]string{job.Batch: "sbatch", job.Salloc: "salloc", job.Srun: "srun"}[r.Kind], nil},
		{"work_dir", r.WorkDir, nil},
		{"array", array, nil},
		{"nodes", number(r.MinNodes), nil},
		{"ntasks", number(r.Tasks), nil},
		{"ntasks_per_node", number(r.TasksPerNode), nil},
		{"cpus_per_task", number(r.CPUsPerTask), nil},
		{"gpus", number(gpus(r)), nil},
		text("name", &r.Name), text("account", &r.Account), text("qos", &r.QOS), text("reservation", &r.Reservation),
		text("comment", &r.Comment), text("constraint", &r.Constraint), text("exclude", &r.Exclude), text("mail_user", &r.MailUser),
		{"partition", strings.Join(r.Partitions, ","), func(value string) error {
			r.Partitions = strings.FieldsFunc(value, func(c rune) bool { return c == ',' })
			return nil
		}},
		timeLimit(r), memory("mem", r, job.PerNode), memory("mem_per_cpu", r, job.PerCPU), gres(r),
		{"licenses", jobtext.LicenseList(r.Licenses), func(value string) (err error) {
			delete(r.Notes, job.NoteLicenses)
			r.Licenses, err = option.ParseLicenses(value)
			return err
		}},
		{"nice", number(r.Nice), func(value string) error {
			nice, err := strconv.ParseInt(cmp.Or(value, "0"), 10, 32)
			r.Nice = int32(nice)
			return err
		}},
		flag("hold", &r.StartHeld, true, false),
		flag("exclusive", &r.Sharing, job.Exclusive, job.ShareDefault),
		flag("no_requeue", &r.Requeue, job.No, job.Unset),
	}
}

func number[T ~int | ~int32 | ~int64 | ~uint32](n T) string {
	if n == 0 {
		return ""
	}
	return strconv.FormatInt(int64(n), 10)
}

func text(name string, target *string) field {
	return field{name, *target, func(value string) error { *target = value; return nil }}
}

func flag[T comparable](name string, target *T, on, off T) field {
	f := field{name: name, set: func(value string) error {
		switch value {
		case "1":
			*target = on
		case "0", "":
			*target = off
		default:
			return errBadValue
		}
		return nil
	}}
	if *target == on {
		f.value = "1"
	}
	return f
}

func timeLimit(r *job.Request) field {
	return field{"time", number(r.TimeLimit), func(value string) error {
		limit, ok := unit.ParseMinutes(value)
		switch {
		case value == "":
			limit = 0
		case value == number(job.Unlimited): // as which the filter reads it, so that it can compare
			limit = job.Unlimited
		case !ok:
			return errBadValue
		}
		r.TimeLimit = limit
		return nil
	}}
}

func memory(name string, r *job.Request, per job.Scope) field {
	f := field{name: name, set: func(value string) error {
		switch amount, ok := unit.ParseMegabytes(value); {
		case value == "" && r.MemoryPer == per:
			r.Memory, r.MemoryPer = 0, 0
		case value == "":
		case !ok:
			return errBadValue
		default:
			r.Memory, r.MemoryPer = amount, per
		}
		return nil
	}}
	if r.MemoryPer == per {
		f.value = cmp.Or(number(r.Memory), "0")
	}
	return f
}

// gres is what the job asks of each node.
func gres(r *job.Request) field {
	var items []string
	for _, g := range r.GRES {
		if g.Per == job.PerNode {
			items = append(items, strings.TrimPrefix(g.Text, "gres/"))
		}
	}
	return field{"gres", strings.Join(items, ","), func(value string) error {
		asked, err := option.ParseGRES(value, job.PerNode)
		r.GRES = append(slices.DeleteFunc(r.GRES, func(g job.GRESRequest) bool { return g.Per == job.PerNode }), asked...)
		return err
	}}
}

// gpus is the least number that the job gets, however it asks for them.
func gpus(r *job.Request) (total int64) {
	byType := map[string]int64{}
	for _, g := range r.GRES {
		if g.Name == job.GPU {
			times := map[job.Scope]int{job.PerNode: r.MinNodes, job.PerSocket: r.MinNodes, job.PerTask: r.Tasks}[g.Per]
			byType[g.Type] = max(byType[g.Type], g.Count*int64(max(1, times)))
		}
	}
	for _, count := range byType {
		total += count
	}
	return total
}
