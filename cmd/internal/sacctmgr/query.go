package sacctmgr

import (
	"errors"
	"slices"
	"strings"

	"sloop/cmd/internal/clause"
	"sloop/spool/cluster"
)

// filter is the values that a condition allows. Nil allows all.
type filter []string

func (f filter) allows(value string) bool {
	return f == nil || slices.ContainsFunc(f, func(allowed string) bool { return strings.EqualFold(allowed, value) })
}

// query is the conditions of a subcommand, and how its result is to be shown.
type query struct {
	reader
	users, accounts, parents, clusters, partitions, qos, defaultQOS filter
	defaultAccounts, adminLevels, descriptions, organizations       filter
	names, ids, types, preemptModes                                 filter

	format []string
	// narrowed is set by any condition, and onAssociations by one that only an association can meet.
	narrowed, onAssociations                            bool
	withAssociations, withCoordinators, withSubAccounts bool
	withFederation, withRawQOS, tree, onlyDefaults      bool
	// withoutLimits leaves out their columns, and the other two what is inherited.
	withoutLimits, withoutParentLimits, withoutParentInfo bool
}

// onUsersAlone is q without its conditions on associations.
func (q *query) onUsersAlone() *query {
	return &query{users: q.users, defaultAccounts: q.defaultAccounts, adminLevels: q.adminLevels}
}

func (q *query) allowsAccount(a *cluster.Account) bool {
	return q.accounts.allows(a.Name) && q.descriptions.allows(a.Description) && q.organizations.allows(a.Organization)
}

func (q *query) allowsLevel(level cluster.AdminLevel) bool {
	wanted := parseLevel(last(q.adminLevels))
	return wanted == nil || *wanted == level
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
	// own counts the first conditions, after which come those on associations.
	own int
}

const useSet = "\n Use keyword 'set' to modify value"

func (q *query) associationConditions() []condition {
	return []condition{
		{"Id|s", &q.ids}, {"U|sers", &q.users}, {accountWord, &q.accounts}, {"C|lusters", &q.clusters}, {"Pare|nts", &q.parents},
		{"Part|itions", &q.partitions}, {"Q|osLevel", &q.qos}, {"DefaultQ|OS", &q.defaultQOS},
	}
}

func (q *query) ofAssociations() subject { return subject{conditions: q.associationConditions()} }

func (q *query) ofUsers() subject {
	return subject{append([]condition{
		{"N|ames U|sers", &q.users}, {defaultAccountWord, &q.defaultAccounts}, {adminLevelWord, &q.adminLevels}, {"C|lusters", &q.clusters},
	}, q.associationConditions()...), useSet, 4}
}

func (q *query) ofAccounts() subject {
	return subject{append([]condition{
		{"N|ames " + accountWord, &q.accounts}, {"D|escriptions", &q.descriptions}, {"O|rganizations", &q.organizations},
	}, q.associationConditions()...), useSet, 3}
}

func (q *query) ofQOS() subject {
	return subject{[]condition{
		{"N|ames Q|OSLevel", &q.names}, {"D|escriptions", &q.descriptions}, {"I|ds", &q.ids},
		{"PreemptM|ode", &q.preemptModes}, {"C|lusters", &q.clusters},
	}, "\n Use keyword 'set' to modify SLURM_PRINT_VALUE", 0}
}

func (q *query) ofClusters() subject {
	return subject{[]condition{{"N|ames Clu|sters", &q.clusters}}, useSet, 0}
}

func (q *query) ofTRES() subject {
	return subject{[]condition{{"T|ype", &q.types}, {"N|ames", &q.names}, {"I|ds", &q.ids}}, useSet, 0}
}

func (q *query) ofReservations() subject {
	return subject{[]condition{{"N|ames", &q.names}, {"C|lusters", &q.clusters}}, useSet, 0}
}

// flag returns the switch that a bare word turns on, or nil.
func (q *query) flag(c clause.Clause) *bool {
	for _, f := range []struct {
		word clause.Keyword
		into *bool
	}{
		{"WithA|ssoc", &q.withAssociations}, {"WithC|oordinators", &q.withCoordinators}, {"WithS|ubAccounts", &q.withSubAccounts},
		{"WithF|ed", &q.withFederation}, {"Tree", &q.tree}, {"Only|Defaults", &q.onlyDefaults}, {"WithR|awQOSLevel", &q.withRawQOS},
		{"WOPL|imits", &q.withoutParentLimits}, {"WOPI|nfo", &q.withoutParentInfo}, {"WOL|imits", &q.withoutLimits},
		// Nothing deleted is kept.
		{"WithD|eleted", new(bool)},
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
			q.format = append(q.format, valuesOf(c)...)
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
	into, values := of.conditions[i].into, valuesOf(c)
	if into == &q.qos || into == &q.defaultQOS {
		for _, name := range c.Names() {
			if err := q.checkQOS(name); err != nil {
				return errors.Join(err, errors.New(" Unknown condition: "+c.Text+of.hint))
			}
		}
	}
	*into, q.narrowed, q.onAssociations = append(*into, values...), true, q.onAssociations || i >= of.own
	return nil
}

// valuesOf takes a clause without a value to have an empty one.
func valuesOf(c clause.Clause) []string {
	if values := c.Items(); len(values) > 0 {
		return values
	}
	return []string{""}
}
