package layout

import (
	"cmp"
	"os"
	"strconv"
	"strings"

	"sloop/compat/job"
)

// Inside identifies the job whose processes a command runs among.
type Inside struct {
	Job        job.ID
	Supervisor job.SupervisorID
}

// SiteEntries is the whole environment of a program that the dispatcher runs for the site,
// whose own commands must find s and its cluster's file.
func (s Spool) SiteEntries(config string) []string {
	return []string{
		"PATH=" + s.Bin() + ":" + cmp.Or(os.Getenv("PATH"), "/usr/local/bin:/usr/bin:/bin"), "HOME=" + os.Getenv("HOME"),
		SpoolVariable + "=" + string(s), ConfigVariable + "=" + config,
	}
}

// JobEntries returns the environment entries that lead a job's commands back to s.
func (s Spool) JobEntries(in Inside) []string {
	return []string{
		SpoolVariable + "=" + string(s),
		JobVariable + "=" + in.Job.String() + ":" + string(in.Supervisor) + ":" + string(s),
	}
}

// Enclosing returns the job of s that this process runs in, if there is one.
func (s Spool) Enclosing() (Inside, bool) {
	parts := strings.SplitN(os.Getenv(JobVariable), ":", 3)
	if len(parts) != 3 || parts[2] != string(s) {
		return Inside{}, false
	}
	id, err := strconv.ParseUint(parts[0], 10, 32)
	return Inside{Job: job.ID(id), Supervisor: job.SupervisorID(parts[1])}, err == nil
}
