package sacctmgr

import (
	"errors"
	"slices"
	"strings"

	"sloop/cmd/internal/clause"
)

// filter is the values that a condition allows. Nil allows all.
type filter []string

func (f filter) allows(value string) bool {
	return f == nil || slices.ContainsFunc(f, func(allowed string) bool { return strings.EqualFold(allowed, value) })
}

// query is the conditions of a subcommand, and how its result is to be shown.
type query struct {
	users, accounts, parents, clusters, partitions, qos, defaultQOS filter
	defaultAccounts, adminLevels, descriptions, organizations       filter
	names, ids, types, preemptModes                                 filter

	format []string
	// narrowed is set by any condition.
	narrowed                                              bool
	withAssociations, withCoordinators, withSubAccounts   bool
	withFederation, tree, onlyDefaults, withoutInheriting bool
}

// condition is a clause that narrows a query.
type condition struct {
	word clause.Keyword
	into *filter
}

// subject is the conditions that an entity takes. The first takes bare names.
type subject struct {
	conditions []condition
	// hint follows the complaint about an unknown condition.
	hint string
}

const useSet = "\n Use keyword 'set' to modify value"

func (q *query) associationConditions() []condition {
	return []condition{
		{"Id|s", &q.ids}, {"U|sers", &q.users}, {accountWord, &q.accounts}, {"C|lusters", &q.clusters}, {"Pare|nts", &q.parents},
		{"Part|itions", &q.partitions}, {"Q|osLevel", &q.qos}, {"DefaultQ|OS", &q.defaultQOS},
	}
}

func (q *query) ofAssociations() subject { return subject{q.associationConditions(), ""} }

func (q *query) ofUsers() subject {
	return subject{append([]condition{
		{"N|ames", &q.users}, {"DefaultA|ccount", &q.defaultAccounts}, {"Ad|minLevel", &q.adminLevels},
	}, q.associationConditions()...), useSet}
}

func (q *query) ofAccounts() subject {
	return subject{append([]condition{
		{"N|ames", &q.accounts}, {"D|escriptions", &q.descriptions}, {"O|rganizations", &q.organizations},
	}, q.associationConditions()...), useSet}
}

func (q *query) ofQOS() subject {
	return subject{[]condition{
		{"N|ames Q|OSLevel", &q.names}, {"D|escriptions", &q.descriptions}, {"I|ds", &q.ids},
		{"PreemptM|ode", &q.preemptModes}, {"C|lusters", &q.clusters},
	}, "\n Use keyword 'set' to modify SLURM_PRINT_VALUE"}
}

func (q *query) ofClusters() subject {
	return subject{[]condition{{"N|ames Clu|sters", &q.clusters}}, useSet}
}

func (q *query) ofTRES() subject {
	return subject{[]condition{{"T|ype", &q.types}, {"N|ames", &q.names}, {"I|ds", &q.ids}}, useSet}
}

func (q *query) ofReservations() subject {
	return subject{[]condition{{"N|ames", &q.names}, {"C|lusters", &q.clusters}}, useSet}
}

// flag returns the switch that a bare word turns on, or nil.
func (q *query) flag(c clause.Clause) *bool {
	for _, f := range []struct {
		word clause.Keyword
		into *bool
	}{
		{"WithA|ssoc", &q.withAssociations}, {"WithC|oordinators", &q.withCoordinators}, {"WithS|ubAccounts", &q.withSubAccounts},
		{"WithF|ed", &q.withFederation}, {"Tree", &q.tree}, {"Only|Defaults", &q.onlyDefaults}, {"WOPL|imits WOL|imits", &q.withoutInheriting},
		// Nothing deleted is kept, a QOS list is never stored as a difference, and the rest are filler.
		{"WithD|eleted WithR|awQOSLevel WOPI|nfo Where", new(bool)},
	} {
		if c.IsFlag(f.word) {
			return f.into
		}
	}
	return nil
}

// read takes the conditions in words, and returns the clauses that follow "set".
func (q *query) read(of subject, words []string) (settings []clause.Clause, err error) {
	setting := false
	for _, word := range words {
		c := clause.Parse(word)
		switch flag := q.flag(c); {
		case c.IsFlag("Set") || c.IsFlag("Where"):
			setting = c.IsFlag("Set")
		case setting:
			settings = append(settings, c)
		case flag != nil:
			*flag = true
		case c.Is("F|ormat"):
			q.format = append(q.format, strings.Split(c.Value, ",")...)
		default:
			err = errors.Join(err, q.narrow(of, c))
		}
	}
	return settings, err
}

func (q *query) narrow(of subject, c clause.Clause) error {
	i := slices.IndexFunc(of.conditions, func(k condition) bool { return c.Operator == clause.Bare || c.Is(k.word) })
	if i < 0 {
		return errors.New(" Unknown condition: " + c.Text + of.hint)
	}
	values := c.Items()
	if len(values) == 0 {
		values = []string{""}
	}
	*of.conditions[i].into, q.narrowed = append(*of.conditions[i].into, values...), true
	return nil
}
