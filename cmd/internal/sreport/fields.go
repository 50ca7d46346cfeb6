package sreport

import (
	"os/user"
	"slices"
	"strings"

	"sloop/compat/report"
)

func used(l line) int64     { return l.used }
func idle(l line) int64     { return max(0, l.capacity-l.used-l.planned) }
func planned(l line) int64  { return l.planned }
func reported(l line) int64 { return l.capacity }

// amount is a field of resource-seconds. Without seconds it is always zero.
func (s *sheet) amount(name, header string, width int, help string, seconds func(line) int64) report.Field[line] {
	return report.Field[line]{Name: name, Header: header, Width: width, Help: help, Inert: seconds == nil, Value: report.Text(func(l line) string {
		switch {
		case seconds == nil:
			return s.unit.text(0, l.capacity)
		case name == "Reported":
			return s.unit.text(seconds(l), l.whole)
		}
		return s.unit.text(seconds(l), l.capacity)
	})}
}

// fit makes a field of resource-seconds as wide as the most seconds, whatever the unit, as Slurm does.
func (s *sheet) fit(table report.Table[line], name string, seconds func(line) int64) {
	width := 8
	for _, l := range s.lines {
		width = max(width, len(decimal(seconds(l))))
	}
	table.ByName(name).Width, s.fitted[name] = s.unit.width(width, width+len("(100.00%)")), true
}

func nothing(line) int64 { return 0 }

func fullName(l line) string {
	entry, err := user.Lookup(l.user)
	if err != nil {
		return ""
	}
	return entry.Name
}

func (s *sheet) clusterField() report.Field[line] {
	return report.Field[line]{Name: "Cluster", Width: 9, Help: "the cluster's name", Value: report.Text(func(line) string { return s.cluster.Name })}
}

func tresField() report.Field[line] {
	return report.Field[line]{Name: "TresName", Header: "TRES Name", Width: 14, Help: "the resource that the line counts", Value: report.Text(func(l line) string { return l.tres })}
}

// userFields are those of the report on users.
func (s *sheet) userFields() report.Table[line] {
	table := report.Table[line]{
		{Name: "Accounts", Header: "Account", Width: 15, Help: "the account", Value: report.Text(func(l line) string { return l.account })},
		s.clusterField(),
		s.amount("Energy", "", 0, "the energy used", nil),
		{Name: "Login", Width: 9, Help: "the user", Value: report.Text(func(l line) string { return l.user })},
		{Name: "Proper", Header: "Proper Name", Width: 15, Help: "the user's full name", Value: report.Text(fullName)},
		tresField(),
		s.amount("Used", "", 0, "what the jobs were allocated", used),
	}
	s.fit(table, "Energy", nothing)
	s.fit(table, "Used", used)
	return table
}

// clusterFields are those of the reports on the cluster.
func (s *sheet) clusterFields() report.Table[line] {
	wide, narrow := s.unit.width(12, 20), s.unit.width(9, 18)
	count := report.Text(func(l line) string {
		if l.account != "" {
			return ""
		}
		return decimal(s.size()[l.tres])
	})
	table := append(s.userFields(),
		s.amount("Allocated", "", wide, "what jobs were allocated", used),
		report.Field[line]{Name: "Count", Header: "TRES Count", Width: 10, Help: "how much of the resource the cluster has", Value: count},
		report.Field[line]{Name: "TresCount", Header: "TRES Count", Width: 10, Help: "the same", Value: count},
		s.amount("Down", "", s.unit.width(10, 18), "the time that nodes were down", nil),
		s.amount("Idle", "", wide, "what was neither allocated nor waited for", idle),
		s.amount("Overcommitted", "Over Comm", narrow, "what jobs waited for beyond what was idle", nil),
		s.amount("Planned", "", narrow, "idle CPU time for which jobs waited", planned),
		s.amount("PlannedDown", "PLND Down", s.unit.width(10, 18), "the time that nodes were under maintenance", nil),
		report.Field[line]{Name: "QOS", Width: 12, Help: "the QOS", Value: report.Text(func(l line) string { return l.qos })},
		s.amount("Reported", "", wide, "all that the cluster had to offer", reported),
	)
	if s.tree {
		table.ByName("Accounts").Width = -20
	}
	slices.SortStableFunc(table, func(a, b report.Field[line]) int { return strings.Compare(a.Name, b.Name) })
	return table
}

// utilizationFields are clusterFields, with the amounts of the usual format fitted.
func (s *sheet) utilizationFields() report.Table[line] {
	table := s.clusterFields()
	table.ByName("Used").Width, s.fitted["Used"] = s.unit.width(10, 18), false
	for name, seconds := range map[string]func(line) int64{
		"Allocated": used, "Down": nothing, "Idle": idle, "Overcommitted": nothing, "Planned": planned, "PlannedDown": nothing, "Reported": reported,
	} {
		s.fit(table, name, seconds)
	}
	return table
}
