package sacctmgr

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"sloop/cmd/internal/clause"
	"sloop/compat/job"
	"sloop/compat/unit"
	"sloop/spool/cluster"
)

// setting is a clause that changes one field.
type setting struct {
	word clause.Keyword
	// label begins the line that shows the value back. Several settings may share one.
	label string
	binding
}

// binding ties a setting to its field.
type binding struct {
	set  func(clause.Clause) error
	show func() string
}

// lift is the value that removes a limit.
const lift = "-1"

const useWhere = "\n Use keyword 'where' to modify condition"

// unknownSetting is the error for a clause that is none of the settings.
type unknownSetting struct{ clause.Clause }

func (e unknownSetting) Error() string { return " Unknown option: " + e.Text + useWhere }

// apply makes the settings that clauses ask for, and returns their lines in the table's order.
func apply(table []setting, clauses []clause.Clause) (lines string, err error) {
	used := map[string]bool{}
	for _, c := range clauses {
		i := slices.IndexFunc(table, func(s setting) bool { return c.Is(s.word) })
		switch {
		case i >= 0:
			used[table[i].label], err = true, errors.Join(err, table[i].set(c))
		case isUnsupported(c):
			err = errors.Join(err, lacking("the setting "+c.Name))
		default:
			err = errors.Join(err, unknownSetting{c})
		}
	}
	for _, s := range table {
		if used[s.label] {
			used[s.label], lines = false, lines+fmt.Sprintf("  %s= %s\n", s.label, cmp.Or(s.show(), "NONE"))
		}
	}
	return lines, err
}

func isUnsupported(c clause.Clause) bool {
	return c.Is("Ad|minLevel Pri|ority NewN|ame") || c.Is(groupMinutesWord) || c.Is(groupCPUMinutesWord) || slices.ContainsFunc(blankFields(), func(f field) bool { return c.Is(f.word) })
}

// reader reads values that name parts of a cluster.
type reader struct{ cluster *cluster.Cluster }

// disowning is b as an association has it: after a bad value, Slurm goes on to
// say that it does not know the setting.
func disowning(b binding) binding {
	return binding{func(c clause.Clause) error {
		if err := b.set(c); err != nil {
			return errors.Join(err, unknownSetting{c})
		}
		return nil
	}, b.show}
}

func (r reader) termSettings(t *cluster.Terms, inheritedQOS []string) []setting {
	const group, perJob = "GrpTRES       ", "MaxTRES       "
	const spent, running, jobMinutes = "GrpTRESMins   ", "GrpTRESRunMins", "MaxTRESMins   "
	return []setting{
		{"Fa|irShare Sh|ares", "Fairshare     ", shares(&t.Shares)},
		{groupJobsWord, "GrpJobs       ", disowning(limit("GrpJobs", &t.GroupJobs))},
		{groupSubmitWord, "GrpSubmitJobs ", disowning(limit("GrpSubmitJobs", &t.GroupSubmitJobs))},
		{"GrpTRES", group, r.tres(&t.GroupTRES, "")},
		{groupCPUsWord, group, r.tres(&t.GroupTRES, "cpu=")},
		{groupMemoryWord, group, r.tres(&t.GroupTRES, "mem=")},
		{groupNodesWord, group, r.tres(&t.GroupTRES, "node=")},
		{groupMinutesWord, spent, budget(&t.GroupCPUMinutes, "")},
		{groupCPUMinutesWord, spent, budget(&t.GroupCPUMinutes, "cpu=")},
		{groupRunWord, running, r.tres(&t.GroupTRESRunMinutes, "")},
		{groupCPURunWord, running, r.tres(&t.GroupTRESRunMinutes, "cpu=")},
		{"MaxJ|obs", "MaxJobs       ", disowning(limit("MaxJobs", &t.MaxJobs))},
		{"MaxS|ubmitJobs", "MaxSubmitJobs ", disowning(limit("MaxSubmitJobs", &t.MaxSubmitJobs))},
		{maxTRESWord, perJob, r.tres(&t.MaxTRESPerJob, "")},
		{maxCPUsWord, perJob, r.tres(&t.MaxTRESPerJob, "cpu=")},
		{maxNodesWord, perJob, r.tres(&t.MaxTRESPerJob, "node=")},
		{maxTRESPerNodeWord, "MaxTRESPerNode", r.tres(&t.MaxTRESPerNode, "")},
		{maxMinutesWord, jobMinutes, r.tres(&t.MaxTRESMinutes, "")},
		{maxCPUMinutesWord, jobMinutes, r.tres(&t.MaxTRESMinutes, "cpu=")},
		{maxWallWord, "MaxWall       ", wall(&t.MaxWall)},
		{"Q|OSLevel", qosLabel, disowning(r.qosList(&t.QOS, inheritedQOS))},
		{"DefaultQ|OS", "DefQOS        ", r.defaultQOS(&t.DefaultQOS)},
	}
}

const qosLabel = "QOS           "

func accountSettings(a *cluster.Account) []setting {
	return []setting{
		{"Des|cription", "Description     ", note(&a.Description)},
		{"O|rganization", "Organization    ", note(&a.Organization)},
	}
}

func (r reader) qosSettings(q *cluster.QOS) []setting {
	label := func(name string) string { return fmt.Sprintf("%-25s", name) }
	group, perJob, perUser, least := label("GrpTRES"), label("MaxTRESPerJob"), label("MaxTRESPerUser"), label("MinTRESPerJob")
	return []setting{
		{"D|escription", "Description    ", note(&q.Description)},
		{"Fl|ags", label("Flags"), qosFlags(&q.QOSFlags)},
		{"Gra|ceTime", label("GraceTime"), number("GraceTime", &q.GraceTime, job.Second)},
		{groupJobsWord, label("GrpJobs"), limit("GrpJobs", &q.GroupJobs)},
		{groupSubmitWord, label("GrpSubmitJobs"), limit("GrpSubmitJobs", &q.GroupSubmitJobs)},
		{"GrpTRES", group, r.tres(&q.GroupTRES, "")},
		{groupCPUsWord, group, r.tres(&q.GroupTRES, "cpu=")},
		{groupMemoryWord, group, r.tres(&q.GroupTRES, "mem=")},
		{groupNodesWord, group, r.tres(&q.GroupTRES, "node=")},
		{groupRunWord, label("GrpTRESRunMins"), r.tres(&q.GroupTRESRunMinutes, "")},
		{groupCPURunWord, label("GrpTRESRunMins"), r.tres(&q.GroupTRESRunMinutes, "cpu=")},
		{accountJobsWord, label("MaxJobsPerAccount"), limit("MaxJobsPA", &q.MaxJobsPerAccount)},
		{"MaxJ|obsPerUser MaxJobsPU", "MaxJobsPerUser ", limit("MaxJobsPU", &q.MaxJobs)},
		{accountSubmitWord, label("MaxSubmitJobsPerAccount"), limit("MaxSubmitJobsPA", &q.MaxSubmitJobsPerAccount)},
		{"MaxS|ubmitJobsPerUser MaxSubmitJobsPU", label("MaxSubmitJobsPerUser"), limit("MaxSubmitJobsPU", &q.MaxSubmitJobs)},
		{accountTRESWord, label("MaxTRESPerAccount"), r.tres(&q.MaxTRESPerAccount, "")},
		{maxTRESWord, perJob, r.tres(&q.MaxTRESPerJob, "")},
		{maxCPUsWord, perJob, r.tres(&q.MaxTRESPerJob, "cpu=")},
		{maxNodesWord, perJob, r.tres(&q.MaxTRESPerJob, "node=")},
		{maxTRESPerNodeWord, label("MaxTRESPerNode"), r.tres(&q.MaxTRESPerNode, "")},
		{userTRESWord, perUser, r.tres(&q.MaxTRESPerUser, "")},
		{userCPUsWord, perUser, r.tres(&q.MaxTRESPerUser, "cpu=")},
		{userNodesWord, perUser, r.tres(&q.MaxTRESPerUser, "node=")},
		{maxMinutesWord, label("MaxTRESMins"), r.tres(&q.MaxTRESMinutes, "")},
		{maxCPUMinutesWord, label("MaxTRESMins"), r.tres(&q.MaxTRESMinutes, "cpu=")},
		{minTRESWord, least, r.tres(&q.MinTRESPerJob, "")},
		{minCPUsWord, least, r.tres(&q.MinTRESPerJob, "cpu=")},
		{maxWallWord, label("MaxWall"), wall(&q.MaxWall)},
		{"Preempt", label("Preempt"), r.qosList(&q.Preempts, nil)},
		{"PreemptM|ode", label("PreemptMode"), mode(&q.PreemptMode)},
		{"Pri|ority", label("Priority"), number("Priority", &q.Priority, 1)},
		{"UsageF|actor", label("UsageFactor"), usageFactor(&q.UsageFactor)},
	}
}

func note(field *string) binding {
	return binding{func(c clause.Clause) error { *field = strings.ToLower(c.Value); return nil }, func() string { return *field }}
}

// count reads a whole number, or nil for lift.
func count(name string, c clause.Clause) (*int, error) {
	if c.Value == lift {
		return nil, nil
	}
	n, err := strconv.ParseUint(c.Value, 10, 31)
	if err != nil {
		return nil, trouble(fmt.Errorf("Invalid value for %s (%s)", name, c.Value))
	}
	return new(int(n)), nil
}

func limit(name string, field **int) binding {
	return binding{func(c clause.Clause) (err error) { *field, err = count(name, c); return err }, func() string { return countText(*field) }}
}

// budget is a list of resources that has only CPUs. With a prefix, the clause is one amount.
func budget(field **int, prefix string) binding {
	return binding{func(c clause.Clause) (err error) {
		var ofCPUs bool
		if c.Value, ofCPUs = strings.CutPrefix(strings.ToLower(prefix+c.Value), "cpu="); !ofCPUs || strings.Contains(c.Value, ",") {
			return lacking("budgets of other resources than cpu")
		}
		*field, err = count("GrpTRESMins", c)
		return err
	}, func() string { return budgetText(*field) }}
}

// number is a count of units, which lift sets to 0.
func number[T uint32 | job.Span](name string, field *T, each T) binding {
	return binding{func(c clause.Clause) error {
		n, err := count(name, c)
		*field = T(*cmp.Or(n, new(0))) * each
		return err
	}, func() string { return fmt.Sprint(int64(*field / each)) }}
}

func shares(field *int) binding {
	return binding{func(c clause.Clause) error {
		if strings.EqualFold(c.Value, "parent") {
			return lacking("Fairshare=parent")
		}
		n, err := count("FairShare", c)
		if *field = *cmp.Or(n, new(1)); err != nil {
			return errors.Join(err, unknownSetting{c})
		}
		return nil
	}, func() string { return strconv.Itoa(*field) }}
}

func usageFactor(field *float64) binding {
	return binding{func(c clause.Clause) error {
		factor, err := strconv.ParseFloat(c.Value, 64)
		switch {
		case c.Value == lift:
			factor = 1
		case err != nil || !(factor >= 0 && factor <= 1e6):
			return trouble(fmt.Errorf("UsageFactor value (%s) is not a valid number", c.Value))
		}
		*field = factor
		return nil
	}, func() string { return fmt.Sprintf("%.4f", *field) }}
}

func wall(field *job.Minutes) binding {
	return binding{func(c clause.Clause) error {
		minutes, ok := unit.ParseMinutes(c.Value)
		if !ok {
			return errors.New(" Bad MaxWall time format: " + c.Text)
		}
		if minutes == 0 {
			return lacking("MaxWall=0: lift the limit with -1, or stop jobs with MaxJobs=0")
		}
		if *field = minutes; !minutes.Finite() {
			*field = 0
		}
		return nil
	}, func() string { return wallText(*field) }}
}

func mode(field *cluster.PreemptMode) binding {
	return binding{func(c clause.Clause) error {
		switch chosen := cluster.PreemptMode(strings.ToLower(c.Value)); chosen {
		case "cluster", "off":
			*field = ""
		case cluster.PreemptSuspend, cluster.PreemptRequeue, cluster.PreemptCancel:
			*field = chosen
		default:
			return errors.New(" Bad Preempt Mode given: " + c.Text)
		}
		return nil
	}, func() string { return strings.ToUpper(cmp.Or(string(*field), "off")) }}
}

// tres changes the amounts that the clause names, and keeps the others. With a
// prefix such as "cpu=", the clause is one amount.
func (r reader) tres(field *cluster.TRES, prefix string) binding {
	return binding{func(c clause.Clause) error {
		merged := cluster.TRES{}
		maps.Copy(merged, *field)
		for item := range strings.SplitSeq(prefix+c.Value, ",") {
			name, _, hasAmount := strings.Cut(item, "=")
			amounts, err := cluster.ParseTRES(item)
			switch {
			case !hasAmount:
				return trouble(errors.New("slurmdb_format_tres_str: no TRES id found for " + item))
			case !r.knowsTRES(name):
				return trouble(errors.New("slurmdb_format_tres_str: no TRES known by type " + name))
			case err != nil:
				return trouble(err)
			}
			maps.Copy(merged, amounts)
		}
		maps.DeleteFunc(merged, func(_ string, amount int64) bool { return amount < 0 })
		if *field = merged; len(merged) == 0 {
			*field = nil
		}
		return nil
	}, func() string { return tresText(*field) }}
}

func (r reader) knowsTRES(name string) bool {
	if gres, ok := strings.CutPrefix(name, "gres/"); ok {
		gres, _, _ = strings.Cut(gres, ":")
		return r.cluster.Open || r.cluster.HasGRES(gres)
	}
	_, err := cluster.ParseTRES(name + "=1")
	return err == nil
}

// qosList is a list of QOS. One that is inherited is copied before it is added to
// or taken from.
func (r reader) qosList(field *[]string, inherited []string) binding {
	var shown []string
	return binding{func(c clause.Clause) error {
		var list []string
		if c.Operator != clause.Assign {
			if list = slices.Clone(*field); list == nil {
				list = slices.Clone(inherited)
			}
		}
		for _, name := range c.Names() {
			if r.cluster.FindQOS(name) == nil {
				return trouble(fmt.Errorf("You gave a bad qos '%s'. Valid QOS's are %s", name, r.qosNames()))
			}
			if list = slices.DeleteFunc(list, func(held string) bool { return held == name }); c.Operator != clause.Remove {
				list = append(list, name)
			}
			shown = append(shown, strings.TrimPrefix(c.Text[len(c.Name):len(c.Name)+1], "=")+name)
		}
		if len(list) == 0 && c.Operator == clause.Remove && inherited != nil {
			return trouble(errors.New("that would leave no QOS: an empty list inherits them all back"))
		}
		if *field = list; len(list) == 0 {
			*field = nil
		}
		return nil
	}, func() string { return cmp.Or(sortedList(shown), sortedList(*field)) }}
}

func (r reader) qosNames() string {
	var names []string
	for _, qos := range r.cluster.QOS {
		names = append(names, qos.Name)
	}
	return strings.Join(names, ",")
}

func (r reader) defaultQOS(field *string) binding {
	return binding{func(c clause.Clause) error {
		if *field = strings.ToLower(c.Value); c.Value == lift {
			*field = ""
		}
		if *field != "" && r.cluster.FindQOS(*field) == nil {
			return fmt.Errorf("You gave a bad default qos '%s'.  Use 'list qos' to get complete list.", c.Value)
		}
		return nil
	}, func() string { return *field }}
}
