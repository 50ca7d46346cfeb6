package scancel

import (
	"os"
	"slices"
	"strings"

	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/jobtext"
)

// filter chooses jobs. What is set must all match.
type filter struct {
	account, partition, qos, reservation, wckey string

	name  *string
	state job.State
	// user and nodeList are as typed, and uid and nodes what they came to.
	user, nodeList string
	uid            *job.UID
	nodes          map[string]bool
}

func (f *filter) setNodes(list string) (err error) {
	f.nodeList = list
	if strings.Contains(list, "/") {
		text, err := os.ReadFile(list)
		if err != nil {
			return err
		}
		list = string(text)
	}
	f.nodes, err = hostlist.Set(list)
	return err
}

func (f *filter) isSet() bool {
	return f.uid != nil || f.name != nil || f.nodes != nil || f.String() != ""
}

func (f *filter) matches(j *job.Job) bool {
	is := func(want, have string) bool { return want == "" || want == have }
	return is(f.account, j.Account) && is(f.partition, jobtext.Partitions(j)) && is(f.qos, j.QOS) &&
		is(f.reservation, j.Reservation) && is(f.wckey, j.Notes[job.NoteWCKey]) &&
		(f.state == "" || f.state == j.State) &&
		(f.name == nil || *f.name == j.Name) &&
		(f.uid == nil || *f.uid == j.UID) &&
		(f.nodes == nil || slices.ContainsFunc(jobtext.Shares(j), func(s job.Share) bool { return f.nodes[s.Node] }))
}

// String lists the conditions as Slurm does when no job meets them.
func (f *filter) String() string {
	name := ""
	if f.name != nil {
		name = *f.name
	}
	var text strings.Builder
	for _, pair := range [][2]string{
		{"account", f.account}, {"job_name", name}, {"nodelist", f.nodeList}, {"partition", f.partition},
		{"qos", f.qos}, {"reservation", f.reservation}, {"state", string(f.state)}, {"user_name", f.user}, {"wckey", f.wckey},
	} {
		if pair[1] != "" {
			text.WriteString(pair[0] + "=" + pair[1] + " ")
		}
	}
	return text.String()
}
