package monitor

import (
	"strconv"
	"strings"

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

// timeline lays jobs out from now to a horizon.
type timeline struct {
	now     job.Time
	horizon job.Span
	width   int
}

const narrowestTimeline = 12

// newTimeline takes the nearest round horizon, up to a week, by which the jobs
// have ended. Those that wait for a --begin far ahead do not stretch it.
func newTimeline(jobs []*job.Job, now job.Time, width int) timeline {
	const longest = 7 * job.Day
	var reach job.Span
	for _, j := range jobs {
		if start := jobtext.Start(j, now); !j.State.Ended() && start != 0 && start.Sub(now) < longest {
			reach = max(reach, start.Sub(now)+1, jobtext.End(j, now).Sub(now))
		}
	}
	for _, minutes := range []job.Minutes{2, 10, 30, 60, 2 * 60, 4 * 60, 8 * 60, 12 * 60, 24 * 60, 48 * 60, 96 * 60} {
		if reach <= minutes.Span() {
			return timeline{now, minutes.Span(), width}
		}
	}
	return timeline{now, longest, width}
}

func (t timeline) scale() string {
	middle, end := ahead(t.horizon/2), ahead(t.horizon)
	scale := []byte("now" + strings.Repeat(" ", t.width-len("now")-len(end)) + end)
	if t.width >= 20 {
		copy(scale[t.width/2-1:], middle)
	}
	return string(scale)
}

func ahead(span job.Span) string {
	size, name := job.Minute, "m"
	if span%job.Day == 0 {
		size, name = job.Day, "d"
	} else if span%job.Hour == 0 {
		size, name = job.Hour, "h"
	}
	return "+" + strconv.FormatInt(int64(span/size), 10) + name
}

// bar marks the time that a job has left, or is planned for. An arrow ends one
// that goes on past the horizon.
func (t timeline) bar(j *job.Job) string {
	start, end := jobtext.Start(j, t.now), jobtext.End(j, t.now)
	if j.State.Ended() || start == 0 {
		return ""
	}
	cell := func(moment job.Time) int {
		return int(min(max(0, moment.Sub(t.now)), t.horizon) * job.Span(t.width) / t.horizon)
	}
	mark := "="
	if j.State != job.Running {
		mark = "-"
	}
	first := min(cell(start), t.width-1)
	if end == 0 || end.Sub(t.now) > t.horizon {
		return strings.Repeat(" ", first) + strings.Repeat(mark, t.width-1-first) + ">"
	}
	return strings.Repeat(" ", first) + strings.Repeat(mark, max(1, cell(end)-first))
}
