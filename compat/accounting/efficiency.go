package accounting

import (
	"fmt"
	"io"

	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/compat/unit"
)

// WriteEfficiency writes seff's report on the job of a row, which has its steps.
func WriteEfficiency(out io.Writer, r Row) {
	fmt.Fprintf(out, "Job ID: %d\n", r.ID)
	if index, ok := r.ArrayTask(); ok {
		fmt.Fprintf(out, "Array Job ID: %d_%d\n", r.ArrayID, index)
	}
	fmt.Fprintf(out, "Cluster: %s\nUser/Group: %s/%s\nState: %s", r.View.Site.Cluster, r.User, r.Group, r.State)
	if r.State != job.Pending && r.State != job.Running {
		fmt.Fprintf(out, " (exit code %d)", r.Outcome().Code())
	}
	size := r.Held().Size
	if size.CPUs <= 1 {
		fmt.Fprint(out, "\nCores: 1\n")
	} else {
		fmt.Fprintf(out, "\nNodes: %d\nCores per node: %d\n", size.Nodes, size.CPUs/max(1, size.Nodes))
	}
	if r.State == job.Pending {
		fmt.Fprintln(out, "Efficiency not available for jobs in the PENDING state.")
		return
	}
	writeCPUEfficiency(out, r)
	writeMemoryEfficiency(out, r, jobtext.Size(r.Job))
	if r.State == job.Running {
		fmt.Fprintln(out, "WARNING: Efficiency statistics can only be obtained after the job has ended as seff tool is based on the accounting database data.")
	}
}

// writeCPUEfficiency takes the share from milliseconds, so that it also means
// something for a short job.
func writeCPUEfficiency(out io.Writer, r Row) {
	used := r.CPUUsed()
	cpu, offered := used.UserCPU+used.SystemCPU, cpuTime(r)
	if r.Allocation != nil && r.EndTime != 0 {
		offered = (r.EndTime.Sub(r.StartTime) - r.Suspended) * job.Span(cpuCount(r))
	}
	fmt.Fprintf(out, "CPU Utilized: %s\nCPU Efficiency: %.2f%% of %s core-walltime\nJob Wall-clock time: %s\n",
		unit.Span(cpu+job.Second/2), percent(int64(cpu), int64(offered)), unit.Span(cpuTime(r)), unit.Span(r.Elapsed()))
}

func writeMemoryEfficiency(out io.Writer, r Row, size job.Size) {
	var peak int64
	largest := r
	for _, step := range r.Steps {
		if used := total(step, Resident); used > peak {
			peak, largest.Step = used, step
		}
	}
	limit := size.Memory.Bytes()
	each, holders := "node", size.Nodes
	if r.MemoryPer == job.PerCPU {
		each, holders = "core", size.CPUs
	}
	fmt.Fprintf(out, "Memory Utilized: %s\nMemory Efficiency: %.2f%% of %s (%s/%s)\n",
		bytesText(peak), percent(peak, limit), bytesText(limit), bytesText(limit/int64(max(1, holders))), each)
	if largest.Step == nil {
		return
	}
	if most, average := largest.Used(Resident, Most).Amount, largest.Used(Resident, Average).Amount; most > average {
		fmt.Fprintf(out, "The task which had the largest memory consumption differs by %.2f%% "+
			"from the average task max memory consumption\n", percent(most, average))
	}
}

func percent(part, whole int64) float64 {
	if whole <= 0 {
		return 0
	}
	return 100 * float64(part) / float64(whole)
}

func bytesText(bytes int64) string {
	if bytes == 0 {
		return "0.00 MB"
	}
	size, units := float64(bytes)/1024, "KMGTP"
	for size >= 1024 && len(units) > 1 {
		size, units = size/1024, units[1:]
	}
	return fmt.Sprintf("%.2f %cB", size, units[0])
}
