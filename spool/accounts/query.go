package accounts

import (
	"errors"
	"slices"
	"strings"

	"sloop/compat/clause"
	"sloop/spool/cluster"
)

// filter is the values that a condition allows. Nil allows all.
type filter []string

func (f filter) Allows(value string) bool {
	return f == nil || slices.ContainsFunc(f, func(allowed string) bool { return strings.EqualFold(allowed, value) })
}

// Query is the conditions of a subcommand, and how its result is to be shown.
type Query struct {
	Reader
	Users, Accounts, parents, clusters, partitions, qos, defaultQOS filter
	defaultAccounts, adminLevels, Descriptions, Organizations       filter
	Names, IDs, Types, preemptModes, wckeys                         filter

	Format []string
	// narrowed is set by any condition, and onAssociations by one that only an association can meet.
	narrowed, OnAssociations                            bool
	WithAssociations, WithCoordinators, withSubAccounts bool
	WithFederation, WithRawQOS, Tree, onlyDefaults      bool
	// WithoutLimits leaves out their columns, and the other two what is inherited.
	WithoutLimits, WithoutParentLimits, WithoutParentInfo bool
}

// onUsersAlone is q without its conditions on associations.
func (q *Query) onUsersAlone() *Query {
	return &Query{Users: q.Users, defaultAccounts: q.defaultAccounts, adminLevels: q.adminLevels}
}

func (q *Query) allowsAccount(a *cluster.Account) bool {
	return q.Accounts.Allows(a.Name) && q.Descriptions.Allows(a.Description) && q.Organizations.Allows(a.Organization)
}

func (q *Query) allowsLevel(level cluster.AdminLevel) bool {
	wanted := parseLevel(last(q.adminLevels))
	return wanted == nil || *wanted == level
}

// condition is a clause that narrows a query.
type condition struct {
	word clause.Keyword
	into *filter
}

// Subject is the conditions that an entity takes. The first takes bare names.
type Subject struct {
	conditions []condition
	// hint follows the complaint about an unknown condition.
	hint string
	// Own counts the first conditions, after which come those on associations.
	Own int
}

const useSet = "\n Use keyword 'set' to modify value"

func (q *Query) associationConditions() []condition {
	return []condition{
		{"Id|s", &q.IDs}, {"U|sers", &q.Users}, {AccountWord, &q.Accounts}, {"C|lusters", &q.clusters}, {"Pare|nts", &q.parents},
		{"Part|itions", &q.partitions}, {"Q|osLevel", &q.qos}, {"DefaultQ|OS", &q.defaultQOS},
	}
}

func (q *Query) OfAssociations() Subject { return Subject{conditions: q.associationConditions()} }

func (q *Query) OfUsers() Subject {
	return Subject{append([]condition{
		{"N|ames U|sers", &q.Users}, {DefaultAccountWord, &q.defaultAccounts}, {AdminLevelWord, &q.adminLevels}, {"C|lusters", &q.clusters},
		{"WCK|eys", &q.wckeys},
	}, q.associationConditions()...), useSet, 4}
}

func (q *Query) OfAccounts() Subject {
	return Subject{append([]condition{
		{"N|ames " + AccountWord, &q.Accounts}, {"D|escriptions", &q.Descriptions}, {"O|rganizations", &q.Organizations},
	}, q.associationConditions()...), useSet, 3}
}

func (q *Query) OfQOS() Subject {
	return Subject{[]condition{
		{"N|ames Q|OSLevel", &q.Names}, {"D|escriptions", &q.Descriptions}, {"I|ds", &q.IDs},
		{"PreemptM|ode", &q.preemptModes}, {"C|lusters", &q.clusters},
	}, "\n Use keyword 'set' to modify SLURM_PRINT_VALUE", 0}
}

func (q *Query) OfClusters() Subject {
	return Subject{[]condition{{"N|ames Clu|sters", &q.clusters}}, useSet, 0}
}

func (q *Query) OfTRES() Subject {
	return Subject{[]condition{{"T|ype", &q.Types}, {"N|ames", &q.Names}, {"I|ds", &q.IDs}}, useSet, 0}
}

func (q *Query) OfReservations() Subject {
	return Subject{[]condition{{"N|ames", &q.Names}, {"C|lusters", &q.clusters}}, useSet, 0}
}

// flag returns the switch that a bare word turns on, or nil.
func (q *Query) flag(c clause.Clause) *bool {
	for _, f := range []struct {
		word clause.Keyword
		into *bool
	}{
		{"WithA|ssoc", &q.WithAssociations}, {"WithC|oordinators", &q.WithCoordinators}, {"WithS|ubAccounts", &q.withSubAccounts},
		{"WithF|ed", &q.WithFederation}, {"Tree", &q.Tree}, {"Only|Defaults", &q.onlyDefaults}, {"WithR|awQOSLevel", &q.WithRawQOS},
		{"WOPL|imits", &q.WithoutParentLimits}, {"WOPI|nfo", &q.WithoutParentInfo}, {"WOL|imits", &q.WithoutLimits},
		// Nothing deleted is kept.
		{"WithD|eleted", new(bool)},
	} {
		if c.IsFlag(f.word) {
			return f.into
		}
	}
	return nil
}

// Read takes the conditions in words, and returns the clauses that follow "set".
func (q *Query) Read(of Subject, words []string) (settings []clause.Clause, err error) {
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
			q.Format = append(q.Format, valuesOf(c)...)
		default:
			err = errors.Join(err, q.narrow(of, c))
		}
	}
	return settings, err
}

func (q *Query) narrow(of Subject, c clause.Clause) error {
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
	*into, q.narrowed, q.OnAssociations = append(*into, values...), true, q.OnAssociations || i >= of.Own
	return nil
}

// valuesOf takes a clause without a value to have an empty one.
func valuesOf(c clause.Clause) []string {
	if values := c.Items(); len(values) > 0 {
		return values
	}
	return []string{""}
}

// clausesOf reads the words of a subcommand that needs neither "set" nor "where".
func clausesOf(words []string) (clauses []clause.Clause) {
	for _, word := range words {
		if c := clause.Parse(word); !c.IsFlag("Set Where") {
			clauses = append(clauses, c)
		}
	}
	return clauses
}

// take removes from clauses those that match, and returns their values.
func take(clauses *[]clause.Clause, matches func(clause.Clause) bool) (values []string) {
	for _, c := range *clauses {
		if matches(c) {
			values = append(values, c.Items()...)
		}
	}
	*clauses = slices.DeleteFunc(*clauses, matches)
	return values
}

// takeNames is take for one keyword, whose values Slurm keeps in lower case.
func takeNames(clauses *[]clause.Clause, word clause.Keyword) []string {
	return clause.Distinct(take(clauses, func(c clause.Clause) bool { return c.Is(word) }))
}

// takeLevel is nil without a clause that names an AdminLevel.
func takeLevel(clauses *[]clause.Clause) *cluster.AdminLevel {
	return parseLevel(last(takeNames(clauses, AdminLevelWord)))
}

func parseLevel(name string) *cluster.AdminLevel {
	words := []clause.Keyword{cluster.NoAdmin: "N|one", cluster.Operator: "O|perator", cluster.Administrator: "A|dministrator S|uperUser"}
	if i := slices.IndexFunc(words, func(k clause.Keyword) bool { return k.Matches(name) }); i >= 0 {
		return new(cluster.AdminLevel(i))
	}
	return nil
}

func last(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return names[len(names)-1]
}
