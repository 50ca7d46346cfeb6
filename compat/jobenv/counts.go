package jobenv

import (
	"strconv"

	"sloop/compat/job"
)

// PerNode writes a count for each node as Slurm does, as in "2(x3),1".
func PerNode(counts []int) string {
	var text []byte
	for len(counts) > 0 {
		run := 1
		for run < len(counts) && counts[run] == counts[0] {
			run++
		}
		if len(text) > 0 {
			text = append(text, ',')
		}
		text = strconv.AppendInt(text, int64(counts[0]), 10)
		if run > 1 {
			text = append(strconv.AppendInt(append(text, "(x"...), int64(run), 10), ')')
		}
		counts = counts[run:]
	}
	return string(text)
}

// List writes numbers with commas between them.
func List(numbers []int) string {
	var text []byte
	for i, number := range numbers {
		if i > 0 {
			text = append(text, ',')
		}
		text = strconv.AppendInt(text, int64(number), 10)
	}
	return string(text)
}

// CPUsPerNode writes, as PerNode does, the CPUs of each share that j uses.
func CPUsPerNode(j *job.Job, shares []job.Share) string {
	return perShare(shares, func(s job.Share) int { return s.UsableCPUs(&j.Resources) })
}

func perShare(shares []job.Share, count func(job.Share) int) string {
	counts := make([]int, len(shares))
	for i, share := range shares {
		counts[i] = count(share)
	}
	return PerNode(counts)
}
