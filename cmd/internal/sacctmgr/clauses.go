package sacctmgr

import (
	"slices"

	"sloop/cmd/internal/clause"
	"sloop/spool/cluster"
)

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
	return parseLevel(last(takeNames(clauses, adminLevelWord)))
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
