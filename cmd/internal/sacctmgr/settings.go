package sacctmgr

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"sloop/cmd/internal/clause"
	"sloop/compat/job"
	"sloop/spool/cluster"
)

// setting is a clause that changes one field.
type setting struct {
	word clause.Keyword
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

// settings is those of one entry, in the order in which Slurm shows them back.
type settings []setting

func (table settings) find(c clause.Clause) *setting {
	if i := slices.IndexFunc(table, func(s setting) bool { return c.Is(s.word) }); i >= 0 {
		return &table[i]
	}
	return nil
}

// apply makes the settings that clauses ask for.
func (table settings) apply(clauses ...clause.Clause) (err error) {
	for _, c := range clauses {
		switch s := table.find(c); {
		case s == nil && c.Is(unsupported):
			err = errors.Join(err, lacking("the setting "+c.Name))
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
func (table settings) echo(clauses []clause.Clause) (lines string, err error) {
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

// disowning is b as an association has it: after a bad value, Slurm goes on to
// say that it does not know the setting.
func disowning(b binding) binding {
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

// termSettings are those of an association. Only an account's own has a parent.
func (r reader) termSettings(t *cluster.Terms, parent *string) settings {
	const group, spent, running = "GrpTRES       ", "GrpTRESMins   ", "GrpTRESRunMins"
	const perJob, jobMinutes = "MaxTRES       ", "MaxTRESMins   "
	table := settings{
		{"Fa|irShare Sh|ares", "Fairshare     ", shares(t)},
		{groupJobsWord, "GrpJobs       ", limit("GrpJobs", &t.GroupJobs)},
		{groupAccrueWord, "GrpJobsAccrue            ", limit("GrpJobsAccrue", &t.GroupJobsAccrue)},
		{groupSubmitWord, "GrpSubmitJobs ", limit("GrpSubmitJobs", &t.GroupSubmitJobs)},
		{groupTRESWord, group, r.tres(&t.GroupTRES)},
		{groupCPUsWord, group, r.amount("GrpCpus", "cpu", &t.GroupTRES)},
		{groupMemoryWord, group, r.amount("GrpMemory", cluster.MemoryTRES, &t.GroupTRES)},
		{groupNodesWord, group, r.amount("GrpNodes", "node", &t.GroupTRES)},
		{groupMinutesWord, spent, budget(t, r.tres(&t.GroupTRESMinutes))},
		{groupCPUMinutesWord, spent, budget(t, r.amount("GrpCPUMins", "cpu", &t.GroupTRESMinutes))},
		{groupRunWord, running, r.tres(&t.GroupTRESRunMinutes)},
		{groupCPURunWord, running, r.amount("GrpCPURunMins", "cpu", &t.GroupTRESRunMinutes)},
		{groupWallWord, "GrpWall       ", groupWall(&t.GroupWall)},
		{"MaxJ|obs", "MaxJobs       ", limit("MaxJobs", &t.MaxJobs)},
		{maxAccrueWord, "MaxJobsPrioAcc", limit("MaxJobsAccrue", &t.MaxJobsAccrue)},
		{"MaxS|ubmitJobs", "MaxSubmitJobs ", limit("MaxSubmitJobs", &t.MaxSubmitJobs)},
		{maxTRESWord, perJob, r.tres(&t.MaxTRESPerJob)},
		{maxCPUsWord, perJob, r.amount("MaxCpusPerJob", "cpu", &t.MaxTRESPerJob)},
		{maxNodesWord, perJob, r.amount("MaxNodes", "node", &t.MaxTRESPerJob)},
		{maxTRESPerNodeWord, "MaxTRESPerNode", r.tres(&t.MaxTRESPerNode)},
		{maxMinutesWord, jobMinutes, r.tres(&t.MaxTRESMinutes)},
		{maxCPUMinutesWord, jobMinutes, r.amount("MaxCPUMins", "cpu", &t.MaxTRESMinutes)},
		{maxWallWord, "MaxWall       ", maxWall(&t.MaxWall)},
		{thresholdWord, "MinPrioThresh ", limit("MinPrioThresh", &t.MinPriorityThreshold)},
	}
	if parent != nil {
		table = append(table, setting{"Pare|nt", "Parent        ", note(parent)})
	}
	table = append(table,
		setting{priorityWord, "Priority      ", limit("Priority", &t.Priority)},
		setting{"Q|OSLevel", "QOS           ", r.grantedQOS(t)},
	)
	for i := range table {
		table[i].binding = disowning(table[i].binding)
	}
	return append(table,
		setting{"DefaultQ|OS", "DefQOS        ", r.defaultQOS(&t.DefaultQOS)},
		setting{commentWord, "Comment       ", note(&t.Comment)},
	)
}

func noteSettings(a *cluster.Account) settings {
	return settings{
		{"Des|cription", "Description     ", note(&a.Description)},
		{"O|rganization", "Organization    ", note(&a.Organization)},
	}
}

func (r reader) qosSettings(q *cluster.QOS) settings {
	label := func(name string) string { return fmt.Sprintf("%-25s", name) }
	group, spent, running := label("GrpTRES"), label("GrpTRESMins"), label("GrpTRESRunMins")
	perJob, perUser, least, jobMinutes := label("MaxTRESPerJob"), label("MaxTRESPerUser"), label("MinTRESPerJob"), label("MaxTRESMins")
	return settings{
		{"D|escription", "Description    ", note(&q.Description)},
		{"Fl|ags", label("Flags"), qosFlags(&q.QOSFlags)},
		{"Gra|ceTime", label("GraceTime"), number("GraceTime", &q.GraceTime, job.Second)},
		{groupJobsWord, label("GrpJobs"), limit("GrpJobs", &q.GroupJobs)},
		{groupAccrueWord, label("GrpJobsAccrue"), limit("GrpJobsAccrue", &q.GroupJobsAccrue)},
		{groupSubmitWord, label("GrpSubmitJobs"), limit("GrpSubmitJobs", &q.GroupSubmitJobs)},
		{groupTRESWord, group, r.tres(&q.GroupTRES)},
		{groupCPUsWord, group, r.amount("GrpCPUs", "cpu", &q.GroupTRES)},
		{groupMemoryWord, group, r.amount("GrpMemory", cluster.MemoryTRES, &q.GroupTRES)},
		{groupNodesWord, group, r.amount("GrpNodes", "node", &q.GroupTRES)},
		{groupMinutesWord, spent, r.tres(&q.GroupTRESMinutes)},
		{groupCPUMinutesWord, spent, r.amount("GrpCPUMins", "cpu", &q.GroupTRESMinutes)},
		{groupRunWord, running, r.tres(&q.GroupTRESRunMinutes)},
		{groupCPURunWord, running, r.amount("GrpCPURunMins", "cpu", &q.GroupTRESRunMinutes)},
		{groupWallWord, label("GrpWall"), groupWall(&q.GroupWall)},
		{accountAccrueWord, label("MaxJobsAccruePerAccount"), limit("MaxJobsAccruePA", &q.MaxJobsAccruePerAccount)},
		{userAccrueWord, label("MaxJobsAccruePerUser"), limit("MaxJobsAccruePU", &q.MaxJobsAccrue)},
		{accountJobsWord, label("MaxJobsPerAccount"), limit("MaxJobsPA", &q.MaxJobsPerAccount)},
		{"MaxJ|obsPerUser MaxJobsPU", "MaxJobsPerUser ", limit("MaxJobsPU", &q.MaxJobs)},
		{accountSubmitWord, label("MaxSubmitJobsPerAccount"), limit("MaxSubmitJobsPA", &q.MaxSubmitJobsPerAccount)},
		{"MaxS|ubmitJobsPerUser MaxSubmitJobsPU", label("MaxSubmitJobsPerUser"), limit("MaxSubmitJobsPU", &q.MaxSubmitJobs)},
		{accountTRESWord, label("MaxTRESPerAccount"), r.tres(&q.MaxTRESPerAccount)},
		{maxTRESWord, perJob, r.tres(&q.MaxTRESPerJob)},
		{maxCPUsWord, perJob, r.amount("MaxCPUs", "cpu", &q.MaxTRESPerJob)},
		{maxNodesWord, perJob, r.amount("MaxNodesPerJob", "node", &q.MaxTRESPerJob)},
		{maxTRESPerNodeWord, label("MaxTRESPerNode"), r.tres(&q.MaxTRESPerNode)},
		{userTRESWord, perUser, r.tres(&q.MaxTRESPerUser)},
		{userCPUsWord, perUser, r.amount("MaxCPUsPerUser", "cpu", &q.MaxTRESPerUser)},
		{userNodesWord, perUser, r.amount("MaxNodesPerUser", "node", &q.MaxTRESPerUser)},
		{thresholdWord, label("MinPrioThresh"), limit("MinPrioThresh", &q.MinPriorityThreshold)},
		{minTRESWord, least, r.tres(&q.MinTRESPerJob)},
		{minCPUsWord, least, r.amount("MinCPUs", "cpu", &q.MinTRESPerJob)},
		{maxMinutesWord, jobMinutes, r.tres(&q.MaxTRESMinutes)},
		{maxCPUMinutesWord, jobMinutes, r.amount("MaxCPUMins", "cpu", &q.MaxTRESMinutes)},
		{accountRunWord, label("MaxTRESRUNMinsPerAccount"), r.tres(&q.MaxTRESRunMinutesPerAccount)},
		{userRunWord, label("MaxTRESRUNMinsPerUser"), r.tres(&q.MaxTRESRunMinutesPerUser)},
		{maxWallWord, label("MaxWall"), maxWall(&q.MaxWall)},
		{"Preempt", label("Preempt"), r.preempted(&q.Preempts)},
		{"PreemptM|ode", label("PreemptMode"), mode(&q.PreemptMode)},
		{exemptWord, label("PreemptExemptTime"), exemptTime(&q.PreemptExemptTime)},
		{priorityWord, label("Priority"), number("Priority", &q.Priority, 1)},
		{"UsageF|actor", label("UsageFactor"), usageFactor(&q.UsageFactor)},
		{usageThresholdWord, label("UsageThreshold"), factor("UsageThreshold", &q.UsageThreshold)},
		{limitFactorWord, label("LimitFactor"), limitFactor(&q.LimitFactor)},
	}
}
