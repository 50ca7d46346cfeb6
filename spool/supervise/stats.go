package supervise

import (
	"fmt"
	"path/filepath"
	"strings"

	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/compat/unit"
)

// statsPath is beside the job's output, unless that is a device.
func (a *attempt) statsPath() string {
	dir := filepath.Dir(a.log.paths.Stdout)
	if dir == "/dev" {
		dir = a.job().WorkDir
	}
	return dir + "/slurm-" + a.job().ID.String() + ".stats"
}

// stats sums up for the job's owner what it had and what it used.
func (a *attempt) stats() string {
	j, result := a.job(), &a.result
	records := []*job.Step{result.Batch}
	for _, report := range a.status.Steps {
		records = append(records, report.Step)
	}
	var cpu job.Span
	var peak int64
	for _, record := range records {
		cpu += record.UserCPU + record.SystemCPU
		peak = max(peak, record.PeakMemory, record.MaxRSS)
	}
	size, elapsed := job.Total(j.Allocation.Shares), job.SpanOf(a.clock.read())
	memory := fmt.Sprintf("%.1f MB", float64(peak)/(1<<20))
	if size.Memory > 0 {
		memory += fmt.Sprintf(" of %d MB (%.0f%%)", size.Memory, 100*float64(peak)/float64(size.Memory.Bytes()))
	}
	const moment = "2006-01-02T15:04:05"
	var text strings.Builder
	for _, row := range [][2]string{
		{"Job", j.Label()},
		{"Name", j.Name},
		{"User", j.User},
		{"Partition", strings.Join(j.Partitions, ",")},
		{"State", string(result.State)},
		{"Exit code", string(jobtext.AppendExit(nil, result.Exit))},
		{"Nodes", hostlist.Compress(job.NodeNames(j.Allocation.Shares))},
		{"CPUs", fmt.Sprint(size.CPUs)},
		{"GPUs", fmt.Sprint(size.GPUs)},
		{"Submitted", j.SubmitTime.Time().Format(moment)},
		{"Started", j.StartTime.Time().Format(moment)},
		{"Ended", result.EndTime.Time().Format(moment)},
		{"Run time", string(unit.AppendSpan(nil, elapsed))},
		{"CPU time", fmt.Sprintf("%s (%.0f%% of its CPUs)", unit.AppendSpan(nil, cpu), 100*float64(cpu)/float64(max(1, elapsed*job.Span(size.CPUs))))},
		{"Peak memory", memory},
	} {
		fmt.Fprintf(&text, "%-12s %s\n", row[0]+":", row[1])
	}
	return text.String()
}
