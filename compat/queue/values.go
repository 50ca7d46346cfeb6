package queue

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"sloop/compat/filename"
	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/compat/report"
	"sloop/compat/unit"
)

type value = func([]byte, Row) []byte

const notApplicable = "N/A"

// textOr shows a job's string, or else a word for its absence.
func textOr(absent string, get func(*job.Job) string) value {
	return func(b []byte, r Row) []byte { return append(b, cmp.Or(get(r.Job), absent)...) }
}

// countOr shows a number, or else a word for zero.
func countOr(absent string, get func(Row) int) value {
	return func(b []byte, r Row) []byte {
		if n := get(r); n != 0 {
			return report.AppendNumber(b, n)
		}
		return append(b, absent...)
	}
}

func noteOr(absent string, note job.Note) value {
	return textOr(absent, func(j *job.Job) string { return j.Notes[note] })
}

func flag(get func(Row) bool) value {
	return func(b []byte, r Row) []byte {
		if get(r) {
			return append(b, '1')
		}
		return append(b, '0')
	}
}

func date(get func(*job.Job) job.Time) value {
	return func(b []byte, r Row) []byte { return r.appendDate(b, get(r.Job)) }
}

func (r Row) appendDate(b []byte, moment job.Time) []byte {
	if moment == 0 {
		return append(b, notApplicable...)
	}
	return r.view.dates.Append(b, moment)
}

func duration(get func(Row) job.Span) value {
	return func(b []byte, r Row) []byte {
		if span := get(r); span >= 0 {
			return unit.AppendShortSpan(b, span)
		}
		return append(b, "INVALID"...)
	}
}

func tresPer(scope job.Scope) value {
	return textOr(notApplicable, func(j *job.Job) string { return jobtext.TRESPer(j, scope) })
}

func (r Row) appendSize(b []byte, size job.Megabytes) []byte {
	return jobtext.Units{Unconverted: r.view.query.Unconverted}.Append(b, float64(size), unit.Mega)
}

// idBuffer is the room that Slurm has for an id, unless a TaskLimit was given.
const idBuffer = 31

func appendID(b []byte, r Row) []byte {
	start := len(b)
	b = jobtext.AppendID(b, r.Job, r.view.tasks)
	if r.view.query.TaskLimit == nil {
		return b[:min(len(b), start+idBuffer)]
	}
	return b
}

func appendTasks(b []byte, r Row) []byte {
	if r.ArrayID == 0 {
		return append(b, notApplicable...)
	}
	return jobtext.AppendTasks(b, r.Job, r.view.tasks)
}

func appendHetOffset(b []byte, r Row) []byte {
	if r.HetID == 0 {
		return append(b, notApplicable...)
	}
	return report.AppendNumber(b, r.HetOffset())
}

func appendReasonOrNodes(b []byte, r Row) []byte {
	switch r.ShownState() {
	case job.Pending, job.SpecialExit, job.ResvDelHold, job.Failed, job.Timeout, job.OutOfMemory, job.Deadline:
		return append(append(append(b, '('), jobtext.Reason(r.Job)...), ')')
	}
	return append(b, nodeList(r)...)
}

func nodeList(r Row) string { return jobtext.NodeList(jobtext.Shares(r.Job)) }

func plannedNodes(j *job.Job) string {
	if j.State != job.Pending {
		return ""
	}
	return hostlist.CompressSorted(j.PlannedNodes)
}

func startOf(r Row) job.Time { return jobtext.Start(r.Job, r.view.Now) }

// never is the end of a job that has no limit.
const never job.Time = math.MaxInt64

func endOf(r Row) job.Time {
	if r.TimeLimit == job.Unlimited && startOf(r) != 0 && r.EndTime == 0 {
		return never
	}
	return jobtext.End(r.Job, r.view.Now).Whole()
}

func appendEnd(b []byte, r Row) []byte {
	if endOf(r) == never {
		return append(b, "NONE"...)
	}
	return r.appendDate(b, endOf(r))
}

func appendComment(b []byte, r Row) []byte {
	if !r.HasComment() {
		return append(b, report.Null...)
	}
	return append(b, r.Comment...)
}

func timeUsed(r Row) job.Span { return r.Elapsed(r.view.Now) }

func timeLimit(r Row) job.Span { return unit.LimitSpan(r.TimeLimit) }

func timeLeft(r Row) job.Span {
	if !r.TimeLimit.Finite() {
		return timeLimit(r)
	}
	return r.Real(timeLimit(r)).Whole() - timeUsed(r)
}

func secondsPending(r Row) int64 {
	until := r.view.Now
	if r.State != job.Pending {
		until = startOf(r)
	}
	return until.Unix() - r.SubmitTime.Unix()
}

func priority(r Row) uint32 { return jobtext.Priority(r.Job) }

func appendPriorityFraction(b []byte, r Row) []byte {
	return strconv.AppendFloat(b, float64(priority(r))/math.MaxUint32, 'f', 14, 64)
}

func appendTRES(b []byte, r Row) []byte {
	if r.Allocation == nil {
		return append(b, jobtext.AskedTRES(r.Job).String()...)
	}
	return append(b, jobtext.HeldTRES(r.Job).String()...)
}

func sockets(r Row) int { return jobtext.Topology(r.Job).SocketsPerNode }
func cores(r Row) int   { return jobtext.Topology(r.Job).CoresPerSocket }
func threads(r Row) int { return jobtext.Topology(r.Job).ThreadsPerCore }

func appendTopology(b []byte, r Row) []byte {
	b = append(countOr("*", sockets)(b, r), ':')
	b = append(countOr("*", cores)(b, r), ':')
	return countOr("*", threads)(b, r)
}

func cpuCount(r Row) int { return jobtext.Size(r.Job).CPUs }

func taskCount(r Row) int64 {
	if !jobtext.HasTaskCount(r.Job) {
		return jobtext.NoValue
	}
	return int64(jobtext.TaskCount(r.Job))
}

func switchCount(r Row) int64 {
	count, _ := jobtext.Switches(r.Job)
	return count
}

func switchWait(r Row) job.Span {
	_, wait := jobtext.Switches(r.Job)
	return wait
}

func profile(j *job.Job) string {
	kinds := strings.Split(strings.ToLower(j.Notes[job.NoteProfile]), ",")
	for i, kind := range kinds {
		if kind != "" {
			kinds[i] = strings.ToUpper(kind[:1]) + kind[1:]
		}
	}
	return strings.Join(kinds, ",")
}

func streams(r Row) filename.Streams { return jobtext.Streams(r.Job, r.view.query.ExpandPatterns) }
