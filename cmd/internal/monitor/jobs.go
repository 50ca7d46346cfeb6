package monitor

import (
	"strconv"

	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/compat/unit"
)

// column is one of the queue's, which a screen of at least some width has.
type column struct {
	heading     string
	width, from int
	justify     func(style, string, int) span
	value       func(*job.Job) string
}

func (b *board) columns(width int) []column {
	spare := min(12, max(0, width-110)/4)
	return []column{
		{"JOBID", 9 + spare/2, 0, left, label},
		{"NAME", 10 + spare, 0, left, func(j *job.Job) string { return j.Name }},
		{"USER", 8, 70, left, func(j *job.Job) string { return j.User }},
		{"PARTITION", 9, 110, left, jobtext.Partitions},
		{"CPUS", 4, 100, right, func(j *job.Job) string { return strconv.Itoa(jobtext.Size(j).CPUs) }},
		{"GPUS", 4, 100, right, func(j *job.Job) string { return strconv.Itoa(jobtext.Size(j).GPUs) }},
		{"ST", 3, 0, left, func(j *job.Job) string { return j.ShownState().Code() }},
		{"TIME", 10, 0, right, func(j *job.Job) string { return string(unit.AppendShortSpan(nil, j.Elapsed(b.now))) }},
		{"NODES/REASON", 13 + spare, 0, left, whereOrWhy},
	}
}

func whereOrWhy(j *job.Job) string {
	switch {
	case j.State == job.Pending:
		return "(" + jobtext.Reason(j) + ")"
	case j.State == job.Failed && j.Exit.Signal() != 0:
		return "(SIG" + unit.SignalName(j.Exit.Signal()) + ")"
	case j.State == job.Failed:
		return "(exit " + strconv.Itoa(j.Exit.Code()) + ")"
	}
	return jobtext.NodeList(jobtext.Shares(j))
}

func stateStyle(j *job.Job) style {
	switch j.State {
	case job.Running:
		return green
	case job.Pending, job.Suspended:
		return yellow
	case job.Completed, job.Cancelled:
		return plain
	}
	return red
}

// jobLines has a heading, and a line for each of jobs.
func (b *board) jobLines(jobs []*job.Job, width int) []line {
	lines := make([]line, 1+len(jobs))
	for _, c := range b.columns(width) {
		if width < c.from {
			continue
		}
		lines[0] = append(lines[0], c.justify(bold, c.heading, c.width))
		for i, j := range jobs {
			colour := plain
			if c.heading == "ST" {
				colour = stateStyle(j)
			}
			lines[1+i] = append(lines[1+i], c.justify(colour, c.value(j), c.width))
		}
	}
	if t := newTimeline(jobs, b.now, width-lines[0].width()); t.width >= narrowestTimeline {
		lines[0] = append(lines[0], styled(bold, t.scale()))
		for i, j := range jobs {
			lines[1+i] = append(lines[1+i], styled(stateStyle(j), t.bar(j)))
		}
	}
	if len(jobs) == 0 {
		lines = append(lines, line{styled(plain, "The queue is empty.")})
	}
	return lines
}
