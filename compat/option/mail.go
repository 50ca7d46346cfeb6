package option

import (
	"cmp"
	"strings"

	"sloop/compat/job"
	"sloop/compat/release"
)

// mailEvents is in the order in which Slurm shows them.
var mailEvents = [...]struct {
	name  string
	event job.MailType
}{
	{"ARRAY_TASKS", job.MailArrayTasks}, {"INVALID_DEPEND", job.MailInvalidDepend}, {"BEGIN", job.MailBegin},
	{"END", job.MailEnd}, {"FAIL", job.MailFail}, {"REQUEUE", job.MailRequeue}, {"STAGE_OUT", job.MailStageOut},
	{"TIME_LIMIT_50", job.MailTimeLimit50}, {"TIME_LIMIT_80", job.MailTimeLimit80},
	{"TIME_LIMIT_90", job.MailTimeLimit90}, {"TIME_LIMIT", job.MailTimeLimit},
}

// ParseMailType reads a list of events. Unknown words pass, if any word is known.
func ParseMailType(text string) (events job.MailType, ok bool) {
	for _, word := range commaList(strings.ToUpper(text)) {
		switch word {
		case "NONE":
			return 0, true
		case "ALL":
			events |= job.MailInvalidDepend | job.MailBegin | job.MailEnd | job.MailFail | job.MailRequeue | job.MailStageOut
		}
		for _, known := range mailEvents {
			if known.name == word {
				events |= known.event
			}
		}
	}
	return events, events != 0
}

// FormatMailType lists events as scontrol does.
func FormatMailType(events job.MailType) string {
	var names []string
	for _, known := range mailEvents {
		if events&known.event != 0 {
			names = append(names, known.name)
		}
	}
	return cmp.Or(strings.Join(names, ","), "NONE")
}

func (o *Options) setMailType(text string) error {
	events, ok := ParseMailType(text)
	if !ok {
		return invalid("mail-type")
	}
	if !o.has(release.ReplacesMailType) {
		events |= o.MailType
	}
	o.MailType = events
	return nil
}
