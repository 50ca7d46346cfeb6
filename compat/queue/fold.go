package queue

import (
	"slices"
	"strings"

	"sloop/compat/job"
	"sloop/compat/jobtext"
)

// kin is what a pending task must share with its array's waiting tasks, to be
// shown in their row.
type kin struct {
	array            job.ID
	name, partitions string
}

func kinOf(r Row) (k kin, pending bool) {
	if r.ArrayID == 0 || r.ShownState() != job.Pending {
		return kin{}, false
	}
	return kin{r.ArrayID, r.Name, jobtext.Partitions(r.Job)}, true
}

// fold takes the pending tasks that have records of their own, as after a hold or
// an update, back into the row of their array's waiting tasks.
func fold(rows []Row) []Row {
	folded := map[kin][]*job.Job{}
	for _, r := range rows {
		if k, pending := kinOf(r); pending && r.Unsplit {
			folded[k] = nil
		}
	}
	if len(folded) == 0 {
		return rows
	}
	kept := rows[:0]
	for _, r := range rows {
		k, pending := kinOf(r)
		if tasks, hasRow := folded[k]; pending && hasRow && !r.Unsplit {
			folded[k] = append(tasks, r.Job)
		} else {
			kept = append(kept, r)
		}
	}
	for i, r := range kept {
		if k, _ := kinOf(r); folded[k] != nil {
			kept[i].Job = withTasks(r.Job, folded[k])
		}
	}
	return kept
}

// withTasks adds tasks, and their reasons, to the record of an array's waiting
// ones. Slurm then lists the indices without their stride or throttle.
func withTasks(waiting *job.Job, tasks []*job.Job) *job.Job {
	indices, reasons := slices.Collect(waiting.ArrayTasks.All()), []string{jobtext.Reason(waiting)}
	for _, task := range tasks {
		indices = append(indices, task.ArrayTasks.First())
		if reason := jobtext.Reason(task); !slices.Contains(reasons, reason) {
			reasons = append(reasons, reason)
		}
	}
	j := waiting.Clone()
	j.Array, j.ArrayTasks, j.ReasonDetail = nil, job.IndicesOf(indices), strings.Join(reasons, ",")
	return j
}
