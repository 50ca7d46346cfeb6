package jobtext

import (
	"strings"

	"sloop/compat/job"
	"sloop/compat/unit"
)

// Switches reads the job's --switches=COUNT[@WAIT].
func Switches(j *job.Job) (count int64, wait job.Span) {
	countText, waitText, _ := strings.Cut(j.Notes[job.NoteSwitches], "@")
	count, _, _ = unit.LeadingInt(countText)
	wait, _ = unit.ParseSpan(waitText)
	return count, wait
}

// BootDelay reads the job's --delay-boot.
func BootDelay(j *job.Job) job.Span {
	delay, _ := unit.ParseSpan(j.Notes[job.NoteDelayBoot])
	return delay
}

// Reboots reports whether the job asked for --reboot.
func Reboots(j *job.Job) bool {
	_, asked := j.Notes[job.NoteReboot]
	return asked
}
