// Package why is `sloop why`, which says in plain sentences why a job waits or why it
// ended, and how it was adapted.
package why

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"sloop/cmd/internal/check"
	"sloop/cmd/internal/cli"
	"sloop/compat/getopt"
	"sloop/compat/job"
	"sloop/compat/message"
	"sloop/compat/unit"
	"sloop/spool/cluster"
	"sloop/spool/wire"
)

// Command is `sloop why`.
var Command = &cli.Command{Name: "why", Summary: "say why a job waits, or why it ended", Manual: manual, Run: run}

var options = []getopt.Option[struct{}]{{Long: "help", Short: 'h'}, {Long: "usage"}}

var syntax = cli.Syntax[struct{}]{Options: options, Manual: manual}

func manual() *getopt.Manual {
	return &getopt.Manual{
		Synopsis: []string{"[JOB]..."},
		Description: "Say why a job waits, who is in its way and until when; or why it ended, and which option to change.\n\n" +
			"With no JOB, take the last that you submitted. What went wrong inside a job is told even if it completed, " +
			"and so are the #SBATCH lines that sbatch passed over.\n\n" +
			"Each way in which the job was adapted to this host is listed too. " +
			"For an array, the tasks are counted by state, and the first in each state is explained.",
		Options: getopt.Rows(options),
		Operand: getopt.Jobs,
		Examples: []getopt.Example{
			{Command: "sloop why", Help: "Explain your last job."},
			{Command: "sloop why 12", Help: "Explain job 12."},
			{Command: "sloop why 12_3", Help: "Explain one task of an array."},
		},
	}
}

// teller is one run of the command.
type teller struct {
	call    *cli.Call
	client  *wire.Client
	cluster *cluster.Cluster
	dates   unit.DateFormat
	now     job.Time
	// told is set once a job has been explained.
	told bool
}

func run(call *cli.Call) int {
	operands, status, done := syntax.Parse(call, &struct{}{})
	if done {
		return status
	}
	client, err := wire.NewClient()
	if err != nil {
		return call.Fail("", err)
	}
	state, err := wire.Cluster.Do(client, &wire.None{})
	if err != nil {
		return call.Fail("", err)
	}
	t := teller{call: call, client: client, cluster: &state.Cluster, dates: call.DateFormat(), now: job.TimeOf(cli.Now())}
	if len(operands) == 0 {
		last, err := t.lastJob()
		if err != nil {
			return call.Fail("", err)
		}
		operands = []string{last.String()}
	}
	for _, operand := range operands {
		if err := t.tellAbout(operand); err != nil {
			status = call.Fail("", err)
		}
	}
	return status
}

// lastJob finds the user's latest submission. It looks further back only if it must, as history can be long.
func (t *teller) lastJob() (job.ID, error) {
	var last *job.Job
	for _, since := range []job.Time{t.now.Add(-job.Day), t.now.Add(-30 * job.Day), 0} {
		err := wire.History.Each(t.client, &wire.HistoryFilter{UIDs: []job.UID{job.UID(os.Geteuid())}, Since: since}, func(j *job.Job) error {
			if last == nil || j.Family() > last.Family() {
				last = j
			}
			return nil
		})
		if err != nil {
			return 0, err
		}
		if last != nil && last.SubmitTime >= since {
			return last.Family(), nil
		}
	}
	return 0, errors.New("you have submitted no job yet")
}

// cohort is the records of one array that are in one state and alike in being faulty, or else a single job.
type cohort struct {
	first *job.Job
	count int
}

// faulty reports whether a job looks better than it went.
func faulty(j *job.Job) bool { return j.State == job.Completed && len(j.Findings.Faults()) > 0 }

func (t *teller) tellAbout(operand string) error {
	ref, err := job.ParseRef(operand)
	if err != nil {
		return fmt.Errorf("%q is not a job id", operand)
	}
	cohorts, err := t.cohorts(ref)
	if err != nil {
		return err
	}
	if len(cohorts) == 0 {
		return fmt.Errorf("there is no job %s", operand)
	}
	if first := cohorts[0]; first.first.ArrayID != 0 && (len(cohorts) > 1 || first.count > 1) {
		var counts []string
		for _, c := range cohorts {
			count := fmt.Sprintf("%d %s", c.count, c.first.State)
			if faulty(c.first) {
				count += " with findings"
			}
			counts = append(counts, count)
		}
		t.paragraph()
		t.say("Job %d is an array. Its tasks: %s.", first.first.ArrayID, strings.Join(counts, ", "))
	}
	for _, c := range cohorts {
		if err := t.tell(c.first); err != nil {
			return err
		}
	}
	t.tellIgnoredDirectives(cohorts[0].first)
	return nil
}

func (t *teller) tellIgnoredDirectives(j *job.Job) {
	payload, err := wire.Script.Do(t.client, &job.Ref{ID: j.Family()})
	if err != nil {
		return // Only a job's owner may read its script.
	}
	for i, f := range check.IgnoredDirectives(cmp.Or(j.Command, "the script"), payload.Script, t.cluster) {
		if i == 0 {
			t.say("Some of its #SBATCH lines had no effect:")
		}
		t.say("  - %s:%d: %s; %s", f.File, f.Line, f.Message, f.Fix)
	}
}

func (t *teller) cohorts(ref job.Ref) ([]cohort, error) {
	var cohorts []cohort
	ref.Step = nil
	err := wire.History.Each(t.client, &wire.HistoryFilter{Refs: []job.Ref{ref}, Steps: true}, func(j *job.Job) error {
		if j.Unsplit && ref.Tasks != nil {
			j.ArrayTasks, _ = ref.Tasks.Split(j.ArrayTasks)
		}
		i := slices.IndexFunc(cohorts, func(c cohort) bool { return j.ArrayID != 0 && c.first.State == j.State && faulty(c.first) == faulty(j) })
		if i < 0 {
			i, cohorts = len(cohorts), append(cohorts, cohort{first: j})
		}
		cohorts[i].count += max(1, j.ArrayTasks.Len())
		return nil
	})
	return cohorts, err
}

func (t *teller) tell(j *job.Job) error {
	j.TimeScale = cmp.Or(j.TimeScale, float32(t.cluster.TimeScale)) // An older record has none.
	t.paragraph()
	switch {
	case j.State == job.Pending:
		if err := t.tellWait(j); err != nil {
			return err
		}
	case j.State.Ended():
		t.tellEnd(j)
	default:
		t.tellRun(j)
	}
	if j.Restarts > 0 {
		t.say("It has been requeued %s; `sacct -D -j %s` lists the attempts.", unit.Counted(j.Restarts, "time"), j.Ref())
	}
	if len(j.Adaptations) > 0 {
		t.say("It was adapted to this host:")
		for _, adaptation := range j.Adaptations {
			t.say("  - %s", adaptation.Text)
		}
	}
	if j.MailType != 0 && t.cluster.Site.MailProgram == "" {
		t.say("Its mail is not sent to %s, but kept in %s.", cmp.Or(j.MailUser, j.User), t.client.Spool.Mailbox(j.User))
	}
	return nil
}

func (t *teller) paragraph() {
	if t.told {
		t.say("")
	}
	t.told = true
}

// say prints a line. Other users' job names and any log may hold control characters,
// which must not reach the terminal.
func (t *teller) say(format string, args ...any) {
	t.call.Printf("%s\n", message.Printable(fmt.Sprintf(format, args...)))
}

// name is how a sentence begins, as in "Job 12 (train)".
func name(j *job.Job) string { return fmt.Sprintf("Job %s (%s)", j.Ref(), j.Name) }

// moment is a time to come, as in "2027-01-02T10:00:00 (in 5:00)".
func (t *teller) moment(when job.Time) string {
	return fmt.Sprintf("%s (in %s)", t.dates.Format(when), unit.AppendShortSpan(nil, max(0, when.Sub(t.now))))
}

// describe lists what a job holds or asks for, as in "2 CPUs, 4G of memory and 1 GPU".
func describe(size job.Size) string {
	parts := []string{unit.Counted(size.CPUs, "CPU")}
	if size.Memory > 0 {
		parts = append(parts, unit.Memory(size.Memory)+" of memory")
	}
	if size.GPUs > 0 {
		parts = append(parts, unit.Counted(size.GPUs, "GPU"))
	}
	last := len(parts) - 1
	if last == 0 {
		return parts[0]
	}
	return strings.Join(parts[:last], ", ") + " and " + parts[last]
}
