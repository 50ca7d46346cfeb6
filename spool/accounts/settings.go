package accounts

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"sloop/compat/clause"
	"sloop/compat/job"
	"sloop/spool/cluster"
)

// setting is a clause that changes one field.
type setting struct {
	Word clause.Keyword
	// label begins the line that shows the value back. Several settings may share one.
	label string
	binding
}

const useWhere = "\n Use keyword 'where' to modify condition"

// unknownSetting is the error for a clause that is none of the settings.
type unknownSetting struct{ clause.Clause }

func (e unknownSetting) Error() string { return " Unknown option: " + e.Text + useWhere }

// unsupported is what Slurm can hold, and nothing here would act on.
const unsupported clause.Keyword = "MaxTRESR|unMins NewN|ame DefaultW|CKey WC|Keys Flags"

// Settings is those of one entry, in the order in which Slurm shows them back.
type Settings []setting

func (table Settings) find(c clause.Clause) *setting {
	if i := slices.IndexFunc(table, func(s setting) bool { return c.Is(s.Word) }); i >= 0 {
		return &table[i]
	}
	return nil
}

// apply makes the settings that clauses ask for.
func (table Settings) apply(clauses ...clause.Clause) (err error) {
	for _, c := range clauses {
		switch s := table.find(c); {
		case s == nil && c.Is(unsupported):
			err = errors.Join(err, Lacking("the setting "+c.Name))
		case s == nil:
			err = errors.Join(err, unknownSetting{c})
		case c.Operator != clause.Assign && !s.isList:
			err = errors.Join(err, fmt.Errorf(" Invalid operator '%s' in %s", c.Text[len(c.Name):len(c.Name)+2], c.Text))
		default:
			err = errors.Join(err, s.set(c))
		}
	}
	return err
}

// echo applies clauses to the table of a blank entry, and returns the lines that show them back.
func (table Settings) echo(clauses []clause.Clause) (lines string, err error) {
	err = table.apply(clauses...)
	given := map[string]*setting{}
	for _, c := range clauses {
		if s := table.find(c); s != nil {
			given[s.label] = s
		}
	}
	for _, s := range table {
		if last := given[s.label]; last != nil {
			if text, shown := last.echoed(); shown {
				lines += fmt.Sprintf("  %s= %s\n", s.label, text)
			}
			delete(given, s.label)
		}
	}
	return lines, err
}

// thenUnknown is b as an association has it: after a bad value, Slurm goes on to
// say that it does not know the setting.
func thenUnknown(b binding) binding {
	set := b.set
	b.set = func(c clause.Clause) error {
		err := set(c)
		if _, ok := errors.AsType[badNumber](err); ok {
			c.Text = c.Name + "=" + strings.ToLower(c.Value)
		}
		if err != nil {
			return errors.Join(err, unknownSetting{c})
		}
		return nil
	}
	return b
}

// TermSettings are those of an association. Only an account's own has a parent.
func (r Reader) TermSettings(t *cluster.Terms, parent *string) Settings {
	const group, spent, running = "GrpTRES       ", "GrpTRESMins   ", "GrpTRESRunMins"
	const perJob, jobMinutes = "MaxTRES       ", "MaxTRESMins   "
	table := Settings{
		{"Fa|irShare Sh|ares", "Fairshare     ", shares(t)},
		{GroupJobsWord, "GrpJobs       ", limit("GrpJobs", &t.GroupJobs)},
		{GroupAccrueWord, "GrpJobsAccrue            ", limit("GrpJobsAccrue", &t.GroupJobsAccrue)},
		{GroupSubmitWord, "GrpSubmitJobs ", limit("GrpSubmitJobs", &t.GroupSubmitJobs)},
		{GroupTRESWord, group, r.tres(&t.GroupTRES)},
		{GroupCPUsWord, group, r.amount("GrpCpus", "cpu", &t.GroupTRES)},
		{GroupMemoryWord, group, r.amount("GrpMemory", cluster.MemoryTRES, &t.GroupTRES)},
		{GroupNodesWord, group, r.amount("GrpNodes", "node", &t.GroupTRES)},
		{GroupMinutesWord, spent, budget(t, r.tres(&t.GroupTRESMinutes))},
		{GroupCPUMinutesWord, spent, budget(t, r.amount("GrpCPUMins", "cpu", &t.GroupTRESMinutes))},
		{GroupRunWord, running, r.tres(&t.GroupTRESRunMinutes)},
		{GroupCPURunWord, running, r.amount("GrpCPURunMins", "cpu", &t.GroupTRESRunMinutes)},
		{GroupWallWord, "GrpWall       ", groupWall(&t.GroupWall)},
		{"MaxJ|obs", "MaxJobs       ", limit("MaxJobs", &t.MaxJobs)},
		{MaxAccrueWord, "MaxJobsPrioAcc", limit("MaxJobsAccrue", &t.MaxJobsAccrue)},
		{"MaxS|ubmitJobs", "MaxSubmitJobs ", limit("MaxSubmitJobs", &t.MaxSubmitJobs)},
		{MaxTRESWord, perJob, r.tres(&t.MaxTRESPerJob)},
		{MaxCPUsWord, perJob, r.amount("MaxCpusPerJob", "cpu", &t.MaxTRESPerJob)},
		{MaxNodesWord, perJob, r.amount("MaxNodes", "node", &t.MaxTRESPerJob)},
		{MaxTRESPerNodeWord, "MaxTRESPerNode", r.tres(&t.MaxTRESPerNode)},
		{MaxMinutesWord, jobMinutes, r.tres(&t.MaxTRESMinutes)},
		{MaxCPUMinutesWord, jobMinutes, r.amount("MaxCPUMins", "cpu", &t.MaxTRESMinutes)},
		{MaxWallWord, "MaxWall       ", maxWall(&t.MaxWall)},
		{thresholdWord, "MinPrioThresh ", limit("MinPrioThresh", &t.MinPriorityThreshold)},
	}
	if parent != nil {
		table = append(table, setting{"Pare|nt", "Parent        ", note(parent)})
	}
	table = append(table,
		setting{PriorityWord, "Priority      ", limit("Priority", &t.Priority)},
		setting{"Q|OSLevel", "QOS           ", r.grantedQOS(t)},
	)
	for i := range table {
		table[i].binding = thenUnknown(table[i].binding)
	}
	return append(table,
		setting{"DefaultQ|OS", "DefQOS        ", r.defaultQOS(&t.DefaultQOS)},
		setting{CommentWord, "Comment       ", note(&t.Comment)},
	)
}

func NoteSettings(a *cluster.Account) Settings {
	return Settings{
		{"Des|cription", "Description     ", note(&a.Description)},
		{"O|rganization", "Organization    ", note(&a.Organization)},
	}
}

func (r Reader) QOSSettings(q *cluster.QOS) Settings {
	label := func(name string) string { return fmt.Sprintf("%-25s", name) }
	group, spent, running := label("GrpTRES"), label("GrpTRESMins"), label("GrpTRESRunMins")
	perJob, perUser, least, jobMinutes := label("MaxTRESPerJob"), label("MaxTRESPerUser"), label("MinTRESPerJob"), label("MaxTRESMins")
	return Settings{
		{"D|escription", "Description    ", note(&q.Description)},
		{"Fl|ags", label("Flags"), qosFlags(&q.QOSFlags)},
		{"Gra|ceTime", label("GraceTime"), number("GraceTime", &q.GraceTime, job.Second)},
		{GroupJobsWord, label("GrpJobs"), limit("GrpJobs", &q.GroupJobs)},
		{GroupAccrueWord, label("GrpJobsAccrue"), limit("GrpJobsAccrue", &q.GroupJobsAccrue)},
		{GroupSubmitWord, label("GrpSubmitJobs"), limit("GrpSubmitJobs", &q.GroupSubmitJobs)},
		{GroupTRESWord, group, r.tres(&q.GroupTRES)},
		{GroupCPUsWord, group, r.amount("GrpCPUs", "cpu", &q.GroupTRES)},
		{GroupMemoryWord, group, r.amount("GrpMemory", cluster.MemoryTRES, &q.GroupTRES)},
		{GroupNodesWord, group, r.amount("GrpNodes", "node", &q.GroupTRES)},
		{GroupMinutesWord, spent, r.tres(&q.GroupTRESMinutes)},
		{GroupCPUMinutesWord, spent, r.amount("GrpCPUMins", "cpu", &q.GroupTRESMinutes)},
		{GroupRunWord, running, r.tres(&q.GroupTRESRunMinutes)},
		{GroupCPURunWord, running, r.amount("GrpCPURunMins", "cpu", &q.GroupTRESRunMinutes)},
		{GroupWallWord, label("GrpWall"), groupWall(&q.GroupWall)},
		{AccountAccrueWord, label("MaxJobsAccruePerAccount"), limit("MaxJobsAccruePA", &q.MaxJobsAccruePerAccount)},
		{UserAccrueWord, label("MaxJobsAccruePerUser"), limit("MaxJobsAccruePU", &q.MaxJobsAccrue)},
		{AccountJobsWord, label("MaxJobsPerAccount"), limit("MaxJobsPA", &q.MaxJobsPerAccount)},
		{"MaxJ|obsPerUser MaxJobsPU", "MaxJobsPerUser ", limit("MaxJobsPU", &q.MaxJobs)},
		{AccountSubmitWord, label("MaxSubmitJobsPerAccount"), limit("MaxSubmitJobsPA", &q.MaxSubmitJobsPerAccount)},
		{"MaxS|ubmitJobsPerUser MaxSubmitJobsPU", label("MaxSubmitJobsPerUser"), limit("MaxSubmitJobsPU", &q.MaxSubmitJobs)},
		{AccountTRESWord, label("MaxTRESPerAccount"), r.tres(&q.MaxTRESPerAccount)},
		{MaxTRESWord, perJob, r.tres(&q.MaxTRESPerJob)},
		{MaxCPUsWord, perJob, r.amount("MaxCPUs", "cpu", &q.MaxTRESPerJob)},
		{MaxNodesWord, perJob, r.amount("MaxNodesPerJob", "node", &q.MaxTRESPerJob)},
		{MaxTRESPerNodeWord, label("MaxTRESPerNode"), r.tres(&q.MaxTRESPerNode)},
		{UserTRESWord, perUser, r.tres(&q.MaxTRESPerUser)},
		{UserCPUsWord, perUser, r.amount("MaxCPUsPerUser", "cpu", &q.MaxTRESPerUser)},
		{UserNodesWord, perUser, r.amount("MaxNodesPerUser", "node", &q.MaxTRESPerUser)},
		{thresholdWord, label("MinPrioThresh"), limit("MinPrioThresh", &q.MinPriorityThreshold)},
		{MinTRESWord, least, r.tres(&q.MinTRESPerJob)},
		{MinCPUsWord, least, r.amount("MinCPUs", "cpu", &q.MinTRESPerJob)},
		{MaxMinutesWord, jobMinutes, r.tres(&q.MaxTRESMinutes)},
		{MaxCPUMinutesWord, jobMinutes, r.amount("MaxCPUMins", "cpu", &q.MaxTRESMinutes)},
		{AccountRunWord, label("MaxTRESRUNMinsPerAccount"), r.tres(&q.MaxTRESRunMinutesPerAccount)},
		{UserRunWord, label("MaxTRESRUNMinsPerUser"), r.tres(&q.MaxTRESRunMinutesPerUser)},
		{MaxWallWord, label("MaxWall"), maxWall(&q.MaxWall)},
		{"Preempt", label("Preempt"), r.preempted(&q.Preempts)},
		{"PreemptM|ode", label("PreemptMode"), mode(&q.PreemptMode)},
		{ExemptWord, label("PreemptExemptTime"), exemptTime(&q.PreemptExemptTime)},
		{PriorityWord, label("Priority"), number("Priority", &q.Priority, 1)},
		{"UsageF|actor", label("UsageFactor"), usageFactor(&q.UsageFactor)},
		{UsageThresholdWord, label("UsageThreshold"), factor("UsageThreshold", &q.UsageThreshold)},
		{LimitFactorWord, label("LimitFactor"), limitFactor(&q.LimitFactor)},
	}
}

// The functions here read and write settings for a cluster that is being
// imported or exported, where any QOS or resource may be named.

func lenient() Reader {
	return Reader{cluster: &cluster.Cluster{Open: true, AnyQOS: true, QOS: []cluster.QOS{cluster.NewQOS(cluster.NormalQOS)}}}
}

// SetQOS makes one setting, such as MaxWall=10, or leaves q as it was.
func SetQOS(q *cluster.QOS, c clause.Clause) error {
	return setOrKeep(q, lenient().QOSSettings(q), c)
}

// SetAccount makes one setting of a's notes or terms, or leaves a as it was.
func SetAccount(a *cluster.Account, c clause.Clause) error {
	return setOrKeep(a, slices.Concat(NoteSettings(a), lenient().TermSettings(&a.Terms, nil)), c)
}

// SetTerms makes one setting of a user's association, or leaves t as it was.
func SetTerms(t *cluster.Terms, c clause.Clause) error {
	return setOrKeep(t, lenient().TermSettings(t, nil), c)
}

func setOrKeep[T any](target *T, table Settings, c clause.Clause) error {
	before := *target
	err := table.apply(c)
	if err != nil {
		*target = before
	}
	return err
}

// QOSWords returns the words that give a new QOS the settings of q.
func QOSWords(q cluster.QOS) []string {
	return differences(lenient().QOSSettings(&q), lenient().QOSSettings(new(cluster.NewQOS(q.Name))))
}

// NoteWords returns the words that give a new account the notes of a.
func NoteWords(a cluster.Account) []string {
	return differences(NoteSettings(&a), NoteSettings(new(cluster.NewAccount(a.Name, a.Parent))))
}

// TermWords returns the words that give a new account or association these terms.
func TermWords(t cluster.Terms) []string {
	return differences(lenient().TermSettings(&t, nil), lenient().TermSettings(&cluster.Terms{Shares: 1}, nil))
}

func differences(table, defaults Settings) (words []string) {
	for i, s := range table {
		if value := s.show(); value != defaults[i].show() && (i == 0 || s.label != table[i-1].label) {
			// sacctmgr's lines have no way to escape a quote or a line break.
			value = strings.Join(strings.Fields(strings.NewReplacer(`"`, "", `'`, "").Replace(value)), " ")
			if strings.Contains(value, " ") {
				value = `"` + value + `"`
			}
			words = append(words, s.Word.String()+"="+value)
		}
	}
	return words
}
