package monitor

import (
	"slices"
	"strings"

	"sloop/compat/filename"
	"sloop/compat/job"
	"sloop/spool/logtail"
)

// log is the end of a job's output, being read.
type log struct {
	job   *job.Job
	lines []line
	// back is how far the reader has scrolled from the end. At 0, the view follows.
	back int
}

const logLines = 1000

// read takes the end of the job's output, and of its errors where those go
// elsewhere. It leaves the text alone while the reader has scrolled back.
func (l *log) read(queue []*job.Job) {
	if i := slices.IndexFunc(queue, func(j *job.Job) bool { return j.ID == l.job.ID }); i >= 0 {
		l.job = queue[i]
	}
	switch {
	case l.back > 0:
	case l.job.Kind != job.Batch:
		l.lines = []line{{styled(yellow, "This job has no log: its output goes to the command that made it.")}}
	case l.job.Allocation == nil:
		l.lines = []line{{styled(yellow, "This job has not started.")}}
	default:
		paths := filename.Paths(l.job)
		l.lines = nil
		for _, path := range slices.Compact([]string{paths.Stdout, paths.Stderr}) {
			l.add(path)
		}
	}
}

func (l *log) add(path string) {
	l.lines = append(l.lines, line{styled(bold, "==> "+path+" <==")})
	texts := logtail.Lines(path, logLines)
	if len(texts) == 0 {
		l.lines = append(l.lines, line{styled(yellow, "It is empty, or cannot be read.")})
	}
	for _, text := range texts {
		l.lines = append(l.lines, line{styled(plain, asSeen(text))})
	}
}

// asSeen keeps the last drawing of a line that a progress bar has redrawn, and
// drops its colours.
func asSeen(text string) string {
	text = strings.TrimRight(text, "\r")
	pieces := strings.Split(text[strings.LastIndexByte(text, '\r')+1:], "\x1b[")
	for i := 1; i < len(pieces); i++ {
		rest := strings.TrimLeft(pieces[i], "0123456789;?")
		pieces[i] = rest[min(1, len(rest)):]
	}
	return strings.ReplaceAll(strings.Join(pieces, ""), "\t", "    ")
}

// draw has a title, and at most room lines more.
func (l *log) draw(width, room int) []line {
	l.back = max(0, min(l.back, len(l.lines)-room))
	end := len(l.lines) - l.back
	title := line{styled(plain, "Job "+label(l.job)+" ("+l.job.Name+"): "+string(l.job.ShownState()))}
	return append([]line{title.restyled(reverse, width)}, l.lines[max(0, end-room):end]...)
}
