package monitor

import (
	"strconv"
	"strings"

	"sloop/compat/job"
	"sloop/compat/jobtext"
)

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
